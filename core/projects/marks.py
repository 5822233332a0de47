"""The stored hashes by which decisions follow a person to a new id, and by which erased people are kept out."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping

import pandas as pd

from core.pool import marks as hashed
from core.projects import records


def marker(db: sqlite3.Connection) -> hashed.Marker:
    return hashed.marker(records.values(db, "facts")["salt"])


def erased(db: sqlite3.Connection) -> set[str]:
    return {mark for (mark,) in db.execute("SELECT mark FROM erased")}


def note_erased(db: sqlite3.Connection, marks: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO erased VALUES (?)", [(mark,) for mark in marks])


def of(db: sqlite3.Connection, person: str) -> set[str]:
    """The marks that are kept with somebody's decisions."""
    return {mark for (mark,) in db.execute("SELECT mark FROM marks WHERE person_id = ?", [person])}


def note(db: sqlite3.Connection, people: pd.DataFrame, ids: Iterable[str]) -> None:
    """Remember how to recognise these people."""
    mark = marker(db)
    for person, marks in hashed.telling_marks(people, ids, mark).items():
        if marks:
            db.execute("DELETE FROM marks WHERE person_id = ?", [person])
        name = people.at[person, "name"]
        marks |= hashed.id_marks(person, name if pd.notna(name) else "", mark)
        db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", [(person, one) for one in marks])


def follow(db: sqlite3.Connection, old: pd.DataFrame, new: pd.DataFrame) -> None:
    """Move decisions to the new id of everyone whose id has changed between two versions of the list."""
    known = defaultdict(set)
    for person, mark in db.execute("SELECT person_id, mark FROM marks"):
        known[person].add(mark)
    moves = hashed.successors(known, old, new, marker(db))
    db.create_function("successor", 1, lambda person: moves.get(person, person))
    db.execute("UPDATE decisions SET person_id = successor(person_id)")
    db.execute("DELETE FROM marks")
    rows = {(moves.get(person, person), mark) for person, marks in known.items() for mark in marks}
    db.executemany("INSERT INTO marks VALUES (?, ?)", rows)
    note(db, new, [person for (person,) in db.execute("SELECT DISTINCT person_id FROM decisions")])


def hand_over(db: sqlite3.Connection, person: str, keeper: str) -> list[int]:
    """Give somebody's decisions to the person whom they have become part of. Returns their numbers."""
    numbers = [number for (number,) in db.execute("SELECT id FROM decisions WHERE person_id = ?", [person])]
    db.execute("UPDATE decisions SET person_id = ? WHERE person_id = ?", [keeper, person])
    db.execute("DELETE FROM marks WHERE person_id = ?", [person])
    return numbers


def hand_back(db: sqlite3.Connection, people: pd.DataFrame, handed: Mapping[str, list[int]]) -> None:
    """Return those decisions to people who are themselves again."""
    rows = [(person, number) for person, numbers in handed.items() for number in numbers]
    db.executemany("UPDATE decisions SET person_id = ? WHERE id = ?", rows)
    note(db, people, [person for person, _ in rows])
