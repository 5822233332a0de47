"""A project outside its folder: as one file to download and open elsewhere, or as a passing copy to read from.

A project file is a zip of `project.json` and the Parquet tables. Opening one reads those members as data and saves a
new project from them: nothing is unpacked by name, and no database or cache is taken from it.
"""

import io
import json
import secrets
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.errors import InputError
from core.pool import FACTORS, Pool
from core.projects import collecting, formats, home, records, tables
from core.projects.project import Project

ENDING = "whotoask"
MAX_BYTES = 4_000_000_000
MAX_ROWS = 50_000_000
_RECORDS = "project.json"
_COPIED = ("decisions", "marks", "erased", "asks")
_BROKEN = (
    *(zipfile.BadZipFile, zlib.error, pa.ArrowException, msgspec.DecodeError, OSError, EOFError, RuntimeError),
    *(LookupError, TypeError, ValueError, AttributeError, OverflowError),
)


def download(project: Project) -> bytes:
    """With any collection that has finished but is not yet added."""
    collecting.take_in(project)
    buffer = io.BytesIO()
    with records.transaction(project.folder) as db, zipfile.ZipFile(buffer, "w") as archive:
        facts = records.values(db, "facts")
        saved = {"format": records.FORMAT, "settings": records.values(db, "settings")}
        saved |= {name: facts[name] for name in ("name", "salt", "choices")}
        saved |= {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in _COPIED}
        archive.writestr(_RECORDS, json.dumps(saved), zipfile.ZIP_DEFLATED)
        for name, content in facts["tables"].items():
            archive.write(tables.path(project.folder, name, content), f"{name}.parquet")
    return buffer.getvalue()


def upload(file: BinaryIO) -> Project:
    """A new project from a downloaded one. It never replaces a project that is already here."""
    project_id = secrets.token_hex(8)
    with home.drafting(project_id) as draft:
        _unpack(file, draft)
        draft.rename(home.free_name(draft.name))
    return home.open_project(project_id)


@contextmanager
def borrowed(name: str) -> Iterator[Project]:
    """A copy of the project file at this path, or of the saved project of this name. The original is only read."""
    with tempfile.TemporaryDirectory() as folder:
        copy, file = Project(Path(folder)), Path(name)
        if file.suffix.lower() == f".{ENDING}" and file.is_file():
            with records.plain_errors(), file.open("rb") as stream:
                _unpack(stream, copy)
        else:
            original = home.folder() / home.entry_called(name).id
            with records.transaction(original) as db:
                files = records.values(db, "facts")["tables"]
                (copy.folder / records.FILE).write_bytes(db.serialize())
                for table in files.items():
                    shutil.copy(tables.path(original, *table), copy.folder)
            formats.upgrade(copy)
        yield copy


def _unpack(file: BinaryIO, project: Project) -> None:
    """Fill an empty folder in the file's own format, and then upgrade it like any other."""
    with _whole_file(), zipfile.ZipFile(file) as archive:
        _refuse_above(MAX_BYTES, sum(member.file_size for member in archive.infolist()), "bytes")
        saved = json.loads(archive.read(_RECORDS))
        records.check_format(saved["format"])
        held = [
            name
            for name in Pool.of(pd.DataFrame()).tables()
            if f"{name}.parquet" in archive.namelist() or name in tables.FIRST
        ]
        pool = Pool.of(**{name: _table(archive, name) for name in held}, **saved["choices"])
        _check(saved, pool)
    with _whole_file():
        formats.start(project, saved["name"], saved["format"])
        project.people.save(pool)
        with records.transaction(project.folder, write=True) as db:
            _restore(db, saved)
        formats.upgrade(project)
        # The decisions are read with the asks and settings, so whatever the pages will need is tried now.
        with records.transaction(project.folder) as db, _whole_file():
            _ = project.decisions.read(db).lessons


@contextmanager
def _whole_file() -> Iterator[None]:
    try:
        yield
    except _BROKEN as error:
        raise InputError(
            "This is not a whole Who to Ask project file. Download the project again, and open that file. "
            "To bring in a list of people, use the People page."
        ) from error


def _table(archive: zipfile.ZipFile, name: str) -> pd.DataFrame:
    source = io.BytesIO(archive.read(f"{name}.parquet"))
    about = pq.read_metadata(source)
    _refuse_above(MAX_ROWS, about.num_rows, "rows in a table")
    _refuse_above(MAX_BYTES, sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)), "bytes")
    return tables.read(source, name)


def _refuse_above(limit: int, found: int, unit: str) -> None:
    if found > limit:
        raise InputError(f"This project file holds {found:,} {unit}. The most that can be opened is {limit:,}.")


def _check(saved: dict[str, Any], pool: Pool) -> None:
    if not (
        pool.people.index.is_unique
        and not pool.people.index.hasnans
        and isinstance(saved["salt"], str)
        and isinstance(saved["name"], str)
        and set(pool.evidence.values()) <= set(FACTORS)
        and set(pool.evidence) <= set(pool.own.columns)
        and all(isinstance(tag, str) for tags in pool.giveaways.values() for tag in tags)
    ):
        raise ValueError("The records do not fit the tables.")


def _restore(db: sqlite3.Connection, saved: dict[str, Any]) -> None:
    records.put(db, "facts", salt=saved["salt"])
    records.put(db, "settings", **saved["settings"])
    present = {table for (table,) in db.execute("SELECT name FROM sqlite_master")}
    try:
        for table in present.intersection(_COPIED):
            for row in saved[table]:
                db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise
        raise ValueError("A record has the wrong shape.") from error
    records.revise(db)
