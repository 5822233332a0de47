"""What leaves a project: the whole of it as one file, or all that it holds on one person.

A project file is a zip of `project.json` and the Parquet tables. Opening one reads those members as data and saves a
new project from them: nothing is unpacked by name, and no database or cache is taken from it.
"""

import io
import json
import secrets
import sqlite3
import zipfile
import zlib
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.errors import InputError
from core.pool import FACTORS, Pool
from core.projects import decisions, home, identity, records, tables
from core.projects.project import Project

ENDING = "whotoask"
MAX_BYTES = 4_000_000_000
MAX_ROWS = 50_000_000
_RECORDS = "project.json"
_COPIED = ("decisions", "marks", "erased")


def download(project: Project) -> bytes:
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
    try:
        with zipfile.ZipFile(file) as archive:
            _refuse_above(MAX_BYTES, sum(member.file_size for member in archive.infolist()), "bytes")
            saved = json.loads(archive.read(_RECORDS))
            records.check_format(saved["format"])
            frames = {name: _table(archive, name) for name in tables.NAMES}
        pool = Pool.of(**frames, **saved["choices"])
        _check(saved, pool)
        with home.drafting(saved["name"], project_id) as draft:
            draft.save_pool(pool)
            with records.transaction(draft.folder, write=True) as db:
                _restore(db, saved)
            # Whatever the pages will ask of these decisions must work now.
            draft.pool()
            draft.log()["at"].map(decisions.local_date)
    except (
        *(zipfile.BadZipFile, zlib.error, pa.ArrowException, OSError, EOFError, RuntimeError),
        *(LookupError, TypeError, ValueError, AttributeError, OverflowError),
    ) as error:
        raise InputError(
            "This is not a whole Who to Ask project file. Download the project again, and open that file. "
            "To bring in a list of people, use the People page."
        ) from error
    return home.open_project(project_id)


def person_file(project: Project, person: str) -> bytes:
    """All that is held on one person, as JSON."""
    pool, log = project.stored_pool(), project.log()
    people = pool.people[pool.people.index == person]
    handles = [value for who in identity.identities(people).values() for _, value in who.contacts]
    to_them = pool.links[pool.links["target"].isin(handles) & (pool.links["relation"] != "hashtag")]
    parts = {
        "details": people.dropna(axis="columns"),
        "row_in_your_list": pool.own[pool.own.index == person],
        "collected_accounts": pool.accounts[pool.accounts["person_id"] == person].drop(columns="person_id"),
        "decisions": log.loc[log["person_id"] == person, ["at", "ask", "status", "note", "rank", "random", "undone"]],
        "posts": pool.posts[pool.posts["person_id"] == person].drop(columns="person_id"),
        "links": pool.links[pool.links["person_id"] == person].drop(columns="person_id"),
        "account_descriptions": pool.targets[pool.targets["target"].isin(handles)],
        "links_from_others": to_them.groupby(["network", "relation"]).size().reset_index(name="count"),
    }
    held = {name: json.loads(part.to_json(orient="records", date_format="iso")) for name, part in parts.items()}
    return json.dumps({"person_id": person, **held}, indent=2, ensure_ascii=False).encode()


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
        and set(pool.evidence.values()) <= set(FACTORS)
        and set(pool.evidence) <= set(pool.own.columns)
        and all(isinstance(tag, str) for tags in pool.giveaways.values() for tag in tags)
    ):
        raise ValueError("The records do not fit the tables.")


def _restore(db: sqlite3.Connection, saved: dict[str, Any]) -> None:
    records.put(db, "facts", salt=saved["salt"])
    records.put(db, "settings", **saved["settings"])
    try:
        for table in _COPIED:
            for row in saved[table]:
                db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise
        raise ValueError("A record has the wrong shape.") from error
    records.revise(db)
