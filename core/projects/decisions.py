"""A project's log of decisions. `core.asks.decisions` says what it means."""

import secrets
import sqlite3
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from core.asks import Ask, Decisions, Status
from core.asks.decisions import ASKED, Decision
from core.asks.opt_outs import Wish, wish_in
from core.asks.returns import Change
from core.cache import Latest
from core.errors import InputError
from core.projects import asks, marks, records, settings
from core.projects.people import PeopleStore


class _Entry(NamedTuple):
    ask: Ask
    person: str
    status: Status
    note: str = ""
    rank: float | None = None
    random: bool = False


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
    ) -> list[Status]:
        """Record a decision on each of these people, with the rank that they had, if any. Returns what was recorded.

        A note that reads as an opt-out also records do not contact.
        """
        entries = [_Entry(ask, person, status, note, rank, random) for person, rank in ranks.items()]
        if status != Status.DO_NOT_CONTACT and wish_in(note, status) == Wish.STOP:
            entries += [_Entry(ask, person, Status.DO_NOT_CONTACT) for person in ranks]
        with records.transaction(self._folder, write=True) as db:
            self._insert(db, entries)
        return list(dict.fromkeys(entry.status for entry in entries))

    def mark_contacted(self, ask: Ask, person: str) -> None:
        """Nothing is recorded for someone who has been contacted already, so that no answer is overwritten."""
        with records.transaction(self._folder, write=True) as db:
            last = self.read(db).statuses(ask).get(person)
            if last is None or last.status not in ASKED:
                self._insert(db, [_Entry(ask, person, Status.CONTACTED)])

    def hand_out(self, ask: Ask, owners: Mapping[str, str], ranks: Mapping[str, float | None]) -> None:
        """Give each person an owner. Those with no status are shortlisted, so that they stay while the calls go on."""
        with records.transaction(self._folder, write=True) as db:
            statuses = self.read(db).statuses(ask)
            handed = [_Entry(ask, person, Status.HANDED, owner, ranks[person]) for person, owner in owners.items()]
            self._insert(db, handed + [_Entry(ask, who, Status.SHORTLISTED) for who in owners if who not in statuses])

    def bring_in(self, changes: Iterable[Change]) -> None:
        """Record what returned sheets say."""
        with records.transaction(self._folder, write=True) as db:
            self._insert(db, [_Entry(change.ask, change.person, change.status, change.note) for change in changes])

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

    def _insert(self, db: sqlite3.Connection, entries: list[_Entry]) -> None:
        """As one batch, which one click can undo."""
        people = self._people.read(db).people
        if not all(entry.person in people.index for entry in entries):
            raise InputError("Somebody you chose is no longer on the list, so nothing was recorded. Choose again.")
        for ask in {entry.ask.id: entry.ask for entry in entries}.values():
            asks.write(db, asks.read(db).get(ask.id, ask))
        batch, now = secrets.token_hex(8), datetime.now(UTC).isoformat()
        db.executemany(
            "INSERT INTO decisions (batch, at, ask, person_id, status, note, rank, random)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (batch, now, ask.id, person, status, note.strip(), _whole(rank), random)
                for ask, person, status, note, rank, random in entries
            ],
        )
        marks.note(db, people, {entry.person for entry in entries})
        records.revise(db)


def _whole(rank: float | None) -> int | None:
    return None if rank is None or pd.isna(rank) else int(rank)


def _log(db: sqlite3.Connection) -> list[Decision]:
    rows = db.execute(
        "SELECT id, batch, at, person_id, ask, status, note, rank, random, applied, undone FROM decisions ORDER BY id"
    )
    return [
        Decision(number, batch, datetime.fromisoformat(at), person, ask, Status(status), note, rank, *map(bool, flags))
        for number, batch, at, person, ask, status, note, rank, *flags in rows
    ]
