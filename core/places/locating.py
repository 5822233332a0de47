"""Put each person on the map, by the most exact thing that the list says: coordinates, a ZIP code or a town."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.errors import InputError
from core.places.distance import kilometres
from core.places.gazetteer import POINT, place_keys, regions, towns_called, zip_codes
from core.pool import Pool
from core.pool.numbers import read_numbers
from core.readers.columns import plain

_OF_AN_ADDRESS = r"(?:(?:mailing|home|primary|billing|address|geo|1) )*"
_HEADERS = {
    "latitude": "lat|latitude",
    "longitude": "lon|lng|long|longitude",
    "zip": "zip|zip ?code|post ?code|postal code|zip postal code|postal zip code",
    "town": "city|town|city town|town city",
    "state": "state|state province|province|region",
    "country": "country|country region|land|pays|pais",
}
_ZIP = r"^(?P<code>\d{3,5})(?:\.0|[- ]?\d{4})?$"  # a spreadsheet drops the leading zeros
_ZIP_AT_THE_END = r"[ ,]+\d{5}(?:-\d{4})?$"
_MOSTLY_ZIPS = 0.8  # of a column's numbers must be US codes. Other countries' postcodes often pass for one.
_SAME_AREA_KM = 100
_HOME_REGION_KM = 300
_TOWNS_THAT_VOTE, _NAMESAKES = 100, 30


class Place(NamedTuple):
    name: str
    latitude: float
    longitude: float


@dataclass(frozen=True, eq=False)
class Locations:
    """`points` is people by latitude and longitude, NaN for those who cannot be placed. `home` is where most live."""

    points: np.ndarray
    home: np.ndarray | None

    @classmethod
    def of(cls, pool: Pool) -> "Locations":
        said = _address_columns(pool)
        towns = said["town"].fillna(pool.people["location"])
        codes, addresses = pd.factorize(
            towns.fillna("") + "," + said["state"].fillna("") + "," + said["country"].fillna("")
        )
        candidates = _candidates(pd.Series(addresses, dtype="str"))

        points = _coordinates(said)
        if said["zip"].notna().any():
            points = np.where(np.isnan(points), _by_zip(said, codes, candidates), points)
        home = _middle(points)
        if home is None:
            home = _busiest_area(candidates, np.bincount(codes))
        by_town = _likeliest(candidates, home)[POINT].reindex(codes).to_numpy(float)
        return cls(np.where(np.isnan(points), by_town, points), home)

    def find(self, text: str) -> Place:
        """The place that the user means. Of several towns with one name, that is the one nearest to their people."""
        text = text.strip()
        if pair := re.fullmatch(r"(-?\d{1,2}\.\d+)[,; ]+(-?\d{1,3}\.\d+)", text):
            place = Place(text, float(pair[1]), float(pair[2]))
            if abs(place.latitude) <= 90 and abs(place.longitude) <= 180:
                return place
        code = re.search(r"(?<![\w.])(\d{5})(?:-\d{4})?$", text)
        if code and code[1] in zip_codes().index:
            area = zip_codes().loc[code[1]]
            return Place(f"{code[1]}, {area['name']}, {area['state']}", *area[POINT])
        for town in _likeliest(_candidates(pd.Series([text], dtype="str")), self.home).itertuples():
            return Place(f"{town.name}, {town.state or town.country}", town.latitude, town.longitude)
        raise InputError(
            f"Cannot find the place “{text}”. Give a town, such as Dublin, Ohio; a US ZIP code; "
            "or a latitude and longitude, such as 39.96, -83.00."
        )

    def kilometres_from(self, place: Place) -> np.ndarray:
        return kilometres(self.points, place[1:])


def _address_columns(pool: Pool) -> pd.DataFrame:
    """A column for each of `_HEADERS`. Where several fit, as home and mailing do, the first with anything in it."""
    found = {}
    for part, pattern in _HEADERS.items():
        fitting = (header for header in pool.own if re.fullmatch(f"{_OF_AN_ADDRESS}(?:{pattern})", plain(header)))
        found[part] = next((pool.own[header].str.strip() for header in fitting if pool.own[header].notna().any()), None)
    return pd.DataFrame(found, pool.people.index).astype("str")


def _coordinates(said: pd.DataFrame) -> np.ndarray:
    """Systems write 0, 0 for an address that they could not find."""
    points = np.column_stack([read_numbers(said[part].str.replace(",", ".")) for part in POINT])
    is_on_earth = (np.abs(points) <= [90, 180]).all(axis=1) & points.any(axis=1)
    return np.where(is_on_earth[:, None], points, np.nan)


def _by_zip(said: pd.DataFrame, addresses: np.ndarray, candidates: pd.DataFrame) -> np.ndarray:
    """A code counts unless the person's country or town says that it is not a US one, or the whole column does."""
    codes = said["zip"].str.extract(_ZIP)["code"].str.zfill(5)
    countries = place_keys(said["country"])
    abroad = regions().query("country != 'US' and state == ''")["key"]
    codes = codes.mask(countries.isin(abroad))
    points = zip_codes()[POINT].reindex(codes).to_numpy(float, copy=True)

    people = pd.DataFrame({"address": addresses, "code": codes.to_numpy()}).dropna()
    pairs = people.drop_duplicates().merge(candidates, on="address")
    in_the_us = pairs.loc[pairs["country"] == "US", "address"]
    points[np.isin(addresses, pairs["address"]) & ~np.isin(addresses, in_the_us)] = np.nan
    is_near = kilometres(pairs[POINT], zip_codes()[POINT].reindex(pairs["code"])) < _SAME_AREA_KM
    agrees = pd.Series(is_near).groupby([pairs["address"], pairs["code"]]).any()
    is_real = codes.dropna().drop_duplicates().isin(zip_codes().index)
    is_us_column = agrees.mean() > 1 / 2 if len(agrees) else is_real.mean() >= _MOSTLY_ZIPS
    return points if is_us_column else np.full_like(points, np.nan)


