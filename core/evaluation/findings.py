"""One result, in the shape that the page, the report and the JSON all show."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

_DECIMALS = {"ROC AUC": 3, "Average precision": 3, "p": 3, "Ratio": 2}
_ACROSS = ("F1", "ROC AUC")


@dataclass(frozen=True, eq=False)
class Finding:
    """A heading, some sentences, and the figures.

    Attributes:
        table: Its floats are shares, unless their column is one of a few known measures.
        lines: A chart with a line a column, along the index, which is named for its axis.
        axis: What the lines measure, which is always a share.
        missing: What the pool lacks for the whole study, or for some of its rows.
    """

    title: str
    text: str = ""
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    lines: pd.DataFrame = field(default_factory=pd.DataFrame)
    axis: str = ""
    missing: str = ""

    @property
    def cells(self) -> pd.DataFrame:
        """The table as text to read. A second level of rows, such as the learner, goes across."""
        if self.lines.index.names == self.table.index.names[:1] != [None]:  # the chart says it all
            return pd.DataFrame()
        table = self.table.apply(_written) if len(self.table) else self.table
        if table.index.nlevels == 2:
            rows, across = (table.index.unique(level) for level in (0, 1))
            parts = {f"{name}: {measure}": table.xs(name, level=1)[measure] for name in across for measure in _ACROSS}
            table = pd.DataFrame(parts).reindex(rows).fillna("")
        return table.reset_index().astype("str")

    @property
    def ends_in_words(self) -> bool:
        """Whether the last column, like the first, is text and so is read from the left."""
        return pd.api.types.is_string_dtype(self.table.dtypes.iloc[-1])

    def figures(self) -> dict[str, object]:
        """The same for JSON, unrounded."""
        tables = {"rows": self.table.reset_index(), "lines": self.lines.reset_index()}
        records = {
            name: rows.astype(object).where(rows.notna(), None).to_dict("records") for name, rows in tables.items()
        }
        return {"title": self.title, "text": self.text, "missing": self.missing, **records}


def folded(findings: Sequence[Finding]) -> tuple[list[Finding], str]:
    """The findings that have something to show, and one line on all those that the list cannot support."""
    supported = []
    by_lack: dict[str, list[str]] = {}
    for finding in findings:
        if len(finding.table) or len(finding.lines) or not finding.missing:
            supported.append(finding)
        else:
            by_lack.setdefault(finding.missing, []).append(f"“{finding.title}”")
    said = " ".join(f"{', '.join(titles)}: {lack}" for lack, titles in by_lack.items())
    return supported, said and f"Not possible on this list. {said}"


def _written(column: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(column):
        share = "{:.3%}" if 0 < column.min() < 0.002 else "{:.1%}"
        style = f"{{:.{_DECIMALS[column.name]}f}}" if column.name in _DECIMALS else share
        return column.map(style.format).where(column.notna(), "")
    return column.map("{:,}".format) if pd.api.types.is_integer_dtype(column) else column
