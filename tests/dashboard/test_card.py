import datetime as dt
import re

import pandas as pd

from core.pool import Pool
from dashboard.figures.timeline import timeline
from dashboard.figures.waterfall import waterfall


def test_a_timeline_places_each_row_and_keeps_its_text_as_text():
    rows = {"date": pd.to_datetime(["2025-01-01", "2025-07-02"]), "detail": ['"><img src=x>', None]}
    history = pd.DataFrame({"person_id": "a", "kind": "<b>", **rows})
    html = timeline(Pool.of(pd.DataFrame(index=["a"])).with_history(history).history, dt.date(2025, 12, 31))
    assert re.findall(r"left: ([\d.]+)%", html) == ["0.0", "50.0"]
    assert "<img" not in html and "<b>" not in html and 'title="2 July 2025"' in html


def test_a_bar_that_lowers_the_score_runs_back_from_the_last():
    parts = pd.Series({"baseline": 0.2, "personal": 0.6, "activators": -0.4})
    html = waterfall(parts, {"personal": "Up", "activators": "Down"})
    bars = re.findall(r"margin-left: (\d+)\.0%; width: (\d+)\.0%", html)
    assert bars == [("0", "25"), ("25", "75"), ("50", "50"), ("0", "50")]
