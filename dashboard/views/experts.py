"""Who knows about this?"""

from functools import partial

import streamlit as st

from core.analysis import expertise
from core.asks import Ask, Job, Method, ShortList, Workspace, methods
from core.asks.ask import USUAL_COUNT
from core.experts import Labels, Settings
from core.experts.ranking import check_sources
from core.experts.settings import DEFAULT_ALPHA, DEFAULT_GAMMA
from dashboard.analysis import method
from dashboard.frame import state
from dashboard.frame.text import plain
from dashboard.frame.widgets import about_box, ask_field, bound, fact, heading, type_over
from dashboard.ranking import briefs, filters, results, terms

ALPHA, GAMMA = "Borrow from related topics (α)", "Make the sources agree (γ)"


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


def related_topics(labels: Labels, short: ShortList) -> None:
    table = expertise.related_topics(labels, short)
    if table.empty:
        st.info("None of the best matches is marked as an expert on another topic.")
        return
    st.dataframe(table, hide_index=True, alt="Other topics that the best matches are known for")
    st.caption("Other topics that the best matches are known for. α borrows from the ticked ones.")


def about_person(labels: Labels, ask: Ask, row: int) -> None:
    if others := expertise.other_topics(labels, ask, row):
        fact("Also known for", ", ".join(others))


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
    if short.chosen.empty and not short.has_matches and not ask.parts_off:
        st.warning(plain(" ".join(ranking.notes)), icon=":material/search_off:")
        return
    with sliders_slot:
        sliders(workspace, ask)
    results.notes(workspace, short, expertise.how_it_learned(labels, short))
    tabs = {"Related topics": partial(related_topics, labels, short)}
    results.show(workspace, short, tabs, partial(about_person, labels, ask))


if heading("Who knows about this?"):
    page()
