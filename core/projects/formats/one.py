"""Format 1: the tables that every project starts from."""

import secrets
import sqlite3

from core.projects import records

_SCHEMA = (
    "PRAGMA user_version = 1",
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, batch TEXT NOT NULL, at TEXT NOT NULL,
        person_id TEXT NOT NULL, ask TEXT NOT NULL, status TEXT NOT NULL, note TEXT NOT NULL,
        rank INTEGER, random INTEGER NOT NULL,
        applied INTEGER NOT NULL DEFAULT 0, undone INTEGER NOT NULL DEFAULT 0
    )""",
    # Salted hashes by which a person with decisions is recognised under a new id, and those of erased people.
    "CREATE TABLE marks (person_id TEXT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (person_id, mark))",
    "CREATE TABLE erased (mark TEXT PRIMARY KEY)",
)


def create(db: sqlite3.Connection, name: str) -> None:
    for statement in _SCHEMA:
        db.execute(statement)
    records.put(db, "facts", name=name, salt=secrets.token_hex(16), tables={}, choices={}, revision="", erasure="")
