"""Papers and talks, and tables with a row for each. `core.readers.authors` makes people of their authors."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from core.readers.author_names import Author, split_authors
from core.readers.columns import alias, plain
from core.readers.stops import read_stops, stop_role

_SPEAKERS = r"(speaker|presenter|panell?ist)(s| s)?( names?)?|referent(en|innen)?|intervenants?|ponentes?"
# For each part of a work, the headers that may hold it, the best first.
_HEADERS = {
    "authors": (
        r"author full names",
        r"authorships (author display name|raw author name)",
        r"author(s| s)?( names?)?|autor(en|es)|auteurs?",
        _SPEAKERS,
    ),
    "title": (
        r"(paper|talk|session|article|document|publication|presentation|submission|proposal) (title|name)",
        r"title|titel|titre|titulo",
        r"display name|paper|talk|session",
    ),
    "abstract": (
        r"abstract( note)?",
        r"(\w+ )?(abstract|description|summary)|zusammenfassung|beschreibung|resumen?",
    ),
    "keywords": (r"(author )?keywords",),
    "year": (r"(publication )?year",),
    "url": (r"doi", r"url|link"),
    "orcids": (r".*orcids?( ids?)?",),
    "emails": (r"((author|speaker|presenter)s? )?e ?mails?( address(es)?)?",),
}
_LONGEST_JOB_TITLE = 3  # words, as a median


@dataclass(frozen=True)
class Work:
    """`row` is its place in its file. `kind` is "paper" or "talk". `cells` are what its row says of its authors."""

    row: int
    authors: list[Author]
    title: str
    abstract: str = ""
    keywords: str = ""
    year: str = ""
    url: str = ""
    kind: str = "paper"
    cells: Mapping[str, str] = field(default_factory=dict)

    @property
    def text(self) -> str:
        """The title is its first sentence."""
        parts = (
            " ".join(re.sub(r"</?[a-zA-Z][\w:]*>", " ", part).split())
            for part in (self.title, self.abstract, self.keywords)
        )
        return " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part)


def table_of_works(frame: pd.DataFrame) -> dict[str, str] | None:
    """The header of each part of a work, if this table has a row for each work rather than for each person."""
    found = {}
    for part, patterns in _HEADERS.items():
        fitting = (header for pattern in patterns for header in frame if re.fullmatch(pattern, plain(header)))
        if header := next(fitting, None):
            found[part] = header
    others = {(alias(header) or ("",))[0] for header in frame if header not in found.values()}
    if "authors" not in found or "title" not in found or others & {"name", "first_name", "volunteer"}:
        return None
    may_be_a_job = plain(found["title"]) == "title" and "abstract" not in found and _kind(found) == "talk"
    is_short = frame[found["title"]].str.count(r"\S+").median() <= _LONGEST_JOB_TITLE
    return None if may_be_a_job and is_short else found


def _kind(headers: Mapping[str, str]) -> str:
    return "talk" if re.fullmatch(_SPEAKERS, plain(headers["authors"])) else "paper"


def from_table(frame: pd.DataFrame, headers: Mapping[str, str]) -> list[Work]:
    kind = _kind(headers)
    cells = frame[list(headers.values())].set_axis(list(headers), axis=1).fillna("").to_dict("index")
    authors = {
        row: split_authors(parts.pop("authors"), parts.pop("orcids", ""), parts.pop("emails", ""))
        for row, parts in cells.items()
    }
    # Where each row is one person's, so are its other columns. Otherwise only an opt-out is taken, for all its authors.
    others = frame.drop(columns=list(headers.values()))
    if max(map(len, authors.values()), default=0) > 1:
        others = _opt_outs(others)
    said = {
        row: {header: cell for header, cell in theirs.items() if pd.notna(cell)}
        for row, theirs in others.to_dict("index").items()
    }
    return [Work(row, authors[row], **parts, kind=kind, cells=said.get(row, {})) for row, parts in cells.items()]


def _opt_outs(others: pd.DataFrame) -> pd.DataFrame:
    """Only the columns that say of anybody that they are not to be contacted, and only in those rows."""
    stops = read_stops(others, {header: stop_role(header) or "ignore" for header in others}, {})
    return others.loc[stops.index.unique(), stops["source"].unique()]
