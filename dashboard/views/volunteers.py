"""Whom should I ask to help?"""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.asks import Ask, ShortList, Workspace
from core.ranking import Rung
from core.volunteers import Fit
from core.volunteers.peers import Peers
from core.volunteers.result import Basis
from dashboard.analysis import method
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.widgets import about_box, ask_field, bound, fact, heading, some_names
from dashboard.ranking import filters, history, results, terms

ALPHA = "Weight on circles shared with your volunteers (α)"
GAMMA = "Lowest score to ask (γ)"
PEERS_NAMED = 5


def adjust_menu(ask: Ask, fit: Fit) -> None:
    asks = state.project().asks
    with st.popover("Adjust", icon=":material/tune:"):
        bound(
            partial(st.number_input, value=None, min_value=0.1, max_value=99.0, step=1.0, format="%.1f"),
            "Out of 100 people you ask, how many say yes?",
            f"{ask.id}-base-rate",
            ask.base_rate and round(100 * ask.base_rate, 6),
            lambda percent: asks.change(ask, base_rate=percent and percent / 100),
            help="The base rate. It moves scores up or down to fit, if past answers are not typical.",
            placeholder="As on my list",
            disabled=fit.labels.rung == Rung.NONE or fit.basis == Basis.HISTORY,
        )
        label = f"Reset the weight on shared circles to what suits your list ({fit.alpha:g})"
        st.button(label, on_click=act(asks.change, ask, alpha=None))
        method.controls(ask)


def need_skills(ask: Ask, skills: str) -> None:
    state.project().asks.revise(ask, lambda stored: stored.needing(skills))


def related_terms(workspace: Workspace, ask: Ask, slot: DeltaGenerator) -> None:
    if not (ask.topic or ask.skills):
        return
    menu = slot.popover("Related terms", icon=":material/edit_note:")
    if ask.topic:
        terms.show(ask, workspace.match(ask), menu)
    if ask.skills:
        terms.show(ask, workspace.skill_match(ask), menu, skills=True)


def count_box(short: ShortList) -> None:
    """The short list ends at a number of people or at a score, whichever was set last. The other follows."""
    ask, asks = short.ask, state.project().asks
    count = len(short.chosen) if short.count is None else short.count

    def save(new: int) -> None:
        asks.change(ask, count=new, lowest_score=None)

    bound(st.number_input, "I can contact", f"{ask.id}-count", count, save, min_value=0, step=5, width=150)


def sliders(short: ShortList, fit: Fit) -> None:
    ask, asks = short.ask, state.project().asks
    share = partial(st.slider, min_value=0.0, max_value=1.0)
    alpha_slot, gamma_slot = st.columns(2, gap="medium", vertical_alignment="bottom")
    with alpha_slot:
        if fit.alpha_off:
            st.caption(f"The weight on shared circles (α) is off. {fit.alpha_off}")
        else:
            hint = "At 0 only the person counts. At 1, only the shifts, events and accounts that they share."
            ask_field(share, ALPHA, ask, "alpha", fit.alpha, step=0.05, help=hint)
    with gamma_slot:
        bound(
            share,
            GAMMA,
            f"{ask.id}-lowest-score",
            int(short.cut_off * 100 + 1e-6) / 100,
            lambda score: asks.change(ask, count=None, lowest_score=score),
            help="Everyone with at least this score is on the short list. It follows the number that you can contact.",
        )


def about_person(workspace: Workspace, ask: Ask, fit: Fit, row: int) -> None:
    signals = workspace.dated(ask)
    history.show_timeline(workspace, ask, signals.ids[row])
    peers = workspace.quick("peers", (signals, fit.labels), lambda _: Peers(signals, fit.labels.yes))
    groups = {"Volunteers most like them": peers.most_like(row), "Could introduce you": peers.linked(row)}
    for title, rows in groups.items():
        if len(rows):
            fact(title, some_names(workspace, signals.ids[rows], PEERS_NAMED))


def page() -> None:
    workspace, ask = state.workspace(), state.ask()
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        hint = "Optional. For example: food bank"
        about_box("Your cause", ask, placeholder=hint)
        needed = partial(st.text_input, placeholder="Optional. For example: driving", width=240)
        bound(needed, "Skills needed", f"{ask.id}-skills", ask.skills, partial(need_skills, ask))
    if not method.can_show(workspace, ask):
        return
    short, fit = workspace.shortlist(ask), workspace.fit(ask)
    with controls:
        count_box(short)
        terms_slot = st.container(width="content")
        filters.menu(workspace, ask)
        adjust_menu(ask, fit)
    related_terms(workspace, ask, terms_slot)
    history.offer_the_samples(workspace, ask)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        history.controls(workspace, ask)
        with st.container(key="sliders"):
            sliders(short, fit)
    results.notes(workspace, short)
    results.show(workspace, short, {}, partial(about_person, workspace, ask, fit))


if heading("Whom should I ask to help?"):
    page()
