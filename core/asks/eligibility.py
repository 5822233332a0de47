"""Who is eligible for an ask, whatever their score: its conditions, distance and channel, and whom it leaves out."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.asks.ask import Ask
from core.asks.channels import Channel
from core.asks.conditions import Condition, column_called
from core.asks.panels import TEAM, pairs
from core.asks.values import Values
from core.places import Locations
from core.pool import Pool, names
from core.pool.identity import phone_keys

_COLUMNS_KEPT = 12


@dataclass(frozen=True, eq=False)
class Eligibility:
    """Masks are over everyone in the pool.

    Attributes:
        conditions: Those of the ask's that are complete, on a column that the list has.
        obstacles: Who fails each part of the filter, in words that follow a number.
        distance: From the ask's place, in its unit; NaN for those who cannot be placed.
        place: What the ask's place was taken to be.
        notes: What the user should know of a filter that may not do what they meant.
    """

    conditions: list[Condition]
    obstacles: dict[str, np.ndarray]
    distance: np.ndarray | None = None
    place: str = ""
    notes: list[str] = field(default_factory=list)

    @cached_property
    def passes(self) -> np.ndarray:
        return ~np.any(list(self.obstacles.values()), axis=0)

    def described(self, ask: Ask) -> dict[str, dict[str, Any]]:
        """Each part of the ask's filter in words, with the change to the ask that takes it away."""
        parts: dict[str, dict[str, Any]] = {}
        for condition in self.conditions:
            parts[str(condition)] = {"conditions": tuple(other for other in ask.conditions if other != condition)}
        if ask.near:
            parts[str(replace(ask.near, place=self.place))] = {"near": None}
        if ask.channel == Channel.PHONE:
            parts["By phone"] = {"channel": Channel.EMAIL}
        if ask.without:
            parts[f"Without {', '.join(ask.without)}"] = {"without": ()}
        if ask.one_per:
            parts[f"One for each {ask.one_per}"] = {"one_per": ""}
        return parts

    @property
    def unplaced(self) -> np.ndarray:
        """The rows of those whose distance is wanted but not known."""
        return np.zeros(0, int) if self.distance is None else np.flatnonzero(np.isnan(self.distance))


class Facts:
    """What a filter can test of a pool's people. Each column is read once, when it is first needed.

    `columns` are the user's own and any that the program adds. `coauthors` is people by people.
    """

    def __init__(self, pool: Pool, columns: pd.DataFrame, coauthors: sp.csr_array) -> None:
        self._pool = pool
        self.columns = columns
        self.coauthors = coauthors
        self.values = lru_cache(_COLUMNS_KEPT)(lambda column: Values(columns[column]))

    @cached_property
    def locations(self) -> Locations:
        return Locations.of(self._pool)

    def grouping_called(self, name: str) -> str:
        """`TEAM`, or one of the columns, whatever its letter case. A column called "team" is that column."""
        if name.strip().casefold() == TEAM and TEAM not in self.columns.columns.str.casefold():
            return TEAM
        return column_called(name, self.columns.columns)

    def groups(self, column: str) -> sp.csr_array | None:
        """People by the values of a column, or by `TEAM`. None if the list has no such thing."""
        if column in self.columns:
            return self.values(column).groups
        return pairs(self.coauthors) if column == TEAM else None

    def eligibility(self, ask: Ask) -> Eligibility:
        conditions = [each for each in ask.conditions if each.is_complete and each.column in self.columns]
        fails = np.zeros(len(self.columns), bool)
        notes = []
        for condition in conditions:
            holds = condition.holds(self.values(condition.column))
            fails |= ~holds
            if not holds.any():
                notes.append(f"Nobody passes “{condition}”.")
        obstacles = {"outside the filter": fails}
        if ask.channel == Channel.PHONE:
            obstacles["with no phone number"] = self._has_no_number
        if ask.without:
            obstacles["left out by name or by a tie to one"] = self._left_out(ask, notes)
        if ask.near is None:
            return Eligibility(conditions, obstacles, notes=notes)

        place = self.locations.find(ask.near.place)
        distance = ask.near.in_units(self.locations.kilometres_from(place))
        obstacles["too far away"] = distance > ask.near.distance
        obstacles["who cannot be placed"] = np.isnan(distance)
        return Eligibility(conditions, obstacles, distance, place.name, notes)

    def _left_out(self, ask: Ask, notes: list[str]) -> np.ndarray:
        """The named people, their co-authors and their colleagues. A name that nobody has is added to the notes."""
        named = np.zeros(len(self.columns))
        for name in ask.without:
            rows = self.called(name)
            named[rows] = 1
            if not rows:
                notes.append(f"Nobody on the list is called “{name}”, so nobody is left out on that account.")
        tied = named + self.coauthors @ named
        if ask.colleagues_by in self.columns:
            workplaces = self.values(ask.colleagues_by).groups
            tied += workplaces @ (workplaces.T @ named)
        return tied > 0

    def called(self, name: str) -> list[int]:
        """The rows of those who go by this name or a shorter or longer form of it, or have it as their id or email."""
        people = self._pool.people
        is_exact = (people.index == name) | (people["name"] == name) | (people["email"] == name)
        words = names.parsed(name).words
        namesakes = self._by_surname.get(words[-1], ()) if len(words) > 1 else ()
        return [*np.flatnonzero(is_exact), *(row for row, other in namesakes if names.alike(name, other))]

    @cached_property
    def _by_surname(self) -> dict[str, list[tuple[int, str]]]:
        found = defaultdict(list)
        for row, name in enumerate(self._pool.people["name"].fillna("").tolist()):
            if len(words := names.parsed(name).words) > 1:
                found[words[-1]].append((row, name))
        return found

    @cached_property
    def _has_no_number(self) -> np.ndarray:
        return phone_keys(self._pool.people["phone"]).isna().to_numpy()
