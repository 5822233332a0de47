"""Any table as rows of text under its header: CSV, TSV, workbooks, JSON and Parquet."""

import datetime as dt
import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.errors import InputError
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
from core.readers.grid import Sheet, as_columns, read_grid, unique_headers
from core.readers.stops import named_stop
from core.readers.table_names import table_named, table_of
from core.readers.text_tables import card_rows, delimited_rows, html_rows

TEXT = (".csv", ".tsv", ".tab", ".txt", "")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
CARDS = (".vcf", ".vcard")
_WORKBOOK_STARTS = (b"PK", b"\xd0\xcf\x11\xe0")
_FEW_VALUES = {"person id", "network", "kind", "relation"}


def read_sheets(file: File) -> list[Sheet]:
    """Each table in a file, indexed by row number. Blank cells are missing; the report's `kind` names the table."""
    if file.suffix == ".parquet":
        return [_parquet(file)]
    if file.suffix in WORKBOOKS and file.load(4).startswith(_WORKBOOK_STARTS):
        return _workbook(file)
    return [read_grid(_text_rows(file), Report(str(file.name), title=file.name.stem), file.name.stem)]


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
    frame, _ = as_columns(([_cell(record.get(key)) for key in headers] for record in records.values()), report)
    return frame.set_axis(list(records)).set_axis(unique_headers(headers), axis=1), report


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


def _blanked(frame: pd.DataFrame) -> pd.DataFrame:
    columns = {name: (cells := column.str.strip()).mask(cells == "") for name, column in frame.items()}
    return pd.DataFrame(columns, frame.index, copy=False)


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
                sheets.append(read_grid(cells, report, called, sheet.merged_cell_ranges or ()))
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
