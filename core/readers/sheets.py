"""Any table as rows of text under its header: CSV, TSV, workbooks, JSON and Parquet."""

import csv
import datetime as dt
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.errors import InputError
from core.pool import COLUMNS
from core.readers import collected
from core.readers.account import Report
from core.readers.columns import known_headers, plain
from core.readers.files import (
    MAX_CELL,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_SHEET_CELLS,
    MAX_TEXT_BYTES,
    MEGABYTE,
    File,
    in_zip,
    within,
)

TEXT = (".csv", ".tsv", ".tab", ".txt", "")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
_TOP = 40
_FEW_VALUES = {"person id", "network", "kind", "relation"}
_FOOTER = (
    r"(?i)(grand |sub)?totals?\b|(sum|count)$|copyright\b|©|confidential\b|(report )?(generated|exported|printed)\b"
    r"|end of\b|page \d|source:|notes?:|# |```|\(?\d+ (rows?|records?)\b"
)

Sheet = tuple[pd.DataFrame, Report]


def table_named(name: str) -> str | None:
    """Which table a file or sheet is named for, as in "Posts" or "posts (1)"."""
    words = re.sub(r" \d+$", "", plain(name))
    return "accounts" if words == plain(collected.ACCOUNTS) else words if words in COLUMNS else None


def table_of(name: str, headers: Iterable[str]) -> str:
    """Which of the four tables this is, by its name or else by its headers."""
    have = set(map(plain, headers))
    shapes = {"links": {"relation", "target"}, "targets": {"target", "text"}, "posts": {"person id", "text"}}
    fits = [table for table, needs in shapes.items() if needs <= have and not have & {"name", "email", "volunteer"}]
    return table_named(name) or next(iter(fits), "posts" if "author id" in have else "people")


def read_sheets(file: File) -> list[Sheet]:
    """Each table in a file, indexed by row number. Blank cells are missing; the report's `kind` names the table."""
    if file.suffix == ".parquet":
        return [_parquet(file)]
    if file.suffix in WORKBOOKS:
        return _workbook(file)
    text = file.text()
    if text.count("\0", 0, 4096) > 4 or text.startswith(("%PDF", "{\\rtf")) or re.match(r"\s*<[!?a-zA-Z]", text):
        raise InputError(f"{file.name} is not a table of text. Open it in a spreadsheet and save it as CSV or XLSX.")
    return [_grid(_split(text.replace("\0", "").rstrip("\x1a"), file), Report(str(file.name)), file.name.stem)]


def json_records(file: File, report: Report) -> dict[int, dict[str, Any]]:
    """The objects of a JSON array or of JSON Lines, by line number. A broken line is skipped and reported."""
    text, records, broken = file.text(), {}, []
    try:
        whole = json.loads(text)
        records = dict(enumerate(whole if isinstance(whole, list) else [whole], 1))
    except (ValueError, RecursionError):
        for number, line in enumerate(text.split("\n"), 1):
            try:
                records[number] = json.loads(line) if line.strip() else None
            except (ValueError, RecursionError):
                broken.append(number)
    records = {number: record for number, record in records.items() if isinstance(record, dict)}
    if len(broken) > len(records) or not records:
        raise InputError(f"{file.name} is empty, cut short or not JSON. Download or save it again.")
    report.add("skipped", "the line is cut short or is not JSON", broken)
    return records


def json_sheet(records: dict[int, dict[str, Any]], report: Report, name: str) -> Sheet:
    headers = list(dict.fromkeys(chain.from_iterable(records.values())))
    report.kind, report.read = table_of(name, headers), len(records)
    within(len(records), MAX_ROWS[report.kind], "rows", report.name)
    frame = _frame(([_cell(record.get(key)) for key in headers] for record in records.values()), report)
    return _blanked(frame).set_axis(list(records)).set_axis(_unique(headers), axis=1), report


def _parquet(file: File) -> Sheet:
    try:
        about = pq.read_metadata(source := file.source())
        headers = [name for name in about.schema.to_arrow_schema().names if not name.startswith("__index_level")]
        report = Report(str(file.name), table_of(file.name.stem, headers), about.num_rows)
        within(about.num_rows, MAX_ROWS[report.kind], "rows", file.name)
        within(len(headers), MAX_COLUMNS, "columns", file.name)
        few = [name for name in headers if report.kind in ("posts", "links") and plain(name) in _FEW_VALUES]
        # In batches, so that no buffer has to grow to a whole column's size.
        reader = pq.ParquetFile(source, read_dictionary=few, pre_buffer=False, buffer_size=MEGABYTE)
        rows = 2_000_000 if report.kind == "links" else 100_000
        batches = list(reader.iter_batches(rows, columns=headers))
        table = pa.Table.from_batches(batches) if batches else reader.read(headers)
        columns = {name: _from_arrow(table[name], report) for name in headers}
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file.name} is cut short, encrypted or not Parquet. Save it again.") from error
    pa.default_memory_pool().release_unused()
    frame = pd.DataFrame(columns, copy=False).set_axis(pd.RangeIndex(1, about.num_rows + 1))
    return (_blanked(frame.astype("str")) if report.kind == "people" else frame), report


