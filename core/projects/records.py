"""A project's SQLite file. Its locks also guard the Parquet files beside it, and a commit is what makes a save real."""

import errno
import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from core.errors import InputError

FORMAT = 2
FILE = "project.sqlite"
_PATIENCE_SECONDS = 120


@contextmanager
def transaction(folder: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing. Writers take turns, and none commits while somebody reads."""
    address = f"{(folder / FILE).as_uri()}?mode=rw"
    with (
        plain_errors(),
        closing(sqlite3.connect(address, timeout=_PATIENCE_SECONDS, isolation_level=None, uri=True)) as db,
    ):
        db.execute("PRAGMA secure_delete = ON")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        check_format(format_of(db))
        yield db
        db.execute("COMMIT")


def format_of(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def check_format(version: int) -> None:
    if version > FORMAT:
        raise InputError("This project was saved by a newer version of Who to Ask. Upgrade the program to open it.")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Say what a failure of the disk or of a stored file means for the user."""
    try:
        yield
    except (OSError, sqlite3.Error, pa.ArrowException, json.JSONDecodeError, msgspec.DecodeError) as error:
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


def facts(folder: Path) -> dict[str, Any]:
    """The project's name and salt, which tables are current, and marks that change with its contents."""
    with transaction(folder) as db:
        return values(db, "facts")


def revise(db: sqlite3.Connection) -> None:
    """Tell every reader that the decisions have changed."""
    put(db, "facts", revision=secrets.token_hex(8))


def apply_decisions(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM decisions WHERE undone")
    db.execute("UPDATE decisions SET applied = 1 WHERE NOT applied")
    revise(db)
