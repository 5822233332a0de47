"""The slow stages for the open project, each computed once per content."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from core.progress import Progress
from core.signals import Signals, build_signals
from core.volunteers import Fit, Settings, fit_volunteers
from dashboard import state

T = TypeVar("T")


def progress_here() -> None:
    """Reserve the place where slow stages report. A place made on demand would shift what follows it, and Streamlit
    would then rebuild the table and charts, dropping the keyboard's focus."""
    st.session_state["progress"] = st.empty()


def staged(name: str, key: object, compute: Callable[[Progress], T], disk: bool = True) -> T:
    """A cached value. While it is being computed, the page shows each step that it reports."""

    def shown() -> T:
        slot = st.session_state["progress"]
        try:
            return compute(lambda step: slot.status(f"{step}…", type="compact").empty())
        finally:
            slot.empty()

    return state.cached(name, (state.evidence_key(), key), shown, disk)


def signals() -> Signals:
    return staged("signals", (), lambda progress: build_signals(state.pool(), progress))


def volunteer_settings() -> Settings:
    hidden = {word for words in state.setting("topics off", []) for word in words}
    percent = state.setting("base rate")
    return Settings(percent / 100 if percent else None, tuple(sorted(hidden)))


def volunteers() -> Fit:
    known, settings = signals(), volunteer_settings()
    key = state.labels_key(), repr(settings)
    return staged("volunteers", key, lambda progress: fit_volunteers(state.pool(), known, settings, progress))
