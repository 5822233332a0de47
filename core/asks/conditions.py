"""Conditions on a list's columns, which say who is eligible for an ask."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pandas as pd

from core.asks.values import BLANK, Values
from core.errors import InputError
from core.pool.dates import read_dates
from core.pool.numbers import read_numbers


class Test(StrEnum):
    IS = "is one of"
    IS_NOT = "is not"
    CONTAINS = "contains"
    IS_FILLED = "is filled"
    IS_BETWEEN = "is between"


_SIGNS = {"=": Test.IS, "!=": Test.IS_NOT, "~": Test.CONTAINS, ">=": Test.IS_BETWEEN, "<=": Test.IS_BETWEEN}
_FEW_VALUES = 10
_WRITTEN = re.compile(r"\s*(!=|>=|<=|=|~)")


@dataclass(frozen=True)
class Condition:
    """`values` are alternatives. `low` and `high` are a range's ends, as numbers or ISO dates; either may be blank."""

    column: str
    values: tuple[str, ...] = ()
    test: Test = Test.IS
    low: str = ""
    high: str = ""

    def __str__(self) -> str:
        if self.test == Test.IS_FILLED:
            return f"{self.column} is filled"
        if self.test == Test.IS_BETWEEN:
            ends = (f"{word} {end}" for word, end in (("from", self.low), ("up to", self.high)) if end)
            return f"{self.column} {' '.join(ends)}"
        return f"{self.column} {self.test.removesuffix(' one of')} {' or '.join(self.values)}"

    @property
    def is_complete(self) -> bool:
        """One that the user is still putting together rules nobody out."""
        if self.test == Test.IS_BETWEEN:
            return bool(self.low or self.high)
        return self.test == Test.IS_FILLED or bool(self.values)

    def holds(self, values: Values) -> np.ndarray:
        match self.test:
            case Test.IS:
                return values.among(self.values)
            case Test.IS_NOT:
                return ~values.among(self.values)
            case Test.CONTAINS:
                return np.any([values.containing(text) for text in self.values], axis=0)
            case Test.IS_FILLED:
                return values.filled
            case Test.IS_BETWEEN:
                return self._in_range(values)

    def _in_range(self, values: Values) -> np.ndarray:
        """Both ends count. A blank cell is in no range."""
        ends = pd.Series([self.low or self.high, self.high or self.low], dtype="str")
        is_numeric = read_numbers(ends).notna().all()
        cells = values.numbers if is_numeric else values.dates.days
        low, high = read_numbers(ends) if is_numeric else read_dates(ends).days
        is_inside = cells.notna()
        if self.low:
            is_inside &= cells >= low
        if self.high:
            is_inside &= cells <= high
        return is_inside.to_numpy()


def tests_for(values: Values) -> list[Test]:
    return [test for test in Test if test != Test.IS_BETWEEN or values.scale]


def first_test(values: Values) -> Test:
    """Amounts and dates are asked for as a range, unless there are few enough to pick from."""
    return Test.IS_BETWEEN if values.scale and len(values.counts) > _FEW_VALUES else Test.IS


def column_called(name: str, columns: Collection[str]) -> str:
    """One of these columns, whatever its letter case."""
    found = [column for column in columns if column.casefold().split() == name.casefold().split()]
    if not found:
        raise InputError(f'There is no column "{name}". The columns are: {", ".join(columns)}.')
    return name if name in found else found[0]


def parse(texts: Iterable[str], columns: Collection[str]) -> tuple[Condition, ...]:
    """From the likes of "Town=Dublin" and "Age>=18". Values of one column and sign are alternatives."""
    found: dict[tuple[str, str], Condition] = {}
    for text in texts:
        column, sign, value = _parts(text, columns)
        condition = found.get((column, sign), Condition(column, test=_SIGNS[sign]))
        if sign in (">=", "<="):
            if not re.fullmatch(r"-?\d+(\.\d+)?|\d{4}-\d\d-\d\d", value):
                raise InputError(f'In --where "{text}", give a number, or a date such as 2026-03-31.')
            condition = replace(condition, low=value) if sign == ">=" else replace(condition, high=value)
        else:
            condition = replace(condition, values=(*condition.values, value or BLANK))
        found[column, sign] = condition
    return tuple(found.values())


def _parts(text: str, columns: Collection[str]) -> tuple[str, str, str]:
    """A header may itself hold a sign, so the first sign that follows a whole header is the one."""
    signs = list(_WRITTEN.finditer(text))
    if not signs:
        raise InputError(f'--where "{text}" has no "=". Write it as --where "Column=value".')
    known = {column.casefold() for column in columns}
    sign = next((each for each in signs if text[: each.start()].strip().casefold() in known), signs[0])
    return column_called(text[: sign.start()].strip(), columns), sign[1], text[sign.end() :].strip()
