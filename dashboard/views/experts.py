"""Who knows about this?"""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.asks import Ask, Job, Method, ShortList, Workspace, methods
from core.asks.ask import USUAL_COUNT
from core.experts import Labels, Settings
from core.experts.ranking import check_sources
from core.experts.settings import DEFAULT_ALPHA, DEFAULT_GAMMA
from core.ranking import Ranking, Rung
from dashboard.analysis import method
from dashboard.frame import state
from dashboard.frame.text import plain
from dashboard.frame.widgets import about_box, ask_field, bound, fact, heading, people, type_over
from dashboard.ranking import briefs, filters, results, terms

ALPHA, GAMMA = "Borrow from related topics (α)", "Make the sources agree (γ)"
PEOPLE_SUMMED = 25


def sliders(workspace: Workspace, ask: Ask) -> None:
    """α and γ. One that could change nothing gives way to a line that says why."""
    if ask.method == Method.PAPER:
        st.caption(f"Ranked by: {methods.choice(ask).title}. Its settings are under Method.")
        return
    labels = workspace.expert_labels()
    column = labels.column(ask.topic)
    if column is None:
        st.caption("The sliders are off until someone is marked as an expert on this topic, or as not one.")
        return
    share = partial(st.slider, min_value=0.0, max_value=1.0, step=0.05)
    alpha_slot, gamma_slot = st.columns(2, gap="large", vertical_alignment="center")
    with alpha_slot:
        if labels.related(column).any():
            hint = "Higher, and experts on topics that go with this one count as partial examples."
            ask_field(share, ALPHA, ask, "alpha", DEFAULT_ALPHA, help=hint)
        else:
            st.caption(f"“{ALPHA}” is off: no other topic shares enough experts with this one.")
    with gamma_slot:
        if len(workspace.signals().sources) > 1:
            hint = "Higher, and evidence that shows in only one source counts for less."
            ask_field(share, GAMMA, ask, "agreement", DEFAULT_GAMMA, help=hint)
        else:
            st.caption(f"“{GAMMA}” is off: your list has only one source.")


def best_matches(short: ShortList) -> np.ndarray:
    """The rows of the people, known experts too, whose other topics are counted."""
    ranking = short.ranking
    rows = np.flatnonzero(ranking.matching & ranking.listed & short.eligible)
    return rows[np.argsort(-ranking.scores[rows], kind="stable")[:PEOPLE_SUMMED]]


def related_topics(labels: Labels, topic: str, best: np.ndarray) -> None:
    column = labels.column(topic)
    table = pd.DataFrame({"Topic": labels.topics, "Among the best here": labels.among(best)})
    table["Known experts"] = labels.sizes
    table["Borrowed from"] = column is not None and labels.related(column) > 0
    table = table[((table["Among the best here"] > 0) | table["Borrowed from"]) & (table.index != column)]
    if table.empty:
        st.info("None of the best matches is marked as an expert on another topic.")
        return
    table = table.sort_values(["Borrowed from", "Among the best here"], ascending=False)
    st.dataframe(table, hide_index=True, alt="Other topics that the best matches are known for")
    st.caption("Other topics that the best matches are known for. α borrows from the ticked ones.")


def other_fields(labels: Labels, ask: Ask, row: int) -> None:
    fields = [labels.topics[column] for column in np.flatnonzero(labels.among([row]))]
    if others := [name for name in fields if not ask.is_about(name)]:
        fact("Also known for", ", ".join(others))


def how_it_learned(ranking: Ranking, labels: Labels, topic: str) -> str:
    column = labels.column(topic)
    assert column is not None  # a ranking without labels has a note in place of this
    counts = {"knowing it": labels.experts(column).sum(), "not knowing it": labels.non_experts(column).sum()}
    marked = " and ".join(f"{people(count)} marked as {what}" for what, count in counts.items() if count)
    meaning = "the chance of being one too" if ranking.rung == Rung.FULL else "a ranking, not a probability"
    return f"Learned from the topic's name and from {marked}. The score is {meaning}."


def page() -> None:
    workspace, ask = state.workspace(), state.ask()
    signals, labels = workspace.signals(), workspace.expert_labels()
    check_sources(signals, Settings())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about_box("Topic", ask, placeholder="A few words, or paste a paragraph")
        if labels.topics:
            choose = partial(st.selectbox, options=labels.topics, index=None, placeholder="Choose", width=190)
            bound(choose, "Or one on your list", "listed-topic", None, partial(type_over, state.project(), ask))
        ask_field(st.number_input, "I need", ask, "count", USUAL_COUNT[Job.EXPERTS], min_value=1, step=5, width=130)
        menu = st.container(width="content")
        filters.menu(workspace, ask)
        file = briefs.menu()
    if file:
        briefs.show(workspace, ask, file)
        return
    if not ask.topic:
        st.info("Type a topic above. Nobody needs to be marked as an expert first.", icon=":material/search:")
        return

    if ask.method == Method.DEFAULT:
        terms.show(ask, workspace.match(ask), menu.popover("Related terms", icon=":material/edit_note:"))
    with st.container(horizontal=True, vertical_alignment="center"):
        sliders_slot = st.container()
        with st.popover("Method", icon=":material/tune:", key="method"):
            method.controls(ask)
    if not method.can_show(workspace, ask):
        return
    short = workspace.shortlist(ask)
    ranking = short.ranking
    if short.chosen.empty and not (ranking.matching & ranking.listed).any() and not ask.parts_off:
        st.warning(plain(" ".join(ranking.notes)), icon=":material/search_off:")
        return
    with sliders_slot:
        sliders(workspace, ask)
    results.notes(workspace, short, "" if ranking.notes else how_it_learned(ranking, labels, ask.topic))
    best = best_matches(short)
    tabs = {
        "Related topics": partial(related_topics, labels, ask.topic, best),
    }
    results.show(workspace, short, tabs, partial(other_fields, labels, ask))


if heading("Who knows about this?"):
    page()
