"""From whatever files the user has to one pool."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

import pandas as pd
import pyarrow as pa

from core.errors import InputError
from core.pool import Pool, merge
from core.pool.collected import up_to_date
from core.pool.merging import Conflict
from core.pool.tags import holds_tags
from core.readers.account import Imported, Report
from core.readers.activity import read_activity
from core.readers.choices import Choices
from core.readers.collected import read_accounts
from core.readers.columns import ROLES, plain
from core.readers.files import MAX_PEOPLE, MAX_ROWS, within
from core.readers.finding import Found, find
from core.readers.giveaways import mirrors, telling_tags
from core.readers.grid import Sheet
from core.readers.history import add_history, people_in
from core.readers.history_layout import Corrections, Layout, layout_of
from core.readers.kinds import GIVES_AWAY, UNRECOGNISED
from core.readers.people import read_people
from core.readers.stops import STOP_ROLES, named_stop


def read_pool(
    path: Path,
    columns: Mapping[str, str] | None = None,
    use_other_columns: bool = False,
    history: Corrections | None = None,
) -> Imported:
    """Read a file, zip or folder. `columns` gives headers their roles, where the guess would be wrong.

    `use_other_columns` counts the columns that are not recognised, unless they look sensitive or give the label away.
    `history` is as in `Choices`.
    """
    for header, role in (columns or {}).items():
        if role not in ROLES:
            raise InputError(f"“{role}” is not a role for the column “{header}”. Choose from {', '.join(ROLES)}.")
    found = find([path])
    headers = [header for frame, report in found.sheets if report.kind == "people" for header in frame]
    for header in columns or {}:
        if plain(header) not in map(plain, headers):
            raise InputError(f"{path.name} has no column “{header}”. Its columns are {', '.join(headers)}.")
    names = [report.name for _, report in found.sheets]
    for name in filter(None, history or {}):
        if name not in names:
            raise InputError(f"{path.name} has no table “{name}”. Those that were read are {', '.join(names)}.")
    return assemble(found, Choices(columns or {}, use_other_columns=use_other_columns, history=history or {}))


def assemble(
    found: Found,
    choices: Choices,
    onto: Pool | None = None,
    owners: Mapping[str, str] | None = None,
) -> Imported:
    """Make one pool of what was found, added to the pool `onto` if there is one.

    `owners` says whose each personal archive is, by its report's name. Otherwise it goes to the person whose id is
    its file name, or who has its email or handle, or else to a new person.
    """
    result = Imported(onto or Pool.of(pd.DataFrame()))
    ids = {person: person for person in result.pool.people.index.tolist()}
    sheets = [(frame, _copy(report)) for frame, report in found.sheets]
    histories = _histories(sheets, choices.history, is_alone=result.pool.people.empty)
    lists = [(frame, report) for frame, report in sheets if report.kind == "people"]
    if not all(named_stop(report.title) for _, report in lists):
        result.missing = set(ids)
    for frame, report in lists:
        ids |= _add_sheet(result, frame, report, choices)
    for pool, report in found.captures:
        _add(result, pool, _copy(report))
    for pool, report in found.archives:
        report, name = _copy(report), PurePosixPath(report.name)
        owner = (owners or {}).get(report.name)
        if not owner and name.suffix == ".zip" and (owner := ids.get(name.stem)):
            report.note("attached to the person whose id is its file name")
        (result.owners[report.name],) = _add(result, _as_person(pool, owner) if owner else pool, report).values()
    # Anybody's table may have a column called "collected". It is ours only beside our table of accounts.
    ours = any(report.kind == "accounts" for _, report in sheets)
    for frame, report in sheets:
        if report.kind not in ("people", "history"):
            _add_activity(result, frame, report, ids, ours)
    for frame, report, layout in histories:
        result.pool = add_history(result.pool, frame, report, layout, ids)
        result.reports.append(report)
    result.pool = up_to_date(result.pool)
    result.reports += found.unread
    for table, limit in (MAX_ROWS | {"people": MAX_PEOPLE}).items():
        within(len(getattr(result.pool, table)), limit, table, "The whole list")
    _drop_giveaways(result, {plain(header) for header in choices.columns})
    return result


def _histories(
    sheets: list[Sheet], corrected: Corrections, is_alone: bool
) -> list[tuple[pd.DataFrame, Report, Layout]]:
    """Settle which sheets are history. Where there is no list for them to join, one is added to `sheets`."""
    histories = []
    for frame, report in sheets:
        if layout := layout_of(frame, report, corrected):
            layout.check(frame, report.name)
            report.kind = "history"
            histories.append((frame, report, layout))
        elif report.kind == "history":
            report.kind = "people"
    if is_alone and not any(report.kind == "people" and not named_stop(report.title) for _, report in sheets):
        lists = [
            (people_in(frame, layout), Report(f"The people in {report.name}", "people", title=report.title))
            for frame, report, layout in histories
        ]
        for people, report in lists:
            report.read = len(people)
        sheets[:0] = lists
    return histories


def _copy(report: Report) -> Report:
    return replace(report, events=list(report.events))


def _as_person(pool: Pool, person: str) -> Pool:
    posts, links = pool.posts.assign(person_id=person), pool.links.assign(person_id=person)
    return Pool.of(pool.people.set_axis([person]), posts, links, pool.targets)


def _add_sheet(result: Imported, frame: pd.DataFrame, report: Report, choices: Choices) -> dict[str, str]:
    """Add a sheet of people. Returns the id on the list for each id that other tables may use."""
    earlier = result.pool.stops
    sheet, aliases = read_people(frame, report, choices)
    # A name is never cleared, and a stop is never lifted.
    supplied = {*report.roles.values()} - {"name", *STOP_ROLES} if choices.overwrite else None
    placed = _add(result, sheet.pool, report, supplied, choices.apart)
    disputed = [(placed[person], column, kept, other) for person, column, kept, other in sheet.conflicts]
    result.conflicts += disputed
    result.unapplied += disputed + _stops_not_lifted(earlier, sheet.pool, placed)
    return {alias: placed[person] for alias, person in aliases.items()}


def _stops_not_lifted(earlier: pd.DataFrame, sheet: Pool, placed: Mapping[str, str]) -> list[Conflict]:
    """Where a column held somebody back before, and in this sheet does not."""
    renewed = set(zip(sheet.stops["person_id"].map(placed), sheet.stops["source"], strict=True))
    rows = {person: row for row, person in placed.items()}
    stops = earlier.loc[earlier["source"].isin(sheet.own.columns), ["person_id", "source"]].drop_duplicates()
    return [
        (person, source, "held back", sheet.own.at[rows[person], source])
        for person, source in stops.itertuples(index=False, name=None)
        if person in rows and (person, source) not in renewed
    ]


def _add(
    result: Imported, pool: Pool, report: Report, overwrite: Collection[str] | None = None, apart: Collection[str] = ()
) -> dict[str, str]:
    result.reports.append(report)
    if result.pool.people.empty and result.pool.stops.empty:
        result.pool = pool
        return {person: person for person in pool.people.index.tolist()}
    merged = merge(result.pool, pool, overwrite, apart)
    conflicts = list(merged.conflicts.itertuples(index=False, name=None))
    result.pool = merged.pool
    result.conflicts += conflicts
    result.unapplied += conflicts if pool.own.columns.empty else merged.unapplied
    result.missing -= set(merged.ids.values())
    report.note(f"{merged.joined:,} already on the list, {len(pool.people) - merged.joined:,} not")
    if merged.other_system:
        report.note("its ids belong to other people on the list, so they were not used to recognise anybody")
    return merged.ids


def _add_activity(result: Imported, frame: pd.DataFrame, report: Report, ids: Mapping[str, str], ours: bool) -> None:
    pool, table = result.pool, report.kind
    if pool.people.empty:
        raise InputError(f"{report.name} holds {table}, but no people. Give the table of people with it.")
    rows = (read_accounts if table == "accounts" else read_activity)(frame, report, ids)
    if ours and "collected" in frame:
        rows = rows.assign(collected=frame["collected"].astype("str").reindex(rows.index))
    more = Pool.of(pool.people[[]], **{table: rows})
    first = table != "accounts" and getattr(pool, table).empty
    result.pool = replace(pool, **{table: getattr(more, table)}) if first else merge(pool, more).pool
    result.reports.append(report)
    pa.default_memory_pool().release_unused()


def _drop_giveaways(result: Imported, chosen: set[str]) -> None:
    """Labels and columns may come from different files, so this is judged on the whole pool."""
    pool = replace(result.pool, giveaways=telling_tags(result.pool))
    # The user is about to be offered those that are not recognised, and should not be offered a giveaway.
    waiting = [header for report in result.reports for header, why in report.left_out.items() if why == UNRECOGNISED]
    suspects = dict.fromkeys([*pool.evidence, *waiting])
    leaks = mirrors(pool, [header for header in suspects if plain(header) not in chosen])
    for header in leaks:
        for report in [report for report in result.reports if header in report.roles] or result.reports[:1]:
            report.roles[header], report.left_out[header] = "ignore", GIVES_AWAY
    result.pool = replace(pool, evidence={h: factor for h, factor in pool.evidence.items() if h not in leaks})
    for header in filter(holds_tags, result.pool.evidence):
        for report in [report for report in result.reports if header in report.roles]:
            report.note(f"“{header}” counts, except for any tag that is sensitive or gives away who has volunteered")
