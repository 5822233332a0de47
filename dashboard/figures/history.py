"""Figures of what people did."""

import datetime as dt

import pandas as pd
import plotly.graph_objects as go

from core.pool.history import MISSED, NO_YES
from core.volunteers.history.record import factor_of
from dashboard.figures.charts import figure, label, named_rows
from dashboard.figures.colours import BLUE, COLOURS, GREY, ORANGE, RED, SKY

_MOST_KINDS, _MOST_MARKS = 8, 1500
_TURNOVER = {"stayed": BLUE, "came back": SKY, "started": ORANGE, "lapsed": GREY}


def timeline(rows: pd.DataFrame, date: dt.date) -> go.Figure:
    """One person's rows, oldest first, as marks on a line for each kind that ends at the date."""
    rows = rows.tail(_MOST_MARKS)
    kinds = rows["kind"].astype("str").value_counts().index[:_MOST_KINDS].tolist()
    lines = []
    for place, kind in enumerate(kinds):
        theirs = rows[rows["kind"] == kind]
        colour = RED if kind == MISSED else GREY if kind in NO_YES else COLOURS[factor_of(kind)]
        lines.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": theirs["date"].tolist(),
                "y": [place] * len(theirs),
                "text": [label(detail, 60) for detail in theirs["detail"].tolist()],
                "hovertemplate": "%{x|%-d %B %Y} %{text}<extra></extra>",
                "marker": {"color": colour, "size": 8, "opacity": 0.75},
            }
        )
    end = pd.Timestamp(date)
    span = max(end - rows["date"].min(), pd.Timedelta(days=180))
    xaxis = {"range": [end - 1.03 * span, end + 0.02 * span], "tickformat": "%b %Y", "nticks": 4, "showgrid": True}
    yaxis = named_rows([kind.capitalize() for kind in kinds], 16)
    return figure(lines, 50 + 22 * len(kinds), xaxis=xaxis, yaxis=yaxis, showlegend=False)


def turnover(table: pd.DataFrame) -> go.Figure:
    """Each month's active volunteers above the line, and those who lapsed below it."""
    bars = [
        {
            "type": "bar",
            "name": name.capitalize(),
            "x": table.index,
            "y": -table[name] if name == "lapsed" else table[name],
            "customdata": table[name],
            "hovertemplate": "%{customdata:,}",
            "marker": {"color": colour},
        }
        for name, colour in _TURNOVER.items()
    ]
    axes = {"xaxis": {"hoverformat": "%B %Y"}, "yaxis": {"title": "Volunteers"}}
    return figure(bars, 300, barmode="relative", showlegend=True, hovermode="x unified", **axes)
