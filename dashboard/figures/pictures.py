"""Pictures of the whole list, for the page and the report alike."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.analysis.circles import UNTIED, Circles
from core.analysis.scores import OTHERS, SHORT_LIST
from core.analysis.sweep import MEASURES, SIZE, Sweep
from dashboard.figures.charts import label, named_rows
from dashboard.figures.colours import COLOURS, GREY, ORANGE, TEAL
from dashboard.figures.svg import Picture, Spec

SPREADS_KEY = "A mark is the group's average. Its line covers the middle four fifths of the group."
_WASH, _FAINT, _CLEAR = "rgba(138,143,152,0.12)", "rgba(138,143,152,0.45)", "rgba(0,0,0,0)"
_HEAT = [[0, "rgba(27,148,156,0.05)"], [1, "rgba(27,148,156,0.6)"]]
_TALLEST = 0.78  # of the room between two rows of bars
_APART = 0.16  # how far each of two groups lies from its row's middle
_NAME_LETTERS = 26  # to a line


def distribution(table: pd.DataFrame, cut_off: float | None) -> Picture:
    """A row of bars for each group, each on its own scale, since the short list is a sliver of a large list."""
    band, rows = table.index[1] - table.index[0], len(table.columns)
    traces, names = [], []
    for place, (group, counts) in enumerate(table.items()):
        colour = {SHORT_LIST: TEAL, OTHERS: GREY}.get(str(group), ORANGE)
        bars = {"x": table.index.tolist(), "y": (counts / counts.max() * _TALLEST).tolist(), "base": rows - 1 - place}
        hover = {"customdata": counts.tolist(), "hovertemplate": "%{customdata:,} score about %{x:.2f}<extra></extra>"}
        traces.append({"type": "bar", **bars, **hover, "width": 0.9 * band, "marker": {"color": colour}})
        names.append(f"{group} ({counts.sum():,})")
    highest = max(table.index[-1] + band / 2, cut_off or 0)
    layout: Spec = {
        "height": 90 + 64 * rows,
        "barmode": "overlay",
        "showlegend": False,
        "xaxis": {"title": "Score", "range": [0, highest]},
        "yaxis": {"tickvals": list(range(rows)), "ticktext": names[::-1], "range": [-0.05, rows + 0.15]},
    }
    if cut_off is not None:
        top, anchor = rows - 1 + _TALLEST + 0.05, "right" if cut_off > highest / 2 else "left"
        layout["shapes"] = [_upright(cut_off, 0, top, TEAL, "dash")]
        layout["annotations"] = [_note(f"The list ends at {cut_off:.2f}", cut_off, top) | {"xanchor": anchor}]
    return Picture("How the scores are spread", traces, layout)


def spreads(table: pd.DataFrame, alt: str) -> Picture:
    """For each title and group, a mark at the mean on a line from low to high. The first group is in colour."""
    titles, groups = list(dict.fromkeys(table["title"])), list(dict.fromkeys(table["group"]))
    traces = []
    for (group, part), rows in table.groupby(["group", "part"], sort=False):
        is_first = group == groups[0]
        shift = 0 if len(groups) == 1 else -_APART if is_first else _APART
        places = [titles.index(title) + shift for title in rows["title"]]
        colour = COLOURS.get(str(part), TEAL) if is_first else GREY
        traces.append(_segments(rows["low"], places, rows["high"], places, colour, 2))
        means = _marks(rows["mean"], places, colour, "circle" if is_first else "diamond") | {"showlegend": False}
        traces.append(means | {"hovertemplate": f"{label(group)}: %{{x:+.3f}}<extra></extra>"})
    for group, symbol in zip(groups, ("circle", "diamond"), strict=False):
        traces.append(_marks([None], [None], GREY, symbol) | {"name": label(group, 40)})
    ends = table[["low", "mean", "high"]].to_numpy()
    low, high = ends.min(initial=0), ends.max(initial=0.01)
    layout = {
        "height": 110 + 36 * len(titles),
        "showlegend": True,
        "shapes": [_upright(0, -0.5, len(titles) - 0.5, _FAINT, "solid")],
        "xaxis": {"title": "Added to the score", "range": [low - 0.04 * (high - low), high + 0.04 * (high - low)]},
        "yaxis": named_rows(titles, 42),
    }
    return Picture(alt, traces, layout)


def circles(drawn: Circles, names: Sequence[str] | None = None) -> Picture:
    """With `names`, each mark tells who it is, and carries their place in `drawn.people` for a click."""
    people, communities = drawn.people.assign(place=range(len(drawn.people))), drawn.communities
    traces = []
    one, other = people.iloc[drawn.ties["one"]], people.iloc[drawn.ties["other"]]
    is_inside = one["community"].to_numpy() == other["community"].to_numpy()
    for which, colour in ((~is_inside, "rgba(138,143,152,0.2)"), (is_inside, _FAINT)):
        traces.append(_segments(one["x"][which], one["y"][which], other["x"][which], other["y"][which], colour, 1))
    kinds = (
        (SHORT_LIST, ~people["known"], TEAL, "circle"),
        (drawn.known_title, ~people["chosen"], ORANGE, "diamond"),
        ("Known, and on the short list", people["known"] & people["chosen"], TEAL, "diamond"),
    )
    for title, which, colour, symbol in kinds:
        some = people[which]
        marks = _marks(some["x"], some["y"], colour, symbol, 13)
        marks |= {"name": title, "unselected": {"marker": {"opacity": 1}}}
        if names is not None:
            marks |= {"customdata": [[place] for place in some["place"]], "hoverinfo": "text"}
            marks["hovertext"] = [label(names[place], 60) for place in some["place"]]
        if len(some):
            traces.append(marks)
    discs, titles = [], []
    for each in communities.itertuples():
        corners = {"x0": each.x - each.radius, "x1": each.x + each.radius}
        corners |= {"y0": each.y - each.radius, "y1": each.y + each.radius}
        if each.name != UNTIED:
            discs.append({"type": "circle", **corners, "fillcolor": _WASH, "line": {"width": 0}, "layer": "below"})
        lines = textwrap.wrap(each.name, _NAME_LETTERS, max_lines=2, placeholder="…")
        titles.append(_note("<br>".join(map(label, lines)), each.x, each.y + each.radius))
    middle, rows = communities["x"].max() / 2, 1 - communities["y"].min()
    layout = {
        "height": int(90 + 190 * rows),
        "showlegend": True,
        "shapes": discs,
        "annotations": titles,
        "xaxis": {"visible": False, "range": [middle - 1.5, middle + 1.5]},
        "yaxis": {"visible": False, "range": [0.55 - rows, 0.6], "scaleanchor": "x"},
    }
    return Picture("The short list and the known people closest to it, in communities", traces, layout)


def settings_map(swept: Sweep, measure: str, alpha_title: str, gamma_title: str) -> Picture:
    """A cell for each α and γ, with a frame where the ask is. A cell carries its α and γ for a click."""
    table, cells = swept.cells[measure].unstack(), swept.cells.reset_index()
    alphas, gammas = table.index.to_numpy(), table.columns.to_numpy()
    style = "{:,.0f}" if measure == SIZE else "{:.0%}"
    written = table.map(style.format).where(table.notna(), "")
    shades = np.log1p(table) if measure == SIZE else table
    heat = {"type": "heatmap", "z": shades.to_numpy(), "text": written.to_numpy(), "texttemplate": "%{text}"}
    heat |= {
        "colorscale": _HEAT,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    # A heat map cannot be clicked, so an unseen mark lies on each cell.
    marks = _marks(
        np.searchsorted(gammas, cells["gamma"]), np.searchsorted(alphas, cells["alpha"]), _CLEAR, "square", 26
    )
    marks |= {"customdata": cells[["alpha", "gamma"]].to_numpy().tolist(), "hoverinfo": "text"}
    marks["hovertext"] = [_cell_in_words(cell) for cell in cells.to_dict("records")]
    x, y = np.abs(gammas - swept.now[1]).argmin(), np.abs(alphas - swept.now[0]).argmin()
    frame = {"type": "rect", "x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    layout = {
        "height": 70 + 28 * max(len(alphas), 2),
        "showlegend": False,
        "hovermode": "closest",
        "hoverdistance": -1,  # anywhere in a wide cell
        "shapes": [frame | {"line": {"color": ORANGE, "width": 3}}],
        "xaxis": _steps(gammas, gamma_title),
        "yaxis": _steps(alphas, alpha_title),
    }
    return Picture(f"{measure} at each α and γ", [heat, marks], layout)


def _cell_in_words(cell: dict[str, float]) -> str:
    shares = [f"{name} {cell[name]:.0%}" for name in MEASURES if pd.notna(cell[name])]
    return "<br>".join([f"α {cell['alpha']:g}, γ {cell['gamma']:g}", f"{cell[SIZE]:,.0f} on the short list", *shares])


def _steps(values: np.ndarray, title: str) -> Spec:
    ticks = {"tickvals": list(range(len(values))), "ticktext": [f"{value:g}" for value in values]}
    return {"title": title, **ticks, "range": [-0.55, len(values) - 0.45], "showgrid": False, "zeroline": False}


def _marks(x: Sequence[float | None], y: Sequence[float | None], colour: str, symbol: str, size: int = 11) -> Spec:
    marker = {"color": colour, "symbol": symbol, "size": size}
    return {"type": "scatter", "mode": "markers", "x": list(x), "y": list(y), "marker": marker}


def _segments(
    x0: Sequence[float], y0: Sequence[float], x1: Sequence[float], y1: Sequence[float], colour: str, width: int
) -> Spec:
    x = [value for ends in zip(x0, x1, strict=True) for value in (*ends, None)]
    y = [value for ends in zip(y0, y1, strict=True) for value in (*ends, None)]
    line = {"color": colour, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip", "showlegend": False}


def _upright(x: float, y0: float, y1: float, colour: str, dash: str) -> Spec:
    return {"type": "line", "x0": x, "x1": x, "y0": y0, "y1": y1, "line": {"color": colour, "width": 2, "dash": dash}}


def _note(text: str, x: float, y: float) -> Spec:
    return {"text": text, "x": x, "y": y, "yanchor": "bottom", "showarrow": False}
