"""One person's score as bars, in HTML: Plotly would add a third to the wait for the first page. See style.css."""

from collections.abc import Mapping
from html import escape
from typing import NamedTuple

import numpy as np
import pandas as pd

from dashboard.figures.colours import COLOURS, GREY


class _Bar(NamedTuple):
    """`start` and `end` are in hundredths."""

    title: str
    figure: str
    start: int
    end: int
    colour: str = GREY


def waterfall(parts: pd.Series, titles: Mapping[str, str]) -> str:
    """From the baseline, through each part, to the score. Empty if one part is all there is to it."""
    steps = in_hundredths(parts[["baseline", *titles]])
    bars = []
    total = 0
    for part, step in steps[steps != 0].items():
        if part == "baseline":
            bars.append(_Bar("Starting score", f"{step / 100:.2f}", 0, step))
        else:
            bars.append(_Bar(titles[part], f"{step / 100:+.2f}", total, total + step, COLOURS.get(part, GREY)))
        total += step
    if len(bars) < 2:
        return ""
    bars.append(_Bar("Score", f"{total / 100:.2f}", 0, total))
    ends = [0, *(bar.end for bar in bars)]
    rows = "".join(_row(bar, min(ends), max(ends)) for bar in bars)
    return f'<table class="waterfall" aria-label="From the starting score to theirs">{rows}</table>'


def in_hundredths(parts: pd.Series) -> pd.Series:
    """Whole hundredths that add up to the total as it is written. Those that rounding moved furthest give way."""
    exact = 100 * parts.astype(float)
    rounded = exact.round()
    missing = round(100 * round(float(parts.sum()), 2) - rounded.sum())
    errors = np.sign(missing) * (exact - rounded)
    rounded[errors.nlargest(abs(missing)).index] += np.sign(missing)
    return rounded.astype(int)


def _row(bar: _Bar, low: int, high: int) -> str:
    left = (min(bar.start, bar.end) - low) / (high - low)
    width = abs(bar.end - bar.start) / (high - low)
    mark = f'<div style="margin-left: {left:.1%}; width: {width:.1%}; background: {bar.colour}"></div>'
    return f'<tr><th scope="row">{escape(bar.title)}</th><td>{mark}</td><td>{bar.figure}</td></tr>'
