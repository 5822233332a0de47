"""The ranked list as a spreadsheet, in which people's text stays text."""

import io

import numpy as np
import pandas as pd

from core.pool import Pool
from core.ranking.reasons import why
from core.ranking.result import DECIMALS, Ranking

_FORMULA = r"^\s*[=+\-@＝＋－＠]|^[\t\r]"
_NUMBER = r"[+-]?\d+(?:[.,]\d+)?"
_EXPLAINED_AT_ONCE = 500


def export_table(ranking: Ranking, listed: pd.DataFrame, pool: Pool, more: pd.DataFrame | None = None) -> pd.DataFrame:
    """The rows of a `shortlist` with their parts, reasons, `more` columns by id, and the user's own columns.

    An own column that has the name of one of ours, and other contents, is kept as "name (yours)".
    """
    ids, rows = listed.index, listed["row"].to_numpy()
    table = pd.DataFrame({"person_id": ids, "name": pool.people["name"].reindex(ids)}, ids)
    if ranking.topic is not None:
        table["topic"] = ranking.topic
    table = table.join(listed[["rank", "score"]]).assign(selected=_yes_no(listed["selected"]), tier=listed["tier"])
    if ranking.matches is not None and ranking.topic is None:
        table["matches_cause"] = _yes_no(ranking.matches[rows])
    table = table.join(ranking.parts.iloc[rows].astype(float).round(DECIMALS).add(0).where(listed["score"].notna(), axis=0))
    table["why"] = reasons_for(ranking, listed[listed["selected"]])
    if more is not None:
        table = table.join(more)
    own = pool.own.reindex(ids)
    shared = own.columns.intersection(table.columns)
    repeats = [name for name in shared if own[name].fillna("").equals(table[name].astype("str").fillna(""))]
    own = own.drop(columns=repeats).rename(columns={name: f"{name} (yours)" for name in shared})
    return table.join(own).reset_index(drop=True)


def reasons_for(ranking: Ranking, listed: pd.DataFrame) -> pd.Series:
    """A sentence for each of these rows of a `shortlist`, by id."""
    rows = listed["row"].to_numpy()
    batches = (rows[start : start + _EXPLAINED_AT_ONCE] for start in range(0, len(rows), _EXPLAINED_AT_ONCE))
    sentences = pd.Series([text for some in batches for text in why(ranking.explain(some), some)], listed.index, "str")
    return sentences.mask(listed["score"].isna(), "Nothing is known about them yet.")


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that a spreadsheet would run gets an apostrophe in front."""
    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else _defused(column))
    safe.columns = pd.Index(_defused(table.columns.to_series()))
    return safe.to_csv(index=False, float_format=f"%.{DECIMALS}f", lineterminator="\r\n").encode("utf-8-sig")


def to_xlsx(table: pd.DataFrame) -> bytes:
    """One sheet, in which every text is a text cell: never a formula, link or number."""
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": {"in_memory": True}}) as writer:
        sheet = writer.book.add_worksheet("Who to ask")
        sheet.add_write_handler(str, lambda to, row, column, text, *style: to.write_string(row, column, text, *style))
        table.to_excel(writer, sheet_name=sheet.name, index=False, freeze_panes=(1, 0))
        sheet.set_row(0, None, writer.book.add_format({"bold": True}))
        sheet.autofit(420)
    return file.getvalue()


def _defused(column: pd.Series) -> pd.Series:
    text = column.astype("str")
    return text.mask(text.str.contains(_FORMULA, na=False) & ~text.str.fullmatch(_NUMBER, na=False), "'" + text)


def _yes_no(mask: np.ndarray | pd.Series) -> np.ndarray:
    return np.where(mask, "yes", "no")
