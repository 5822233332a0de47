"""A finding's line chart: as Plotly traces for the page, and as SVG for the report."""

import math
from html import escape
from itertools import cycle
from typing import Any

import numpy as np

from core.evaluation.answer import CHANCE, EXACT
from core.evaluation.findings import Finding

# Dashes as well as colours, for colour-blind readers and for printing in grey.
_COLOURS = ("#1B949C", "#E69F00", "#CC79A7", "#2C86C7", "#D55E00", "#999933", "#7B68C8")
_REFERENCE = ("#8A8F98", "dot")
_DASHES = {"solid": "none", "dash": "7 4", "dashdot": "8 3 2 3", "longdash": "13 4", "dot": "2 4"}
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 680, 280, 62, 20, 10, 44
_MARKED = 12  # a line with no more points than this shows them


def traces(finding: Finding) -> list[dict[str, Any]]:
    found = []
    for name, own_colour, own_dash in zip(finding.lines, cycle(_COLOURS), cycle(_DASHES), strict=False):
        line, reference = finding.lines[name].dropna(), name in (CHANCE, EXACT)
        colour, dash = _REFERENCE if reference else (own_colour, own_dash)
        mode = "lines+markers" if len(line) <= _MARKED and not reference else "lines"
        points = {"x": line.index.tolist(), "y": line.tolist(), "name": escape(str(name), quote=False), "mode": mode}
        found.append({"type": "scatter", **points, "line": {"color": colour, "dash": dash, "width": 2}})
    return found


def svg(finding: Finding) -> str:
    """The chart and its legend, as HTML."""
    xs, ys = _ticks(finding.lines.index.max()), _ticks(finding.lines.max().max())
    right, floor = _WIDTH - _RIGHT, _HEIGHT - _BOTTOM

    def place(x: float, y: float) -> tuple[float, float]:
        return round(_LEFT + x / xs[-1] * (right - _LEFT), 1), round(floor - y / ys[-1] * (floor - _TOP), 1)

    parts, legend = [], []
    for tick in ys:
        y, text = place(0, tick)[1], f"{tick * 100:.3g}%"
        parts.append(f'<path d="M{_LEFT} {y}H{right}" stroke="#e2e4e8"/>')
        parts.append(f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{text}</text>')
    parts += [f'<text x="{place(tick, 0)[0]}" y="{floor + 17}">{tick:,g}</text>' for tick in xs]
    parts.append(f'<text x="{(_LEFT + right) / 2}" y="{_HEIGHT - 6}">{escape(str(finding.lines.index.name))}</text>')
    parts.append(f'<text transform="translate(12 {floor / 2}) rotate(-90)">{escape(finding.axis)}</text>')
    for trace in traces(finding):
        colour, points = trace["line"]["color"], list(map(place, trace["x"], trace["y"]))
        pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{_DASHES[trace["line"]["dash"]]}"'
        parts.append(f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}" {pen}/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points if "+" in trace["mode"]]
        legend.append(f'<span><svg width="28" height="8"><path d="M0 4H28" {pen}/></svg> {trace["name"]}</span>')
    frame = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" text-anchor="middle" role="img" aria-label="{escape(finding.title)}"'
    return f"<figure><figcaption>{''.join(legend)}</figcaption><svg {frame}>{''.join(parts)}</svg></figure>"


def _ticks(most: float) -> np.ndarray:
    """Round numbers from 0 to at least `most`."""
    most = max(most, 0.01)
    power = 10 ** math.floor(math.log10(most / 5))
    step = next(power * size for size in (1, 2, 2.5, 5, 10) if power * size * 6 >= most)
    return step * np.arange(math.ceil(most / step - 1e-9) + 1)
