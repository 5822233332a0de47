"""The sidebar's choice of project, and what can be done with one."""

import re
from functools import partial

import streamlit as st

from core.projects import Project, home, portable
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.widgets import bound


def show() -> None:
    project = state.project()
    names = {entry.id: entry.name for entry in home.listing()}
    names.setdefault(state.SAMPLE, state.SAMPLE_NAME)
    bound(st.selectbox, "Project", "project-choice", project.id, _switch, options=names, format_func=names.get)
    # The keys change with the project, which closes the menus after a switch.
    with st.container(horizontal=True):
        with st.popover("New", width="stretch", key=f"new-{project.id}"):
            _new(project)
        with st.popover("Manage", width="stretch", key=f"manage-{project.id}"):
            _manage(project, names)
    st.caption("Your work is saved on this computer as you go.")


def _switch(project_id: str) -> None:
    if project_id == state.SAMPLE:
        state.open_sample()
    else:
        state.open_project(project_id)


def _new(project: Project) -> None:
    def start() -> None:
        state.open_project(home.create(st.session_state["new-name"]).id)

    with st.form("new-project", clear_on_submit=True, border=False):
        hint = "Our supporters"
        st.text_input("Name of the new project", max_chars=home.LONGEST_NAME, placeholder=hint, key="new-name")
        st.form_submit_button("Start an empty project", on_click=act(start))
    # A new key empties the uploader. Otherwise the browser offers the same file again at the next click.
    tried = st.session_state.get("project-files", 0)
    key = f"project-file-{project.id}-{tried}"

    def open_file() -> None:
        st.session_state["project-files"] = tried + 1
        if file := st.session_state[key]:
            state.open_project(portable.upload(file).id)

    st.file_uploader("Or open a project file", portable.ENDING, key=key, on_change=act(open_file))


def _manage(project: Project, names: dict[str, str]) -> None:
    name = names[project.id]

    def rename(new: str) -> None:
        home.rename(project, new)

    if project.id == state.SAMPLE:
        st.button(
            "Reset the sample",
            help="Puts the fictional people back as they came, and drops your changes to them.",
            icon=":material/restart_alt:",
            width="stretch",
            on_click=act(state.open_sample, reset=True),
        )
    else:
        bound(st.text_input, "Name", f"name-{project.id}", name, rename, max_chars=home.LONGEST_NAME)
    st.download_button(
        "Download as one file",
        partial(portable.download, project),
        ("-".join(re.findall(r"\w+", name)) or "project") + f".{portable.ENDING}",
        help="A backup, or a copy for another computer. It holds personal data and has no password.",
        icon=":material/download:",
        width="stretch",
        on_click="ignore",
    )
    # Any project can be deleted from here, because a damaged one cannot be opened.
    if deletable := [other for other in names if other != state.SAMPLE or project.id != state.SAMPLE]:
        with st.form(f"delete-{project.id}", clear_on_submit=True):
            st.selectbox("Delete a project", deletable, None, names.__getitem__, key="delete-choice")
            st.checkbox("Delete its people and decisions for good", key="delete-sure")
            st.form_submit_button("Delete", icon=":material/delete:", on_click=act(_delete))


def _delete() -> None:
    if st.session_state["delete-choice"] and st.session_state["delete-sure"]:
        home.delete(st.session_state["delete-choice"])
        state.tell("The project has been deleted.")
    else:
        state.tell("Nothing was deleted. Choose a project and tick the box.")
