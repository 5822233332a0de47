"""Columns of numbers, as people write them."""

import re
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
import pandas as pd

from core.pool.dates import read_dates

SAMPLE = 200  # filled cells that are enough to tell a column's scale
_MOSTLY = 0.9
_SIGNS = re.compile("[$£€%' \u00a0\u202f]")
_DECIMAL_COMMA = re.compile(r"-?[\d.]*,(?:\d{1,2}|\d{4,})")
_DIGIT = re.compile("[0-9０-９]")


class Scale(Enum):
    NUMBERS = auto()
    DATES = auto()


def scale_of(cells: pd.Series) -> Scale | None:
    """What nearly all of a column's filled cells hold, if it is something that has an order."""
    sample = cells.array.dropna()[:SAMPLE].tolist()
    if not mostly_has_digits(sample, _MOSTLY):
        return None
    if np.isfinite(numbers_in(sample)).mean() >= _MOSTLY:
        return Scale.NUMBERS
    if read_dates(pd.Series(sample, dtype="str")).days.count() >= _MOSTLY * len(sample):
        return Scale.DATES
    return None


def mostly_has_digits(cells: Sequence[str], share: float) -> bool:
    """A quick test that most columns of words fail, before they are read as numbers or dates."""
    with_digits = sum(bool(_DIGIT.search(cell)) for cell in cells)
    return with_digits >= max(share * len(cells), 1)


def read_numbers(cells: pd.Series) -> pd.Series:
    """Each cell's number, or NaN."""
    codes, texts = pd.factorize(cells)
    return pd.Series(np.append(numbers_in(texts.astype("str").tolist()), np.nan)[codes], cells.index)


def numbers_in(texts: Sequence[str]) -> np.ndarray:
    """Each text's number, or NaN. A comma sets thousands apart, unless a text such as "1,5" shows that it cannot."""
    digits = [_SIGNS.sub("", text) for text in texts]
    if any(map(_DECIMAL_COMMA.fullmatch, digits)):
        digits = [text.replace(".", "").replace(",", ".") if "," in text else text for text in digits]
    numbers = pd.to_numeric([text.replace(",", "") for text in digits], errors="coerce").astype(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)
