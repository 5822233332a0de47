"""A file of shifts, events, gifts or the like, joined to the people on the list."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from core.errors import InputError
from core.pool import Pool, contact, history
from core.pool.dates import read_dates
from core.pool.history import ATTENDED, DECLINED, GAVE, KINDS, MISSED, SIGNED_UP, VOLUNTEERED
from core.pool.numbers import read_numbers
from core.pool.tables import STOP_DETAILS
from core.readers import history_words as words
from core.readers.account import Report
from core.readers.history_layout import Layout, role_of
from core.readers.history_people import NOBODY, whose_rows
from core.readers.stop_words import spoken
from core.readers.stops import STOP_ROLES, read_stops

_STOPPING = r"unsub\w*|opt\w* out|spam|complain\w*|deceased|died|do not \w+"


def add_history(pool: Pool, frame: pd.DataFrame, report: Report, layout: Layout, ids: Mapping[str, str]) -> Pool:
    """The pool with this file's rows. No contact is changed, except that an opt-out in the file is honoured.

    `ids` gives the id in the pool for each id that the file may use.
    """
    frame = frame.astype("str")
    report.note(_described(layout))
    person = whose_rows(frame, layout, pool.people, ids, report)
    date = _dates(frame[layout.date], layout, report)
    kind = _kinds(frame, layout, report)
    skips = {
        "it matches nobody on the list, or several people": person == NOBODY,
        f"“{layout.date}” is blank, or is not a date": date.isna().to_numpy(),
        "its status says that it did not happen": kind.isna().to_numpy(),
    }
    keep = np.ones(len(frame), bool)
    for reason, skip in skips.items():
        report.add("skipped", reason, frame.index[keep & skip])
        keep &= ~skip
    report.used = int(keep.sum())
    rows = pd.DataFrame({"person_id": pd.Categorical.from_codes(person, pool.people.index), "date": date, "kind": kind})
    if layout.detail:
        rows["detail"] = _by_value(frame[layout.detail], lambda cell: " ".join(cell.split()))
    if layout.amount:
        rows["amount"] = _amounts(frame[layout.amount])
    pool = pool.with_history(history.added(pool.history, pool.with_history(rows[keep]).history))
    return _with_stops(pool, frame, layout, person)


def people_in(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """The columns that are about the person, for a history that comes with no list."""
    of_the_row = layout.headers.union(header for header in frame if role_of(header) == "person_id")
    people = frame.drop(columns=list(of_the_row.difference(layout.who))).astype("str").drop_duplicates()
    for role in ("person_id", "email", "name"):
        header = next((header for header in people if role_of(header) == role), None)
        people = people.rename(columns={header: role}) if header and role not in people else people
    return people


def _described(layout: Layout) -> str:
    kind = f"kind from “{layout.kind_column}”" if layout.kind_column else f"each row is “{layout.kind}”"
    columns = {"who": layout.who, "date": [layout.date], "detail": [layout.detail], "status": layout.status}
    said = [f"{part} from “{'”, “'.join(headers)}”" for part, headers in columns.items() if any(headers)]
    return "; ".join([kind, *said])


def _by_value(cells: pd.Series, read: Callable[[str], str | None]) -> pd.Series:
    """Each different cell is read once."""
    codes, values = pd.factorize(cells)
    readings = pd.Categorical(pd.array([read(value) for value in values.tolist()], "str"))
    return pd.Series(readings.take(codes, allow_fill=True), cells.index)


def _dates(cells: pd.Series, layout: Layout, report: Report) -> pd.Series:
    dates = read_dates(cells, layout.order, serials=True)
    if dates.doubtful:
        raise InputError(
            f"{report.name}, column “{layout.date}”: {dates.doubtful} could have the day or the month first, and the "
            'other dates do not settle it. Choose the order (in a command, --history "order=day first" or '
            '"order=month first"), or write the dates as 2026-01-31.'
        )
    if dates.order:
        report.note(f"dates are read with the {dates.order}")
    return dates.days


def _kinds(frame: pd.DataFrame, layout: Layout, report: Report) -> pd.Series:
    """Missing where nothing happened. Only a shift or an event can be missed, declined or merely booked."""
    kind = pd.Series(layout.kind, frame.index, "str")
    if layout.kind_column:
        kind = _by_value(frame[layout.kind_column], _kind_of_cell).astype("str").fillna(layout.kind)
    can_be_missed = kind.isin([VOLUNTEERED, ATTENDED, SIGNED_UP, words.TOOK_PART])
    statuses = [_statuses(frame[header], report) for header in layout.status]
    came = np.any([status == words.CAME for status in statuses], axis=0) if statuses else np.zeros(len(frame), bool)
    # The later that one of these comes, the more it counts.
    for outcome in (SIGNED_UP, MISSED, DECLINED, words.VOID):
        for header, status in zip(layout.status, statuses, strict=True):
            said = (status == outcome).to_numpy()
            if outcome == SIGNED_UP:
                said = said & ~(came | _is_as_good_as_came(frame[header], bool(came.any())))
            kind = kind.mask(said, outcome if outcome != words.VOID else None).mask(said & ~can_be_missed)
    return kind


def _kind_of_cell(cell: str) -> str | None:
    word = spoken(cell)
    return word if word in KINDS else words.kind_in(cell) or word or None


def _statuses(cells: pd.Series, report: Report) -> pd.Series:
    header = str(cells.name)
    status = _by_value(cells, lambda cell: words.status_in(cell, header)).astype("str")
    unclear = cells.index[status.isna() & cells.notna()]
    report.add("checked", f"“{header}” is not a status that we know, and the row counts", unclear)
    if words.kind_in(header) in (MISSED, DECLINED):  # not being marked absent says little
        return status.mask(status == words.CAME)
    if words.is_wholly(words.CAME_HEADER, header) and (status == words.CAME).any():  # a box that nobody ticked
        return status.mask(cells.isna(), SIGNED_UP)
    return status


def _is_as_good_as_came(cells: pd.Series, attendance_is_kept: bool) -> np.ndarray:
    """Where nobody is ever marked as having come, a firm booking is the best record that there is."""
    firm = [cell for cell in cells.dropna().unique().tolist() if words.is_wholly(words.FIRM_BOOKING, cell)]
    return cells.isin([] if attendance_is_kept else firm).to_numpy()


def _amounts(cells: pd.Series) -> pd.Series:
    """Hours, also as h:mm, or money with either mark for the decimals."""
    codes, values = pd.factorize(cells)
    texts = pd.Series(values, dtype="str").str.normalize("NFKC").replace(r"^#.*", "", regex=True)  # such as #DIV/0!
    numbers = read_numbers(texts.str.replace(r"[^\d.,-]", "", regex=True))  # less any unit
    clock = texts.str.extract(r"^(\d+):(\d\d)").astype(float)
    numbers = (clock[0] + clock[1] / 60).fillna(numbers)
    return pd.Series(np.append(numbers, np.nan)[codes], cells.index)


def _with_stops(pool: Pool, frame: pd.DataFrame, layout: Layout, person: np.ndarray) -> Pool:
    """A cancelled booking or a bounced cheque is no opt-out, so a status counts only where it plainly is one."""
    roles = {
        header: role for header in frame if (role := role_of(header)) in STOP_ROLES and header not in layout.status
    }
    stopping = _STOPPING if layout.kind == GAVE else rf"{_STOPPING}|bounce\w*"
    picked = {}
    for header in filter(None, (layout.kind_column, *layout.status)):
        roles[header] = "ignore"
        picked[header] = [cell.lower() for cell in frame[header].dropna().unique() if words.has(stopping, cell)]
    stops = read_stops(frame[list(roles)], roles, picked)
    rows = person[frame.index.get_indexer(stops.index)]
    theirs = pool.people[list(STOP_DETAILS)].iloc[rows[rows != NOBODY]].reset_index()
    stops = theirs.join(stops[rows != NOBODY].reset_index(drop=True))
    if stops.empty:
        return pool
    return contact.with_stops(pool, pd.concat([pool.stops, stops]))
