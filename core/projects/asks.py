"""A project's asks."""

import sqlite3
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from core.asks import Ask, Job, Status
from core.asks.ask import after_typing
from core.errors import InputError
from core.projects import records


class AskStore:
    """An ask is first saved when it is changed or decided on, so that looking at a page writes nothing.

    Each change starts from the ask as it is stored, which another tab may have changed since it was drawn.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def all(self) -> list[Ask]:
        """The most recently used first."""
        with records.transaction(self._folder) as db:
            return list(read(db).values())

    def by_name(self) -> list[Ask]:
        return sorted(self.all(), key=in_order)

    def current(self, ask: Ask) -> Ask:
        with records.transaction(self._folder) as db:
            return read(db).get(ask.id, ask)

    def called(self, name: str) -> Ask:
        asks = self.all()
        for ask in asks:
            if ask.name.casefold() == " ".join(name.split()).casefold():
                return ask
        names = ", ".join(f"“{ask.name}”" for ask in asks) or "none yet"
        raise InputError(f"This project has no ask called “{name}”. Its asks are: {names}.")

    def change(self, ask: Ask, **fields: Any) -> Ask:
        """Save the ask with these fields changed, and note it as the one in use."""
        return self.revise(ask, lambda stored: replace(stored, **fields))

    def revise(self, ask: Ask, change: Callable[[Ask], Ask]) -> Ask:
        with records.transaction(self._folder, write=True) as db:
            return write(db, change(read(db).get(ask.id, ask)))

    def type_over(self, ask: Ask, text: str) -> Ask:
        """The ask to work on after the user has typed a cause or topic into this one."""
        with records.transaction(self._folder, write=True) as db:
            asks = read(db)
            has_decisions = db.execute("SELECT 1 FROM decisions WHERE ask = ? AND NOT undone", [ask.id]).fetchone()
            return write(db, after_typing(text, asks.get(ask.id, ask), asks.values(), bool(has_decisions)))

    def delete(self, ask: Ask) -> None:
        """Its decisions go with it, except do not contact."""
        with records.transaction(self._folder, write=True) as db:
            db.execute("DELETE FROM asks WHERE id = ?", [ask.id])
            db.execute("DELETE FROM decisions WHERE ask = ? AND status != ?", [ask.id, Status.DO_NOT_CONTACT])
            db.execute("UPDATE decisions SET ask = '' WHERE ask = ?", [ask.id])
            records.revise(db)


def in_order(ask: Ask) -> tuple[bool, str]:
    """A sort key: by name, with closed asks last."""
    return ask.closed, ask.name.casefold()


def first(job: Job, about: str, others: list[Ask]) -> Ask:
    """What a project with no open ask for this job starts from. Its id is the same each time until it is saved."""
    taken = {other.id for other in others}
    free = next(f"{job}-{number}" for number in range(len(taken) + 1) if f"{job}-{number}" not in taken)
    return Ask(job, about, free).with_free_name([other.name for other in others])


def read(db: sqlite3.Connection) -> dict[str, Ask]:
    rows = db.execute("SELECT id, definition FROM asks ORDER BY used DESC")
    return {ask_id: msgspec.json.decode(definition, type=Ask) for ask_id, definition in rows}


def write(db: sqlite3.Connection, ask: Ask) -> Ask:
    """Save an ask as the most recently used, under a name that no other has."""
    asks = read(db)
    before = asks.pop(ask.id, None)
    if before is None or (before.name, before.about, before.named) != (ask.name, ask.about, ask.named):
        ask = ask.with_free_name([other.name for other in asks.values()])
        records.revise(db)  # The log is read together with the names and topics of its asks.
    db.execute(
        "INSERT OR REPLACE INTO asks VALUES (?, ?, (SELECT coalesce(max(used), 0) + 1 FROM asks))",
        [ask.id, msgspec.json.encode(ask).decode()],
    )
    return ask
