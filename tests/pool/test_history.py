import datetime as dt

import pandas as pd
import pytest

from core.pool import Pool, history
from tests.histories import END, charity


def shifts(**days_before):
    dates = [pd.Timestamp(END) - pd.Timedelta(days=days) for days in days_before.values()]
    rows = pd.DataFrame({"person_id": list(days_before), "date": dates, "kind": "volunteered"})
    return Pool.of(pd.DataFrame(index=list("abcd")), history=rows).history


def test_standing():
    assert history.standing(shifts(a=180, b=181, c=0), END).tolist() == ["active", "lapsed", "new", "new"]


@pytest.mark.parametrize(("last", "days_before"), [(-9, 0), (30, 0), (31, 30)])
def test_the_usual_date_is_today_unless_the_rows_are_stale(last, days_before):
    assert history.usual_date(shifts(a=last), END) == END - dt.timedelta(days=days_before)


def test_turnover_agrees_with_standing_at_the_end_of_each_month():
    rows = charity(150).history
    table = history.turnover(rows, END)
    for month, counts in table.iterrows():
        standing = history.standing(rows, (month + pd.offsets.MonthBegin()).date())
        assert counts[["started", "came back", "stayed"]].sum() == (standing == "active").sum()
        assert table.loc[:month, "started"].sum() == (standing != "new").sum()
    assert table.any().all()
