"""Figures: each takes data and returns a Plotly figure. A factor or source has one colour everywhere."""

import html
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.signals import SOURCES

# Okabe and Ito's colours, which stay apart for colour-blind readers, on light and on dark.
ORANGE, BLUE, GREEN, PINK, SKY, RED, GREY = "#E69F00", "#2C86C7", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8A8F98"
TEAL = "#1B949C"
COLOURS = {"demographics": ORANGE, "personal": BLUE, "activators": GREEN, "social_pressure": PINK}
COLOURS |= {f"from_{name}": source.colour for name, source in SOURCES.items()}
_LEGEND = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"}


def show(figure: go.Figure, alt: str, key: str | None = None) -> None:
    st.plotly_chart(figure, height=figure.layout.height, config={"displayModeBar": False}, alt=alt, key=key)


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    """The house style."""
    style = {"height": height, "margin": {"l": 0, "r": 8, "t": 8, "b": 0}, "legend": _LEGEND, "dragmode": False}
    return go.Figure(traces, style | layout)


def label(text: object, length: int = 30) -> str:
    """People's text for an axis or legend, where Plotly would read HTML."""
    text = " ".join(str(text).split())
    return html.escape(text if len(text) <= length else text[: length - 1] + "…", quote=False)


def named_rows(names: list[str], length: int = 30) -> dict[str, Any]:
    """A y axis for bars at 0, 1, 2... from the top. Numbered places keep two people of one name apart."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [label(name, length) for name in names]}
    return {**ticks, "range": [len(names) - 0.5, -0.5], "showgrid": False, "zeroline": False, "automargin": True}


def contributions(parts: pd.DataFrame, names: list[str], titles: Mapping[str, str]) -> go.Figure:
    """A stacked bar a person: what raises their score, and what lowers it."""
    bars = [
        {
            **{"type": "bar", "orientation": "h", "x": parts[part].tolist(), "name": title},
            **{"marker": {"color": COLOURS.get(part, GREY)}, "hovertemplate": f"{title}: %{{x:+.3f}}<extra></extra>"},
        }
        for part, title in titles.items()
        if parts[part].abs().max() > 1e-4
    ]
    xaxis = {"title": "Added to the starting score", "showgrid": True}
    return figure(
        bars, 130 + 24 * len(parts), barmode="relative", showlegend=True, xaxis=xaxis, yaxis=named_rows(names)
    )


def waterfall(parts: pd.Series, titles: Mapping[str, str]) -> go.Figure:
    """From the baseline, through each part, to the score."""
    steps = parts[list(titles)]
    steps = steps[(steps.abs() >= 0.005) | (len(steps) <= 4)]
    if abs(small := parts.sum() - parts["baseline"] - steps.sum()) >= 0.005:
        steps["small"] = small
    ends = parts["baseline"] + steps.cumsum()
    bar = {
        **{"type": "bar", "orientation": "h", "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"},
        "x": [parts["baseline"], *steps.abs(), parts.sum()],
        "base": [0, *(ends - steps.clip(lower=0)), 0],
        "text": [f"{parts['baseline']:.2f}", *(f"{round(step, 2) + 0:+.2f}" for step in steps), f"{parts.sum():.2f}"],
        "marker": {"color": [GREY, *(COLOURS.get(part, GREY) for part in steps.index), GREY]},
    }
    names = ["Starting score", *(titles.get(part, "All else") for part in steps.index), "Score"]
    span = [min([0, *ends]), max([parts["baseline"], *ends, 0.01]) * 1.35]
    return figure([bar], 16 + 26 * len(names), xaxis={"visible": False, "range": span}, yaxis=named_rows(names, 36))


def ratios(values: np.ndarray, names: list[str], axis: str) -> go.Figure:
    """A bar a name, growing either way from 1."""
    bar = {
        **{"type": "bar", "orientation": "h", "x": np.log2(values), "hoverinfo": "skip", "textposition": "outside"},
        **{"text": [f"{value:.1f}×" for value in values], "cliponaxis": False},
        "marker": {"color": np.where(values > 1, TEAL, GREY)},
    }
    span = np.log2([min(values.min(), 0.8), max(values.max(), 1.25)]) * 1.2
    xaxis = {"title": axis, "showticklabels": False, "range": span, "zeroline": True}
    return figure([bar], 60 + 20 * len(names), xaxis=xaxis, yaxis=named_rows(names, 40))


def curves(table: pd.DataFrame, at: float, axis: str) -> go.Figure:
    """Shares from 0 to 1 along a slider, with its present place marked."""
    lines = [
        {"type": "scatter", "mode": "lines", "x": table.index, "y": table[name], "name": name, "line": line}
        for name, line in zip(
            table, ({"color": SKY, "dash": "dot"}, {"color": RED, "dash": "dash"}, {"color": GREY}), strict=True
        )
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
