"""Whom should I ask to help?"""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.projects import VOLUNTEERING
from core.ranking import Rung, shortlist
from core.signals.search import search
from core.volunteers import CAN_CONTACT, FACTORS, Fit, curves, with_cause
from core.volunteers.cause import NOBODY
from core.volunteers.peers import Peers
from dashboard import analysis, card, charts, results, state, trust
from dashboard.widgets import heading, kept

ALPHA = "Weight on circles shared with your volunteers (α)"
GAMMA = "Lowest score to ask (γ)"
MEASURES = {"precision": "Asked who volunteer (precision)", "recall": "Volunteers reached (recall)", "F1": "Both (F1)"}


def cut_by(kind: str) -> None:
    """The short list ends at a number of people or at a score, whichever was set last. The other follows."""
    state.remember("volunteers cut", {kind: st.session_state[kind]})


def draw_curves(fit: Fit, alpha: float, gamma: float) -> None:
    if not curves.has_curves(fit):
        st.info("The curves need at least five known volunteers. Record who says yes, and they will appear here.")
        return
    charts.show(
        charts.curves(curves.along_gamma(fit, alpha).rename(columns=MEASURES), gamma, GAMMA), "Accuracy along γ"
    )
    if not fit.alpha_off:
        along_alpha = curves.along_alpha(fit, alpha, gamma).rename(columns=MEASURES)
        charts.show(charts.curves(along_alpha, alpha, ALPHA), "Accuracy along α, asking as many people as now")
    blanks = " People without a label count as noes here, so precision is a floor." * (fit.labels.rung == Rung.FEW)
    st.caption(f"Measured on your own list, each person scored without their own label.{blanks}")


def about(fit: Fit, row: int) -> None:
    signals, key = analysis.signals(), (state.evidence_key(), state.labels_key())
    peers = state.cached("peers", key, lambda: Peers(signals, fit.labels.yes), disk=False)
    for title, rows in (
        ("Volunteers most like them", peers.most_like(row)),
        ("Could introduce you", peers.linked(row)),
    ):
        if len(rows):
            card.fact(title, card.some_names(signals.ids[rows], 5))


def page() -> None:
    signals, fit = analysis.signals(), analysis.volunteers()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "Optional. For example: food bank, river clean-up"
        cause = kept(st.text_input, "Your cause", "cause", "", placeholder=hint, max_chars=300).strip()
        top_slot = st.container(width=150)
        filters = results.filters(VOLUNTEERING, "volunteers")
        with st.popover("Adjust", icon=":material/tune:"):
            kept(
                partial(st.number_input, value=None, min_value=0.1, max_value=99.0, step=1.0, format="%.1f"),
                *("Out of 100 people you ask, how many say yes?", "base rate", None),
                help="The base rate. It moves scores up or down to fit, if past answers are not typical.",
                placeholder="As on my list",
                disabled=fit.labels.rung == Rung.NONE,
            )
            st.button(
                f"Reset the weight on shared circles to what suits your list ({fit.alpha:g})",
                on_click=state.remember,
                args=("alpha", None),
            )
    if cause:
        fit = with_cause(fit, analysis.staged("cause", cause, lambda _: search(signals, cause), disk=False))

    alpha_slot, gamma_slot = st.columns(2, gap="large")
    with alpha_slot:
        hint = "At 0 only the person counts. At 1, only the follows, hashtags and likes that they share."
        slider = partial(st.slider, min_value=0.0, max_value=1.0, step=0.05, help=hint, disabled=bool(fit.alpha_off))
        alpha = slider(ALPHA) if fit.alpha_off else kept(slider, ALPHA, "alpha", fit.alpha)
    ranking, cut = fit.ranking(signals, alpha), state.setting("volunteers cut", {"top": CAN_CONTACT})
    listed = shortlist(ranking, cut.get("top"), cut.get("gamma"), filters.include_known, filters.allowed)
    scores: pd.Series = listed.loc[listed["selected"], "score"]
    gamma = cut.get("gamma", scores.min() if len(scores) else 1.0)
    st.session_state.update(top=cut.get("top", len(scores)), gamma=int(gamma * 100 + 1e-6) / 100)
    top_slot.number_input("I can contact", 0, step=5, key="top", on_change=cut_by, args=("top",))
    hint = "Everyone with at least this score is on the short list. It moves with the number that you can contact."
    gamma_slot.slider(GAMMA, 0.0, 1.0, key="gamma", help=hint, on_change=cut_by, args=("gamma",))

    notes = [*ranking.notes, *([f"α is off: {fit.alpha_off[0].lower()}{fit.alpha_off[1:]}"] if fit.alpha_off else [])]
    if ranking.everyone_known:
        notes.append("Everyone is labelled, so everyone is ranked, each without their own label.")
    with st.container(gap="xsmall"):
        st.caption(f":blue-badge[{ranking.rung.capitalize()}] {' '.join(notes)}")
        trust.volunteers_note(fit, ranking, cause)
        if cause and not np.any(ranking.matches, where=ranking.listed):
            st.warning(NOBODY)
    tabs = {"Curves": partial(draw_curves, fit, alpha, gamma)}
    results.show(ranking, listed, VOLUNTEERING, FACTORS, tabs, partial(about, fit))


if heading("Whom should I ask to help?"):
    page()
