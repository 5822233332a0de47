"""The towns of the world, and US ZIP codes."""

from functools import cache
from pathlib import Path

import pandas as pd

from core.wording import folded

TOWNS = Path(__file__).with_name("towns.parquet")
REGIONS = Path(__file__).with_name("regions.parquet")
POINT = ["latitude", "longitude"]
_SHORT_FORMS = {"saint": "st", "sankt": "st", "fort": "ft", "mount": "mt"}


def place_keys(names: pd.Series) -> pd.Series:
    """One spelling for the name of a place: "St. Louis" and "saint louis" have the same."""
    keys = folded(names).str.replace(".", "", regex=False).str.replace(r"[\s\-/]+", " ", regex=True).str.strip()
    for word, short in _SHORT_FORMS.items():
        keys = keys.str.replace(rf"^{word} ", f"{short} ", regex=True)
    return keys


def towns_called(keys: pd.Series) -> pd.DataFrame:
    """Every town with one of these keys: `key`, `name`, US `state`, `country`, the point and `population`."""
    towns = _towns()
    return towns[towns["key"].isin(keys.dropna())]


@cache
def regions() -> pd.DataFrame:
    """Countries and US states by `key`, which may stand for one of each: "CA", "Georgia". A country's `state` is ""."""
    return pd.read_parquet(REGIONS)


@cache
def zip_codes() -> pd.DataFrame:
    """By five-digit code: its town's `name`, the `state` and the point."""
    import zipcodes

    table = pd.DataFrame(zipcodes.list_all(), columns=["zip_code", "city", "state", "lat", "long"])
    table = table.set_index("zip_code").set_axis(["name", "state", *POINT], axis="columns")
    table[POINT] = table[POINT].apply(pd.to_numeric, errors="coerce")
    return table[table["latitude"].fillna(0) != 0]


@cache
def _towns() -> pd.DataFrame:
    return pd.read_parquet(TOWNS)
