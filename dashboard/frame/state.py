"""The project and the ask that this tab has open. Both are in its address, so that a reload keeps them."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import sample_data
from core.asks import Ask, Job, Workspace
from core.errors import InputError
from core.progress import Progress, Step
from core.projects import Project, home
from dashboard.frame.text import plain, show_error

SAMPLE, SAMPLE_NAME = "sample", "Sample (fictional)"
_TAB = "tab"
_making_sample = threading.Lock()


@dataclass
class _Tab:
    """What a tab remembers between runs.

    Attributes:
        ask: The open ask, as it was drawn last.
        ask_ids: The ask that was last open for each job.
        wants_its_page: Whether an ask has just been opened, so that a ranking page must give way to the ask's own.
        problem: An error, and `news` a passing message, for the next run to show.
        progress: Where this run's slow stages report.
    """

    project_id: str
    ask: Ask
    ask_ids: dict[Job, str] = field(default_factory=dict)
    wants_its_page: bool = False
    problem: InputError | None = None
    news: str = ""
    progress: DeltaGenerator | None = None


def begin(page: str) -> None:
    """Call on every run, before anything is drawn. A ranking page opens an ask for its own job."""
    is_new_visit = _TAB not in st.session_state and "ask" not in st.query_params
    tab = _tab()
    tab.progress = None
    job = next((job for job in Job if job == page), None)
    wants_its_page = tab.wants_its_page or (is_new_visit and job == Job.VOLUNTEERS)
    tab.wants_its_page = False
    if wants_its_page and job not in (None, tab.ask.job):
        st.switch_page(f"views/{tab.ask.job}.py")

    tab.ask_ids[tab.ask.job] = tab.ask.id
    job = job or tab.ask.job
    tab.ask = project().ask_in_hand(job, tab.ask_ids.get(job))
    address = {"project": tab.project_id, "ask": tab.ask.id}
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)

    if tab.problem:
        show_error(tab.problem)
    if tab.news:
        st.toast(plain(tab.news))
    tab.problem = None
    tab.news = ""


def project() -> Project:
    return home.open_project(_tab().project_id)


def is_sample() -> bool:
    return _tab().project_id == SAMPLE


def workspace() -> Workspace:
    """The open project's people and decisions as they are now. Its slow stages show their steps on the page."""
    return replace(project().workspace(ask().channel), reporter=_reporter)


def ask() -> Ask:
    return _tab().ask


def open_ask(ask: Ask) -> None:
    tab = _tab()
    tab.ask = ask
    tab.wants_its_page = True


def open_project(project_id: str, ask_id: str | None = None) -> None:
    """Open a project, and forget what this tab held on another."""
    opened = home.open_project(project_id)
    opened.people.current()
    tab = _Tab(project_id, opened.ask_in_hand(ask_id=ask_id))
    if _TAB in st.session_state:
        st.session_state.clear()
        gc.collect()  # Pages that were drawn earlier are cycles, which would hold closed projects for a long time.
    st.session_state[_TAB] = tab
    home.note_opened(project_id)


def open_sample(reset: bool = False) -> None:
    with _making_sample:
        if reset:
            home.delete(SAMPLE)
        if not (home.folder() / SAMPLE).is_dir():
            from core.readers import read_pool

            home.create(SAMPLE_NAME, read_pool(sample_data.FOLDER).pool, SAMPLE)
    open_project(SAMPLE)


def add_sample_history() -> None:
    """An import like any other, so it can be undone."""
    from core.projects.importing import Pending
    from core.readers import find

    Pending(find([sample_data.HISTORY]), project(), SAMPLE_NAME).commit()


def forget() -> None:
    """Drop all that this tab holds on people, after an erasure."""
    for key in st.session_state.keys() - {_TAB}:
        del st.session_state[key]


def tell(news: str) -> None:
    _tab().news = news


def act(action: Callable[..., object], *args: Any, **named: Any) -> Callable[[], None]:
    """A callback that makes a change, or has the next run say why it could not. Every change goes through one."""

    def callback() -> None:
        try:
            action(*args, **named)
        except InputError as error:
            _tab().problem = error

    return callback


def progress_here() -> None:
    """Reserve the place where slow stages report. A place made on demand would shift what follows it, and Streamlit
    would then rebuild the table and charts, dropping the keyboard's focus."""
    _tab().progress = st.empty()


@contextmanager
def _reporter() -> Iterator[Progress]:
    slot = _tab().progress
    steps = []

    def show(step: str) -> None:
        if slot:
            steps.append(step)
            if isinstance(step, Step):
                slot.progress(step.share, f"{plain(step)}…")
            else:
                slot.status(f"{plain(step)}…", type="compact").empty()

    try:
        yield show
    finally:
        if slot and steps:
            slot.empty()


def _tab() -> _Tab:
    if _TAB not in st.session_state or not (home.folder() / st.session_state[_TAB].project_id).is_dir():
        _open_first()
    return st.session_state[_TAB]


def _open_first() -> None:
    """The project in the address, or else the one last opened, or else any, or else the sample."""
    home.sweep()
    addressed, last = st.query_params.get("project"), home.last_opened()
    problem = None
    for entry in sorted(home.listing(), key=lambda each: (each.id != addressed, each.id != last, each.id == SAMPLE)):
        try:
            open_project(entry.id, st.query_params.get("ask"))
            break
        except InputError as error:
            if entry.id in (addressed, last):
                problem = InputError(f"The project that you last used did not open. {error}")
    else:
        open_sample(reset=(home.folder() / SAMPLE).is_dir())
    st.session_state[_TAB].problem = problem
