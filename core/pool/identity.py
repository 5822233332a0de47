"""Who is who: the one rule for whether two rows are the same person.

An id says so, unless the names are unrelated or the id is another system's. An email address or a handle says so if
the names match, and a phone number if both rows have the name. A name alone never does. In doubt, they are two people.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from core.pool import names
from core.pool.tables import IDENTIFIERS, differing

Key = tuple[str, str]
KEY_KINDS = (*IDENTIFIERS, "phone")

# More people than this at one address make it an office's, and it is no use in telling who is who.
LARGEST_HOUSEHOLD = 20
# A number is known by its end, since files differ in whether they give the country and a leading zero.
_PHONE_DIGITS, _FEWEST_PHONE_DIGITS = 9, 7
_NO_ADDRESS = r"(no|none|no[._-]?e?mail|no[._-]?reply|unknown|n[._-]?a|nobody|dummy|placeholder)@"
_DERIVED_ID = re.compile(r"p[0-9a-f]{12}(-[0-9a-f]{6})*")


class Person(NamedTuple):
    """What a row says of who it is. Blank is unknown.

    Attributes:
        addresses: Their email address and handles, each with its kind.
        phone: The last digits of their number.
        from_sheet: Whether the name is from the user's sheet. One from a network may be any nickname.
    """

    name: str
    addresses: tuple[Key, ...]
    phone: str
    from_sheet: bool = True

    @property
    def keys(self) -> tuple[Key, ...]:
        """All by which they can be found, other than an id."""
        return (*self.addresses, ("phone", self.phone)) if self.phone and self.name else self.addresses

    def contradicts(self, other: "Person") -> bool:
        """Whether they have different addresses of one kind."""
        theirs = dict(other.addresses)
        return any(theirs.get(kind, value) != value for kind, value in self.addresses)

    def shares_address(self, other: "Person") -> bool:
        return any(address in other.addresses for address in self.addresses)


def persons(people: pd.DataFrame, from_sheet: Iterable[bool] | None = None) -> dict[Any, Person]:
    """Each row of a table of people, by its index."""
    addresses: list[tuple[Key, ...]] = [()] * len(people)
    for kind in IDENTIFIERS:
        values = keys_of(people, kind).reset_index(drop=True).dropna()
        for row, value in zip(values.index.tolist(), values.tolist(), strict=True):
            addresses[row] += ((kind, value),)
    full_names = people["name"].fillna("").tolist()
    phones = keys_of(people, "phone").fillna("").tolist()
    sources = [True] * len(people) if from_sheet is None else from_sheet
    return dict(zip(people.index.tolist(), map(Person, full_names, addresses, phones, sources), strict=True))


def near(people: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """For each of the `people`, whether they could be taken for one of the `others`. It is quick on a long list."""
    is_near = np.zeros(len(people), bool)
    for kind in KEY_KINDS:
        if wanted := keys_of(others, kind).dropna().tolist():
            is_near |= keys_of(people, kind).isin(wanted).to_numpy()
    if _are_keyless(others).any():
        is_near |= _are_keyless(people)
    return is_near


def keys_of(people: pd.DataFrame, kind: str) -> pd.Series:
    """Each person's address of one kind, or their number, as it is compared. A placeholder is missing."""
    if people[kind].isna().all():
        return people[kind]
    if kind == "phone":
        return phone_keys(people[kind])
    addresses = people[kind].str.strip().str.lower()
    return addresses.mask(addresses.str.match(_NO_ADDRESS)) if kind == "email" else addresses


def _are_keyless(people: pd.DataFrame) -> np.ndarray:
    """For each person, whether there is only a name to know them by."""
    has_key = np.any([keys_of(people, kind).notna() for kind in KEY_KINDS], axis=0)
    return ~has_key & people.index.str.fullmatch(_DERIVED_ID.pattern)


def around(people: pd.DataFrame, ids: Collection[str]) -> pd.DataFrame:
    """These people and all who are `near` them."""
    is_chosen = people.index.isin(ids)
    return people[is_chosen | near(people, people[is_chosen])]


def unchanged(old: pd.DataFrame, new: pd.DataFrame) -> pd.Index:
    """The ids whose name, addresses and number are the same in two versions of a list."""
    ids = old.index.intersection(new.index)
    details = ["name", *KEY_KINDS]
    before, after = old[details].reindex(ids), new[details].reindex(ids)
    return ids[~np.any([differing(before[column], after[column]) for column in details], axis=0)]


def phone_keys(numbers: pd.Series) -> pd.Series:
    """One text for a phone number, however it is written; missing if it is none."""
    digits = numbers.str.replace(r"(?i)(x|ext|[;,]|:::).*|\.0$|\D", "", regex=True)
    is_number = (digits.str.len() >= _FEWEST_PHONE_DIGITS) & ~digits.str.fullmatch("0+|9+")
    return digits.str[-_PHONE_DIGITS:].where(is_number)


def derived_id(key: str) -> str:
    """A stable id that does not show the email or handle that it comes from."""
    return "p" + hashlib.sha256(key.encode()).hexdigest()[:12]


def is_derived(person_id: str) -> bool:
    return bool(_DERIVED_ID.fullmatch(person_id))


def is_same(one: Person, other: Person) -> bool:
    """Whether two rows are one person, going by all but their ids."""
    if one.shares_address(other):
        return not (one.from_sheet and other.from_sheet) or names.alike(one.name, other.name)
    shares_number = bool(one.phone) and one.phone == other.phone
    return shares_number and bool(one.name and other.name) and names.alike(one.name, other.name)


