"""The people in a list of authors, however it is punctuated."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from core.pool import names
from core.readers.roles import EMAIL

_ORCID = re.compile(r"\d{4}-\d{4}-\d{4}-\d{3}[\dX]")
_EMAIL = re.compile(EMAIL)
_ASIDE = re.compile(r"\([^()]*\)|<[^<>]*>|\[[^\[\]]*\]")
_NOBODY = re.compile(r"(?i)(?:others|anon(?:ymous)?|unknown|none|n/?a|tb[acd]|yes|no|true|false)\.?")


class Author(NamedTuple):
    name: str
    orcid: str = ""
    email: str = ""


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
        authors.append(author_from(re.sub(r"\0\d+\0", "", piece), details.replace("\0", " ")))
    return named(authors)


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


def author_from(name: str, details: str = "") -> Author:
    orcid, email = _ORCID.search(details), _EMAIL.search(details)
    return Author(" ".join(_EMAIL.sub("", name).split()), orcid[0] if orcid else "", email[0].lower() if email else "")


def named(authors: Iterable[Author]) -> list[Author]:
    return [author for author in authors if any(map(str.isalpha, author.name)) and not _NOBODY.fullmatch(author.name)]


def given_first(name: str) -> str:
    """One person's name, which may be written “Surname, Given”, with a “Jr.” before or after the given names."""
    surname, *rest = (part.strip() for part in name.split(","))
    given = [part for part in rest if names.parsed(part).words]
    return " ".join([*given, surname, *(part for part in rest if part not in given)])
