"""Who is who, for somebody of whom only salted hashes are kept. Each hash of a key of theirs is called a mark."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping

import pandas as pd

from core.pool import names
from core.pool.identity import Person, around, grouped, has_only_a_name, persons, unchanged

Marker = Callable[[str, str], str]


def marker(salt: str) -> Marker:
    """A function from a kind, such as "email", and a value to their mark."""
    return lambda kind, value: hashlib.sha256(f"{salt}|{kind}|{value}".encode()).hexdigest()[:32]


def holders(people: Mapping[str, Person], mark: Marker) -> dict[str, list[str]]:
    """Who has each mark."""
    return grouped(
        (one, person_id) for person_id, person in people.items() for one in marks_of(person_id, person, mark)
    )


def telling_marks(people: pd.DataFrame, ids: Iterable[str], mark: Marker) -> dict[str, set[str]]:
    """The marks that point to each of these people, and to nobody else on the list but a duplicate of them."""
    wanted = people.index.intersection(list(ids)).tolist()
    everyone = persons(around(people, wanted) if len(wanted) < len(people) else people)
    held = holders(everyone, mark)
    found = {}
    for person_id in wanted:
        person = everyone[person_id]
        spelling = names.spelling(person.name)
        duplicates = {person_id}
        marks = marks_of(person_id, person, mark)
        if person.keys:
            duplicates |= {
                other for one in marks for other in held[one] if names.spelling(everyone[other].name) == spelling
            }
        marks = {one for one in marks if duplicates.issuperset(held[one])}
        # Text and link targets name an address without its network.
        found[person_id] = marks | {
            mark("address", value) for kind, value in person.addresses if mark(kind, value) in marks
        }
    return found


def id_marks(person_id: str, name: str, mark: Marker) -> set[str]:
    """Marks of an id, alone and with each word of the name, so that a stranger with that id can be told apart."""
    words = names.parsed(name).words
    with_name = {mark("id", f"{person_id}|{word}") for word in words}
    return {mark("id", person_id), *with_name, *([mark("id with a name", person_id)] if words else [])}


def has_marked_id(person_id: str, person: Person, marks: Collection[str], mark: Marker) -> bool:
    """Whether somebody has an id of which these are the `id_marks`, and shows no sign of being another."""
    if mark("id", person_id) not in marks:
        return False
    if mark("id with a name", person_id) not in marks or not (person.name or person.addresses):
        return True
    return any(mark("id", f"{person_id}|{word}") in marks for word in names.parsed(person.name).words)


def successors(known: Mapping[str, set[str]], old: pd.DataFrame, new: pd.DataFrame, mark: Marker) -> dict[str, str]:
    """The new id of each known person whose id has changed: that of the person who has most of their marks.

    Somebody who has left the list, and whose id has passed to a stranger or another of the `old` people,
    gets a spare id.
    """
    if not known:
        return {}
    # Hashing takes seconds on a long list, so only those who changed, and those near them, are looked at.
    settled = unchanged(old, new)
    known = {person: marks for person, marks in known.items() if person not in settled}
    changed = old.index.difference(settled)
    everyone = persons(new.drop(settled.difference(around(old, changed).index)))
    held = holders(everyone, mark)
    found = {}
    for person, marks in {**telling_marks(old, changed, mark), **known}.items():
        matches = Counter(other for one in marks for other in held.get(one, ()))
        if matches:
            found[person] = max((count, other == person, other) for other, count in matches.items())[2]
    returned = [person for person in known if person not in found and person not in old.index and person in everyone]
    strangers = {
        person
        for person in returned
        if mark("id", person) in known[person] and not has_marked_id(person, everyone[person], known[person], mark)
    }
    taken = ({*found.values()} & {*known}) | strangers
    spare = {person: f"former-{mark('id', repr(sorted(known[person])))[:8]}" for person in taken}
    return {person: other for person, other in (spare | found).items() if person in known and other != person}


def marks_of(person_id: str, person: Person, mark: Marker) -> set[str]:
    """Those with the name tell apart two people who share an address."""
    spelling = names.spelling(person.name)
    if has_only_a_name(person_id, person):
        return {mark("name", spelling)}
    # Projects of format 1 hold marks of the name as it was typed.
    spellings = {spelling, " ".join(person.name.lower().split())}
    named = {mark(kind, f"{value}|{name}") for kind, value in person.keys for name in spellings}
    return named | {mark(kind, value) for kind, value in person.addresses}
