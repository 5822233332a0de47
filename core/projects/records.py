"""A project's SQLite file. Its locks also guard the Parquet files beside it, and a commit is what makes a save real."""

import errno
import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from core.errors import InputError

FORMAT = 1
FILE = "project.sqlite"
_SCHEMA = f"""
    PRAGMA user_version = {FORMAT};
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, batch TEXT NOT NULL, at TEXT NOT NULL,
        person_id TEXT NOT NULL, ask TEXT NOT NULL, status TEXT NOT NULL, note TEXT NOT NULL,
        rank INTEGER, random INTEGER NOT NULL,
        applied INTEGER NOT NULL DEFAULT 0, undone INTEGER NOT NULL DEFAULT 0
    );
    -- Salted hashes by which a person with decisions is recognised under a new id.
    CREATE TABLE marks (person_id TEXT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (person_id, mark));
    CREATE TABLE erased (mark TEXT PRIMARY KEY);
"""


def start(folder: Path, name: str) -> None:
    """Write the records of a new, empty project."""
    (folder / FILE).touch(mode=0o600)
    with closing(sqlite3.connect(folder / FILE)) as db:
        db.executescript(f"BEGIN; {_SCHEMA}")
        put(db, "facts", name=name, salt=secrets.token_hex(16), tables={}, choices={}, revision="", erasure="")
        db.commit()


@contextmanager
def transaction(folder: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing. Writers take turns, and none commits while somebody reads."""
    address = f"{(folder / FILE).as_uri()}?mode=rw"
    with plain_errors(), closing(sqlite3.connect(address, timeout=120, isolation_level=None, uri=True)) as db:
        db.execute("PRAGMA secure_delete = ON")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        check_format(db.execute("PRAGMA user_version").fetchone()[0])
        yield db
        db.execute("COMMIT")


def check_format(version: int) -> None:
    if version > FORMAT:
        raise InputError("This project was saved by a newer version of Who to Ask. Upgrade the program to open it.")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Say what a failure of the disk or of a stored file means for the user."""
    try:
        yield
    except (OSError, sqlite3.Error, pa.ArrowException, json.JSONDecodeError) as error:
        code = getattr(error, "sqlite_errorname", "") or errno.errorcode.get(getattr(error, "errno", 0), "")
        if code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "ENOSPC", "EDQUOT", "EFBIG"):
            message = "The disk is full, so this change was not saved. Earlier work is safe. Free some space and retry."
        elif code == "SQLITE_BUSY":
            message = "Another window is still saving this project. Try again in a moment."
        elif code.startswith(("SQLITE_READONLY", "EACCES", "EPERM", "EROFS")):
            message = "Who to Ask may not write to its data folder. Check the folder's permissions and try again."
        else:
            message = "This project's files are damaged or missing. Open a downloaded copy of it, or delete it."
        raise InputError(message) from error


def values(db: sqlite3.Connection, table: str) -> dict[str, Any]:
    """All of `facts` or `settings`."""
    return {name: json.loads(value) for name, value in db.execute(f"SELECT name, value FROM {table}")}


def put(db: sqlite3.Connection, table: str, /, **named: Any) -> None:
    rows = [(name, json.dumps(value)) for name, value in named.items()]
    db.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", rows)


def revise(db: sqlite3.Connection) -> None:
    """Tell every reader that the decisions have changed."""
    put(db, "facts", revision=secrets.token_hex(8))
