"""Who may be contacted. `Pool.stops` records each opt-out, bounce, deletion and death, and outlasts its cell."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.pool.identity import phone_keys
from core.pool.tables import STOP_COLUMNS, STOP_DETAILS, Pool

# What a stop rules out. The first three also belong to the address; a death or a deletion, to the person alone.
ALL, EMAIL, PHONE, GONE = "all", "email", "phone", "gone"
BARRED_IN = {EMAIL: "do_not_contact", PHONE: "do_not_phone"}
_SAME_ADDRESS = "(for somebody at the same address or number)"
_SAME_NAME = " (of somebody with the same name)"


def covered(people: pd.DataFrame, stops: pd.DataFrame, channel: str) -> np.ndarray:
    """For each person, whether any of these stops keeps them from being contacted by `EMAIL` or by `PHONE`."""
    opt_outs = stops[stops["channel"].isin([ALL, channel])]
    theirs = pd.concat([opt_outs["person_id"], stops.loc[stops["channel"] == GONE, "person_id"]])
    found = _among(people.index, theirs)
    if len(opt_outs):
        found |= _among(_addresses(people, channel), _addresses(opt_outs, channel))
    return found


def honoured(pool: Pool) -> Pool:
    """The pool with everybody barred whom its stops cover. Nobody who is barred already is let go."""
    if pool.stops.empty:
        return pool
    people = pool.people
    barred = {
        column: people[column].mask(covered(people, pool.stops, channel), "yes")
        for channel, column in BARRED_IN.items()
    }
    return replace(pool, people=people.assign(**barred))


def with_stops(pool: Pool, stops: pd.DataFrame) -> Pool:
    """The pool under another record of stops. Those whom only the old record barred are let go."""
    people = pool.people
    freed = {column: people[column].mask(covered(people, pool.stops, channel)) for channel, column in BARRED_IN.items()}
    stops = stops.reindex(columns=STOP_COLUMNS).astype("str").drop_duplicates(ignore_index=True)
    return honoured(replace(pool, people=people.assign(**freed), stops=stops))


def lifted(pool: Pool, ids: Collection[str]) -> Pool:
    """The pool with these people free to be contacted. Whoever else opted out at their addresses stays barred."""
    is_chosen = pool.people.index.isin(ids)
    stops = forgotten(pool, ids).stops
    for channel in BARRED_IN:
        theirs = _addresses(pool.people[is_chosen], channel).dropna()
        stops = stops.assign(**{channel: stops[channel].mask(_addresses(stops, channel).isin(theirs))})
    people = pool.people.assign(**{column: pool.people[column].mask(is_chosen) for column in BARRED_IN.values()})
    return replace(pool, people=people, stops=stops)


def reasons(people: pd.DataFrame, stops: pd.DataFrame) -> pd.DataFrame:
    """`person_id`, `channel`, `source` and `value` of each stop that covers any of these people."""
    told = ["channel", "source", "value"]
    parts = [stops.loc[people.index.get_indexer(stops["person_id"]) >= 0, ["person_id", *told]]]
    for channel in BARRED_IN:
        opt_outs = stops[stops["channel"].isin([ALL, channel])]
        opt_outs = (
            opt_outs[told].assign(value=_SAME_ADDRESS, address=_addresses(opt_outs, channel)).dropna(subset="address")
        )
        theirs = _addresses(people, channel).rename("address").rename_axis("person_id").reset_index()
        parts.append(theirs.merge(opt_outs.drop_duplicates(), on="address").drop(columns="address"))
    return pd.concat(parts).drop_duplicates(["person_id", "channel", "source"], ignore_index=True)


def added_since(old: pd.DataFrame, stops: pd.DataFrame) -> np.ndarray:
    """For each of the `stops`, whether the `old` record lacked it."""
    same = ["person_id", "channel", "source"]
    return ~pd.MultiIndex.from_frame(stops[same].fillna("")).isin(pd.MultiIndex.from_frame(old[same].fillna("")))


def departed(pool: Pool) -> pd.DataFrame:
    """The name and addresses, by id, of those who have a stop but are no longer on the list."""
    stops = pool.stops.dropna(subset="person_id")
    absent = stops[pool.people.index.get_indexer(stops["person_id"]) < 0]
    return absent.drop_duplicates("person_id", keep="last").set_index("person_id")[list(STOP_DETAILS)]


def inherited(stops: pd.DataFrame, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """A copy of the first person's stops for the second of each pair, since the two may be one person."""
    heirs = pd.DataFrame(list(pairs), columns=["person_id", "heir"], dtype="str")
    copies = stops[~is_inherited(stops)].merge(heirs, on="person_id")
    copies = copies.assign(person_id=copies["heir"], source=copies["source"] + _SAME_NAME)
    return copies[["person_id", "name", "channel", "source", "value"]]


def is_inherited(stops: pd.DataFrame) -> pd.Series:
    return stops["source"].str.endswith(_SAME_NAME)


def origins(stops: pd.DataFrame) -> pd.Series:
    """The column or file that each stop came from, even by way of a namesake."""
    return stops["source"].str.removesuffix(_SAME_NAME)


def forgotten(pool: Pool, ids: Collection[str]) -> Pool:
    """The pool whose stops no longer say anything of these people. Others at their addresses stay barred."""
    is_theirs = pool.stops["person_id"].isin(ids)
    if not is_theirs.any():
        return pool
    others = pool.people[~pool.people.index.isin(ids)]
    stops = pool.stops[~is_theirs]
    for channel in BARRED_IN:
        sharers = others[covered(others, pool.stops[is_theirs], channel)]
        borrowed = reasons(sharers, pool.stops[is_theirs]).assign(channel=channel)
        stops = pd.concat([stops, borrowed.join(sharers[list(STOP_DETAILS)], on="person_id")], ignore_index=True)
    return replace(pool, stops=stops[list(STOP_COLUMNS)].astype("str"))


def held_back(pool: Pool) -> pd.DataFrame:
    """For each `source` of stops, how many `people` it bars altogether or by email, and how many `by_phone` alone."""
    rows = []
    for source, stops in pool.stops.groupby("source", sort=False):
        by_email = covered(pool.people, stops, EMAIL)
        by_phone = covered(pool.people, stops, PHONE) & ~by_email
        rows.append((source, int(by_email.sum()), int(by_phone.sum())))
    table = pd.DataFrame(rows, columns=["source", "people", "by_phone"])
    return table[(table["people"] > 0) | (table["by_phone"] > 0)]


def _among(texts: pd.Series | pd.Index, wanted: pd.Series) -> np.ndarray:
    """As `isin`, which goes through what is wanted in Python. A missing text is among none."""
    value_set = pa.array(wanted.dropna(), pa.large_string())
    return np.array(pc.is_in(pa.array(texts, pa.large_string()), value_set), bool)


def _addresses(table: pd.DataFrame, channel: str) -> pd.Series:
    return phone_keys(table["phone"]) if channel == PHONE else table["email"].str.lower()
