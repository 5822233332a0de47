"""Two pools made one. People are joined by id, email or handle, never by name alone."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.pool.collected import precedence
from core.pool.tables import IDENTIFIERS, Pool

LISTS = ("expertise", "profile_sections")


@dataclass(frozen=True)
class Merged:
    """The outcome of a merge.

    Attributes:
        pool: Everyone and everything from both pools, once.
        ids: The id in `pool` of each person of the new pool.
        joined: How many of them were there already.
        conflicts: `person_id`, `column`, the value `kept` and the `other`, wherever the pools disagreed.
    """

    pool: Pool
    ids: dict[str, str]
    joined: int
    conflicts: pd.DataFrame


def merge(old: Pool, new: Pool) -> Merged:
    """Add `new` to `old`. Merging the same pool again changes nothing.

    Where they disagree, a newer sheet of the user's wins, and an archive or a network does not.
    A blank never erases a value, so nobody loses their "do not contact". Topics are put together.
    An imported row takes the place of the same row collected, and an account keeps its latest collection.
    """
    is_sheet = not new.own.columns.empty
    known, listed = old.listed, new.listed
    ids = _match(known, listed, is_sheet)
    people, own = listed.rename(index=ids), new.own.rename(index=ids)
    both = people.index.intersection(known.index)
    first, second = (people, known) if is_sheet else (known, people)
    merged = first.combine_first(second).astype(object)
    conflicts = []
    for column in merged:
        for person, kept, other in _differences(first[column], second[column], both):
            if column in LISTS:
                merged.at[person, column] = union([kept, other])
            elif column == "bio" and not is_sheet:
                merged.at[person, column] = kept if other in kept else f"{kept}\n{other}"
            else:
                conflicts.append((person, column, kept, other))
    for column in old.own.columns.intersection(list(new.evidence)):
        conflicts += [(person, column, a, b) for person, a, b in _differences(own[column], old.own[column], both)]
    pool = Pool.of(
        merged,
        _append(old.posts, new.posts, ids, ["person_id", "network", "text", "created_at"]),
        _append(old.links, new.links, ids, ["person_id", "network", "relation", "target"]),
        _targets(old.targets, new.targets),
        own.combine_first(old.own).reindex(columns=old.own.columns.union(own.columns, sort=False)),
        {**{column: factor for column, factor in old.evidence.items() if column not in own}, **new.evidence},
        {**old.giveaways, **new.giveaways},
        _accounts(old.accounts, new.accounts, ids),
    )
    return Merged(pool, ids, len(both), pd.DataFrame(conflicts, columns=["person_id", "column", "kept", "other"]))


def union(lists: Iterable[str]) -> str:
    """Several ";"-separated lists as one, with each item once."""
    items: dict[str, str] = {}
    for item in ";".join(lists).split(";"):
        items.setdefault(item.strip().lower(), item.strip())
    return "; ".join(filter(None, items.values()))


def derived_id(key: str) -> str:
    """A stable id that does not show the email or handle that it comes from."""
    return "p" + hashlib.sha256(key.encode()).hexdigest()[:12]


def name_words(name: object) -> frozenset[str]:
    """The words of a name, whatever their order and case; none for a missing name."""
    return frozenset(re.findall(r"\w+", name.casefold())) if isinstance(name, str) else frozenset()


def _differences(kept: pd.Series, other: pd.Series, ids: pd.Index) -> Iterable[tuple[str, str, str]]:
    kept, other = kept[ids], other[ids]
    differ = kept.notna() & other.notna() & (kept.str.lower() != other.str.lower())
    return zip(ids[differ], kept[differ], other[differ], strict=True)


def _match(old: pd.DataFrame, new: pd.DataFrame, is_sheet: bool) -> dict[str, str]:
    """Each new person's id in the merged pool. No two of them get the same."""
    old_keys, new_keys = _keys(old), _keys(new)
    old_names, new_names = (people["name"].astype(object).to_dict() for people in (old, new))
    holders = defaultdict(list)
    for person, keys in old_keys.items():
        for key in keys:
            holders[key].append(person)
    ids, offers = {}, []
    for person, keys in new_keys.items():
        ids[person], words = person, name_words(new_names[person])
        if is_sheet and person in old_keys and not keys & old_keys[person]:
            # Two systems both number their people from 1: the same id under another name is someone else.
            known = name_words(old_names[person])
            emails_differ = all(any(key[0] == "email" for key in side) for side in (keys, old_keys[person]))
            if words and known and not (words <= known or known <= words or (words & known and not emails_differ)):
                ids[person] = f"{person}-{derived_id(' '.join(sorted(words)))[1:7]}"
        if ids[person] in old_keys:
            offers.append((0.0, person, ids[person]))
        # A household shares an address: of its members, the closest name is taken first.
        for other in {other for key in keys if len(holders[key]) <= 20 for other in holders[key]}:
            offers.append((1.0 + len(words ^ name_words(old_names[other])), person, other))
    placed, taken = set(), set()
    for _, person, other in sorted(offers):
        if person not in placed and other not in taken:
            ids[person] = other
            placed.add(person)
            taken.add(other)
    return ids


def _keys(people: pd.DataFrame) -> dict[str, set[tuple[str, str]]]:
    keys: dict[str, set[tuple[str, str]]] = {person: set() for person in people.index.tolist()}
    for column in IDENTIFIERS:
        for person, value in people[column].dropna().str.lower().astype(object).to_dict().items():
            keys[person].add((column, value))
    return keys


def _append(old: pd.DataFrame, new: pd.DataFrame, ids: dict[str, str], same: list[str]) -> pd.DataFrame:
    """`old`, then the rows of `new` that it lacks or that take precedence. Only people in both are compared."""
    if new.empty:
        return old
    new = new.assign(person_id=new["person_id"].cat.rename_categories(ids))
    if old.empty:
        return new
    for column in old.select_dtypes("category"):
        shared = pd.CategoricalDtype(old[column].cat.categories.union(new[column].cat.categories))
        old, new = old.astype({column: shared}), new.astype({column: shared})
    contested = old["person_id"].isin(new["person_id"].unique()).to_numpy()
    if count := contested.sum():
        rows = pd.concat([old[contested], new], ignore_index=True)
        group = rows.groupby(same, sort=False, dropna=False).ngroup().to_numpy()
        claim = 2 * precedence(rows) + (np.arange(len(rows)) < count)  # Between equals, the old row stays.
        wins = claim == pd.Series(claim).groupby(group).transform("max").to_numpy()
        stays = ~contested
        stays[contested] = wins[:count]
        old, new = old[stays], new[wins[count:]]
    return pd.concat([old, new], ignore_index=True)


def _targets(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    if new.empty:
        return old
    rows = pd.concat([old, new], ignore_index=True)
    rows = rows.iloc[precedence(rows).argsort(kind="stable")]
    return rows.drop_duplicates(["network", "target"], keep="last").sort_index()


def _accounts(old: pd.DataFrame, new: pd.DataFrame, ids: dict[str, str]) -> pd.DataFrame:
    """The latest of each account. Within one day an opt-out stands, and then the old row."""
    rows = pd.concat([new.assign(person_id=new["person_id"].cat.rename_categories(ids)), old], ignore_index=True)
    rows = rows.assign(refused=rows["status"] == "opted out").sort_values(["date", "refused"], na_position="first")
    return rows.drop_duplicates(["person_id", "network"], keep="last").sort_values(["person_id", "network"])
