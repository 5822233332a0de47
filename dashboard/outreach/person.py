"""One person's history on every ask, and their rights: a copy of their data, and erasure."""

from functools import partial

import streamlit as st

from core.projects import Project, rights
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain


def history(person: str) -> None:
    project = state.project()
    decisions = project.decisions.current()
    with st.container(gap=None):
        for decision in reversed(decisions.of(person)):
            line = f"{decision.date} · {decision.in_words} · {decisions.ask_name(decision)}"
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{line}\n{decision.remark}".strip(), width="stretch")
                undo = act(project.decisions.undo, [decision.id])
                st.button("Undo", f"undo-{decision.id}", type="tertiary", on_click=undo)


def their_rights(person: str) -> None:
    project = state.project()
    with st.container(horizontal=True):
        st.download_button(
            "Download their data",
            partial(rights.person_file, project, person),
            "person.json",
            "application/json",
            key=f"held-{person}",
            help="Everything that this project holds on them, to send if they ask.",
            icon=":material/download:",
            on_click="ignore",
        )
        with st.popover("Erase", icon=":material/person_remove:", key=f"erase-{person}"):
            name = plain(state.workspace().names([person]).iloc[0])
            st.write(
                f"This erases **{name}**. It removes their details, posts, links and history from this project, "
                "and keeps them out of later imports. **It cannot be undone.** Other projects, and files that you "
                "downloaded, keep theirs."
            )
            if st.button("Erase this person for good", f"erase-now-{project.id}-{person}", type="primary"):
                with st.spinner("Searching every table for them…"):
                    act(_erase, project, person)()
                st.rerun()


def _erase(project: Project, person: str) -> None:
    rights.erase(project, person)
    state.forget()
    state.tell("That person has been erased from this project.")
