"""Two people on the list who may be one: finding them, and making them one when the user says so."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from core.pool import contact, identity, names
from core.pool.collected import up_to_date
from core.pool.merging import LISTS, collapsed
from core.pool.tables import Pool
from core.pool.tags import holds_items

Pair = tuple[str, str]

# Where more people than this share a name or an address, it is a common name or an office, and no sign of anything.
_LARGEST_GROUP = 5
# Why a pair is in doubt, the likeliest to be one person first.
_NAME_AND_ADDRESS = "The same name, and the same address or number"
SAME_NAME = "The same name, and nothing that tells them apart"
_SHORTER_NAME = "One name may be short for the other"
_ADDRESS = "The same address, under different names"


def doubtful(people: pd.DataFrame, apart: Collection[Pair] = ()) -> pd.DataFrame:
    """The ids of `one` and the `other` of each pair that the user has not yet called two people, and `why`."""
    groups = (ids for keys in _keys(people) for ids in _sharers(keys))
    pairs = {pair for ids in groups for pair in combinations(sorted(ids), 2)} - {tuple(sorted(pair)) for pair in apart}
    involved = identity.persons(people.loc[sorted({person_id for pair in pairs for person_id in pair})])
    rows = [(*pair, why) for pair in sorted(pairs) if (why := _doubt(involved, *pair))]
    rows.sort(key=lambda row: (_NAME_AND_ADDRESS, SAME_NAME, _SHORTER_NAME, _ADDRESS).index(row[2]))
    return pd.DataFrame(rows, columns=["one", "other", "why"], dtype="str")


def keepers(pool: Pool, same: Iterable[Pair]) -> dict[str, str]:
    """For each person who is to become part of another, that other's id. An id of the user's outlives a made one.

    A pair is passed over unless both are on the list and still in doubt, since an id may have gone to a stranger.
    """
    pairs = [pair for pair in same if all(person_id in pool.people.index for person_id in pair)]
    involved = identity.persons(pool.people[pool.people.index.isin([one for pair in pairs for one in pair])])
    keeper: dict[str, str] = {}
    for pair in [pair for pair in pairs if _doubt(involved, *pair)]:
        kept, gone = sorted((keeper.get(person_id, person_id) for person_id in pair), key=identity.is_derived)
        if kept != gone:
            keeper = {person_id: kept if into == gone else into for person_id, into in keeper.items()} | {gone: kept}
    return keeper


def joined(pool: Pool, keeper: Mapping[str, str]) -> Pool:
    """The pool with each of these people made part of their keeper, whose cells win. No stop is lost."""
    if not keeper:
        return pool
    tables = pool.tables()
    for name, table in tables.items():
        if name in ("people", "own"):
            rows = table.iloc[table.index.isin(keeper).argsort(kind="stable")].rename(index=keeper)
            tables[name], _ = collapsed(rows, LISTS if name == "people" else list(filter(holds_items, table)))
        elif "person_id" in table and (moves := table["person_id"].isin(keeper)).any():
            rows = table.assign(person_id=table["person_id"].astype("str").replace(keeper))
            rows = rows.iloc[moves.to_numpy().argsort(kind="stable")]
            is_theirs = rows["person_id"].isin(keeper.values())
            same = ["person_id", "network"] if name == "accounts" else None
            tables[name] = pd.concat([rows[~is_theirs], rows[is_theirs].drop_duplicates(same)])
    return up_to_date(contact.honoured(pool.changed(**tables)))


def parted(pool: Pool, apart: Iterable[Pair], decided: Collection[str]) -> Pool:
    """The pool less the stops that somebody has only for their namesake's sake, where they are two people.

    Those who are `decided` are barred by a decision of the user's, and so have no stop of their own.
    """
    stops = pool.stops
    inherited = contact.is_inherited(stops)
    stopped = {*decided, *stops.loc[~inherited, "person_id"].dropna().tolist()}
    freed = [heir for pair in apart for heir, other in (pair, pair[::-1]) if other in stopped]
    dropped = inherited & stops["person_id"].isin(freed)
    return contact.with_stops(pool, stops[~dropped]) if dropped.any() else pool


def _keys(people: pd.DataFrame) -> Iterator[pd.Series]:
    """Each thing that two rows of one person may share: an address, a number, the name, or its initial and surname."""
    yield from (identity.keys_of(people, kind) for kind in identity.KEY_KINDS)
    codes, distinct = people["name"].fillna("").factorize()
    full_names = distinct.tolist()
    for form in (names.spelling, _initial_and_surname):
        keys = pd.array([form(name) or None for name in full_names], "str")
        yield pd.Series(keys[codes], people.index)


def _initial_and_surname(name: str) -> str:
    words = names.parsed(name).words
    return f"{words[0][0]} {words[-1]}" if words else ""


def _sharers(keys: pd.Series) -> Iterable[list[str]]:
    """The ids of those who have each key, where they are a few."""
    keys = keys.dropna()
    codes, _ = keys.factorize()
    sizes = np.bincount(codes)[codes]
    is_few = (sizes > 1) & (sizes <= _LARGEST_GROUP)
    return identity.grouped(zip(codes[is_few].tolist(), keys.index[is_few].tolist(), strict=True)).values()


def _doubt(everyone: Mapping[str, identity.Person], one_id: str, other_id: str) -> str | None:
    one, other = everyone[one_id], everyone[other_id]
    if identity.is_same(one, other):
        return _NAME_AND_ADDRESS
    if identity.may_be_same(one_id, one, other_id, other):
        return SAME_NAME
    is_bare = identity.has_only_a_name(one_id, one) or identity.has_only_a_name(other_id, other)
    if is_bare and names.alike(one.name, other.name):
        return _SHORTER_NAME
    # Two ids of the user's under different names at one address are a household, and nothing to ask about.
    has_made_id = identity.is_derived(one_id) or identity.is_derived(other_id)
    return _ADDRESS if has_made_id and one.shares_address(other) else None
