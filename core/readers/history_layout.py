"""Whether a sheet is history, and which of its columns say who did what, and when."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from core.errors import InputError
from core.pool import IDENTIFIERS
from core.pool.dates import Order, is_month, read_dates
from core.pool.history import ATTENDED, DECLINED, GAVE, MISSED, SIGNED_UP, VOLUNTEERED
from core.pool.identity import derived_id
from core.pool.numbers import mostly_has_digits
from core.readers import history_words as words
from core.readers.account import Report
from core.readers.columns import alias, plain
from core.readers.history_words import has, is_wholly, kind_in
from core.readers.stop_words import spoken
from core.readers.stops import named_stop

PEOPLE = "people"  # as a kind: the file is a list of people after all
Corrections = Mapping[str, Mapping[str, Any]]
_SAMPLE = 300
_MOSTLY = 0.6
_MANY_DAYS = 1.3  # a person, on average, where nothing else says that a file is history
_MOST_OTHER_COLUMNS = 4  # of a file with one row a person: more make it a list of people
_OF_WORKS = r"bio|biography|expertise|abstract|authors?|keywords?|session title|talks?|papers?|publications?|doi"
_OF_A_PROFILE = r"skills?|interests?|availability|title|topics?|journal|text"
_PLAIN_DATE = r"date|day|datum|fecha"
_WHOSE_ID = r"(contact|constituent|supporter|person|volunteer|member|donor|user|participant|attendee|subscriber)"


@dataclass(frozen=True)
class Layout:
    """How one file is read as history. Columns are named by their headers, and blank is none.

    Attributes:
        who: The columns that may say whose row it is, the surest first.
        kind: That of all the rows, or of those that `kind_column` leaves blank.
        status: The columns that say whether it happened.
        order: Of day and month. None leaves it to the column.
    """

    who: tuple[str, ...]
    date: str
    kind: str
    kind_column: str = ""
    detail: str = ""
    amount: str = ""
    status: tuple[str, ...] = ()
    order: Order | None = None

    @property
    def headers(self) -> set[str]:
        return {*self.who, self.date, self.kind_column, self.detail, self.amount, *self.status} - {""}

    def check(self, frame: pd.DataFrame, name: str) -> None:
        columns = f"Its columns are {', '.join(frame.columns[:12])}."
        if missing := sorted(self.headers.difference(frame.columns)):
            raise InputError(f"{name} has no column “{missing[0]}”. {columns}")
        if not self.who:
            raise InputError(f"{name} has no column that says whose each row is, such as an id or an email. {columns}")
        if not self.date:
            raise InputError(f"{name} has no column of dates, which each row of a history needs. {columns}")


def guess_layout(frame: pd.DataFrame, title: str) -> Layout:
    """`title` is the name of the file or sheet."""
    date = _date_column(frame)
    kind = _named_kind(title, date, frame.columns)
    kind_column = _kind_column(frame, kind)
    others = [header for header in frame if header != kind_column]
    details = [header for pattern in words.DETAIL_HEADERS for header in _matching(pattern, others)]
    amount = next(iter(_matching(words.AMOUNT_HEADER, others)), "")
    status = _matching(f"{words.STATUS_HEADER}|{words.CAME_HEADER}|no ?show|absent|cancell?ed", others)
    if kind is None:
        kind = (kind_in(amount) or GAVE) if amount and not kind_column else words.TOOK_PART
    return Layout(who_columns(frame), date, kind, kind_column, next(iter(details), ""), amount, tuple(status))


def is_read_as_history(report: Report, corrected: Corrections) -> bool:
    """Correcting a list of people makes it history."""
    own = corrected.get(report.name, {})
    return own.get("kind") != PEOPLE and (report.kind == "history" or (bool(own) and report.kind == "people"))


def layout_of(frame: pd.DataFrame, report: Report, corrected: Corrections) -> Layout | None:
    """How a sheet is to be read as history, or None if it is not."""
    if not is_read_as_history(report, corrected):
        return None
    said = {**corrected.get("", {}), **corrected.get(report.name, {})}
    layout = guess_layout(frame, report.title)
    if "kind" in said:
        layout = replace(layout, kind_column="")
    return msgspec.convert(asdict(layout) | said, Layout)


def export_key(frame: pd.DataFrame, report: Report) -> str:
    """What next month's file has in common with this one: its headers, and its name apart from any number or date."""
    words = [word for word in re.findall(r"[^\W\d]+", spoken(report.title)) if not is_month(word)]
    return derived_id("\0".join([" ".join(words), *frame.columns]))


def typed_corrections(typed: Iterable[str]) -> Corrections:
    """From words such as "shifts.csv:date=Start", or "order=day first" for every file."""
    corrected: dict[str, dict[str, Any]] = defaultdict(dict)
    parts = [part.name for part in fields(Layout)]
    for text in typed:
        left, equals, value = text.partition("=")
        name, _, part = left.rpartition(":")
        if not equals or part not in parts:
            raise InputError(f"“{text}” should be FILE:PART=VALUE, where PART is one of {', '.join(parts)}.")
        if part == "order" and spoken(value) not in list(Order):
            raise InputError(f"The order of a date is {' or '.join(Order)}, not “{value}”.")
        if part == "kind" and not spoken(value):
            raise InputError(f"“{text}” names no kind. Give one such as {VOLUNTEERED} or {ATTENDED}.")
        if part in ("who", "status"):
            corrected[name][part] = (value,) if value else ()
        else:
            corrected[name][part] = spoken(value) if part in ("kind", "order") else value
    return dict(corrected)


def could_be_history(frame: pd.DataFrame) -> bool:
    return bool(who_columns(frame) and _date_column(frame))


