"""The stored hashes by which decisions follow a person to a new id, and by which erased people are kept out."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from core.projects import identity, records


def marker(db: sqlite3.Connection) -> identity.Marker:
    return identity.marker(records.values(db, "facts")["salt"])


def erased(db: sqlite3.Connection) -> set[str]:
    return {mark for (mark,) in db.execute("SELECT mark FROM erased")}


def note(db: sqlite3.Connection, people: pd.DataFrame, ids: Iterable[str]) -> None:
    """Remember how to recognise these people."""
    for person, marks in identity.telling_marks(people, ids, marker(db)).items():
        if marks:
            db.execute("DELETE FROM marks WHERE person_id = ?", [person])
            db.executemany("INSERT INTO marks VALUES (?, ?)", [(person, mark) for mark in marks])


def follow(db: sqlite3.Connection, old: pd.DataFrame, new: pd.DataFrame) -> None:
    """Move decisions to the new id of everyone whose id has changed between two versions of the list."""
    known = defaultdict(set)
    for person, mark in db.execute("SELECT person_id, mark FROM marks"):
        known[person].add(mark)
    moves = identity.successors(known, old, new, marker(db))
    db.create_function("successor", 1, lambda person: moves.get(person, person))
    db.execute("UPDATE decisions SET person_id = successor(person_id)")
    db.execute("DELETE FROM marks")
    rows = {(moves.get(person, person), mark) for person, marks in known.items() for mark in marks}
    db.executemany("INSERT INTO marks VALUES (?, ?)", rows)
    note(db, new, [person for (person,) in db.execute("SELECT DISTINCT person_id FROM decisions")])
