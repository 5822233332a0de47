"""A project's log of decisions. `core.asks.decisions` says what it means."""

import secrets
import sqlite3
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from pathlib import Path

import pandas as pd

from core.asks import Ask, Decisions, Status
from core.asks.decisions import ASKED, Decision
from core.cache import Latest
from core.errors import InputError
from core.projects import asks, marks, records, settings
from core.projects.people import PeopleStore


class DecisionStore:
    def __init__(self, folder: Path, people: PeopleStore) -> None:
        self._folder = folder
        self._people = people
        self._latest = Latest()

    def current(self) -> Decisions:
        with records.transaction(self._folder) as db:
            return self.read(db)

    def read(self, db: sqlite3.Connection) -> Decisions:
        """The same object until the log, the length of the wait or the day changes."""
        wait_days = settings.read(db).wait_days
        key = records.values(db, "facts")["revision"], wait_days, date.today()
        return self._latest("decisions", key, lambda: Decisions(_log(db), asks.read(db), wait_days))

    def record(
        self, ask: Ask, ranks: Mapping[str, float | None], status: Status, note: str = "", random: bool = False
    ) -> None:
        """Record one decision on each of these people, with the rank that they had, if any."""
        with records.transaction(self._folder, write=True) as db:
            self._insert(db, ask, ranks, status, note, random)

    def mark_contacted(self, ask: Ask, person: str, rank: float | None = None) -> None:
        """Nothing is recorded for someone who has been contacted already, so that no answer is overwritten."""
        with records.transaction(self._folder, write=True) as db:
            last = self.read(db).statuses(ask).get(person)
            if last is None or last.status not in ASKED:
                self._insert(db, ask, {person: rank}, Status.CONTACTED)

    def undo(self, ids: Iterable[int]) -> None:
        """Take back these rows of the log."""
        with records.transaction(self._folder, write=True) as db:
            db.executemany("UPDATE decisions SET undone = 1, note = '' WHERE id = ?", [(row,) for row in ids])
            db.execute("DELETE FROM decisions WHERE undone AND NOT applied")
            records.revise(db)

    def apply(self) -> None:
        """Re-rank: let the labels and the short lists take in every decision so far."""
        with records.transaction(self._folder, write=True) as db:
            records.apply_decisions(db)

    def _insert(
        self,
        db: sqlite3.Connection,
        ask: Ask,
        ranks: Mapping[str, float | None],
        status: Status,
        note: str = "",
        random: bool = False,
    ) -> None:
        people = self._people.read(db).people
        if not all(person in people.index for person in ranks):
            raise InputError("Somebody you chose is no longer on the list, so nothing was recorded. Choose again.")
        asks.write(db, asks.read(db).get(ask.id, ask))
        shared = (secrets.token_hex(8), datetime.now(UTC).isoformat(), ask.id, status, note.strip(), random)
        db.executemany(
            "INSERT INTO decisions (batch, at, ask, status, note, random, person_id, rank)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [(*shared, person, None if rank is None or pd.isna(rank) else int(rank)) for person, rank in ranks.items()],
        )
        marks.note(db, people, ranks)
        records.revise(db)


def _log(db: sqlite3.Connection) -> list[Decision]:
    rows = db.execute(
        "SELECT id, batch, at, person_id, ask, status, note, rank, random, applied, undone FROM decisions ORDER BY id"
    )
    return [
        Decision(number, batch, datetime.fromisoformat(at), person, ask, Status(status), note, rank, *map(bool, flags))
        for number, batch, at, person, ask, status, note, rank, *flags in rows
    ]
