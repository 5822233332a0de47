"""The posts, links and targets tables. They can be huge, so values are cleaned once each, not once a row."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError
from core.pool import COLUMNS, RELATIONS, handles
from core.readers.account import Report
from core.readers.columns import plain
from core.wording import normalised

_REQUIRED = {
    "posts": ("person_id", "text"),
    "links": ("person_id", "relation", "target"),
    "targets": ("target", "text"),
}
_DAY_AND_MONTH = r"^\D*(\d\d?)[/.-](\d\d?)[/.-]\d\d"


def read_activity(frame: pd.DataFrame, report: Report, ids: Mapping[str, str]) -> pd.DataFrame:
    """Clean one table. `ids` gives the id in the pool for each id that the table may use."""
    table = report.kind
    found: dict[str, pd.Series] = {}
    spellings = {column.replace("_", ""): column for column in COLUMNS[table]}
    for header in frame:
        if column := spellings.get(plain(header).replace(" ", "")):
            found.setdefault(column, frame[header])
    for column in _REQUIRED[table]:
        if column not in found:
            raise InputError(
                f"{report.name} has no “{column}” column; its columns are {', '.join(frame.columns) or 'missing'}. "
                f"A table of {table} needs {', '.join(_REQUIRED[table])}: rename or add the column."
            )
    cleaners: dict[str, Callable[[pd.Series], pd.Series]] = {
        "person_id": lambda values: clean_ids(values).map(lambda value: ids.get(value) or ids.get(value.lower())),
        "network": lambda values: keywords(values).replace({"x": "twitter", "bsky": "bluesky"}),
        "kind": keywords,
        "relation": lambda values: keywords(values).str.replace("[ -]", "_", regex=True).where(_is_relation),
    }
    columns = found | {name: _recode(found[name], cleaners[name]) for name in found.keys() & cleaners}
    if "target" in columns:
        columns["target"] = _targets(columns["target"])
    if "created_at" in columns:
        columns["created_at"] = read_times(columns["created_at"], report)
    reasons = {
        "person_id": "its person_id is not in the list of people",
        "relation": f"its relation is not one of {', '.join(RELATIONS)}",
        "target": "it has no target",
        "text": "it has no text",
    }
    keep = np.ones(len(frame), bool)
    for column in _REQUIRED[table]:
        if column == "text" and table == "posts" and "kind" in columns:  # A photo without words is still activity.
            missing = (columns["text"].isna() & columns["kind"].isna()).to_numpy()
            columns["text"] = columns["text"].fillna("") if columns["text"].hasnans else columns["text"]
        else:
            missing = columns[column].isna().to_numpy()
        report.add("skipped", reasons[column], frame.index[keep & missing])
        keep &= ~missing
    if len(frame) and not keep.any():
        raise InputError(f"{report.name} has no usable rows. In row {frame.index[0]} and on, {report.events[-1][1]}.")
    clean = pd.DataFrame(columns, copy=False)
    clean = clean if keep.all() else clean[keep]
    if table == "targets" and pc.count_distinct(pa.array(clean["target"])).as_py() < len(clean):
        again = clean.duplicated([column for column in ("network", "target") if column in clean]).to_numpy()
        report.add("merged", "the same target as an earlier row", clean.index[again])
        clean = clean[~again] if again.any() else clean
    report.used = len(clean)
    return clean


def clean_ids(values: pd.Series) -> pd.Series:
    """Ids without the wrapping that keeps them as text in a spreadsheet: '007 and ="007". 7.0 is 7."""
    values = values.mask(values.str.fullmatch(r"\d+\.0"), values.str[:-2])
    return values.mask(values.str.fullmatch('=".*"'), values.str[2:-1]).str.removeprefix("'")


def read_times(cells: pd.Series, report: Report) -> pd.Series:
    """Times in UTC without a zone. What cannot be read for certain is left blank, and reported."""
    if cells.dtype.kind == "M":
        return cells.dt.tz_convert(None) if cells.dt.tz else cells
    cells = cells.astype("str")
    numeric = cells.str.fullmatch(r"\d{5}(\.\d+)?|\d{9,13}(\.\d+)?")
    dates = pd.to_datetime(cells.mask(numeric), format="ISO8601", utc=True, errors="coerce").dt.as_unit("us")
    if numeric.any():  # A spreadsheet's days since 1900, or seconds or milliseconds since 1970.
        number = cells[numeric].astype(float)
        seconds = np.select([number < 1e5, number < 1e11], [(number - 25569) * 86400, number], number / 1000)
        dates[numeric] = pd.to_datetime(seconds.round(), unit="s", utc=True)
    if len(rest := cells[dates.isna() & cells.notna()]):
        parts = rest.str.extract(_DAY_AND_MONTH).astype(float)
        day_first, month_first = (bool((parts[place] > 12).any()) for place in (0, 1))
        # Where no row settles the order, dots still do: they are written day first.
        day_first |= not month_first and bool(rest.str.match(r"\D*\d\d?\.").any())
        if day_first == month_first:
            unsure = (parts[0] != parts[1]) & (parts.max(axis=1) <= 12)
            report.add("repaired", "day and month could be either way round, so the date is left blank; write it "
                       "as 2024-01-31", rest.index[unsure])  # fmt: skip
            rest = rest[~unsure]
        parsed = pd.to_datetime(rest, format="mixed", dayfirst=day_first, utc=True, errors="coerce")
        dates[rest.index] = parsed.dt.as_unit("us")
        report.add("repaired", "the date could not be read, and is left blank", rest.index[parsed.isna()])
    return dates.dt.tz_convert(None)


def _recode(cells: pd.Series, clean: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """A column with few distinct values, as clean categories."""
    column = pa.chunked_array(pa.array(cells)).dictionary_encode().unify_dictionaries()
    values = pd.Series(column.chunk(0).dictionary.cast(pa.large_string()) if column.num_chunks else [], dtype="str")
    codes, categories = clean(values.str.strip()).astype("str").replace("", np.nan).factorize(sort=True)
    small = pa.array(codes.astype(np.min_scalar_type(-len(codes) - 1)))
    rows = pa.chunked_array([small.take(chunk.indices) for chunk in column.chunks], small.type).fill_null(-1)
    return pd.Series(pd.Categorical.from_codes(rows.to_numpy(), categories, validate=False), cells.index, copy=False)


def keywords(values: pd.Series) -> pd.Series:
    """Typed words, such as "Yes." or "Twitter", in one spelling."""
    return normalised(values, "NFKC").str.lower().str.rstrip(".!")


def _is_relation(values: pd.Series) -> pd.Series:
    return values.isin(RELATIONS)


def _targets(values: pd.Series) -> pd.Series:
    values = values.astype("str")
    if values.str.fullmatch(r"[a-z0-9_.-]+").all():  # One look saves four copies of a huge, clean column.
        return values
    values = values.str.strip().str.lower().str.lstrip("'@#").replace("", np.nan)
    if (is_profile := values.str.fullmatch(r"https?://[^/]+/(profile/|in/)?[^/]+/?")).any():
        values[is_profile] = [found[1] if (found := handles.recognise(link)) else link for link in values[is_profile]]
    return values