def _from_arrow(column: pa.ChunkedArray, report: Report) -> pd.Series:
    if pa.types.is_nested(column.type):
        column = pa.chunked_array([[_cell(value) for value in column.to_pylist()]], pa.large_string())
    if pa.types.is_dictionary(column.type):
        return pd.Series(pd.arrays.ArrowExtensionArray(column))
    if not pa.types.is_timestamp(column.type):
        column = column.cast(pa.large_string())
        longest = max((pc.max(pc.binary_length(chunk)).as_py() or 0 for chunk in column.chunks), default=0)
        within(longest, MAX_CELL, "characters in a cell", report.name)
    return column.to_pandas()


def _workbook(file: File) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = file.load()
    if data.startswith(b"PK"):
        _check_size(file)
    sheets = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        for name in names:
            if rows := book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False):
                report = Report(f"{file.name}, sheet {name}" if len(names) > 1 else str(file.name))
                called = name if table_named(name) or len(names) > 1 else file.name.stem
                sheets.append(_grid((list(map(_cell, row)) for row in rows), report, called))
    except CalamineError as error:
        raise InputError(
            f"{file.name} is cut short, protected by a password or not really a workbook. "
            "Open it in a spreadsheet and save it as XLSX or CSV, without a password."
        ) from error
    return sheets


def _check_size(workbook: File) -> None:
    """A sheet is read as a full rectangle, so one stray cell in the far corner would take all the memory there is."""
    members = in_zip(workbook)
    within(sum(member.size for member in members) // MEGABYTE, MAX_TEXT_BYTES // MEGABYTE, "MB unpacked", workbook.name)
    for sheet in (member for member in members if member.name.parent.name == "worksheets"):
        if corner := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.load(4096)):
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
            within(columns * int(corner[2]), MAX_SHEET_CELLS, "cells in a sheet, counting empty ones", workbook.name)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    if isinstance(value, list):
        return "; ".join(map(_cell, value))
    return "" if value is None else value.isoformat(" ") if isinstance(value, dt.datetime) else str(value)


def _split(text: str, file: File) -> Iterator[list[str]]:
    """The rows of delimited text, under the separator that gives the best header and the most even rows."""
    csv.field_size_limit(MAX_CELL)

    def fit(separator: str) -> tuple[int, bool, int]:
        rows = list(islice(csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=separator), _TOP))
        header = rows[_header_row(rows)] if rows else []
        return known_headers(header), len(header) > 1, sum(len(row) == len(header) for row in rows)

    style: dict[str, Any] = {"delimiter": max(",;\t|", key=fit), "skipinitialspace": True}
    lines, latest = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline=""), [""]
    reader = csv.reader((latest.__setitem__(0, line) or line for line in lines), strict=True, **style)
    number, widths, row = 0, Counter[int](), []
    while True:
        number, start = number + 1, reader.line_num
        try:
            row = next(reader)
        except StopIteration:
            break
        except csv.Error as error:
            if "expected after" not in str(error) or reader.line_num > start + 1:
                raise InputError(
                    f"{file.name}, row {number}: a quotation mark is never closed, or a cell is past the limit of "
                    f"{MAX_CELL:,} characters. If the file is cut short, download it again; if not, mend that row."
                ) from error
            row = next(csv.reader(latest, **style))  # A cell such as: "Bob" Smith
        widths[len(row)] += 1
        yield row
    if number > 10 and 1 < len(row) < max(widths) and widths[max(widths)] == number - 2 and text[-1] not in "\r\n":
        raise InputError(f"{file.name} stops in the middle of row {number - 1}. Download it again, or mend that row.")


def _header_row(rows: list[list[str]]) -> int:
    """The first row with the most headers that we know, of those that are wide enough not to be a title."""
    filled = [len({cell.strip() for cell in row} - {""}) for row in rows]
    scores = [known_headers(row) for row in rows]
    wide = [place for place, count in enumerate(filled) if count and (count >= max(filled) / 2 or scores[place] > 1)]
    best = max(wide, key=scores.__getitem__, default=0)
    # A lone match further down is more likely a value, such as the tag "Volunteer", than a header.
    return best if not wide or scores[best] > 1 else next((place for place in wide if filled[place] > 1), wide[0])


