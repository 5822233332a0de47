"""The project that this tab has open. Pages read and save through here, and never see stale data."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

import sample_data
from core.errors import InputError
from core.pool import Pool
from core.projects import Project, home

T = TypeVar("T")
SAMPLE, SAMPLE_NAME = "sample", "Sample (fictional)"
# Session keys of an error and a passing message, which the sidebar shows on the next run.
PROBLEM, NEWS = "project_problem", "project_news"
_OPEN = "open_project"
_making_sample = threading.Lock()


def project() -> Project:
    """This tab's project: at first the one last opened, or else the sample."""
    if _OPEN not in st.session_state or not (home.folder() / st.session_state[_OPEN]).is_dir():
        _open_first()
    return home.open_project(st.session_state[_OPEN])


def is_sample() -> bool:
    return project().id == SAMPLE


def switch(project_id: str) -> None:
    """Open another project, and forget what this tab held on the last one."""
    home.open_project(project_id).stored_pool()
    if st.session_state.get(_OPEN, project_id) != project_id:
        st.session_state.clear()
    st.session_state[_OPEN] = project_id
    home.note_opened(project_id)


def start_project(name: str, pool: Pool | None = None) -> Project:
    """Make a project, empty unless given a pool, and open it. This empties `st.session_state`."""
    switch(home.create(name, pool).id)
    return project()


def open_sample(reset: bool = False) -> None:
    with _making_sample:
        if reset:
            home.delete(SAMPLE)
            st.session_state.clear()
        if not (home.folder() / SAMPLE).is_dir():
            from core.readers import read_pool

            home.create(SAMPLE_NAME, read_pool(sample_data.FOLDER).pool, SAMPLE)
    switch(SAMPLE)


def forget() -> None:
    """Drop all that this tab and Streamlit's caches hold, after an erasure or a deletion."""
    for key in st.session_state.keys() - {_OPEN}:
        del st.session_state[key]
    st.cache_data.clear()
    st.cache_resource.clear()


def pool() -> Pool:
    """The pool to rank, in the order of the signals, with the labels that decisions had given at the last re-rank."""
    return project().pool_to_rank()


def stored_pool() -> Pool:
    """The pool to merge into or edit before `save_pool`: without labels from decisions, which must stay undoable."""
    return project().stored_pool()


def save_pool(pool: Pool) -> None:
    """Replace the stored pool. Erased people are left out, and tables that did not change are not written again."""
    if left_out := project().save_pool(pool):
        st.toast(f"Left out {left_out} whom you had erased from this project.", duration="long")


def setting(name: str, default: Any = None) -> Any:
    return project().setting(name, default)


def remember(name: str, value: Any) -> None:
    """Keep a JSON value in the project. Remembering the same value again costs only a read."""
    project().remember(name, value)


def cached(name: str, key: object, compute: Callable[[], T], disk: bool = True) -> T:
    """A value from memory, the project's cache folder, or `compute`. `key` is text, numbers or tuples of them."""
    return project().cache.get(name, key, compute, disk)


def evidence_key() -> str:
    """A digest of everything in the pool but its labels. No decision changes it."""
    return project().evidence_key()


def labels_key() -> str:
    """A digest of the labels in `pool()` and of the decisions applied at the last re-rank."""
    return project().labels_key()


def _open_first() -> None:
    home.sweep()
    last = home.last_opened()
    for entry in sorted(home.listing(), key=lambda entry: (entry.id != last, entry.id == SAMPLE)):
        try:
            return switch(entry.id)
        except InputError as error:
            if entry.id == last:
                st.session_state[PROBLEM] = InputError(f"The project that you last used did not open. {error}")
    return open_sample(reset=(home.folder() / SAMPLE).is_dir())
