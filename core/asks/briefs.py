"""Many topics in one go, from a table."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from core.errors import InputError
from core.experts.labels import topic_key
from core.readers.author_names import split_authors
from core.readers.files import File, within
from core.readers.roles import EMAIL
from core.readers.sheets import TEXT, WORKBOOKS, read_sheets
from core.signals.phrases import check_length

MOST_BRIEFS = 5000
_LAYOUT = 'It needs a column "topic" and may have "text" and "authors".'


class Brief(NamedTuple):
    """`topic` is its name. If there is a `text`, that is all that is searched."""

    topic: str
    text: str = ""
    authors: str = ""

    @property
    def author_names(self) -> list[str]:
        """Their names, and any email addresses."""
        return [*(author.name for author in split_authors(self.authors)), *re.findall(EMAIL, self.authors)]


def read_briefs(source: Path | File) -> list[Brief]:
    try:
        return _briefs(File.at(source) if isinstance(source, Path) else source)
    except OSError as error:
        raise InputError(f"Cannot open {source.name}: {error.strerror}. Check the path.") from error


def _briefs(file: File) -> list[Brief]:
    if file.suffix not in (*TEXT, *WORKBOOKS):
        raise InputError(f"{file.name} is not a CSV file or a workbook. {_LAYOUT}")
    tables = (frame.rename(columns=lambda header: header.strip().lower()) for frame, _ in read_sheets(file))
    table = next((table for table in tables if "topic" in table), pd.DataFrame())
    table = table.loc[:, ~table.columns.duplicated()].reindex(columns=Brief._fields)
    table = table.astype("str").dropna(how="all").fillna("")
    if table.empty:
        raise InputError(f"{file.name} has no topics. {_LAYOUT}")
    within(len(table), MOST_BRIEFS, "topics", file.name)
    briefs: dict[str, Brief] = {}
    for row, *cells in table.itertuples():
        brief = Brief(*(cell.strip() for cell in cells))
        if not brief.topic:
            raise InputError(f"Row {row} of {file.name} has no topic. Give each text a name there.")
        if briefs.setdefault(topic_key(brief.topic), brief)[1:] != brief[1:]:
            raise InputError(f"Row {row} of {file.name} has the topic of an earlier row. Give each its own name.")
        check_length(brief.text or brief.topic, f"Row {row} of {file.name}")
    return list(briefs.values())


def as_briefs(topics: Sequence[str | Brief]) -> dict[str, Brief]:
    """By `topic_key`."""
    briefs = (topic if isinstance(topic, Brief) else Brief(topic) for topic in topics)
    return {topic_key(brief.topic): brief for brief in briefs}
