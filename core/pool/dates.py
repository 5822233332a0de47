"""Columns of dates, as people and their systems write them. A whole column has one order of day and month."""

import calendar
import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

_MONTHS = (  # how each begins in English, German, French and Spanish, without accents
    *("jan|ene", "feb|fev", "mar|mrz|maer", "apr|avr|abr", "may|mai", "jun|juin"),
    *("jul|juil", "aug|aou|ago", "sep|set", "oct|okt", "nov", "dec|dez|dic"),
)
_TIME = r"(?:[T\s,]+(?:at\s+)?\d{1,2}[:h]\d\d.*|\s+\d{1,2}\s?[AaPp]\.?[Mm]\b.*)$"
_WEEKDAY = r"^(?:[^\W\d]+\.?,?\s+(?=\d{1,4}[-/.]\d)|(?:mardi|martes)\b)"  # the last two begin like March
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/. ]+(\d\d?)[-/. ]+(\d\d?)|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")
_SERIAL = re.compile(r"[34]\d{4}(?:[.,]\d+)?")  # a spreadsheet's count of days, from 1982 to 2036
_SERIAL_START = pd.Timestamp("1899-12-30")
_FIRST_YEAR, _LAST_YEAR = 1901, 2199  # beyond these, a date is a system's way of writing "none"
_NO_DAY = np.datetime64("NaT", "D")
_PIVOT = 69  # two-digit years from here on are of the last century, as in POSIX


class Order(StrEnum):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


@dataclass(frozen=True, eq=False)
class Dates:
    """A column that was read.

    Attributes:
        days: Each cell's day, without its time; NaT where it is no date.
        order: How cells such as 03/04/2026 were read. None if there are none.
        doubtful: A cell that reads both ways, if nothing settled the order. The day is then taken to come first.
    """

    days: pd.Series
    order: Order | None = None
    doubtful: str | None = None


def read_dates(cells: pd.Series, order: Order | None = None, serials: bool = False) -> Dates:
    """Unless `order` is given, it is the one under which every cell that reads either way is a date.

    With `serials`, five-digit numbers are a spreadsheet's dates.
    """
    cell_of, written = pd.factorize(cells)
    text_of, texts = pd.factorize(written.astype("str").str.replace(_TIME, "", regex=True).str.strip())
    codes = np.append(text_of, -1)[cell_of]
    parts = np.array([_parts(text, serials) for text in texts.tolist()], int).reshape(-1, 4)
    year, month, day = parts[:, :3].T
    swappable = parts[:, 3] > 0
    day_first = _days(year, month, day)
    month_first = np.where(swappable, _days(year, day, month), day_first)
    reads_day_first, reads_month_first = ~np.isnat(day_first), ~np.isnat(month_first)
    needs_day_first = (reads_day_first & ~reads_month_first).any()
    needs_month_first = (reads_month_first & ~reads_day_first).any()
    differing = texts[reads_day_first & reads_month_first & (day_first != month_first)]
    doubtful = None
    if order is None and needs_day_first != needs_month_first:
        order = Order.DAY_FIRST if needs_day_first else Order.MONTH_FIRST
    elif order is None and len(differing) and differing.str.contains(".", regex=False).all():
        order = Order.DAY_FIRST  # nobody who writes 03.04.2026 puts the month first
    elif order is None and len(differing):
        doubtful = differing[0]
    chosen, other = (month_first, day_first) if order == Order.MONTH_FIRST else (day_first, month_first)
    days = np.append(np.where(np.isnat(chosen), other, chosen), _NO_DAY)[codes]
    return Dates(pd.Series(days, cells.index, "datetime64[us]"), order if swappable.any() else None, doubtful)


def starts_with_date(cell: str) -> bool:
    """Whether one cell is a date in any spelling, or has one as its first word."""
    if not re.search(r"\d\d", cell):
        return False
    text = re.sub(_TIME, "", cell).strip()
    for year, month, day, _ in (_parts(text, serials=False), _parts(text.partition(" ")[0], serials=False)):
        if _FIRST_YEAR <= year <= _LAST_YEAR and 1 <= min(month, day) <= 12 and max(month, day) <= 31:
            return True
    return False


def is_month(word: str) -> bool:
    """Whether a word in lower case is the English name of a month, in full or in short."""
    return word in (name.lower() for name in (*calendar.month_name, *calendar.month_abbr))


def _parts(text: str, serials: bool) -> tuple[int, int, int, bool]:
    """Year, month and day, all 0 if it is no date; and whether the month and the day could be the other way round."""
    text = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    text = re.sub(_WEEKDAY, "", text)
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) for part in found.groups() if part)
        return year, month, day, False
    if found := _YEAR_LAST.fullmatch(text):
        return _full_year(found[3]), int(found[2]), int(found[1]), True
    if serials and _SERIAL.fullmatch(text):
        date = _SERIAL_START + pd.Timedelta(days=int(text[:5]))
        return date.year, date.month, date.day, False
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 2 and max(map(len, numbers)) <= 4:
        named = [number for number, start in enumerate(_MONTHS, 1) if re.search(rf"(?<![a-z])({start})", text)]
        if len(named) == 1:
            day_text, year_text = numbers[::-1] if len(numbers[0]) == 4 else numbers
            return _full_year(year_text), named[0], int(day_text), False
    return 0, 0, 0, False


def _full_year(text: str) -> int:
    year = int(text)
    if len(text) != 2:
        return year
    return year + (1900 if year >= _PIVOT else 2000)


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = np.datetime64("0000-01") + (12 * year + month - 1)
    days = months.astype("datetime64[D]") + (day - 1)
    in_range = (year >= _FIRST_YEAR) & (year <= _LAST_YEAR) & (month >= 1) & (month <= 12)
    exists = in_range & (days.astype("datetime64[M]") == months)  # 30 February would run on into March
    return np.where(exists, days, _NO_DAY).astype("datetime64[us]")
