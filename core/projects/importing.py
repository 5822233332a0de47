"""An import: files that have been read, what adding them would give, and adding them."""

import secrets
import sqlite3
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from core.cache import Latest
from core.pool import Pool, contact, doubts, identity, names
from core.pool.changes import changes
from core.pool.collected import up_to_date
from core.projects import formats, home, records, settings, steps, upkeep
from core.projects.project import Project
from core.projects.settings import Settings
from core.readers import Found, Imported, assemble, stored
from core.readers.choices import Choices
from core.readers.grid import Sheet
from core.readers.history_layout import export_key, is_read_as_history

_DECIDED = "Do not contact, as you recorded it"


class _State(NamedTuple):
    """What an import is added to. The `barred` are those whom the user has recorded as do not contact."""

    pool: Pool
    settings: Settings
    barred: tuple[str, ...]


class Forecast(NamedTuple):
    """What the list will hold, and how many people or rows of the files will be left out."""

    people: int
    new: int
    volunteers: int
    barred: int
    history: int
    new_history: int
    erased: int
    skipped_rows: int


@dataclass
class Pending:
    """Files that have been read but not yet added, and the user's corrections so far.

    Attributes:
        project: Where they are to go; None for a new project, which is to be called `name`.
        choices: How they are to be read. Those of earlier imports are among them.
        owners: Whose each personal archive is, where the user has said.
        remove_missing: Whether those who are on the list but not in these files are to leave it.
    """

    found: Found
    project: Project | None
    name: str
    choices: Choices = field(default_factory=Choices)
    owners: dict[str, str] = field(default_factory=dict)
    remove_missing: bool = False
    _renamed: dict[str, tuple[str, str]] = field(default_factory=dict)
    _latest: Latest = field(default_factory=Latest)

    def __post_init__(self) -> None:
        if self.project:
            kept = self.project.settings.current()
            history = {name: kept.layouts[key] for name, key in self._export_keys().items() if key in kept.layouts}
            self.choices = self.choices.over(replace(kept.choices, history=history))

    def choose(self, choices: Choices) -> None:
        self.choices = choices.over(self.choices)

    def lists(self) -> list[Sheet]:
        """The sheets that are read as people, whose columns have roles."""
        tables = (sheet for sheet in self.found.sheets if sheet[1].kind in ("people", "history"))
        return [sheet for sheet in tables if not is_read_as_history(sheet[1], self.choices.history)]

    def outcome(self) -> Imported:
        """The files added to the list as it is now."""
        return self._outcome(self._state())

    def changes(self) -> pd.DataFrame:
        """The table of `core.pool.changes`."""
        outcome = self.outcome()
        before = self._state().pool
        return self._latest("changes", outcome.pool, lambda: _changes(before, self._kept(outcome), outcome))

    def renamed(self) -> dict[str, tuple[str, str]]:
        """By id, the old and new name of those whom a row of another name has joined, or would have if allowed."""
        listed = self._state().pool.people.index
        for person, column, new, old in self.outcome().conflicts:
            if column == "name" and person in listed and not names.alike(old, new):
                self._renamed[person] = old, new
        return self._renamed

    def forecast(self) -> Forecast:
        outcome = self.outcome()
        pool = self._kept(outcome)
        before = self._state().pool
        events = (event for report in outcome.reports for event in report.events)
        return Forecast(
            people=len(pool.people),
            new=len(pool.people.index.difference(before.people.index)),
            volunteers=pool.has_volunteered.sum(),
            barred=pool.barred.sum(),
            history=len(pool.history),
            new_history=len(pool.history) - len(before.history),
            erased=len(outcome.pool.people) - len(pool.people),
            skipped_rows=sum(count for action, _, count, _ in events if action == "skipped"),
        )

    def commit(self) -> Project:
        """Save the outcome as a step that can be undone, with an account of it and the user's corrections."""
        if self.project:
            with self.project.people.saving() as db:
                self._save(db, self.project, self._read_state(db, self.project))
            return self.project
        project_id = secrets.token_hex(8)
        with home.drafting(project_id) as draft:
            formats.start(draft, home.free_name("My list" if self.outcome().owners else self.name), records.FORMAT)
            with draft.people.saving() as db:
                self._save(db, draft, self._state())
        return home.open_project(project_id)

    def _state(self) -> _State:
        if self.project is None:
            return _State(self._latest("nobody", (), lambda: Pool.of(pd.DataFrame())), Settings(), ())
        with records.transaction(self.project.folder) as db:
            return self._read_state(db, self.project)

    def _read_state(self, db: sqlite3.Connection, project: Project) -> _State:
        return _State(project.people.read(db), settings.read(db), tuple(project.decisions.read(db).barred))

    def _outcome(self, state: _State) -> Imported:
        before, kept, barred = state

        def work() -> Imported:
            # A role that is corrected here takes back what it did in earlier imports, too.
            onto = stored.reread(before, kept.choices, self.choices)
            result = assemble(self.found, self.choices, onto, self.owners)
            pool = _with_namesakes_held_back(result.pool, before, barred)
            keeper = doubts.keepers(pool, kept.same)
            merged = {*keeper, *keeper.values()}
            result.missing -= {keeper[person] for person in keeper.keys() - result.missing}
            result.pool = doubts.parted(doubts.joined(pool, keeper), kept.apart, barred)
            result.unapplied = [cell for cell in result.unapplied if cell[0] not in merged]
            if self.remove_missing:
                result.pool = up_to_date(result.pool.without(result.missing))
            return result

        key = before, kept.choices, kept.same, kept.apart, barred, self.choices, dict(self.owners), self.remove_missing
        return self._latest("outcome", key, work)

    def _kept(self, outcome: Imported) -> Pool:
        """The outcome's people, less those who were erased from the project."""

        def work() -> Pool:
            erased = self.project.people.erased_among(outcome.pool) if self.project else set()
            return outcome.pool.without(erased)

        return self._latest("kept", outcome.pool, work)

    def _save(self, db: sqlite3.Connection, project: Project, state: _State) -> None:
        outcome = self._outcome(state)
        describe = partial(_changes, state.pool, outcome=outcome)
        upkeep.take_step(db, project, steps.IMPORT, outcome.pool, _account(outcome), describe)
        records.put(db, "settings", columns=self.choices.columns, stop_values=self.choices.stop_values)
        corrected = self.choices.history
        layouts = {key: corrected[name] for name, key in self._export_keys().items() if name in corrected}
        records.put(db, "settings", layouts=state.settings.layouts | layouts)

    def _export_keys(self) -> dict[str, str]:
        return {report.name: export_key(frame, report) for frame, report in self.found.sheets}


def _changes(before: Pool, after: Pool, outcome: Imported) -> pd.DataFrame:
    return changes(before, after, outcome.missing, outcome.unapplied)


def _with_namesakes_held_back(pool: Pool, before: Pool, barred: tuple[str, ...]) -> Pool:
    """Somebody whom the user recorded as do not contact must not come back as a new row that has only their name."""
    if not barred:
        return pool
    recorded = before.people[before.people.index.isin(barred)]
    arrivals = pool.people.loc[pool.people.index.difference(before.people.index)]
    pairs = identity.namesakes(identity.persons(recorded), identity.persons(arrivals))
    theirs = recorded[["name"]].reset_index().assign(channel=contact.ALL, source=_DECIDED, value=None)
    return contact.with_stops(pool, pd.concat([pool.stops, contact.inherited(theirs, pairs)])) if pairs else pool


def _account(outcome: Imported) -> dict[str, Any]:
    """An archive's file name may name its owner, and erasure would miss that."""
    reports = [
        {"name": report.kind if report.name in outcome.owners else report.name}
        | {part: getattr(report, part) for part in ("kind", "read", "used", "events")}
        for report in outcome.reports
    ]
    return {"reports": reports}
