"""What people did, one dated row each time: shifts, events, gifts and the like."""

import datetime as dt
from collections.abc import Collection
from enum import StrEnum

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

VOLUNTEERED, MISSED, ATTENDED, GAVE = "volunteered", "missed", "attended", "gave"
OPENED, JOINED, DECLINED = "opened", "joined", "declined"
SIGNED_UP = "signed up"  # and not yet known to have come
KINDS = (VOLUNTEERED, MISSED, ATTENDED, GAVE, OPENED, JOINED, DECLINED)  # any other word will do too
NO_YES = (MISSED, DECLINED, SIGNED_UP, JOINED)  # nobody would ask for these
ACTIVE_DAYS = 180
STALE_DAYS = 30
_OCCASION = ["person_id", "date", "detail"]


class Standing(StrEnum):
    NEW = "new"
    ACTIVE = "active"
    LAPSED = "lapsed"


def usual_date(history: pd.DataFrame, today: dt.date) -> dt.date:
    """The date to rank from: today or, if the last row is stale, the day after it."""
    if history.empty:
        return today
    last = history["date"].max().date()
    return last + dt.timedelta(days=1) if (today - last).days > STALE_DAYS else today


def standing(history: pd.DataFrame, date: dt.date) -> pd.Series:
    """Everyone's `Standing` on this date, by id."""
    shifts = history[(history["kind"] == VOLUNTEERED) & (history["date"] < pd.Timestamp(date))]
    last = shifts.groupby("person_id", observed=False)["date"].max()
    is_recent = last >= pd.Timestamp(date) - pd.Timedelta(days=ACTIVE_DAYS)
    words = np.select([is_recent, last.notna()], [Standing.ACTIVE.value, Standing.LAPSED.value], Standing.NEW.value)
    return pd.Series(words, last.index.astype("str"), "str", name="standing")


def turnover(history: pd.DataFrame, date: dt.date) -> pd.DataFrame:
    """For each month before the date: how many volunteers `started`, `came back` after lapsing, `stayed` and `lapsed`.

    The first three add up to those who are active as the month ends.
    """
    shifts = history[(history["kind"] == VOLUNTEERED) & (history["date"] < pd.Timestamp(date))]
    days = shifts[["person_id", "date"]].drop_duplicates().sort_values(["person_id", "date"])
    if days.empty:
        return pd.DataFrame()
    theirs = days.groupby("person_id", observed=True)["date"]
    before, after = theirs.shift(1), theirs.shift(-1)
    lapse = pd.Timedelta(days=ACTIVE_DAYS)
    lapsing = days["date"] + lapse
    events = {
        "started": days["date"][before.isna()],
        "came back": days["date"][days["date"] - before > lapse],
        "lapsed": lapsing[(after.isna() | (after > lapsing)) & (lapsing < pd.Timestamp(date))],
    }
    months = pd.period_range(days["date"].min(), date - dt.timedelta(days=1), freq="M")
    table = pd.DataFrame({name: when.dt.to_period("M").value_counts() for name, when in events.items()}, months)
    table = table.fillna(0).astype(int)
    arrived = table["started"] + table["came back"]
    table.insert(2, "stayed", (arrived - table["lapsed"]).cumsum() - arrived)
    return table.set_axis(months.to_timestamp())


def added(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The rows of both, so that overlapping exports add none twice.

    What `new` says of one person's day, for one kind and detail, replaces what `old` said. So does what it says of
    whether they came, since a booking may have become a no-show.
    """
    if old.empty or new.empty:
        return new if old.empty else old
    worded = ["kind", "detail"]
    rows = pd.concat([old.drop(columns=worded), new.drop(columns=worded)], ignore_index=True)
    for column in worded:
        rows[column] = union_categoricals([old[column], new[column]], sort_categories=True)
    is_new = np.arange(len(rows)) >= len(old)
    occasion = rows.groupby(_OCCASION, sort=False, observed=True, dropna=False).ngroup().to_numpy()
    kind = rows["kind"]

    def new_says(kinds: Collection[str]) -> np.ndarray:
        """For each row, whether `new` has one of these kinds on the same occasion."""
        return np.isin(occasion, occasion[is_new & kind.isin(kinds)])

    same_kind = occasion * len(kind.cat.categories) + kind.cat.codes.to_numpy()
    replaced = np.isin(same_kind, same_kind[is_new])
    came, stayed_away = [VOLUNTEERED, ATTENDED], [MISSED, DECLINED]
    for said, contrary in ((came, stayed_away), (stayed_away, came)):
        replaced |= kind.isin(said) & (rows["detail"] != "") & new_says(contrary)
    replaced |= (kind == SIGNED_UP) & new_says(kind.cat.categories)
    return rows.loc[is_new | ~replaced, old.columns]
