"""The account of an import: what was read, repaired, merged and skipped."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from core.pool import Pool, contact
from core.pool.coverage import coverage
from core.readers.kinds import UNRECOGNISED
from core.wording import counted

ROWS_SHOWN = 20


@dataclass
class Report:
    """What became of one file or sheet. It holds headers, row numbers and reasons, but no cell values.

    Attributes:
        kind: What it was read as, such as "people", "posts" or "X archive"; "" if it was left unread.
        title: The name of the sheet or, for a file of one table, of the file. It may say that these people opted out.
        events: Action (repaired, merged, skipped, checked or note), reason, how many rows, and the first of them.
        roles: For a sheet of people, each header's role.
        left_out: Why each column with the role "ignore" stays out of the score.
    """

    name: str
    kind: str = ""
    read: int = 0
    used: int = 0
    events: list[tuple[str, str, int, list[int]]] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    title: str = ""

    def add(self, action: str, reason: str, rows: Sequence[int] | pd.Index) -> None:
        """Record what happened to these rows, if there are any. Rows are numbered as a spreadsheet shows them."""
        if len(rows):
            self.events.append((action, reason, len(rows), [int(row) for row in rows[:ROWS_SHOWN]]))

    def note(self, text: str) -> None:
        self.events.append(("note", text, 0, []))

    def lines(self) -> list[str]:
        lines = [f"{self.name}: read as {self.kind}, {self.used:,} of {self.read:,} rows used."] if self.kind else []
        if labels := [f"“{header}”" for header, role in self.roles.items() if role == "volunteer" != header]:
            lines.append(f"{self.name}: who has volunteered is read from {', '.join(labels)}.")
        for action, reason, count, rows in self.events:
            where = f"{action} {'row' if count == 1 else 'rows'} {row_list(count, rows)}: " if count else ""
            lines.append(f"{self.name}: {where}{reason}.")
        for why in dict.fromkeys(self.left_out.values()):
            headers = ", ".join(f"“{header}”" for header, reason in self.left_out.items() if reason == why)
            lines.append(f"{self.name}: not scored, as {why}: {headers}.")
        if UNRECOGNISED in self.left_out.values():
            lines.append(f'{self.name}: to count those, give --use-other-columns, or --column "Header=personal".')
        return lines


@dataclass
class Imported:
    """A pool, and how it came about.

    Attributes:
        conflicts: `person_id`, `column`, the value `kept` and the `other`, wherever two rows or files disagreed.
        owners: The id of the person that each personal archive went to, by its report's name.
        unapplied: As the conflicts, for what the files say and the list did not take.
        missing: Those who were on the list, but in none of the sheets of people. Nobody, if there is no such sheet.
    """

    pool: Pool
    reports: list[Report] = field(default_factory=list)
    conflicts: list[tuple[str, str, str, str]] = field(default_factory=list)
    owners: dict[str, str] = field(default_factory=dict)
    unapplied: list[tuple[str, str, str, str]] = field(default_factory=list)
    missing: set[str] = field(default_factory=set)

    @property
    def notes(self) -> list[str]:
        """The account as lines of text."""
        lines = [line for report in self.reports for line in report.lines()]
        lines += held_back_lines(self.pool)
        sources, unknown = coverage(self.pool)
        counts = "".join(f"{source}: {count:,}; " for source, count in sources["people"].items())
        lines.append(f"People with evidence, by source. {counts}none: {unknown:,}.")
        lines += [f"Person {p}, {column}: kept “{a}”, not “{b}”." for p, column, a, b in self.conflicts[:ROWS_SHOWN]]
        if len(self.conflicts) > ROWS_SHOWN:
            lines.append(f"And {len(self.conflicts) - ROWS_SHOWN:,} more conflicts.")
        return lines


def held_back_lines(pool: Pool) -> list[str]:
    """How many people are held back and by what, or that nothing says so."""
    lines = []
    for source, people, by_phone in contact.held_back(pool).itertuples(index=False):
        counts = [counted(people, "person", "people")] if people else []
        counts += [f"{by_phone:,} from phone calls only"] if by_phone else []
        lines.append(f"Held back by “{source}”: {', and '.join(counts)}.")
    return lines or ["Nobody is held back: no column, cell or name was found to mark an opt-out, bounce or death."]


def row_list(count: int, rows: Sequence[int]) -> str:
    return ", ".join(map(str, rows)) + (f" and {count - len(rows):,} more" if count > len(rows) else "")
