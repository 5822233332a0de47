"""History on the People page: correcting how a file is read, and who starts, stays and lapses."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.asks import Workspace, past
from core.pool import history
from core.pool.dates import Order
from core.projects.importing import Pending
from core.readers import Report
from core.readers.history_layout import PEOPLE, Layout, could_be_history, guess_layout, layout_of
from core.readers.stop_words import spoken
from dashboard.figures import charts
from dashboard.figures.history import turnover
from dashboard.frame.text import plain
from dashboard.frame.widgets import bound

_KINDS = {
    history.VOLUNTEERED: "A shift",
    history.ATTENDED: "Coming to an event",
    history.GAVE: "A gift",
    history.OPENED: "Opening a mailing",
    history.JOINED: "Joining",
    history.MISSED: "A no-show",
    history.DECLINED: "Declining",
    PEOPLE: "A person: this is not history",
}
_COLUMNS = {
    "date": "When",
    "detail": "Job, event or campaign",
    "amount": "Hours or amount (never scored)",
    "kind_column": "Kind of row, if they differ",
}
_MONTHS_SHOWN = 60


def choose_layouts(pending: Pending) -> None:
    """For each history file, what its rows and columns were taken for. It is drawn even if reading failed."""
    for place, (frame, report) in enumerate(pending.found.sheets):
        if layout := layout_of(frame, report, pending.choices.history):
            st.markdown(f"**History in {plain(report.name)}**")
            with st.container(border=True):
                _layout(frame, layout, f"history-{id(pending)}-{place}", partial(_correct, pending, report))


def offer_as_history(pending: Pending, frame: pd.DataFrame, report: Report, key: str) -> None:
    """The way out for a file that was taken for a list of people."""
    if could_be_history(frame):
        guess = guess_layout(frame, report.title)
        st.button(
            "Read it as history: each row is something that a person did",
            key=f"{key}-as-history",
            on_click=partial(_correct, pending, report, kind=guess.kind, kind_column=guess.kind_column),
            type="tertiary",
            icon=":material/history:",
        )


def show_turnover(workspace: Workspace) -> None:
    key = workspace.sheet_key, workspace.decisions
    table = workspace.quick("turnover", key, lambda _: past.turnover(workspace.stored, workspace.decisions))
    if len(table):
        st.markdown("**Who starts, stays and lapses**")
        charts.show(turnover(table.tail(_MONTHS_SHOWN)), "Volunteers who started, stayed and lapsed, by month")
        st.caption(
            f"Someone lapses {history.ACTIVE_DAYS} days after their last shift. Whoever was already volunteering when "
            "your files begin seems to start then."
        )


def _correct(pending: Pending, report: Report, **parts: Any) -> None:
    corrected = pending.choices.history
    theirs = {**corrected.get(report.name, {}), **parts}
    pending.choices = replace(pending.choices, history={**corrected, report.name: theirs})


def _layout(frame: pd.DataFrame, layout: Layout, key: str, correct: Callable[..., None]) -> None:
    headers, chosen = frame.columns.tolist(), asdict(layout)
    places = iter([*st.columns(4), *st.columns(4)])
    kinds = {words: kind for kind, words in ({layout.kind: layout.kind.capitalize()} | _KINDS).items()}
    bound(
        partial(next(places).selectbox, options=list(kinds), accept_new_options=True),
        "A row without a kind is" if layout.kind_column else "Each row is",
        f"{key}-kind",
        _KINDS.get(layout.kind, layout.kind.capitalize()),
        lambda words: correct(kind=kinds.get(words) or spoken(words) or layout.kind, kind_column=layout.kind_column),
    )

    def column(part: str) -> None:
        pick = partial(next(places).selectbox, options=headers, index=None, placeholder="No column")
        bound(pick, _COLUMNS[part], f"{key}-{part}", chosen[part] or None, lambda new: correct(**{part: new or ""}))

    def columns(part: str, label: str) -> None:
        pick = partial(next(places).multiselect, options=headers, placeholder="No column")
        bound(pick, label, f"{key}-{part}", list(chosen[part]), lambda new: correct(**{part: tuple(new)}))

    columns("who", "Who")
    column("date")
    bound(
        partial(next(places).selectbox, options=list(Order), index=None, placeholder="As the column shows"),
        "Order in dates such as 03/04",
        f"{key}-order",
        layout.order,
        lambda order: correct(order=order),
        format_func=str.capitalize,
    )
    column("detail")
    columns("status", "Whether they came")
    column("amount")
    column("kind_column")
    st.dataframe(frame.head(3), hide_index=True, alt="The first rows of the file")
