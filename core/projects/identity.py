"""Recognising a person by salted hashes of their id, email and handles, which are called marks here."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from core.pool import IDENTIFIERS

Marker = Callable[[str, str], str]


def marker(salt: str) -> Marker:
    """A function from a kind, such as "email", and a value to their mark."""
    return lambda kind, value: hashlib.sha256(f"{salt}|{kind}|{value}".encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Identity:
    name: str
    contacts: tuple[tuple[str, str], ...]

    def marks(self, mark: Marker) -> set[str]:
        return {mark(kind, value) for kind, value in self.contacts}

    def named_marks(self, mark: Marker) -> set[str]:
        """Marks that tell apart two people who share an address."""
        return {mark(kind, f"{value}|{self.name}") for kind, value in self.contacts}


def identities(people: pd.DataFrame) -> dict[str, Identity]:
    found = {}
    for person, name, *values in people[["name", *IDENTIFIERS]].fillna("").itertuples():
        pairs = zip(IDENTIFIERS, values, strict=True)
        contacts = tuple((kind, value.strip().lower()) for kind, value in pairs if value)
        found[person] = Identity(" ".join(name.lower().split()), contacts)
    return found


def holders(people: Mapping[str, Identity], mark: Marker) -> dict[str, set[str]]:
    """Who has each mark."""
    found = defaultdict(set)
    for person, identity in people.items():
        for one in identity.marks(mark) | identity.named_marks(mark):
            found[one].add(person)
    return found


def telling_marks(people: pd.DataFrame, ids: Iterable[str], mark: Marker) -> dict[str, set[str]]:
    """The marks that point to each of these people and to nobody of another name on the list."""
    everyone = identities(people)
    held = holders(everyone, mark)
    found = {}
    for person in everyone.keys() & set(ids):
        identity = everyone[person]
        marks = identity.marks(mark) | identity.named_marks(mark)
        marks = {one for one in marks if all(everyone[other].name == identity.name for other in held[one])}
        # Text and link targets name an address without its network.
        found[person] = marks | {
            mark("address", value) for kind, value in identity.contacts if mark(kind, value) in marks
        }
    return found


def successors(known: Mapping[str, set[str]], old: pd.DataFrame, new: pd.DataFrame, mark: Marker) -> dict[str, str]:
    """The new id of each known person whose id has changed: that of the person who has most of their marks.

    Somebody who has left the list, and whose id has passed to another of the `old` people, gets a spare id.
    """
    if not known:
        return {}
    held = holders(identities(new), mark)
    found = {}
    for person, marks in {**telling_marks(old, old.index, mark), **known}.items():
        matches = Counter(other for one in marks for other in held.get(one, ()))
        if matches:
            found[person] = max((count, other == person, other) for other, count in matches.items())[2]
    spare = {person: f"former-{mark('id', repr(sorted(known[person])))[:8]}" for person in {*found.values()} & {*known}}
    return {person: other for person, other in (spare | found).items() if person in known and other != person}
