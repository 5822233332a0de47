"""Rows of text as a table under its header, without the titles, blank rows and footers around it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.readers.account import Report
from core.readers.files import MAX_CELL, MAX_COLUMNS, MAX_ROWS, within
from core.readers.headers import TOP, find_header
from core.readers.table_names import table_of

_BATCH = 2_000  # rows that are held as Python's strings at a time
_REPEATED_HEADERS = 3  # that are compared, to tell a row which is the header again
_TOO_WIDE = "it has more cells than the header: put quotation marks round any cell that holds the separator"
_FOOTER = (
    r"(?i)(grand |sub)?totals?\b|(sum|count)$|copyright\b|©|confidential\b|(report )?(generated|exported|printed)\b"
    r"|end of\b|page \d|source:|notes?:|# |```|\(?\d+ (rows?|records?)\b"
)

Sheet = tuple[pd.DataFrame, Report]
Corner = tuple[int, int]


def read_grid(
    rows: Iterator[list[str]], report: Report, name: str, merged: Sequence[tuple[Corner, Corner]] = ()
) -> Sheet:
    """The table is indexed by row number. `merged` has the first and last corner of each merged cell."""
    top = list(islice(rows, TOP))
    if not any(cell.strip() for row in top for cell in row):
        return pd.DataFrame(), report
    headers, start, depth = find_header(top)
    report.add("skipped", "a title above the header", [n + 1 for n in range(start) if any(top[n])])
    report.add("merged", "a further row of the header", range(start + 2, start + depth + 1))
    report.kind = table_of(name, headers)
    first = start + depth
    frame, widths = as_columns(_filled_down(chain(top[first:], rows), first, merged), report, len(headers))
    frame.index += first + 1
    frame = _data_rows(frame, widths, headers, report)
    frame = frame.set_axis(unique_headers(headers + [""] * (frame.shape[1] - len(headers))), axis=1)
    empty = [column for column, header in zip_longest(frame, headers) if not header and frame[column].isna().all()]
    return frame.drop(columns=empty), report


def as_columns(rows: Iterable[list[str]], report: Report, fewest: int = 0) -> tuple[pd.DataFrame, np.ndarray]:
    """At least the `fewest` columns of trimmed text, missing where blank; and how many cells each row came with."""
    rows = iter(rows)
    batches, widths, count = [], [], 0
    while batch := list(islice(rows, _BATCH)):
        count += sum(map(any, batch))
        within(count, MAX_ROWS[report.kind], "rows", report.name)
        widths.append(np.fromiter(map(len, batch), int))
        within(widths[-1].max(), MAX_COLUMNS, "columns", report.name)
        cells = pa.array(list(chain.from_iterable(batch)), pa.large_string())
        within(pc.max(pc.binary_length(cells)).as_py() or 0, MAX_CELL, "characters in a cell", report.name)
        batches.append(_turned(pc.utf8_trim_whitespace(cells), widths[-1]))
    columns = {}
    for place in range(max([fewest, *map(len, batches)])):
        pieces = [
            batch.pop(place) if place in batch else pa.nulls(len(some), pa.large_string())
            for batch, some in zip(batches, widths, strict=True)
        ]
        # In one piece, or Arrow would join the pieces anew for every choice of rows.
        columns[place] = pd.array(pa.chunked_array(pieces, pa.large_string()).combine_chunks(), "str")
    every_width = np.concatenate([np.zeros(0, int), *widths])
    return pd.DataFrame(columns, pd.RangeIndex(len(every_width)), copy=False), every_width


def unique_headers(headers: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, header in enumerate(headers, 1):
        name, copy = header or f"Column {place}", 1
        while name in names:
            copy += 1
            name = f"{header} ({copy})"
        names[name] = None
    return list(names)


def _turned(cells: pa.Array, widths: np.ndarray) -> dict[int, pa.Array]:
    """Columns by their place, from the cells of rows laid end to end."""
    starts = widths.cumsum() - widths
    is_blank = pc.binary_length(cells).to_numpy() == 0
    columns = {}
    for place in range(widths.max()):
        is_missing = (widths <= place) | is_blank.take(starts + place, mode="clip")
        columns[place] = cells.take(pa.array(starts + place, mask=is_missing))
    return columns


def _data_rows(frame: pd.DataFrame, widths: np.ndarray, headers: list[str], report: Report) -> pd.DataFrame:
    filled = pd.Series(sum(~cells.array.isna() for _, cells in frame.items()), frame.index)
    keep = filled > 0
    report.read = int(keep.sum())
    usual_width = max(len(headers), np.median(widths[keep]) if report.read else 0)
    named = [place for place, header in enumerate(headers) if header][:_REPEATED_HEADERS]
    repeats = sum(frame[place] == headers[place] for place in named)
    skips = {
        "a footer or total": _footers(frame, filled, len(headers)),
        "the header again": pd.Series(repeats, frame.index) == max(len(named), 1),
        _TOO_WIDE: pd.Series(widths > usual_width, frame.index),
    }
    for reason, skip in skips.items():
        report.add("skipped", reason, frame.index[keep & skip])
        keep &= ~skip
    return frame if keep.all() else frame[keep]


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
