"""The imports and merges that can be taken back. Each keeps the list as it was before, and a table of its changes."""

import secrets
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from core.collectors import evidence
from core.pool import Pool
from core.projects import records, tables

KEPT = 10
IMPORT, MERGE = "import", "merge"
_CHANGES = "changes"


@dataclass(frozen=True)
class Step:
    """One entry of the fact `steps`, where the newest comes first.

    Attributes:
        tables: The files of the list as it was, and of the changes. Versions share the files that are alike.
        choices: The rest of that list, as in the fact of this name.
        settings: What the user had said of columns and pairs by then.
        handed: For a merge, the numbers of the decisions on each person who became part of another.
    """

    id: str
    kind: str
    tables: dict[str, str]
    choices: dict[str, Any]
    settings: dict[str, Any]
    handed: dict[str, list[int]] = field(default_factory=dict)

    def before(self, folder: Path) -> Pool:
        frames = {name: self.table(folder, name) for name in self.tables if name != _CHANGES}
        return Pool.of(**frames, **self.choices)

    def sheet(self, folder: Path) -> Pool:
        """As `before`, without the tables that are slow to read."""
        return Pool.of(**{name: self.table(folder, name) for name in ("people", "own", "stops")})

    def changes(self, folder: Path) -> pd.DataFrame:
        return self.table(folder, _CHANGES)

    def table(self, folder: Path, name: str) -> pd.DataFrame:
        return tables.read(tables.path(folder, name, self.tables[name]), name)


def read(db: sqlite3.Connection) -> list[Step]:
    return [Step(**step) for step in records.values(db, "facts").get("steps", [])]


def write(db: sqlite3.Connection, steps: list[Step]) -> None:
    records.put(db, "facts", steps=[asdict(step) for step in steps])


def files(db: sqlite3.Connection) -> Iterator[tuple[str, str]]:
    """The name and digest of each table that a step still needs."""
    return (file for step in read(db) for file in step.tables.items())


def add(
    db: sqlite3.Connection,
    folder: Path,
    kind: str,
    before: Pool,
    before_files: dict[str, str],
    changes: pd.DataFrame,
    settings: dict[str, Any],
) -> str:
    """Record a step, and return its id. Collected evidence is not kept with it, so that deleting it leaves no copy."""
    listed = before if before.accounts.empty else evidence.delete(before)
    held = tables.write_changed(folder, listed, before, before_files)
    held[_CHANGES] = tables.write(folder, _CHANGES, changes)
    steps = [Step(secrets.token_hex(8), kind, held, tables.choices(listed), settings), *read(db)]
    too_old = [step.id for step in steps if step.kind == kind][KEPT:]
    write(db, [step for step in steps if step.id not in too_old])
    return steps[0].id


def rewrite(
    db: sqlite3.Connection,
    folder: Path,
    change_pool: Callable[[Step, Pool], Pool],
    change_table: Callable[[pd.DataFrame], pd.DataFrame],
) -> None:
    """Change every kept version and every table of changes."""
    steps = []
    for step in read(db):
        before = step.before(folder)
        pool = change_pool(step, before)
        held = tables.write_changed(folder, pool, before, step.tables)
        held[_CHANGES] = tables.write(folder, _CHANGES, change_table(step.changes(folder)))
        steps.append(replace(step, tables=held, choices=tables.choices(pool)))
    write(db, steps)
