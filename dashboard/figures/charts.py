"""Figures: each takes data and returns a Plotly figure."""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.wording import shortened
from dashboard.figures.colours import GREY, RED, SKY, TEAL
from dashboard.figures.svg import Picture
from dashboard.frame.state import act

_LEGEND = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"}


def show(figure: go.Figure, alt: str, key: str | None = None, **options: Any) -> None:
    st.plotly_chart(figure, height=figure.layout.height, config={"displayModeBar": False}, alt=alt, key=key, **options)


def draw(picture: Picture, key: str | None = None, on_click: Callable[[list[float]], object] | None = None) -> None:
    """`on_click` is given the `customdata` of the mark that was clicked."""
    drawn = figure(picture.traces, **picture.layout)
    if on_click is None:
        return show(drawn, picture.alt, key)
    # A new key after each click clears the selection. Otherwise a second click on one mark would only undo the first.
    counter = f"{key}-clicks"
    name = f"{key}-{st.session_state.get(counter, 0)}"

    def clicked() -> None:
        points = st.session_state[name]["selection"]["points"] if name in st.session_state else []
        st.session_state[counter] = st.session_state.get(counter, 0) + 1
        for point in points[:1]:
            on_click(point["customdata"])

    options: dict[str, Any] = {"on_select": act(clicked), "selection_mode": "points"}
    drawn.update_layout(xaxis_fixedrange=True, yaxis_fixedrange=True)  # Streamlit turns on panning
    return show(drawn, picture.alt, name, **options)


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    """The house style."""
    style = {"height": height, "margin": {"l": 0, "r": 8, "t": 8, "b": 0}, "legend": _LEGEND, "dragmode": False}
    return go.Figure(traces, style | layout)


def label(text: object, length: int = 30) -> str:
    """People's text for an axis or legend, where Plotly would read HTML."""
    return html.escape(shortened(str(text), length), quote=False)


def named_rows(names: list[str], length: int = 30) -> dict[str, Any]:
    """A y axis for bars at 0, 1, 2... from the top. Numbered places keep two people of one name apart."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [label(name, length) for name in names]}
    return {**ticks, "range": [len(names) - 0.5, -0.5], "showgrid": False, "zeroline": False, "automargin": True}


def ratios(values: np.ndarray, names: list[str], axis: str) -> go.Figure:
    """A bar a name, growing either way from 1."""
    bar = {
        "type": "bar",
        "orientation": "h",
        "x": np.log2(values),
        "text": [f"{value:.1f}×" for value in values],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "marker": {"color": np.where(values > 1, TEAL, GREY)},
    }
    span = np.log2([min(values.min(), 0.8), max(values.max(), 1.25)]) * 1.35
    xaxis = {"title": axis, "showticklabels": False, "range": span, "zeroline": True}
    return figure([bar], 60 + 20 * len(names), xaxis=xaxis, yaxis=named_rows(names, 40))


def curves(table: pd.DataFrame, at: float, axis: str) -> go.Figure:
    """Shares from 0 to 1 along a slider, with its present place marked."""
    pens = {"color": SKY, "dash": "dot"}, {"color": RED, "dash": "dash"}, {"color": GREY}
    lines = [
        {"type": "scatter", "mode": "lines", "x": table.index, "y": table[name], "name": name, "line": pen}
        for name, pen in zip(table, pens, strict=True)
    ]
    now = {"type": "line", "x0": at, "x1": at, "y0": 0, "y1": 1, "line": {"color": TEAL, "width": 2}}
    yaxis = {"range": [0, 1.02], "tickformat": ".0%"}
    return figure(lines, 240, shapes=[now], hovermode="x unified", xaxis={"title": axis, "range": [0, 1]}, yaxis=yaxis)


def intervals(shares: pd.DataFrame, names: list[str]) -> go.Figure:
    """A point a name at its `rate`, on a line from `low` to `high`."""
    rate, low, high = shares["rate"], shares["low"], shares["high"]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": rate,
        "y": list(range(len(names))),
        "error_x": {"array": high - rate, "arrayminus": rate - low, "width": 5},
        "customdata": shares[["low", "high"]],
        "hovertemplate": "%{x:.0%}, likely between %{customdata[0]:.0%} and %{customdata[1]:.0%}<extra></extra>",
        "marker": {"size": 11, "color": TEAL},
    }
    xaxis = {"range": [-0.03, 1.03], "tickformat": ".0%", "showgrid": True}
    return figure([points], 60 + 42 * len(names), xaxis=xaxis, yaxis=named_rows(names, 40))
