"""The sidebar's choice of ask, how far it has got, and what can be done with one."""

import streamlit as st

from core.asks import Ask, Job
from core.asks.ask import LONGEST_NAME
from core.asks.outreach import Tally
from core.projects import Project
from core.projects.asks import in_order
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.widgets import ask_field, bound


def show() -> None:
    project, ask = state.project(), state.ask()
    asks = {each.id: each for each in (*project.asks.all(), ask)}
    order = sorted(asks.values(), key=in_order)
    labels = {each.id: f"{each.name} · {'closed' if each.closed else each.job}" for each in order}

    def choose(ask_id: str) -> None:
        state.open_ask(asks[ask_id])
        project.asks.change(asks[ask_id])

    hint = "One piece of work, with its own cause or topic, filter, short list, message and decisions."
    bound(st.selectbox, "Ask", "ask-choice", ask.id, choose, options=labels, format_func=labels.get, help=hint)
    # The keys change with the ask, which closes the menus after a switch.
    with st.container(horizontal=True):
        with st.popover("Add", width="stretch", key=f"add-ask-{ask.id}"):
            _add(project, ask)
        with st.popover("Edit", width="stretch", key=f"edit-ask-{ask.id}"):
            _edit(project, ask)
    tally = Tally.of(ask, project.decisions.current())
    ask_field(st.number_input, "Yeses needed", ask, "target", min_value=1, value=None, placeholder="No target yet")
    if tally.target:
        st.progress(min(tally.yes / tally.target, 1.0), str(tally))


def _add(project: Project, ask: Ask) -> None:
    def start() -> None:
        name = st.session_state["new-ask-name"].strip()
        state.open_ask(project.asks.change(Ask(st.session_state["new-ask-job"], name=name, named=bool(name))))

    def copy() -> None:
        original = project.asks.change(ask)
        state.open_ask(project.asks.change(original.copy()))

    with st.form("new-ask", clear_on_submit=True, border=False):
        st.radio("Looking for", Job, format_func=str.capitalize, horizontal=True, key="new-ask-job")
        st.text_input("Name of the new ask", max_chars=LONGEST_NAME, placeholder="Optional", key="new-ask-name")
        st.form_submit_button("Start a new ask", type="primary", on_click=act(start))
    hint = "The same cause or topic, filter, sliders and message, with no decisions."
    st.button("Copy this ask", help=hint, icon=":material/content_copy:", on_click=act(copy))


def _edit(project: Project, ask: Ask) -> None:
    def rename(name: str) -> None:
        project.asks.change(ask, name=name, named=bool(name.strip()))

    def reword(text: str) -> None:
        project.asks.revise(ask, lambda stored: stored.reworded(text))

    def delete() -> None:
        if st.session_state[f"delete-ask-{ask.id}"]:
            project.asks.delete(ask)
            state.tell(f"The ask “{ask.name}” has been deleted.")
        else:
            state.tell("Nothing was deleted. Tick the box first.")

    bound(st.text_input, "Name of this ask", f"{ask.id}-name", ask.name, rename, max_chars=LONGEST_NAME)
    subject = "cause" if ask.job == Job.VOLUNTEERS else "topic"
    bound(st.text_input, f"Reword its {subject}, and keep its decisions", f"{ask.id}-reword", ask.about, reword)
    st.button(
        "Reopen this ask" if ask.closed else "Close this ask",
        help="A closed ask keeps its decisions, and the ranking still learns from them.",
        icon=":material/unarchive:" if ask.closed else ":material/archive:",
        on_click=act(project.asks.change, ask, closed=not ask.closed),
    )
    with st.form(f"delete-ask-form-{ask.id}", clear_on_submit=True):
        st.checkbox("Delete its decisions for good, except do not contact", key=f"delete-ask-{ask.id}")
        st.form_submit_button("Delete this ask", icon=":material/delete:", on_click=act(delete))
