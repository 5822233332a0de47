"""Columns of numbers, as people write them."""

from enum import Enum, auto

import numpy as np
import pandas as pd

from core.pool.dates import read_dates

_MOSTLY, _SAMPLE = 0.9, 200
_SIGNS = "[$£€%' \u00a0\u202f]"
_DECIMAL_COMMA = r"^-?[\d.]*,(?:\d{1,2}|\d{4,})$"


class Scale(Enum):
    NUMBERS = auto()
    DATES = auto()


def scale_of(cells: pd.Series) -> Scale | None:
    """What nearly all of a column's filled cells hold, if it is something that has an order."""
    sample = cells.dropna().head(_SAMPLE)
    if not mostly_has_digits(sample, _MOSTLY):
        return None
    if read_numbers(sample).count() >= _MOSTLY * len(sample):
        return Scale.NUMBERS
    if read_dates(sample).days.count() >= _MOSTLY * len(sample):
        return Scale.DATES
    return None


def mostly_has_digits(cells: pd.Series, share: float) -> bool:
    """A quick test that most columns of words fail, before they are read as numbers or dates."""
    return bool(cells.str.contains(r"[0-9０-９]").mean() >= share)


def read_numbers(cells: pd.Series) -> pd.Series:
    """Each cell's number, or NaN. A comma sets thousands apart, unless a cell such as "1,5" shows that it cannot."""
    codes, texts = pd.factorize(cells)
    digits = pd.Series(texts, dtype="str").str.replace(_SIGNS, "", regex=True)
    if digits.str.contains(_DECIMAL_COMMA).any():
        digits = digits.mask(digits.str.contains(","), digits.str.replace(".", "").str.replace(",", "."))
    distinct = pd.to_numeric(digits.str.replace(",", ""), errors="coerce").to_numpy(float)
    numbers = np.append(distinct, np.nan)[codes]
    return pd.Series(np.where(np.isfinite(numbers), numbers, np.nan), cells.index)
