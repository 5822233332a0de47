"""The sidebar's choice of project, and what can be done with one."""

import re
from functools import partial

import streamlit as st

from core.projects import Project, home, portable
from dashboard import collect_jobs, state
from dashboard.decisions import act
from dashboard.text import show_error


def show() -> None:
    """Call on every run, before the page: it also shows what the last click had to say."""
    project, entries = state.project(), home.listing()
    if problem := st.session_state.pop(state.PROBLEM, None):
        show_error(problem)
    if news := st.session_state.pop(state.NEWS, None):
        st.toast(news)
    names = {entry.id: entry.name for entry in entries}
    if not (home.folder() / state.SAMPLE).is_dir():
        names[state.SAMPLE] = state.SAMPLE_NAME
    with st.sidebar:
        st.session_state["project-choice"] = project.id
        st.selectbox("Project", names, format_func=names.__getitem__, key="project-choice", on_change=act(_switch))
        # The keys change with the project, which closes the menus after a switch.
        with st.container(horizontal=True):
            with st.popover("New", width="stretch", key=f"new-{project.id}"):
                _new(project)
            with st.popover("Manage", width="stretch", key=f"manage-{project.id}"):
                _manage(project, names)
        st.caption("Your work is saved on this computer as you go.")


def _switch() -> None:
    chosen = st.session_state["project-choice"]
    if chosen == state.SAMPLE:
        state.open_sample()
    else:
        state.switch(chosen)


def _new(project: Project) -> None:
    with st.form("new-project", clear_on_submit=True, border=False):
        st.text_input("Name of the new project", max_chars=80, placeholder="Spring appeal", key="new-name")
        st.form_submit_button("Start an empty project", on_click=act(_start))
    # A new key empties the uploader. Otherwise the browser offers the same file again at the next click.
    key = f"project-file-{project.id}-{st.session_state.get('project-files', 0)}"

    def open_file() -> None:
        st.session_state["project-files"] = st.session_state.get("project-files", 0) + 1
        if file := st.session_state[key]:
            state.switch(portable.upload(file).id)

    st.file_uploader("Or open a project file", portable.ENDING, key=key, on_change=act(open_file))


def _start() -> None:
    state.start_project(st.session_state["new-name"])


def _manage(project: Project, names: dict[str, str]) -> None:
    name = names[project.id]
    if project.id == state.SAMPLE:
        st.button(
            "Reset the sample",
            help="Puts the fictional people back as they came, and drops your changes to them.",
            icon=":material/restart_alt:",
            width="stretch",
            on_click=act(state.open_sample, True),
        )
    else:
        key = f"name-{project.id}-{name}"

        def rename() -> None:
            if st.session_state[key].split() not in ([], name.split()):
                project.rename(home.free_name(st.session_state[key]))

        st.text_input("Name", name, max_chars=80, key=key, on_change=act(rename))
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
    if own := [other for other in names if other != state.SAMPLE or project.id != state.SAMPLE]:
        with st.form(f"delete-{project.id}", clear_on_submit=True):
            st.selectbox("Delete a project", own, None, names.__getitem__, key="delete-choice")
            st.checkbox("Delete its people and decisions for good", key="delete-sure")
            st.form_submit_button("Delete", icon=":material/delete:", on_click=act(_delete))


def _delete() -> None:
    if st.session_state["delete-choice"] and st.session_state["delete-sure"]:
        collect_jobs.discard(Project(home.folder() / st.session_state["delete-choice"]))
        home.delete(st.session_state["delete-choice"])
        state.forget()
        st.session_state[state.NEWS] = "The project has been deleted."
    else:
        st.session_state[state.NEWS] = "Nothing was deleted. Choose a project and tick the box."
