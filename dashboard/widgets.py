"""Small pieces that several pages share."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard import analysis, state

PEOPLE_PAGE = "views/people.py"


def heading(question: str) -> bool:
    """The page's title, and the way to bring a list. False if there is nobody to work on yet."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(question, anchor=False, width="stretch")
        if state.is_sample():
            st.badge("Fictional sample", color="orange", icon=":material/theater_comedy:")
            if st.button("Use my own list", type="primary", icon=":material/upload:"):
                st.switch_page(PEOPLE_PAGE)
    analysis.progress_here()
    if state.pool().people.empty:
        st.info("This project has nobody in it yet.")
        st.page_link(PEOPLE_PAGE, label="Add people", icon=":material/person_add:")
    return not state.pool().people.empty


def kept(widget: Callable[..., Any], label: str, name: str, default: Any, **options: Any) -> Any:
    """A widget whose value is the project's setting `name`, so that it survives a refresh."""
    key = f"kept-{name}"
    value = state.setting(name)
    st.session_state[key] = default if value is None else value
    return widget(label, key=key, on_change=lambda: state.remember(name, st.session_state[key]), **options)
