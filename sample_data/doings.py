"""What the fictional town's residents did with its volunteer centre, as a CRM would export it."""

import datetime as dt
import random
from collections.abc import Iterator
from typing import Any

import pandas as pd

FIRST_MONDAY, WEEKS = dt.date(2025, 1, 6), 101
JOBS = {
    **{"food": "Food bank sorting", "river": "River clean-up", "youth": "Youth club", "animals": "Animal rescue"},
    **{"homeless": "Night shelter", "elders": "Befriending", "reading": "Reading with children"},
    **{"refugees": "Refugee welcome", "gardens": "Community garden", "hospice": "Hospice shop"},
    **{"sport": "Junior football", "repair": "Repair café"},
}
EVENTS = ("Open day", "Quiz night", "Spring fair", "Open day", "Summer picnic", "Winter market")
_EVENT_WEEKS, _APPEAL_WEEKS = 8, 26  # between one and the next


class Resident:
    """The public spirit that makes someone volunteer also brings them to events, and keeps them coming."""

    def __init__(self, row: dict[str, str], spirit: float, causes: list[str], rng: random.Random) -> None:
        self.id, self.spirit, self.rng = row["person_id"], spirit, rng
        self.job = rng.choice(causes or list(JOBS))
        self.first_week = rng.randrange(-30, WEEKS - 2) if row.get("volunteer") == "yes" else None

    def shifts(self) -> Iterator[tuple[Any, ...]]:
        if self.first_week is None:
            return
        weekday, pace = 2 + list(JOBS).index(self.job) % 4, self.rng.uniform(0.15, 0.7)
        start, is_active = max(self.first_week, 0), True
        for week in range(start, WEEKS):
            if week == start or (is_active and self.rng.random() < pace):
                status = "No-show" if week > start and self.rng.random() < 0.06 else "Completed"
                yield self.id, _day(week, weekday), JOBS[self.job], self.rng.choice((2, 3, 4)), status
            is_active ^= self.rng.random() < (0.06 * (1.1 - self.spirit) if is_active else 0.006)

    def events(self) -> Iterator[tuple[Any, ...]]:
        for number, week in enumerate(range(2, WEEKS, _EVENT_WEEKS)):
            is_about_to_start = self.first_week is not None and 0 < self.first_week - week <= _EVENT_WEEKS
            if self.rng.random() < (0.7 if is_about_to_start else 0.35 * self.spirit**2):
                status = "No-show" if self.rng.random() < 0.1 else "Attended"
                yield self.id, _day(week, 5), EVENTS[number % len(EVENTS)], status

    def gifts(self) -> Iterator[tuple[Any, ...]]:
        for number, week in enumerate(range(20, WEEKS, _APPEAL_WEEKS)):
            if self.rng.random() < 0.3 * self.spirit:
                appeal = ("Summer appeal", "Winter appeal")[number % 2]
                yield self.id, _day(week, self.rng.randrange(14)), appeal, self.rng.choice((5, 10, 20, 50))


def exports(residents: list[Resident]) -> dict[str, pd.DataFrame]:
    """The three files, by name."""
    files = {
        "shifts": (Resident.shifts, ["Contact ID", "Shift Date", "Volunteer Job", "Hours", "Status"]),
        "events": (Resident.events, ["Contact ID", "Event Date", "Event", "Status"]),
        "gifts": (Resident.gifts, ["Contact ID", "Date Received", "Campaign", "Amount"]),
    }
    tables = {}
    for name, (rows_of, headers) in files.items():
        rows = sorted(row for resident in residents for row in rows_of(resident))
        tables[name] = pd.DataFrame(rows, columns=headers).astype("str")
    return tables


def _day(week: int, days: int) -> str:
    return (FIRST_MONDAY + dt.timedelta(weeks=week, days=days)).isoformat()
