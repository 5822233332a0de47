"""Who may be contacted. `Pool.stops` records each opt-out, bounce, deletion and death, and outlasts its cell."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from core.pool.identity import phone_keys
from core.pool.tables import STOP_DETAILS, Pool

# What a stop rules out. The first three also belong to the address; a death or a deletion, to the person alone.
ALL, EMAIL, PHONE, GONE = "all", "email", "phone", "gone"
_BARRED_IN = {EMAIL: "do_not_contact", PHONE: "do_not_phone"}
_SAME_NAME = " (of somebody with the same name)"


def covered(people: pd.DataFrame, stops: pd.DataFrame, channel: str) -> np.ndarray:
    """For each person, whether any of these stops keeps them from being contacted by `EMAIL` or by `PHONE`."""
    opt_outs = stops[stops["channel"].isin([ALL, channel])]
    theirs = pd.concat([opt_outs["person_id"], stops.loc[stops["channel"] == GONE, "person_id"]])
    found = people.index.isin(theirs.dropna())
    if len(opt_outs):
        found |= _addresses(people, channel).isin(_addresses(opt_outs, channel).dropna()).to_numpy()
    return found


def honoured(pool: Pool) -> Pool:
    """The pool with everybody barred whom its stops cover. Nobody who is barred already is let go."""
    if pool.stops.empty:
        return pool
    people = pool.people
    barred = {
        column: people[column].mask(covered(people, pool.stops, channel), "yes")
        for channel, column in _BARRED_IN.items()
    }
    return replace(pool, people=people.assign(**barred))


def departed(pool: Pool) -> pd.DataFrame:
    """The name and addresses, by id, of those who have a stop but are no longer on the list."""
    stops = pool.stops.dropna(subset="person_id")
    absent = stops[~stops["person_id"].isin(pool.people.index)]
    return absent.drop_duplicates("person_id", keep="last").set_index("person_id")[list(STOP_DETAILS)]


def shared(stops: pd.DataFrame, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """The stops, and a copy of the first person's for the second of each pair, since the two may be one person."""
    heirs = pd.DataFrame(list(pairs), columns=["person_id", "heir"], dtype="str")
    copies = stops[~stops["source"].str.endswith(_SAME_NAME)].merge(heirs, on="person_id")
    copies = copies.assign(person_id=copies["heir"], source=copies["source"] + _SAME_NAME)
    return pd.concat([stops, copies[["person_id", "name", "channel", "source"]]], ignore_index=True)


def forgotten(pool: Pool, ids: Collection[str]) -> Pool:
    """The pool whose stops no longer say anything of these people."""
    stops = pool.stops.copy()
    stops.loc[stops["person_id"].isin(ids), ["person_id", *STOP_DETAILS]] = None
    return replace(pool, stops=stops)


def held_back(pool: Pool) -> pd.DataFrame:
    """For each `source` of stops, how many `people` it bars altogether or by email, and how many `by_phone` alone."""
    rows = []
    for source, stops in pool.stops.groupby("source", sort=False):
        by_email = covered(pool.people, stops, EMAIL)
        by_phone = covered(pool.people, stops, PHONE) & ~by_email
        rows.append((source, int(by_email.sum()), int(by_phone.sum())))
    table = pd.DataFrame(rows, columns=["source", "people", "by_phone"])
    return table[(table["people"] > 0) | (table["by_phone"] > 0)]


def _addresses(table: pd.DataFrame, channel: str) -> pd.Series:
    return phone_keys(table["phone"]) if channel == PHONE else table["email"].str.lower()
