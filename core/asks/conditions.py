"""Conditions on the user's own columns, which say who is eligible for an ask."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

BLANK = "(blank)"
_MOST_CHOICES = 200


@dataclass(frozen=True)
class Condition:
    """A cell must be one of `values` if there are any, and must hold the text `contains`."""

    column: str
    values: tuple[str, ...] = ()
    contains: str = ""

    def __str__(self) -> str:
        if self.values:
            return f"{self.column} is {' or '.join(self.values)}"
        return f"{self.column} contains “{self.contains}”"

    def holds(self, cells: pd.Series) -> np.ndarray:
        cells = cells.fillna(BLANK)
        if self.values:
            return cells.isin(self.values).to_numpy()
        return cells.str.contains(self.contains, case=False, regex=False).to_numpy()


def in_force(conditions: Iterable[Condition], own: pd.DataFrame) -> list[Condition]:
    """Those that ask for something, of a column that the list has."""
    return [each for each in conditions if each.column in own and (each.values or each.contains)]


def passing(conditions: Iterable[Condition], own: pd.DataFrame) -> np.ndarray:
    """For each person, whether all the conditions hold."""
    passes = np.ones(len(own), bool)
    for condition in in_force(conditions, own):
        passes &= condition.holds(own[condition.column])
    return passes


def choices(cells: pd.Series) -> list[str]:
    """A column's values to pick from, or none where there are too many."""
    values = cells.fillna(BLANK).unique()
    return sorted(values) if len(values) <= _MOST_CHOICES else []
