"""A finding's line chart."""

from html import escape
from itertools import cycle

from core.evaluation.answer import CHANCE, EXACT
from core.evaluation.findings import Finding
from dashboard.figures.colours import BLUE, GREY, OLIVE, ORANGE, PINK, PURPLE, RED, TEAL
from dashboard.figures.svg import DASHES, Picture

# Dashes as well as colours, for colour-blind readers and for printing in grey.
_COLOURS = (TEAL, ORANGE, PINK, BLUE, RED, OLIVE, PURPLE)
_REFERENCE = (GREY, "dot")
_MARKED = 12  # a line with no more points than this shows them


def picture(finding: Finding) -> Picture:
    traces = []
    for name, own_colour, own_dash in zip(finding.lines, cycle(_COLOURS), cycle(DASHES), strict=False):
        line, reference = finding.lines[name].dropna(), name in (CHANCE, EXACT)
        colour, dash = _REFERENCE if reference else (own_colour, own_dash)
        mode = "lines+markers" if len(line) <= _MARKED and not reference else "lines"
        points = {"x": line.index.tolist(), "y": line.tolist(), "name": escape(str(name), quote=False), "mode": mode}
        traces.append({"type": "scatter", **points, "line": {"color": colour, "dash": dash, "width": 2}})
    layout = {
        "height": 320,
        "xaxis": {"title": escape(str(finding.lines.index.name), quote=False), "rangemode": "tozero"},
        "yaxis": {"title": escape(finding.axis, quote=False), "tickformat": ".0%", "rangemode": "tozero"},
        "showlegend": True,
        "hovermode": "x unified",
    }
    return Picture(finding.title, traces, layout)
