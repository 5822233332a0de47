"""The ranked list as a spreadsheet, in which people's text stays text."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.pool import Pool
from core.ranking.reasons import why
from core.ranking.result import DECIMALS, Ranking
from core.signals import Signals

_FORMULA = r"^[\s\pZ\pC]*[=+\-@＝＋－＠]|^[\t\r]"
_NUMBER = r"^[+-]?\d+(?:[.,]\d+)?$"
_EXPLAINED_AT_ONCE = 500
_CELLS_AT_ONCE = 500_000


def export_table(ranking: Ranking, listed: pd.DataFrame, pool: Pool, more: pd.DataFrame | None = None) -> pd.DataFrame:
    """The rows of a `shortlist` with their parts, reasons, `more` columns by id, and the user's own columns.

    An own column that has the name of one of ours, and other contents, is kept as "name (yours)".
    """
    ids, rows = listed.index, listed["row"].to_numpy()
    people = pool.people.index.get_indexer(ids)
    columns = {"person_id": ids.array, "name": pool.people["name"].array.take(people, allow_fill=True)}
    if ranking.topic is not None:
        columns["topic"] = _spelt([ranking.topic], np.zeros(len(ids), int))
    columns |= {"rank": listed["rank"].array, "score": listed["score"].to_numpy()}
    columns |= {"selected": _yes_no(listed["selected"]), "tier": listed["tier"].array}
    if ranking.matches is not None and ranking.topic is None:
        columns["matches_cause"] = _yes_no(ranking.matches[rows])
    parts = ranking.parts.to_numpy(float)[rows].round(DECIMALS) + 0  # adding 0 turns -0 into 0
    parts[listed["score"].isna()] = np.nan
    columns |= dict(zip(ranking.parts, parts.T, strict=True))
    is_selected = listed["selected"].to_numpy()
    reasons = reasons_for(ranking, listed[is_selected], pool).array
    columns["why"] = reasons.take(np.where(is_selected, is_selected.cumsum() - 1, -1), allow_fill=True)
    if more is not None:
        columns |= {name: cells.array for name, cells in more.reindex(ids).items()}
    for name, everyones in pool.own.items():
        cells = everyones.array.take(people, allow_fill=True)
        if name not in columns:
            columns[name] = cells
        elif not cells.fillna("").equals(pd.Series(columns[name]).astype("str").array.fillna("")):
            columns[f"{name} (yours)"] = cells
    return pd.DataFrame(columns, copy=False)


def particulars(pool: Pool, signals: Signals) -> pd.DataFrame:
    """Columns for every export, by id: who looks like an organisation, and contacts that the user's sheet lacks."""
    flagged = _spelt(["", "organisation or bot"], signals.organisation.astype(int))
    return pd.DataFrame({"flagged": flagged}, signals.ids).join(pool.contacts())


def reasons_for(ranking: Ranking, listed: pd.DataFrame, pool: Pool) -> pd.Series:
    """A sentence for each of these rows of a `shortlist`, by id."""
    rows = listed["row"].to_numpy()
    batches = (rows[start : start + _EXPLAINED_AT_ONCE] for start in range(0, len(rows), _EXPLAINED_AT_ONCE))
    sentences = pd.Series(
        [text for some in batches for text in why(ranking.explain(some), some, pool)], listed.index, "str"
    )
    return sentences.mask(listed["score"].isna(), "Nothing is known about them yet.")


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that a spreadsheet would run gets an apostrophe in front."""
    return b"".join(csv_pieces([table]))


def csv_pieces(tables: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """`to_csv` of several tables, one after another under the first one's columns, without holding them all."""
    header = None
    for table in tables:
        if header is None:
            header = table.columns
            yield ("\ufeff" + ",".join(_cells(header.to_series()).to_pylist()) + "\r\n").encode()
        columns = [_cells(table[name]) for name in header]
        rows_at_once = 1 + _CELLS_AT_ONCE // len(columns)
        for start in range(0, len(table), rows_at_once):
            cells = (column.slice(start, rows_at_once).cast(pa.string()) for column in columns)
            lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
            yield b"\r\n".join([*lines.cast(pa.binary()).to_pylist(), b""])


def to_xlsx(
    table: pd.DataFrame,
    choices: Mapping[str, Sequence[str]] | None = None,
    hidden: Sequence[str] = (),
    settings: pd.DataFrame | None = None,
) -> bytes:
    """A sheet in which every text is a text cell: never a formula, link or number.

    `choices` gives some columns a drop-down list, and the `hidden` columns are out of sight.
    `settings` get a sheet of their own.
    """
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": {"in_memory": True}}) as writer:
        sheet = _add_sheet(writer, "Who to ask", table)
        for name, options in (choices or {}).items():
            column = table.columns.get_loc(name)
            sheet.data_validation(1, column, len(table), column, {"validate": "list", "source": list(options)})
        for column in map(table.columns.get_loc, hidden):
            sheet.set_column(column, column, options={"hidden": True})
        if settings is not None:
            _add_sheet(writer, "Settings", settings)
    return file.getvalue()


def _add_sheet(writer: pd.ExcelWriter, name: str, table: pd.DataFrame) -> Any:
    sheet = writer.book.add_worksheet(name)
    sheet.add_write_handler(str, lambda to, row, column, text, *style: to.write_string(row, column, text, *style))
    table.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
    sheet.set_row(0, None, writer.book.add_format({"bold": True}))
    sheet.autofit(420)
    return sheet


def _cells(column: pd.Series) -> pa.Array:
    """A column that casts to CSV cells, null where blank. Arrow does this ten times as fast as pandas."""
    if pd.api.types.is_float_dtype(column):
        return _decimals(column.to_numpy(float, na_value=np.nan))
    if pd.api.types.is_integer_dtype(column):
        return pa.array(column)
    codes, distinct = column.array.factorize()
    text = pa.chunked_array(pa.array(pd.array(distinct, "str"))).cast(pa.string()).combine_chunks()
    return pa.DictionaryArray.from_arrays(codes.astype(np.int32), _escaped(text), mask=codes < 0)


def _decimals(values: np.ndarray) -> pa.Array:
    """Never with an exponent, nor with zeros at the end."""
    blank = ~np.isfinite(values)
    units = np.rint(np.where(blank, 0, values) * 10**DECIMALS).astype(np.int64)
    digits = pc.ascii_lpad(pa.array(np.abs(units), mask=blank).cast(pa.string()), DECIMALS + 1, "0")
    digits = pc.binary_replace_slice(digits, -DECIMALS, -DECIMALS, ".")
    digits = pc.ascii_rtrim(pc.ascii_rtrim(digits, "0"), ".")
    is_negative = units < 0
    return pc.if_else(is_negative, pc.binary_replace_slice(digits, 0, 0, "-"), digits) if is_negative.any() else digits


def _escaped(text: pa.Array) -> pa.Array:
    is_formula = pc.match_substring_regex(text, _FORMULA)
    if is_formula.true_count:
        is_risky = pc.and_not(is_formula, pc.match_substring_regex(text, _NUMBER))
        text = pc.if_else(is_risky, pc.binary_replace_slice(text, 0, 0, "'"), text)
    needs_quotes = pc.match_substring_regex(text, r'[",\r\n]')
    if not needs_quotes.true_count:
        return text
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(needs_quotes, quoted, text)


def _spelt(words: list[str], codes: np.ndarray) -> pd.api.extensions.ExtensionArray:
    return pd.array(words, "str").take(codes)


def _yes_no(mask: np.ndarray | pd.Series) -> pd.api.extensions.ExtensionArray:
    return _spelt(["no", "yes"], np.asarray(mask, int))