def _candidates(addresses: pd.Series) -> pd.DataFrame:
    """The towns that each text may mean, with the text's place in `address`. A state or country narrows them.

    A text is a town, and then perhaps regions after commas. "Dublin OH" does without the comma.
    """
    texts = addresses.str.rstrip(",").str.replace(_ZIP_AT_THE_END, "", regex=True)
    texts = texts.str.replace(r"^([^,]*[a-z]) ([A-Z]{2})\b", r"\1,\2", regex=True)
    parts = place_keys(texts.str.split(",").explode()).rename("key").rename_axis("address").reset_index()
    is_town = ~parts["address"].duplicated()
    towns = parts[is_town].merge(towns_called(parts.loc[is_town, "key"]), on="key")

    named = parts[~is_town].merge(regions(), on="key")
    pairs = towns.reset_index().merge(named, on="address", suffixes=("", " named"))
    is_inside = (pairs["country"] == pairs["country named"]) & (
        (pairs["state named"] == "") | (pairs["state named"] == pairs["state"])
    )
    fits_part = is_inside.groupby([pairs["index"], pairs["key named"]]).any()
    fitting = fits_part.groupby(level=0).sum().reindex(towns.index, fill_value=-1)
    is_best = fitting == fitting.groupby(towns["address"]).transform("max")
    return towns[is_best & (fitting != 0)]


def _middle(points: np.ndarray) -> np.ndarray | None:
    placed = points[~np.isnan(points).any(axis=1)]
    return np.median(placed, axis=0) if len(placed) else None


def _busiest_area(candidates: pd.DataFrame, people: np.ndarray) -> np.ndarray | None:
    """The town near which most people could be living; of several such, the largest."""
    common = np.argsort(-people, kind="stable")[:_TOWNS_THAT_VOTE]
    towns = candidates[candidates["address"].isin(common)].sort_values("population", ascending=False, kind="stable")
    towns = towns.groupby("address").head(_NAMESAKES)
    if towns.empty:
        return None
    points = towns[POINT].to_numpy(float)
    is_near = pd.DataFrame(kilometres(points[:, None], points) < _SAME_AREA_KM)
    could_live_there = is_near.groupby(towns["address"].to_numpy()).any()
    return points[np.argmax(people[could_live_there.index] @ could_live_there.to_numpy())]


def _likeliest(candidates: pd.DataFrame, home: np.ndarray | None) -> pd.DataFrame:
    """One town for each address: the nearest in the region of `home`, or else the largest anywhere."""
    away = np.inf if home is None else kilometres(candidates[POINT], home)
    ranked = candidates.assign(away=np.where(away < _HOME_REGION_KM, away, np.inf))
    ranked = ranked.sort_values(["away", "population"], ascending=[True, False], kind="stable")
    return ranked.drop_duplicates("address").set_index("address")
