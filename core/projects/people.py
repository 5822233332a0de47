"""A project's pool."""

import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from core.cache import Latest
from core.pool import Pool
from core.projects import erasure, marks, records, steps, tables


class PeopleStore:
    """The pool as the user's files have it: labels from decisions are never saved in it, so that they stay undoable."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._latest = Latest()

    def current(self) -> Pool:
        with records.transaction(self._folder) as db:
            return self.read(db)

    def save(self, pool: Pool) -> None:
        self.revise(lambda _: pool)

    def revise(self, change: Callable[[Pool], Pool]) -> None:
        """Replace the pool, with no other tab's save in between. Decisions follow changed ids, and are applied."""
        with self.saving() as db:
            self.write(db, change(self.read(db)))

    @contextmanager
    def saving(self) -> Iterator[sqlite3.Connection]:
        """A transaction in which to `write`, which is also a re-rank. Even if it fails, no unused file is left."""
        try:
            with records.transaction(self._folder, write=True) as db:
                yield db
                records.apply_decisions(db)
        finally:
            self.tidy()

    def tidy(self) -> None:
        """Delete the files that the records no longer name."""
        with records.transaction(self._folder, write=True) as db:
            tables.sweep(self._folder, [*records.values(db, "facts")["tables"].items(), *steps.files(db)])

    def erased(self) -> Callable[[str], bool]:
        """A test of whether an email address or a handle, on any network, is an erased person's."""
        with records.transaction(self._folder) as db:
            mark, erased = marks.marker(db), marks.erased(db)
        return lambda address: bool(erased) and mark("address", address.strip().lstrip("@").lower()) in erased

    def erased_among(self, pool: Pool) -> set[str]:
        """The people of `pool` whom `save` would leave out, because they were erased from this project."""
        with records.transaction(self._folder) as db:
            old, erased, mark = self.read(db).people, marks.erased(db), marks.marker(db)
        return erasure.erased_among(pool.people, old, erased, mark) if erased else set()

    def read(self, db: sqlite3.Connection) -> Pool:
        """The same object until the pool is saved again. Only tables that have changed are read from the disk."""
        facts = records.values(db, "facts")
        files = facts["tables"]

        def table(name: str) -> pd.DataFrame:
            file = tables.path(self._folder, name, files[name])
            return self._latest(name, files[name], lambda: tables.read(file, name))

        def load() -> Pool:
            with ThreadPoolExecutor() as threads:
                frames = dict(zip(files, threads.map(table, files), strict=True))
            return Pool.of(**{"people": pd.DataFrame(), **frames, **facts["choices"]})

        return self._latest("pool", (files, facts["choices"]), load)

    def write(self, db: sqlite3.Connection, pool: Pool) -> None:
        """Save the pool without whoever has been erased."""
        if erased := marks.erased(db):
            old, mark = self.read(db), marks.marker(db)
            gone = erasure.erased_among(pool.people, old.people, erased, mark)
            searched = all(getattr(pool, name).equals(getattr(old, name)) for name in tables.BULK)
            pool = erasure.without_erased(pool, gone, erased, mark, searched)
        self.write_as_it_is(db, pool)

    def write_as_it_is(self, db: sqlite3.Connection, pool: Pool) -> None:
        """Tables that have not changed are not written again."""
        old = self.read(db)
        files = tables.write_changed(self._folder, pool, old, records.values(db, "facts")["tables"])
        for name, frame in pool.tables().items():
            self._latest.hold(name, files[name], frame)
        evidence_key = tables.evidence_digest(pool, files)
        records.put(db, "facts", tables=files, choices=tables.choices(pool), evidence_key=evidence_key)
        marks.follow(db, old.people, pool.people)
