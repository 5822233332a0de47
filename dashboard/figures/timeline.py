"""What one person did, as marks along lines. Like the rest of their card, it is HTML: see style.css."""

import datetime as dt
from html import escape

import pandas as pd

from core.pool.history import MISSED, NO_YES
from core.volunteers.history.record import factor_of
from core.wording import day_in_words, shortened
from dashboard.figures.colours import COLOURS, GREY, RED

_MOST_KINDS, _MOST_MARKS = 8, 1500
_LONGEST_KIND = 16
_SHORTEST_SPAN = pd.Timedelta(days=180)


def timeline(rows: pd.DataFrame, date: dt.date) -> str:
    """Their rows, oldest first, on a line for each kind that ends at the date."""
    rows = rows.tail(_MOST_MARKS)
    end = pd.Timestamp(date)
    start = min(rows["date"].min(), end - _SHORTEST_SPAN)
    rows = rows.assign(along=(rows["date"] - start) / (end - start))
    kinds = rows["kind"].astype("str").value_counts().index[:_MOST_KINDS]
    lines = "".join(_line(kind, rows[rows["kind"] == kind]) for kind in kinds)
    months = "".join(f"<span>{day:%b %Y}</span>" for day in pd.date_range(start, end, periods=3))
    axis = f"<tfoot><tr><td></td><td><div>{months}</div></td></tr></tfoot>"
    return f'<table class="timeline" aria-label="What this person did, and when">{lines}{axis}</table>'


def _line(kind: str, rows: pd.DataFrame) -> str:
    marks = []
    for row in rows.itertuples():
        hint = f"{day_in_words(row.date)} {shortened(row.detail)}".strip()
        marks.append(f'<i style="left: {row.along:.1%}" title="{escape(hint)}"></i>')
    title = escape(shortened(kind.capitalize(), _LONGEST_KIND))
    return f'<tr><th scope="row">{title}</th><td style="color: {_colour(kind)}">{"".join(marks)}</td></tr>'


def _colour(kind: str) -> str:
    if kind == MISSED:
        return RED
    return GREY if kind in NO_YES else COLOURS[factor_of(kind)]
