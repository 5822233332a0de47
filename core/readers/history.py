"""A file of shifts, events, gifts or the like, joined to the people on the list."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from core.errors import InputError
from core.pool import IDENTIFIERS, Pool, contact, handles, history, names
from core.pool.dates import read_dates
from core.pool.history import ATTENDED, DECLINED, GAVE, KINDS, MISSED, SIGNED_UP, VOLUNTEERED
from core.pool.identity import grouped
from core.pool.numbers import read_numbers
from core.pool.tables import STOP_DETAILS
from core.readers import history_words as words
from core.readers.account import Report
from core.readers.activity import clean_ids
from core.readers.history_layout import Layout, name_columns, role_of
from core.readers.stop_words import spoken
from core.readers.stops import STOP_ROLES, read_stops

_NOBODY = -1
_CHECKED = 2000  # rows on which ids are held against names and addresses
_STOPPING = r"unsub\w*|opt\w* out|spam|complain\w*|deceased|died|do not \w+"


def add_history(pool: Pool, frame: pd.DataFrame, report: Report, layout: Layout, ids: Mapping[str, str]) -> Pool:
    """The pool with this file's rows. No contact is changed, except that an opt-out in the file is honoured.

    `ids` gives the id in the pool for each id that the file may use.
    """
    frame = frame.astype("str")
    report.note(_described(layout))
    person = _whose(frame, layout, pool.people, ids, report)
    date = _dates(frame[layout.date], layout, report)
    kind = _kinds(frame, layout, report)
    skips = {
        "it matches nobody on the list, or several people": person == _NOBODY,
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


# Who


def _whose(
    frame: pd.DataFrame, layout: Layout, people: pd.DataFrame, ids: Mapping[str, str], report: Report
) -> np.ndarray:
    """Each row's place among the people, or `_NOBODY`."""
    naming = name_columns(frame)
    called = pd.Series("", frame.index, "str")
    for header in naming:
        called = (called + " " + frame[header].fillna("")).str.strip()
    by_id, by_address = [], []
    for header in layout.who:
        role = role_of(header)
        if role in IDENTIFIERS or frame[header].head(_CHECKED).str.contains(r"\w@\w").mean() > 0.5:
            by_address.append(_by_address(frame[header], role if role in IDENTIFIERS else "email", called, people))
        elif header not in naming:
            by_id.append(_by_id(frame[header], people.index, ids))
    if not (by_id or by_address):
        report.note("people are recognised by their name alone, where only one person on the list has it")
        return _by_name(called, people["name"])
    addressed = _first_found(by_address, len(frame))
    trusted = [found for found in by_id if _fits(found, addressed, called, people["name"])]
    if len(trusted) < len(by_id):
        report.note("its ids belong to other people on the list, so they were not used to recognise anybody")
    return _first_found([*trusted, addressed], len(frame))


def _first_found(attempts: list[np.ndarray], size: int) -> np.ndarray:
    person = np.full(size, _NOBODY)
    for found in attempts:
        person = np.where(person == _NOBODY, found, person)
    return person


def _by_id(cells: pd.Series, everyone: pd.Index, ids: Mapping[str, str]) -> np.ndarray:
    codes, values = pd.factorize(cells)
    known = [ids.get(value) or ids.get(value.lower(), "") for value in clean_ids(pd.Series(values)).tolist()]
    return np.append(everyone.get_indexer(known), _NOBODY)[codes]


def _by_address(cells: pd.Series, kind: str, called: pd.Series, people: pd.DataFrame) -> np.ndarray:
    """An address is somebody's if their name fits too, and nobody else's there does."""
    addresses = people[kind].reset_index(drop=True).dropna()
    holders = grouped(zip(addresses.tolist(), addresses.index.tolist(), strict=True))
    their_names = people["name"].fillna("").tolist()

    def whose(pair: str) -> int:
        cell, _, name = pair.partition("\0")
        address = cell.lower().lstrip("'") if kind == "email" else handles.parse(cell, kind)
        there = holders.get(address, [])
        fitting = [row for row in there if names.alike(name, their_names[row])]
        fitting = fitting or [row for row in there if names.same_given_name(name, their_names[row])]
        return fitting[0] if len(fitting) == 1 else _NOBODY

    codes, pairs = pd.factorize(cells + "\0" + called)
    return np.array([*map(whose, pairs.tolist()), _NOBODY])[codes]


def _by_name(called: pd.Series, listed: pd.Series) -> np.ndarray:
    holders = grouped((names.spelling(name), row) for row, name in enumerate(listed.fillna("").tolist()) if name)
    codes, values = pd.factorize(called)
    found = [holders.get(names.spelling(name), []) for name in values.tolist()]
    return np.array([rows[0] if len(rows) == 1 else _NOBODY for rows in found], int)[codes]


def _fits(found: np.ndarray, addressed: np.ndarray, called: pd.Series, listed: pd.Series) -> bool:
    """Whether a column of ids mostly agrees with the rows' addresses or names, as another system's would not."""
    rows = np.flatnonzero(found != _NOBODY)
    rows = rows[:: len(rows) // _CHECKED + 1]
    votes = []
    for row, name, theirs in zip(rows, called.iloc[rows], listed.fillna("").iloc[found[rows]], strict=True):
        if addressed[row] != _NOBODY:
            votes.append(addressed[row] == found[row])
        elif name and theirs:
            votes.append(names.alike(name, theirs) or names.same_given_name(name, theirs))
    return 2 * sum(votes) >= len(votes)


# What and when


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
    theirs = pool.people[list(STOP_DETAILS)].iloc[rows[rows != _NOBODY]].reset_index()
    stops = theirs.join(stops[rows != _NOBODY].reset_index(drop=True))
    if stops.empty:
        return pool
    return contact.with_stops(pool, pd.concat([pool.stops, stops]))
