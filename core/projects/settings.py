"""What a project keeps apart from any one ask."""

import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from core.asks.ask import Count
from core.asks.decisions import WAIT_DAYS
from core.projects import records
from core.readers import Choices


@dataclass(frozen=True)
class Settings:
    """Each field is a row of the `settings` table once it has been changed.

    Attributes:
        wait_days: How long someone who was asked for anything is left in peace.
        source: Where people's details came from, for the message. Blank names what is held on each.
        columns: The roles that the user gave to headers.
        stop_values: The values that the user says mean stop, for some columns.
        layouts: The user's corrections to how a history file is read, by its `export_key`.
        same: The pairs of ids that the user says are one person, the one to keep first.
        apart: The pairs of ids that the user says are two people.
        imports: The account of each of the last imports and merges, newest first.
        notice: What an upgrade changed in the list, until the user has read it.
        collect_depth: The most posts, follows and followers to fetch for an account.
        topic_names: What the user calls the topics on the Topics page.
        group_by: The column by which the Accuracy page compares who is selected.
        report_names: Whether the accuracy report names the people on the short list.
    """

    wait_days: Count = WAIT_DAYS
    source: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    stop_values: dict[str, tuple[str, ...]] = field(default_factory=dict)
    layouts: dict[str, dict[str, Any]] = field(default_factory=dict)
    same: tuple[tuple[str, str], ...] = ()
    apart: tuple[tuple[str, str], ...] = ()
    notice: tuple[str, ...] = ()
    imports: tuple[dict[str, Any], ...] = ()
    collect_depth: tuple[int, ...] = ()
    topic_names: dict[str, str] = field(default_factory=dict)
    group_by: str | None = None
    report_names: bool = False

    @property
    def choices(self) -> Choices:
        return Choices(self.columns, self.stop_values)


class SettingsStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def current(self) -> Settings:
        with records.transaction(self._folder) as db:
            return read(db)

    def change(self, **fields: Any) -> None:
        with records.transaction(self._folder, write=True) as db:
            records.put(db, "settings", **fields)


def read(db: sqlite3.Connection) -> Settings:
    return msgspec.convert(records.values(db, "settings"), Settings)