def is_history(frame: pd.DataFrame, title: str) -> bool:
    """Whether a sheet has a dated row for each thing that someone did, and is not just a list with a date in it."""
    if named_stop(title) or not who_columns(frame) or any(has(_OF_WORKS, header) for header in frame):
        return False
    layout = guess_layout(frame, title)
    if not layout.date:
        return False
    is_named = bool(_named_kind(title, layout.date, ())) or plain(layout.kind_column) == "kind"
    others = [header for header in frame if header not in layout.headers and not alias(header)]
    describes_people = any(has(_OF_A_PROFILE, header) for header in others)
    days = _days_a_person(frame, layout)
    if days > 1 and (is_named or (days >= _MANY_DAYS and not describes_people)):
        return True
    # One row a person is more often a form or a report, whose date is when it was filled in or when they began.
    is_of_the_day = kind_in(layout.date) not in (None, SIGNED_UP) or (
        is_named and is_wholly(_PLAIN_DATE, layout.date) and kind_in(title) != SIGNED_UP
    )
    return is_of_the_day and not describes_people and len(others) <= _MOST_OTHER_COLUMNS


def _days_a_person(frame: pd.DataFrame, layout: Layout) -> float:
    """The mean number of different dates."""
    pairs = frame[[max(layout.who, key=lambda header: frame[header].count()), layout.date]].dropna().drop_duplicates()
    return len(pairs) / max(pairs.iloc[:, 0].nunique(), 1)


@lru_cache(1 << 12)
def role_of(header: str) -> str:
    """A role as in a list of people. Here, "Donor email" and "Participant ID" are the person's own."""
    if is_wholly(rf"{_WHOSE_ID} (id|no|number)", header):
        return "person_id"
    for word in ("email", "name"):
        if is_wholly(rf"{_WHOSE_ID} {word}( address)?|{_WHOSE_ID} e mail", header):
            return word if has("e ?mail", header) == (word == "email") else "name"
    if is_wholly(_WHOSE_ID, header):
        return "name"
    return (alias(header) or ("",))[0]


def who_columns(frame: pd.DataFrame) -> tuple[str, ...]:
    """A bare "ID" is often the gift's or the booking's own, so it serves only where nothing better says who."""
    roles = {header: role_of(header) for header in frame}
    ids = [header for header, role in roles.items() if role == "person_id"]
    bare = [header for header in ids if is_wholly("(record )?id", header)]
    sure = [header for header in ids if header not in bare]
    addresses = [header for header, role in roles.items() if role in IDENTIFIERS]
    repeating = [header for header in bare if frame[header].dropna().duplicated().any()]
    return tuple([*sure, *addresses, *repeating] or name_columns(frame) or bare)


def name_columns(frame: pd.DataFrame) -> list[str]:
    """The given name and the surname, or else the whole name."""
    first = {role_of(header): header for header in frame.columns[::-1]}
    if "first_name" in first and "last_name" in first:
        return [first["first_name"], first["last_name"]]
    return [first["name"]] if "name" in first else []


def _matching(pattern: str, headers: Iterable[str]) -> list[str]:
    return [header for header in headers if is_wholly(pattern, header)]


def _date_column(frame: pd.DataFrame) -> str:
    """That of the shift or gift itself comes before a plain "Date", and that before the day it was booked or typed."""

    def doubt(header: str) -> tuple[bool, bool, bool]:
        return has(words.CLERICAL_DATE, header), kind_in(header) is None, not has(words.DATE_HEADER, header)

    for header in sorted(frame.columns, key=doubt):
        if has(words.PERSONAL_DATE, header) or role_of(header) not in ("", "volunteer"):
            continue
        sample = _sample(frame[header])
        if not mostly_has_digits(sample, _MOSTLY):
            continue
        dates = read_dates(pd.Series(sample, dtype="str"), serials=has(words.DATE_HEADER, header))
        if dates.days.count() > _MOSTLY * len(sample):
            return header
    return ""


def _sample(cells: pd.Series) -> list[str]:
    """Filled cells from all over the column."""
    filled = np.flatnonzero(~cells.array.isna())
    return list(map(str, cells.array.take(filled[:: len(filled) // _SAMPLE + 1]).tolist()))


def _named_kind(title: str, date: str, headers: Iterable[str]) -> str | None:
    """What the file's name says that it holds, or else its date's header, or else its other headers."""
    unsaid = (None, MISSED, DECLINED, SIGNED_UP)  # a header such as "No show" speaks of some rows only
    in_headers = {kind_in(header) for header in headers if not alias(header)}
    if any(is_wholly(r"volunteer (job|role|assignment|hours)", header) for header in headers):
        in_headers.add(VOLUNTEERED)
    by_others = next((kind for kind in (VOLUNTEERED, GAVE, ATTENDED) if kind in in_headers), None)
    by_title, by_date = kind_in(title), kind_in(date)
    if (has("volunteer", title) and by_title in (ATTENDED, SIGNED_UP)) or has("volunteer (log|history)", title):
        return VOLUNTEERED
    if by_title in (MISSED, DECLINED):
        return by_title
    return next((kind for kind in (by_title, by_date, by_others) if kind not in unsaid), by_title and ATTENDED)


def _kind_column(frame: pd.DataFrame, named: str | None) -> str:
    """The "Type" of a gift is "Cash" or "Card", so beside a named kind, a column must speak of kinds that we know."""
    for header in _matching(words.KIND_HEADER, frame.columns):
        sample = _sample(frame[header])
        known = [cell for cell in sample if kind_in(cell) or words.status_in(cell, header)]
        is_known = len(known) > _MOSTLY * len(sample)
        if plain(header) == "kind" or (is_known and named != VOLUNTEERED) or (named is None and has("type", header)):
            return header
    return ""
