"""A picture, and its drawing as SVG for the report. The page draws the same picture with `charts.draw`."""

import math
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import numpy as np

Spec = dict[str, Any]
DASHES = {"solid": "none", "dash": "7 4", "dashdot": "8 3 2 3", "longdash": "13 4", "dot": "2 4"}
_WIDTH, _RIGHT, _TOP, _BOTTOM = 680, 20, 16, 44
_LEFT, _LETTER = 62, 6.3  # pixels: the least left margin, and the width of a letter of a tick
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


class Picture(NamedTuple):
    """Plotly's traces and layout as plain values, with people's text escaped.

    The report can draw lines, markers, upright bars with a base, lines and circles as shapes, and annotations.
    """

    alt: str
    traces: list[Spec]
    layout: Spec


@dataclass(frozen=True)
class _Axis:
    """`pixels` are where the ends of `span` lie."""

    title: str
    ticks: dict[float, str]
    span: tuple[float, float]
    pixels: tuple[float, float]

    def __call__(self, value: float) -> float:
        share = (value - self.span[0]) / (self.span[1] - self.span[0])
        return round(self.pixels[0] + share * (self.pixels[1] - self.pixels[0]), 1)


def svg(picture: Picture) -> str:
    """The picture and its legend, as HTML."""
    x, y, height = _axes(picture)
    parts = _frame(x, y)
    parts += [_shape(shape, x, y) for shape in picture.layout.get("shapes", ())]
    for trace in picture.traces:
        parts += _bars(trace, x, y) if trace["type"] == "bar" else _points(trace, x, y)
    parts += [_annotation(note, x, y) for note in picture.layout.get("annotations", ())]
    legend = "".join(_key(trace) for trace in picture.traces if "name" in trace and trace.get("showlegend", True))
    frame = f'viewBox="0 0 {_WIDTH} {height}" text-anchor="middle" role="img" aria-label="{escape(picture.alt)}"'
    return f"<figure><figcaption>{legend}</figcaption><svg {frame}>{''.join(parts)}</svg></figure>"


def _axes(picture: Picture) -> tuple[_Axis, _Axis, int]:
    across, up = picture.layout["xaxis"], picture.layout["yaxis"]
    (x_span, x_ticks), (y_span, y_ticks) = _scale(picture, "x"), _scale(picture, "y")
    left = max(_LEFT, 12 + _LETTER * max(map(len, y_ticks.values()))) if y_ticks else _RIGHT
    height = picture.layout["height"]
    if "scaleanchor" in up:
        height = round(_TOP + _BOTTOM + (_WIDTH - _RIGHT - left) * np.ptp(y_span) / np.ptp(x_span))
    x = _Axis(across.get("title", ""), x_ticks, x_span, (left, _WIDTH - _RIGHT))
    y = _Axis(up.get("title", ""), y_ticks, y_span, (height - _BOTTOM, _TOP))
    return x, y, height


def _scale(picture: Picture, name: str) -> tuple[tuple[float, float], dict[float, str]]:
    """An axis's span, and its ticks with their text. Without a range, it goes from 0 to a round number."""
    axis = picture.layout[f"{name}axis"]
    if not axis.get("visible", True):
        return axis["range"], {}
    if "tickvals" in axis:
        return axis["range"], dict(zip(axis["tickvals"], axis["ticktext"], strict=True))
    low, high = axis.get("range") or (0, max(0.01, *(max(trace[name], default=0) for trace in picture.traces)))
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * size for size in (1, 2, 2.5, 5, 10) if power * size * 6 >= high - low)
    if "range" not in axis:
        high = step * math.ceil(high / step - 1e-9)
    ticks = (step * np.arange(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)).tolist()
    is_share = axis.get("tickformat", "").endswith("%")
    return (low, high), {tick: f"{tick * 100:.3g}%" if is_share else f"{tick:,g}" for tick in ticks}


def _frame(x: _Axis, y: _Axis) -> list[str]:
    (left, right), (floor, _) = x.pixels, y.pixels
    parts = []
    for tick, text in y.ticks.items():
        parts.append(f'<path d="M{left} {y(tick)}H{right}" stroke="#e2e4e8"/>')
        parts.append(f'<text x="{left - 6}" y="{y(tick) + 4}" text-anchor="end">{text}</text>')
    parts += [f'<text x="{x(tick)}" y="{floor + 17}">{text}</text>' for tick, text in x.ticks.items()]
    parts.append(f'<text x="{(left + right) / 2}" y="{floor + _BOTTOM - 6}">{x.title}</text>')
    parts.append(f'<text transform="translate(12 {floor / 2}) rotate(-90)">{y.title}</text>')
    return parts


def _pen(line: Spec) -> str:
    dashes = DASHES[line.get("dash", "solid")]
    return f'stroke="{line["color"]}" stroke-width="{line["width"]}" stroke-dasharray="{dashes}"'


def _shape(shape: Spec, x: _Axis, y: _Axis) -> str:
    x0, x1, y0, y1 = x(shape["x0"]), x(shape["x1"]), y(shape["y0"]), y(shape["y1"])
    if shape["type"] == "line":
        return f'<path d="M{x0} {y0}L{x1} {y1}" {_pen(shape["line"])}/>'
    return f'<circle cx="{(x0 + x1) / 2}" cy="{(y0 + y1) / 2}" r="{(x1 - x0) / 2}" fill="{shape["fillcolor"]}"/>'


def _bars(trace: Spec, x: _Axis, y: _Axis) -> list[str]:
    base, half, colour = trace["base"], trace["width"] / 2, trace["marker"]["color"]
    return [
        f'<path d="M{x(middle - half)} {y(base)}V{y(base + rise)}H{x(middle + half)}V{y(base)}" fill="{colour}"/>'
        for middle, rise in zip(trace["x"], trace["y"], strict=True)
    ]


def _points(trace: Spec, x: _Axis, y: _Axis) -> list[str]:
    """None breaks a line."""
    steps, marks, move = [], [], "M"
    for across, up in zip(trace["x"], trace["y"], strict=True):
        if across is None:
            move = "M"
            continue
        steps.append(f"{move}{x(across)} {y(up)}")
        move = "L"
        if "markers" in trace["mode"]:
            marks.append(_marker(trace, x(across), y(up)))
    line = [f'<path d="{"".join(steps)}" fill="none" {_pen(trace["line"])}/>'] if "lines" in trace["mode"] else []
    return line + marks


def _marker(trace: Spec, x: float, y: float) -> str:
    marker = trace.get("marker") or {"color": trace["line"]["color"], "size": 6}
    reach = marker["size"] / 2
    if marker.get("symbol") == "diamond":
        return f'<path d="M{x - reach} {y}L{x} {y - reach}L{x + reach} {y}L{x} {y + reach}" fill="{marker["color"]}"/>'
    return f'<circle cx="{x}" cy="{y}" r="{reach}" fill="{marker["color"]}"/>'


def _annotation(note: Spec, x: _Axis, y: _Axis) -> str:
    """Its text stands above its point."""
    lines = note["text"].split("<br>")
    anchor = _ANCHORS[note.get("xanchor", "center")]
    return "".join(
        f'<text x="{x(note["x"])}" y="{y(note["y"]) - 4 - 14 * number}" text-anchor="{anchor}">{line}</text>'
        for number, line in enumerate(reversed(lines))
    )


def _key(trace: Spec) -> str:
    sample = f'<path d="M0 6H28" {_pen(trace["line"])}/>' if "lines" in trace["mode"] else _marker(trace, 20, 6)
    return f'<span><svg width="28" height="12">{sample}</svg> {trace["name"]}</span>'
