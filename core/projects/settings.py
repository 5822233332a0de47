"""What a project keeps apart from any one ask."""

import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from core.asks.ask import Count
from core.asks.decisions import WAIT_DAYS
from core.projects import records


@dataclass(frozen=True)
class Settings:
    """Each field is a row of the `settings` table once it has been changed.

    Attributes:
        wait_days: How long someone who was asked for anything is left in peace.
        source: Where people's details came from, for the message. Blank names what is held on each.
        columns: The roles that the user gave to headers.
        imports: The account of each of the last imports, newest first.
        collect_depth: The most posts, follows and followers to fetch for an account.
        topic_names: What the user calls the topics on the Topics page.
        group_by: The column by which the Accuracy page compares who is selected.
        report_names: Whether the accuracy report names the people on the short list.
    """

    wait_days: Count = WAIT_DAYS
    source: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    imports: tuple[dict[str, Any], ...] = ()
    collect_depth: tuple[int, ...] = ()
    topic_names: dict[str, str] = field(default_factory=dict)
    group_by: str | None = None
    report_names: bool = False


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
