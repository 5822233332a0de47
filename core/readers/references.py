"""Works from BibTeX, RIS and OpenAlex."""

import logging
import re
from collections.abc import Mapping
from typing import Any

from core.errors import InputError
from core.readers.account import Report
from core.readers.author_names import author_from, given_first, named
from core.readers.files import File
from core.readers.works import Work

REFERENCES = (".bib", ".bibtex", ".ris")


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
                named(author_from(given_first(decoded(person))) for person in people),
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
                named(author_from(given_first(person)) for person in people),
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
        authors.append(author_from(given_first(name), author.get("orcid") or ""))
    places = sorted((at, word) for word, where in (record.get("abstract_inverted_index") or {}).items() for at in where)
    return Work(
        number,
        named(authors),
        record.get("title") or record.get("display_name") or "",
        record.get("abstract") or " ".join(word for _, word in places),
        year=str(record.get("publication_year") or ""),
        url=record.get("doi") or "",
    )
