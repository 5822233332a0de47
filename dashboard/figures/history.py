"""How a list's volunteers came and went."""

import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.charts import figure
from dashboard.figures.colours import BLUE, GREY, ORANGE, SKY

_TURNOVER = {"stayed": BLUE, "came back": SKY, "started": ORANGE, "lapsed": GREY}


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
