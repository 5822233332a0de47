"""The heading of a page, and widgets whose values are saved as they change."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.asks import Ask, Job, Workspace
from core.projects import Project
from core.wording import counted, some_of
from dashboard.frame import state
from dashboard.frame.text import plain

PEOPLE_PAGE = "views/people.py"
ICONS = {Job.VOLUNTEERS: ":material/volunteer_activism:", Job.EXPERTS: ":material/school:"}
Widget = Callable[..., Any]


def title(text: str) -> DeltaGenerator:
    """The page's title beside the open ask's name. Returns the row, which has room for a button."""
    ask = state.ask()
    row = st.container(horizontal=True, vertical_alignment="center")
    row.title(text, anchor=False, width="stretch")
    closed = " (closed)" if ask.closed else ""
    row.badge(f"Ask: {plain(ask.name)}{closed}", icon=ICONS[ask.job], color="gray" if ask.closed else "blue")
    state.progress_here()
    return row


def heading(question: str) -> bool:
    """The title of a page that works on a list, and the way to bring one. False if there is nobody to work on yet."""
    row = title(question)
    if state.is_sample():
        row.badge("Fictional sample", color="orange", icon=":material/theater_comedy:")
        if row.button("Use my own list", type="primary", icon=":material/upload:"):
            st.switch_page(PEOPLE_PAGE)
    if state.project().settings.current().notice:
        st.page_link(PEOPLE_PAGE, label="The upgrade changed how your list is read. See how", icon=":material/update:")
    is_empty = state.workspace().pool.people.empty
    if is_empty:
        st.info("This project has nobody to contact in it yet.")
        st.page_link(PEOPLE_PAGE, label="Add people", icon=":material/person_add:")
    return not is_empty


def bound(widget: Widget, label: str, key: str, value: Any, save: Callable[[Any], object], /, **options: Any) -> Any:
    """A widget that shows a stored value, and saves a new one at once. If that fails, it shows the old one again."""
    st.session_state[key] = value

    def changed() -> None:
        if key in st.session_state:  # unless the same click switched the project
            save(st.session_state[key])

    return widget(label, key=key, on_change=state.act(changed), **options)


def ask_field(widget: Widget, label: str, ask: Ask, field: str, default: Any = None, **options: Any) -> Any:
    """A widget for one field of an ask. It shows `default` while the field is None."""
    asks, value = state.project().asks, getattr(ask, field)
    shown = default if value is None else value
    return bound(widget, label, f"{ask.id}-{field}", shown, lambda new: asks.change(ask, **{field: new}), **options)


def setting(widget: Widget, label: str, name: str, **options: Any) -> Any:
    """A widget for one of the project's settings."""
    project = state.project()
    value = getattr(project.settings.current(), name)
    return bound(widget, label, name, value, lambda new: project.settings.change(**{name: new}), **options)


def about_box(label: str, ask: Ask, **options: Any) -> None:
    """The box for a cause or topic."""
    bound(st.text_input, label, f"about-{ask.job}", ask.about, partial(type_over, state.project(), ask), **options)


def type_over(project: Project, ask: Ask, text: str) -> None:
    """Open the ask that these words lead to, and say so if it is another."""
    opened = project.asks.type_over(ask, text)
    state.open_ask(opened)
    if opened.id != ask.id:
        state.tell(f"You are now on the ask “{opened.name}”. “{ask.name}” is kept as it was, under Ask.")


def lazy_tabs(views: Mapping[str, Callable[[], None]], key: str) -> None:
    """Tabs by title, of which only the open one is worked out."""
    for tab, draw in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def some_names(workspace: Workspace, ids: pd.Index, most: int) -> str:
    return some_of(workspace.names(ids[:most]), len(ids))


def people(count: int) -> str:
    return counted(count, "person", "people")


def fact(heading: str, text: str) -> None:
    """A small heading of ours over a line of anybody's text."""
    with st.container(gap=None):
        st.caption(heading)
        st.text(text)
