"""One saved project. Every change is on the disk when its method returns, and every read sees the latest change."""

import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from core.errors import InputError
from core.pool import Pool
from core.projects import decisions, erasure, identity, records, tables
from core.projects.cache import Cache

T = TypeVar("T")


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self.cache = Cache(folder / "cache", lambda: self._facts()["salt"] + self._facts()["erasure"])
        self._memo: dict[str, tuple[object, Any]] = {}

    @property
    def name(self) -> str:
        return self._facts()["name"]

    def rename(self, name: str) -> None:
        with records.transaction(self.folder, write=True) as db:
            records.put(db, "facts", name=name)

    def setting(self, name: str, default: Any = None) -> Any:
        with records.transaction(self.folder) as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
            return default if row is None else json.loads(row[0])

    def remember(self, name: str, value: Any) -> None:
        if self.setting(name, ...) != json.loads(json.dumps(value)):
            with records.transaction(self.folder, write=True) as db:
                records.put(db, "settings", **{name: value})

    # The pool

    def stored_pool(self) -> Pool:
        """The pool as it was saved, with no labels from decisions."""
        with records.transaction(self.folder) as db:
            return self._stored(db)

    def pool(self) -> Pool:
        """The pool with the labels that decisions had given at the last re-rank, and every do not contact."""
        with records.transaction(self.folder) as db:
            return self._labelled(db, "labelled", self._stored(db))

    def pool_to_rank(self) -> Pool:
        """The same, less those whom the user's files mark do not contact, as the command line has it."""
        with records.transaction(self.folder) as db:
            stored = self._stored(db)
            return self._labelled(db, "to rank", self._once("contactable", stored, stored.contactable))

    def evidence_key(self) -> str:
        return self._facts()["evidence_key"]

    def labels_key(self) -> str:
        """Changes with the list's own labels, at a re-rank, and at once for do not contact."""
        with records.transaction(self.folder) as db:
            return self._labels_key(db)

    def save_pool(self, pool: Pool) -> int:
        """Replace the pool. Decisions follow a person whose id has changed, and are applied.

        Returns how many people were left out because they had been erased.
        """
        try:
            with records.transaction(self.folder, write=True) as db:
                self._save(db, pool)
                return len(pool.people) - len(self._stored(db).people)
        finally:
            self.tidy()

    def tidy(self) -> None:
        """Delete the files that the records no longer name."""
        with records.transaction(self.folder, write=True) as db:
            tables.sweep(self.folder, records.values(db, "facts")["tables"])

    # Decisions

    def log(self) -> pd.DataFrame:
        """Every decision, in the form that `core.projects.decisions` reads."""
        with records.transaction(self.folder) as db:
            return self._log(db)

    def from_log(self, work: Callable[[pd.DataFrame, str], T], ask: str) -> T:
        """`work(log, ask)`, done again only when the log or the day changes, since every slider move needs it."""
        key = self._facts()["revision"], ask, datetime.now(UTC).date()
        return self._once(work.__qualname__, key, lambda: work(self.log(), ask))

    def decide(
        self, ask: str, ranks: Mapping[str, float | None], status: str, note: str = "", random: bool = False
    ) -> None:
        """Record one decision on each of these people, with the rank that they had, if any."""
        if status not in (*decisions.STATUSES, *decisions.THUMBS, decisions.NOTE):
            raise ValueError(f"Unknown status: {status}")
        shared = (secrets.token_hex(8), datetime.now(UTC).isoformat(), decisions.ask_name(ask), status, note.strip())
        with records.transaction(self.folder, write=True) as db:
            people = self._stored(db).people
            if not set(ranks) <= set(people.index):
                raise InputError("Somebody you chose is no longer on the list, so nothing was recorded. Choose again.")
            db.executemany(
                "INSERT INTO decisions (batch, at, ask, status, note, random, person_id, rank)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (*shared, random, person, None if rank is None or pd.isna(rank) else int(rank))
                    for person, rank in ranks.items()
                ],
            )
            self._mark(db, people, ranks)
            records.revise(db)

    def undo(self, ids: Iterable[int]) -> None:
        """Take back these rows of the log."""
        with records.transaction(self.folder, write=True) as db:
            db.executemany("UPDATE decisions SET undone = 1, note = '' WHERE id = ?", [(int(row),) for row in ids])
            db.execute("DELETE FROM decisions WHERE undone AND NOT applied")
            records.revise(db)

    def apply_decisions(self) -> None:
        """Re-rank: let the labels and the short list take in every decision so far."""
        with records.transaction(self.folder, write=True) as db:
            _apply(db)

    # Erasure

    def erase(self, person: str) -> None:
        """Remove a person from every table, note, setting and cache. Only salted hashes remain."""
        try:
            with records.transaction(self.folder, write=True) as db:
                pool = self._stored(db)
                marks = erasure.marks_to_keep(pool, person, _marker(db))
                db.executemany("INSERT OR IGNORE INTO erased VALUES (?)", [(mark,) for mark in marks])
                db.execute("INSERT OR IGNORE INTO erased SELECT mark FROM marks WHERE person_id = ?", [person])
                blank = erasure.words_blanker(pool, person)
                db.create_function("blank", 1, blank)
                db.execute("UPDATE decisions SET note = blank(note) WHERE note != ''")
                records.put(db, "settings", **_each_text(records.values(db, "settings"), blank))
                records.put(db, "facts", erasure=secrets.token_hex(8))
                self._save(db, erasure.without_traces(pool, person).without([person]), erasing=True)
                for twin in {person, *pool.people.index.difference(self._stored(db).people.index)}:
                    db.execute("DELETE FROM decisions WHERE person_id = ?", [twin])
                    db.execute("DELETE FROM marks WHERE person_id = ?", [twin])
                # Before the commit, in case the program is killed; after it, for work that was under way.
                self.cache.clear()
        finally:
            self._memo.clear()
            self.cache.clear()
            self.tidy()

    def erased(self) -> Callable[[str], bool]:
        """A test of whether an email address or a handle, on any network, is an erased person's."""
        with records.transaction(self.folder) as db:
            mark, marks = _marker(db), _erased(db)
        return lambda address: bool(marks) and mark("address", address.strip().lstrip("@").lower()) in marks

    def erased_among(self, pool: Pool) -> pd.Index:
        """The people of `pool` whom `save_pool` would leave out, because they were erased from this project."""
        with records.transaction(self.folder) as db:
            old, erased, mark = self._stored(db).people, _erased(db), _marker(db)
        kept = erasure.without_erased(Pool.of(pool.people), old, erased, mark, searched=True) if erased else pool
        return pool.people.index.difference(kept.people.index)

    def _facts(self) -> dict[str, Any]:
        with records.transaction(self.folder) as db:
            return records.values(db, "facts")

    def _once(self, name: str, key: object, compute: Callable[[], T]) -> T:
        memo = self._memo.get(name)
        if memo is None or memo[0] != key:
            memo = self._memo[name] = key, compute()
        return memo[1]

    def _stored(self, db: sqlite3.Connection) -> Pool:
        facts = records.values(db, "facts")
        files = facts["tables"]

        def read(name: str) -> pd.DataFrame:
            file = tables.path(self.folder, name, files[name])
            return self._once(name, files[name], lambda: tables.read(file, name))

        def load() -> Pool:
            with ThreadPoolExecutor() as threads:
                frames = dict(zip(files, threads.map(read, files), strict=True))
            return Pool.of(**{"people": pd.DataFrame(), **frames, **facts["choices"]})

        return self._once("stored", (files, facts["choices"]), load)

    def _labelled(self, db: sqlite3.Connection, name: str, pool: Pool) -> Pool:
        return self._once(name, (pool, self._labels_key(db)), lambda: decisions.labelled(pool, self._log(db)))

    def _log(self, db: sqlite3.Connection) -> pd.DataFrame:
        def load() -> pd.DataFrame:
            types = dict.fromkeys(["batch", "at", "person_id", "ask", "status", "note"], "str") | {"rank": "float"}
            return pd.read_sql("SELECT * FROM decisions ORDER BY id", db, dtype=types)

        return self._once("log", records.values(db, "facts")["revision"], load)

    def _labels_key(self, db: sqlite3.Connection) -> str:
        facts = records.values(db, "facts")
        sheet = [facts["tables"].get(name) for name in ("people", "own")]

        def digest() -> str:
            log = self._log(db)
            known = decisions.applied(log)[["person_id", "ask", "status"]]
            return tables.digest(sheet, known.to_numpy().tolist(), sorted(decisions.blocked(log)))

        return self._once("labels_key", (sheet, facts["revision"]), digest)

    def _save(self, db: sqlite3.Connection, pool: Pool, erasing: bool = False) -> None:
        facts, old, mark = records.values(db, "facts"), self._stored(db), _marker(db)
        if erased := _erased(db):
            searched = not erasing and all(getattr(pool, name).equals(getattr(old, name)) for name in tables.BULK)
            pool = erasure.without_erased(pool, old.people, erased, mark, searched)
        files, before = dict(facts["tables"]), old.tables()
        for name, frame in pool.tables().items():
            if name not in files or not (frame is before[name] or frame.equals(before[name])):
                files[name] = tables.write(self.folder, name, frame)
                self._memo[name] = files[name], frame
        key = tables.evidence_digest(pool, files)
        records.put(db, "facts", tables=files, choices=tables.choices(pool), evidence_key=key)

        known = defaultdict(set)
        for person, one in db.execute("SELECT person_id, mark FROM marks"):
            known[person].add(one)
        moves = identity.successors(known, old.people, pool.people, mark)
        db.create_function("successor", 1, lambda person: moves.get(person, person))
        db.execute("UPDATE decisions SET person_id = successor(person_id)")
        db.execute("DELETE FROM marks")
        rows = {(moves.get(person, person), one) for person, marks in known.items() for one in marks}
        db.executemany("INSERT INTO marks VALUES (?, ?)", rows)
        self._mark(db, pool.people, [person for (person,) in db.execute("SELECT DISTINCT person_id FROM decisions")])
        _apply(db)
        if key != facts.get("evidence_key"):
            self.cache.clear(disk=False)

    def _mark(self, db: sqlite3.Connection, people: pd.DataFrame, ids: Iterable[str]) -> None:
        for person, marks in identity.telling_marks(people, ids, _marker(db)).items():
            if marks:
                db.execute("DELETE FROM marks WHERE person_id = ?", [person])
                db.executemany("INSERT INTO marks VALUES (?, ?)", [(person, one) for one in marks])


def _apply(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM decisions WHERE undone")
    db.execute("UPDATE decisions SET applied = 1 WHERE NOT applied")
    records.revise(db)


def _marker(db: sqlite3.Connection) -> identity.Marker:
    return identity.marker(records.values(db, "facts")["salt"])


def _erased(db: sqlite3.Connection) -> set[str]:
    return {mark for (mark,) in db.execute("SELECT mark FROM erased")}


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with every text in it changed, except the keys."""
    if isinstance(value, dict):
        return {name: _each_text(inner, change) for name, inner in value.items()}
    if isinstance(value, list):
        return [_each_text(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
