"""Show work that runs on a thread of its own, and redraw the page when it ends."""

import streamlit as st

from core.asks.background import Task
from dashboard.frame.text import plain


def show(task: Task) -> None:
    if task.problem:
        st.warning(plain(task.problem), icon=":material/warning:")
    else:
        _progress(task)


@st.fragment(run_every=1)
def _progress(task: Task) -> None:
    if task.is_done():
        st.rerun()
    st.status(f"{plain(task.step)}…", type="compact").empty()
    st.caption("This can take some minutes. It goes on if you use the other pages, and its result is kept.")
