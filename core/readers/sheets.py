"""Any table as rows of text under its header: CSV, TSV, workbooks, JSON and Parquet."""

import datetime as dt
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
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
from core.readers.columns import plain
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
from core.readers.headers import TOP, find_header
from core.readers.stops import named_stop
from core.readers.text_tables import card_rows, delimited_rows, html_rows

TEXT = (".csv", ".tsv", ".tab", ".txt", "")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
CARDS = (".vcf", ".vcard")
_WORKBOOK_STARTS = (b"PK", b"\xd0\xcf\x11\xe0")
_FEW_VALUES = {"person id", "network", "kind", "relation"}
_FOOTER = (
    r"(?i)(grand |sub)?totals?\b|(sum|count)$|copyright\b|©|confidential\b|(report )?(generated|exported|printed)\b"
    r"|end of\b|page \d|source:|notes?:|# |```|\(?\d+ (rows?|records?)\b"
)

Sheet = tuple[pd.DataFrame, Report]
Corner = tuple[int, int]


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
    if file.suffix in WORKBOOKS and file.load(4).startswith(_WORKBOOK_STARTS):
        return _workbook(file)
    return [_grid(_text_rows(file), Report(str(file.name), title=file.name.stem), file.name.stem)]


def _text_rows(file: File) -> Iterator[list[str]]:
    text = file.text()
    is_markup = bool(re.match(r"\s*<[!?a-zA-Z]", text))
    if file.suffix in CARDS:
        return card_rows(text, file.name)
    if is_markup and file.suffix in WORKBOOKS and (rows := html_rows(text)):
        return iter(rows)
    if is_markup or text.count("\0", 0, 4096) > 4 or text.startswith(("%PDF", "{\\rtf")):
        raise InputError(f"{file.name} is not a table of text. Open it in a spreadsheet and save it as CSV or XLSX.")
    return delimited_rows(text.replace("\0", "").rstrip("\x1a"), file.name)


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
    report.kind, report.read, report.title = table_of(name, headers), len(records), name
    within(len(records), MAX_ROWS[report.kind], "rows", report.name)
    frame = _frame(([_cell(record.get(key)) for key in headers] for record in records.values()), report)
    return _blanked(frame).set_axis(list(records)).set_axis(_unique(headers), axis=1), report


def _parquet(file: File) -> Sheet:
    try:
        about = pq.read_metadata(source := file.source())
        headers = [name for name in about.schema.to_arrow_schema().names if not name.startswith("__index_level")]
        report = Report(str(file.name), table_of(file.name.stem, headers), about.num_rows, title=file.name.stem)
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
        shown = {sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible}
        names = [name for name in book.sheet_names if name in shown or named_stop(name)]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=file.suffix != ".ods")
            if rows := sheet.to_python(skip_empty_area=False):
                report = Report(f"{file.name}, sheet {name}" if len(names) > 1 else str(file.name))
                report.title = name if len(names) > 1 or named_stop(name) else file.name.stem
                called = name if table_named(name) or len(names) > 1 else file.name.stem
                cells = (list(map(_cell, row)) for row in rows)
                sheets.append(_grid(cells, report, called, sheet.merged_cell_ranges or ()))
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
    if isinstance(value, dt.timedelta):
        hours, minutes = divmod(round(value.total_seconds() / 60), 60)
        return f"{hours}:{minutes:02}"
    if isinstance(value, list):
        return "; ".join(map(_cell, value))
    return "" if value is None else value.isoformat(" ") if isinstance(value, dt.datetime) else str(value)


def _grid(rows: Iterator[list[str]], report: Report, name: str, merged: Sequence[tuple[Corner, Corner]] = ()) -> Sheet:
    """Find the header among the first rows, and leave out titles, blank rows and footers."""
    top = list(islice(rows, TOP))
    if not any(cell.strip() for row in top for cell in row):
        return pd.DataFrame(), report
    headers, start, depth = find_header(top)
    report.add("skipped", "a title above the header", [n + 1 for n in range(start) if any(top[n])])
    report.add("merged", "a further row of the header", range(start + 2, start + depth + 1))
    report.kind = table_of(name, headers)
    first = start + depth
    raw = _frame(_filled_down(chain(top[first:], rows), first, merged), report)
    raw = raw.reindex(columns=range(max(raw.shape[1], len(headers)))).astype("str")
    raw.index += first + 1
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


def _filled_down(rows: Iterable[list[str]], first: int, merged: Sequence[tuple[Corner, Corner]]) -> Iterable[list[str]]:
    """The rows from place `first` on, where a cell that is merged over several rows stands in each of them."""
    if not merged:
        return rows
    table = list(rows)
    for (top, column), (bottom, _) in merged:
        if first <= top < first + len(table) and column < len(table[top - first]):
            for row in table[top - first + 1 : bottom - first + 1]:
                row[column] = table[top - first][column]
    return table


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
        columns = _columns(batch) or [pa.nulls(len(batch))]
        batches.append(pa.table(columns, names=list(map(str, range(len(columns))))))
    if not batches:
        return pd.DataFrame()
    table = pa.concat_tables(batches, promote_options="default")
    return pd.DataFrame({place: _from_arrow(column, report) for place, column in enumerate(table.columns)}, copy=False)


def _columns(rows: list[list[str]]) -> list[pa.Array]:
    """Arrow turns the rows on their side in half the time that Python takes."""
    lists = pa.array(rows, pa.list_(pa.large_string()))
    starts, lengths = lists.offsets.to_numpy()[:-1], lists.value_lengths().to_numpy()
    return [lists.values.take(pa.array(starts + place, mask=lengths <= place)) for place in range(lengths.max())]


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