def _grid(rows: Iterator[list[str]], report: Report, name: str) -> Sheet:
    """Find the header among the first rows, and leave out titles, blank rows and footers."""
    top = list(islice(rows, _TOP))
    if not any(cell.strip() for row in top for cell in row):
        return pd.DataFrame(), report
    start = _header_row(top)
    headers = [cell.strip() for cell in top[start]]
    if not known_headers(headers) and any(re.search(r"^@\w|\w@\w+\.|https?://|\.\w+/|\.bsky\.", h) for h in headers):
        start, headers = -1, [""] * max(map(len, top))
    report.add("skipped", "a title above the header", [n + 1 for n in range(start) if any(top[n])])
    report.kind = table_of(name, headers)
    raw = _frame(chain(top[start + 1 :], rows), report)
    raw = raw.reindex(columns=range(max(raw.shape[1], len(headers)))).astype("str")
    raw.index += start + 2
    frame = _blanked(raw)
    filled, width = frame.notna().sum(axis=1), raw.notna().sum(axis=1)
    report.read = int((filled > 0).sum())
    named = [(place, header) for place, header in enumerate(headers) if header][:3]
    usual = max(len(headers), width[filled > 0].median() if report.read else 0)
    skips = {
        "a footer or total": _footers(frame, filled, len(headers)),
        "the header again": pd.DataFrame({p: frame[p] == header for p, header in named}, frame.index).sum(axis=1)
        == max(len(named), 1),
        "it has more cells than the header: put quotation marks round any cell that holds the separator": width > usual,
    }
    keep = filled > 0
    for reason, skip in skips.items():
        report.add("skipped", reason, frame.index[keep & skip])
        keep &= ~skip
    frame = frame[keep].set_axis(_unique(headers + [""] * (frame.shape[1] - len(headers))), axis=1)
    empty = [column for column, header in zip_longest(frame, headers) if not header and frame[column].isna().all()]
    return frame.drop(columns=empty), report


def _footers(frame: pd.DataFrame, filled: pd.Series, width: int) -> pd.Series:
    """Thin rows that read like a total or a notice, and the one-cell rows that close a report with such a notice."""
    thin = frame[(filled > 0) & (filled <= max(2, width // 2))]
    first = thin.get(0, pd.Series(dtype="str"))
    for column in thin.columns[1:4]:
        first = first.fillna(thin[column])
    worded = (first.str.match(_FOOTER) & ~first.str.contains(r"\w@\w")).reindex(frame.index, fill_value=False)
    closing = ((filled <= 1) | worded)[::-1].cummin()[::-1]
    after_gap = ((filled == 0) & closing).cummax() & (width > 1)
    total = first.str.fullmatch(r"(?i)(grand |sub)?totals?:?( \(.*\))?").reindex(frame.index, fill_value=False)
    return total | (worded & (closing | (filled == 1))) | (after_gap & (worded & closing).any())


def _frame(rows: Iterable[list[str]], report: Report) -> pd.DataFrame:
    """Rows as columns of text, a batch at a time. Short rows are filled with missing cells."""
    rows, batches, count = iter(rows), [], 0
    while batch := list(islice(rows, 5_000)):
        count += sum(map(any, batch))
        within(count, MAX_ROWS[report.kind], "rows", report.name)
        within(max(map(len, batch)), MAX_COLUMNS, "columns", report.name)
        columns = [pa.array(cells, pa.large_string()) for cells in zip_longest(*batch)] or [pa.nulls(len(batch))]
        batches.append(pa.table(columns, names=list(map(str, range(len(columns))))))
    if not batches:
        return pd.DataFrame()
    table = pa.concat_tables(batches, promote_options="default")
    return pd.DataFrame({place: _from_arrow(column, report) for place, column in enumerate(table.columns)}, copy=False)


def _blanked(frame: pd.DataFrame) -> pd.DataFrame:
    columns = {name: (cells := column.str.strip()).mask(cells == "") for name, column in frame.items()}
    return pd.DataFrame(columns, frame.index, copy=False)


def _unique(headers: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, header in enumerate(headers, 1):
        name, copy = header or f"Column {place}", 1
        while name in names:
            copy += 1
            name = f"{header} ({copy})"
        names[name] = None
    return list(names)
