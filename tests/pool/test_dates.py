import pandas as pd
import pytest

from core.pool.dates import Order, read_dates


def read(*cells, **options):
    dates = read_dates(pd.Series(cells, dtype="str"), **options)
    return dates.days.dt.strftime("%Y-%m-%d").fillna("").tolist(), dates


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-03-04", "2026/3/4", "20260304", "2026-03-04T23:10:00-08:00", "2026-03-04 00:00:00", "04.03.2026"),
        *("4 March 2026", "March 4th, 2026 6:30 PM", "04-Mar-26", "Wed, 4 Mar 2026 10:00:00 +0000", "4. März 2026"),
        *("mercredi 4 mars 2026", "4 de marzo de 2026", "Mi., 04.03.2026 18:00", "Mar 4, 2026 at 9:00 AM"),
    ],
)
def test_spellings_of_one_day(cell):
    days, dates = read(cell)
    assert days == ["2026-03-04"]
    assert not dates.doubtful


def test_one_cell_settles_the_order_of_the_whole_column():
    assert read("03/04/2026", "25/04/26")[0] == ["2026-04-03", "2026-04-25"]
    assert read("03/04/2026 9:00", "4/25/2026")[0] == ["2026-03-04", "2026-04-25"]


@pytest.mark.parametrize("others", [(), ("25/04/2026", "04/25/2026")])
def test_an_unsettled_order_is_reported_until_it_is_given(others):
    assert read("03/04/2026", *others)[1].doubtful == "03/04/2026"
    days, dates = read("03/04/2026", *others, order=Order.MONTH_FIRST)
    assert (days[0], dates.doubtful) == ("2026-03-04", None)


def test_what_is_no_date():
    assert read("soon", None, "31/02/2026", "0000-00-00", "1900-01-01", "46085", "9" * 30)[0] == [""] * 7
    assert read("46085", serials=True)[0] == ["2026-03-04"]
    assert read()[0] == []
