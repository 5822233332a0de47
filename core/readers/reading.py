"""From whatever files the user has to one pool."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from core.errors import InputError
from core.pool import Pool, merge
from core.readers.account import Imported, Report
from core.readers.activity import read_activity
from core.readers.columns import ROLES, plain
from core.readers.files import MAX_PEOPLE, MAX_ROWS, File, in_folder, in_zip, within
from core.readers.people import read_people
from core.readers.roles import GIVES_AWAY, mirrors
from core.readers.sheets import JSON, TEXT, WORKBOOKS, Sheet, json_records, json_sheet, read_sheets, table_named

TABLES = (*TEXT, *WORKBOOKS, *JSON, ".parquet")


@dataclass
class Found:
    """What some files hold, parsed but not yet interpreted, so that a change of roles need not read them again."""

    sheets: list[Sheet] = field(default_factory=list)
    networks: list[tuple[Pool, Report]] = field(default_factory=list)
    unread: list[Report] = field(default_factory=list)


def read_pool(path: Path, columns: Mapping[str, str] | None = None) -> Imported:
    """Read a file, zip or folder. `columns` gives headers their roles, where the guess would be wrong."""
    found = find([path])
    headers = {plain(header) for frame, report in found.sheets if report.kind == "people" for header in frame}
    for header, role in (columns or {}).items():
        if role not in ROLES:
            raise InputError(f"“{role}” is not a role for the column “{header}”. Choose from {', '.join(ROLES)}.")
        if plain(header) not in headers:
            raise InputError(f"{path.name} has no column “{header}”. Its columns are {', '.join(sorted(headers))}.")
    return assemble(found, columns or {})


def find(sources: Sequence[Path | File]) -> Found:
    """Open files, zips and folders, and parse what is of use in them."""
    found = Found()
    for source in sources:
        try:
            if isinstance(source, Path) and source.is_dir():
                _find_among(in_folder(source), found)
            else:
                _find_in(File.at(source) if isinstance(source, Path) else source, found)
        except OSError as error:
            raise InputError(f"Cannot open {error.filename or source}: {error.strerror}. Check the path.") from error
    if not (found.networks or any(len(frame) for frame, _ in found.sheets)):
        names = ", ".join(str(source.name) for source in sources)
        raise InputError(
            f"{names} is empty, or holds no list of people. Give a sheet with a header and a row a person."
        )
    return found


def assemble(found: Found, columns: Mapping[str, str], onto: Pool | None = None) -> Imported:
    """Make one pool of what was found, added to the pool `onto` if there is one."""
    result = Imported(onto or Pool.of(pd.DataFrame()))
    ids = {person: person for person in result.pool.people.index.tolist()}
    sheets = [(frame, replace(report, events=list(report.events))) for frame, report in found.sheets]
    refusals = []
    for frame, report in sheets:
        if report.kind == "people":
            try:
                sheet, aliases = read_people(frame, report, columns)
            except InputError as error:
                refusals.append(error)
                continue
            placed = _add(result, sheet.pool, report)
            ids |= {alias: placed[person] for alias, person in aliases.items() if isinstance(alias, str)}
            result.conflicts += [(placed[person], *rest) for person, *rest in sheet.conflicts]
            result.previews |= sheet.previews
    if refusals:
        raise refusals[0]
    for frame, report in sheets:
        if report.kind not in ("people", ""):
            if result.pool.people.empty:
                raise InputError(f"{report.name} holds {report.kind}, but no people. Give the people table with it.")
            table = {report.kind: read_activity(frame, report, ids)}
            if getattr(result.pool, report.kind).empty:
                typed = getattr(Pool.of(result.pool.people, **table), report.kind)
                result.pool = replace(result.pool, **{report.kind: typed})
            else:
                result.pool = merge(result.pool, Pool.of(result.pool.people, **table)).pool
            result.reports.append(report)
    result.reports += found.unread
    within(len(result.pool.people), MAX_PEOPLE, "people", "The list")
    for table_name in ("posts", "links"):
        within(len(getattr(result.pool, table_name)), MAX_ROWS[table_name], table_name, "The list")
    _drop_giveaways(result, {plain(header) for header in columns})
    return result


def _add(result: Imported, pool: Pool, report: Report) -> dict[str, str]:
    result.reports.append(report)
    if result.pool.people.empty:
        result.pool = pool
        return {person: person for person in pool.people.index.tolist()}
    merged = merge(result.pool, pool)
    result.pool = merged.pool
    result.conflicts += merged.conflicts.itertuples(index=False, name=None)
    report.note(f"{merged.joined:,} already on the list, {len(pool.people) - merged.joined:,} new")
    return merged.ids


def _drop_giveaways(result: Imported, chosen: set[str]) -> None:
    """Labels and columns may come from different files, so this is judged on the whole pool."""
    pool = result.pool
    leaks = [h for h in pool.evidence if plain(h) not in chosen and mirrors(pool.own[h], pool.people)]
    for header in leaks:
        for report in [report for report in result.reports if header in report.roles] or result.reports[:1]:
            report.roles[header], report.left_out[header] = "ignore", GIVES_AWAY
    result.pool = replace(pool, evidence={h: factor for h, factor in pool.evidence.items() if h not in leaks})


def _find_in(file: File, found: Found) -> None:
    if file.suffix == ".zip":
        _find_among(in_zip(file), found)
    elif file.suffix in JSON:
        report = Report(str(file.name))
        found.sheets.append(json_sheet(json_records(file, report), report, file.name.stem))
    elif file.suffix in TABLES:
        found.sheets += read_sheets(file)
    else:
        raise InputError(f"{file.name} is not a kind of file that can be read. Give CSV, XLSX, JSON, Parquet or a zip.")


def _find_among(files: list[File], found: Found) -> None:
    for file in _wanted(files):
        _find_in(file, found)


def _wanted(files: list[File]) -> Iterator[File]:
    tables = [file for file in files if file.suffix in TABLES and file.suffix]
    homes = [file.name.parent for file in tables if table_named(file.name.stem) == "people"]
    home = min(homes, key=lambda folder: len(folder.parts), default=None)
    return (file for file in tables if home is None or (file.name.parent == home and table_named(file.name.stem)))
