"""Papers and talks, from a table, BibTeX, RIS or OpenAlex. `core.readers.authors` makes people of their authors."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from core.errors import InputError
from core.pool import names
from core.readers.account import Report
from core.readers.columns import alias, plain
from core.readers.files import File
from core.readers.stops import read_stops, stop_role

REFERENCES = (".bib", ".bibtex", ".ris")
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
_ORCID = re.compile(r"\d{4}-\d{4}-\d{4}-\d{3}[\dX]")
EMAIL = re.compile(r"[^\s<>(),;|]+@[^\s<>(),;|]+")
_ASIDE = re.compile(r"\([^()]*\)|<[^<>]*>|\[[^\[\]]*\]")
_NOBODY = re.compile(r"(?i)(?:others|anon(?:ymous)?|unknown|none|n/?a|tb[acd]|yes|no|true|false)\.?")


class Author(NamedTuple):
    name: str
    orcid: str = ""
    email: str = ""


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


def from_references(file: File, report: Report) -> list[Work]:
    works = _from_ris(file.text()) if file.suffix == ".ris" else _from_bibtex(file.text(), report)
    if not works:
        raise InputError(f"{file.name} holds no whole reference. Export it again as BibTeX or RIS.")
    return works


def from_openalex(records: Mapping[int, dict[str, Any]]) -> list[Work]:
    """Works one to a record, or in the pages of results that the API gives. Anything else gives none."""
    works: list[Work] = []
    for record in records.values():
        page = record.get("results")
        for each in page if isinstance(page, list) else [record]:
            if isinstance(each, dict) and "authorships" in each:
                works.append(_openalex_work(len(works) + 1, each))
    return works


def split_authors(cell: str, orcids: str = "", emails: str = "") -> list[Author]:
    """The people in one cell. The other cells count only if they have an entry for each of them.

    >>> [author.name for author in split_authors("Lee, A., Roy, B. and Cy Dunn, PhD")]
    ['A. Lee', 'B. Roy', 'Cy Dunn']
    """
    asides = _ASIDE.findall(cell)
    marked = _ASIDE.sub(lambda aside: f"\0{asides.index(aside[0])}\0", re.sub(r"(?i)\bet al\b\.?", "", cell))
    is_listed = re.search(r"[;|\n]", marked)
    pieces = re.split(r"[;|\n]|\s(?:and|&|und)\s", marked)
    pieces = [name for piece in pieces for name in _at_commas(piece, one_person=bool(is_listed))]
    authors = []
    for piece, orcid, email in zip(pieces, _aligned(orcids, len(pieces)), _aligned(emails, len(pieces)), strict=True):
        details = " ".join([piece, orcid, email, *(asides[int(place)] for place in re.findall(r"\0(\d+)\0", piece))])
        authors.append(_author(re.sub(r"\0\d+\0", "", piece), details.replace("\0", " ")))
    return _named(authors)


def _at_commas(text: str, one_person: bool) -> list[str]:
    """Commas stand between people, or else between each surname and its given names."""
    parts = [part.strip() for part in text.split(",") if names.parsed(part).words or names.parsed(part).generation]
    people: list[str] = []
    for part in parts:
        if people and not names.parsed(part).words:  # such as “Jr.”
            people[-1] += f" {part}"
        else:
            people.append(part)
    are_whole = all(len(_words(person)) > 1 and max(map(len, _words(person))) > 1 for person in people)
    if len(people) % 2 or (are_whole and not (one_person and len(people) == 2)):
        return people
    return [f"{given} {surname}" for surname, given in zip(people[::2], people[1::2], strict=True)]


def _words(name: str) -> tuple[str, ...]:
    return names.parsed(re.sub(r"\0\d+\0", "", name)).words


def _aligned(cell: str, count: int) -> list[str]:
    entries = re.split(r"[;|,\n]", cell)
    return entries if len(entries) == count else [""] * count


def _author(name: str, details: str = "") -> Author:
    orcid, email = _ORCID.search(details), EMAIL.search(details)
    return Author(" ".join(EMAIL.sub("", name).split()), orcid[0] if orcid else "", email[0].lower() if email else "")


def _named(authors: Iterable[Author]) -> list[Author]:
    return [author for author in authors if any(map(str.isalpha, author.name)) and not _NOBODY.fullmatch(author.name)]


def _opt_outs(others: pd.DataFrame) -> pd.DataFrame:
    """Only the columns that say of anybody that they are not to be contacted, and only in those rows."""
    stops = read_stops(others, {header: stop_role(header) or "ignore" for header in others}, {})
    return others.loc[stops.index.unique(), stops["source"].unique()]


def _from_bibtex(text: str, report: Report) -> list[Work]:
    import bibtexparser
    from bibtexparser.middlewares.names import split_multiple_persons_names
    from bibtexparser.model import Entry
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # what it skips goes into the report
    library = bibtexparser.parse_string(text)
    # Entries that share a key with an earlier one are whole all the same.
    blocks = [*library.entries, *(block.ignore_error_block for block in library.failed_blocks)]
    entries = [block for block in blocks if isinstance(block, Entry)]
    broken = [(block.start_line or 0) + 1 for block in library.failed_blocks if block.ignore_error_block is None]
    report.add("skipped", "the reference that starts on this line is cut short or is not BibTeX", broken)
    decoder = LatexNodes2Text()

    def decoded(latex: str) -> str:
        if not re.search(r"[\\{$~]", latex):
            return latex
        return decoder.latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex))

    works = []
    for entry in entries:
        values = {each.key.lower(): str(each.value) for each in entry.fields}
        people = split_multiple_persons_names(values.get("author", ""))
        works.append(
            Work(
                (entry.start_line or 0) + 1,
                _named(_author(_given_first(decoded(person))) for person in people),
                decoded(values.get("title", "")),
                decoded(values.get("abstract", "")),
                decoded(values.get("keywords", "")),
                values.get("year") or values.get("date", ""),
                values.get("doi") or values.get("url", ""),
            )
        )
    return works


def _from_ris(text: str) -> list[Work]:
    import rispy

    works = []
    for number, entry in enumerate(rispy.loads(text, skip_unknown_tags=True), 1):
        people = [*entry.get("authors", ()), *entry.get("first_authors", ())]
        works.append(
            Work(
                number,
                _named(_author(_given_first(person)) for person in people),
                entry.get("title") or entry.get("primary_title", ""),
                entry.get("abstract") or entry.get("notes_abstract", ""),
                ", ".join(entry.get("keywords", ())),
                entry.get("year") or entry.get("publication_year", ""),
                entry.get("doi", ""),
            )
        )
    return works


def _openalex_work(number: int, record: dict[str, Any]) -> Work:
    authors = []
    for authorship in record["authorships"]:
        author = authorship.get("author") or {}
        name = author.get("display_name") or authorship.get("raw_author_name") or ""
        authors.append(_author(_given_first(name), author.get("orcid") or ""))
    places = sorted((at, word) for word, where in (record.get("abstract_inverted_index") or {}).items() for at in where)
    return Work(
        number,
        _named(authors),
        record.get("title") or record.get("display_name") or "",
        record.get("abstract") or " ".join(word for _, word in places),
        year=str(record.get("publication_year") or ""),
        url=record.get("doi") or "",
    )


def _given_first(name: str) -> str:
    """One person's name, which may be written “Surname, Given”, with a “Jr.” before or after the given names."""
    surname, *rest = (part.strip() for part in name.split(","))
    given = [part for part in rest if names.parsed(part).words]
    return " ".join([*given, surname, *(part for part in rest if part not in given)])