def may_be_same(one_id: str, one: Person, other_id: str, other: Person) -> bool:
    """Whether two people have one name, and no id, address or number tells them apart."""
    two_ids = not (is_derived(one_id) or is_derived(other_id))
    two_numbers = bool(one.phone and other.phone) and one.phone != other.phone
    same_name = bool(one.name) and names.spelling(one.name) == names.spelling(other.name)
    return same_name and not (two_ids or two_numbers or one.contradicts(other))


def has_only_a_name(person_id: str, person: Person) -> bool:
    return not person.keys and bool(person.name) and is_derived(person_id)


def namesakes(some: Mapping[str, Person], others: Mapping[str, Person]) -> list[tuple[str, str]]:
    """The pairs of one of `some` and one of `others` who `may_be_same`."""
    if not (some and others):
        return []
    by_name = grouped((names.spelling(person.name), person_id) for person_id, person in others.items() if person.name)
    return [
        (one, other)
        for one, person in some.items()
        for other in by_name.get(names.spelling(person.name), [])[:LARGEST_HOUSEHOLD]
        if may_be_same(one, person, other, others[other])
    ]


# The rows of one file


def identify(people: pd.DataFrame, cells: pd.Series) -> tuple[pd.Series, list[int]]:
    """An id for each row of one file, and the rows that share an id or address with somebody else's.

    Rows of one person get the same id, and two ids in `person_id` are always two people. Somebody without one gets
    an id made from their first address or their name and number, or else from the text that `cells` has for the row.
    """
    ids = people["person_id"]
    if ids.notna().all():
        # Somebody who shares no id or address keeps their own, and that is nearly everybody.
        values = [ids, *(keys_of(people, kind) for kind in IDENTIFIERS)]
        people = people[np.any([each.notna() & each.duplicated(keep=False) for each in values], axis=0)]
    found, apart = _identify(people, cells, reserved=set(ids.drop(people.index).tolist()))
    return found.reindex(ids.index).fillna(ids), apart


def _identify(people: pd.DataFrame, cells: pd.Series, reserved: set[str]) -> tuple[pd.Series, list[int]]:
    rows = persons(people)
    given = people["person_id"].dropna().astype(object).to_dict()
    keys: dict[int, tuple[Key, ...]] = {row: person.keys for row, person in rows.items()}
    for row, text in cells.items():
        keys[row] = keys[row] or (("cells", text),)
    for row, person_id in given.items():
        keys[row] = (("id", person_id), *keys[row])
    leaders, apart = _leaders(rows, keys, given)
    ids = {row: given.get(row) or made_id(rows[row], keys[row][0]) for row in set(leaders.values())}
    for sharers in grouped((person_id, row) for row, person_id in sorted(ids.items())).values():
        if len(sharers) == 1:
            continue
        # The first to have an id of the user's keeps it. Made ids all change, so the order of rows does not count.
        moving = sharers[1:] if sharers[0] in given else sharers
        taken = {ids[sharers[0]]}
        for row in moving:
            choices = suffixed(ids[row], rows[row].name)
            ids[row] = next(free for free in choices if free not in taken and free not in reserved)
            taken.add(ids[row])
    return pd.Series([ids[leaders[row]] for row in rows], people.index, "str"), apart


def _leaders(
    rows: dict[int, Person], keys: Mapping[int, tuple[Key, ...]], given: dict[int, str]
) -> tuple[dict[int, int], list[int]]:
    """The first row of each row's person, and the rows kept apart.

    That row takes on an id that it lacks, and the fuller name, so that "J. Lee" cannot join Jo Lee to Jim Lee.
    """
    leader = {row: row for row in rows}

    def root(row: int) -> int:
        while leader[row] != row:
            row = leader[row]
        return row

    def join(kind: str, one: int, other: int) -> bool:
        first, second = sorted((root(one), root(other)))
        if first in given and second in given and given[first] != given[second]:
            return False
        if not _same_in_one_file(kind, rows[first], rows[second]):
            return False
        leader[second] = first
        rows[first] = rows[first]._replace(name=names.fuller(rows[first].name, rows[second].name))
        if second in given:
            given[first] = given[second]
        return True

    apart = set()
    holders = grouped((key, row) for row, held in keys.items() for key in held)
    shared = [key for key, holding in holders.items() if len(holding) > 1]
    for key in sorted(shared, key=lambda key: key[0] != "id"):
        if key[0] == "phone" and all("email" in dict(rows[row].addresses) for row in holders[key]):
            continue  # Their addresses settle it, either way.
        distinct = holders[key][:1]
        for row in holders[key][1:]:
            if not any(join(key[0], other, row) for other in distinct[:LARGEST_HOUSEHOLD]):
                distinct.append(row)
        if key[0] != "phone":
            apart.update(distinct[1:])
    return {row: root(row) for row in rows}, sorted(apart)


def _same_in_one_file(shared: str, one: Person, other: Person) -> bool:
    if shared == "id" and names.same_given_name(one.name, other.name):
        return True
    return names.alike(one.name, other.name) and not (shared == "phone" and one.contradicts(other))


def made_id(person: Person, key: Key) -> str:
    kind, value = key
    if kind == "phone":
        value += "|" + names.spelling(person.name)
    return derived_id(value if kind == "cells" else f"{kind}:{value}")


def suffixed(person_id: str, name: str) -> Iterator[str]:
    """Ids, in order of choice, for somebody whose own is taken."""
    words = " ".join(sorted(set(re.findall(r"\w+", name.casefold()))))
    return (f"{person_id}-{derived_id(words + '+' * attempt)[1:7]}" for attempt in count())


def grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    """The second of each pair, listed under the first."""
    groups = defaultdict(list)
    for key, member in pairs:
        groups[key].append(member)
    return groups
