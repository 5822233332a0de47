"""Recognising a person by salted hashes of their id, email and handles, which are called marks here."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from core.pool import NETWORKS

CONTACTS = ("email", *NETWORKS)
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
    for person, name, *values in people[["name", *CONTACTS]].fillna("").itertuples():
        contacts = tuple((kind, value.strip().lower()) for kind, value in zip(CONTACTS, values, strict=True) if value)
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
        found[person] = {one for one in marks if all(everyone[other].name == identity.name for other in held[one])}
    return found


def successors(known: Mapping[str, set[str]], people: pd.DataFrame, mark: Marker) -> dict[str, str]:
    """The new id of each known person whose marks now belong to another id: the one that shares the most."""
    held = holders(identities(people), mark)
    moves = {}
    for person, marks in known.items():
        matches = [other for one in marks for other in held.get(one, ())]
        if matches:
            best = max(sorted(set(matches)), key=lambda other: (matches.count(other), other == person))
            if best != person:
                moves[person] = best
    return moves
