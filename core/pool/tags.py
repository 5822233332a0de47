"""Columns of tags, such as "Donor; Spring fair", of which some tags may count as evidence and others not."""

import re
from collections.abc import Collection, Iterable, Sequence

import pandas as pd

SEPARATOR = r"[;,|\n]|:::"
TAG_WORDS = "tags?|groups?|labels?|lists?|segments?|categor(y|ies)|kategorien?|gruppen?|[eé]tiquet[at]e?s?"
_ITEM_WORDS = (
    r"skills?|interests?|hobb\w+|causes|topics?|keywords?|expertise|languages|qualifications|certifications"
    r"|sessions?|talks?|workshops?|events?|f[aä]higkeiten|kenntnisse|interessen|sprachen|comp[eé]tences|int[eé]r[eê]ts"
    r"|langues|habilidades|intereses|idiomas"
)


def holds_tags(header: str) -> bool:
    return bool(re.search(rf"(?<![a-z])({TAG_WORDS})(?![a-z])", header.lower()))


def holds_items(header: str) -> bool:
    """Whether a person may have several of what a column holds, so that their rows add up: skills, tags, talks."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower()
    is_one_answer = re.search(r"\[.*\]|\b(date|time|id|count|number|total|level|last|first)\b", words)
    return not is_one_answer and (holds_tags(words) or bool(re.search(rf"(?<![a-z])({_ITEM_WORDS})(?![a-z])", words)))


def union(lists: Iterable[str]) -> str:
    """Several ";"-separated lists as one, with each item once."""
    items: dict[str, str] = {}
    for item in ";".join(lists).split(";"):
        items.setdefault(item.strip().lower(), item.strip())
    return "; ".join(filter(None, items.values()))


def added_up(cells: Sequence[str]) -> str:
    """Several cells of items as one. A cell that has them all stays as it was written, and so does a count or a tick.

    >>> added_up(["Tax, law", "law"]), added_up(["Tax", "Law; tax; Art"]), added_up(["Tax", "Law"])
    ('Tax, law', 'Law; tax; Art', 'Tax; Law')
    """
    if re.fullmatch(r"(?i)[\d.,:]+|yes|no|true|false", cells[0]):
        return cells[0]
    items = {tag for cell in cells for tag in tags_in(cell)}
    whole = (cell for cell in cells if len(tags_in(cell)) == len(items))
    return next(whole, None) or union(re.sub(SEPARATOR, ";", cell).replace('"', "") for cell in cells)


def has_several_tags(cells: pd.Series, share: float) -> bool:
    """Whether a column's header speaks of tags, and more than this share of its filled cells hold several."""
    return holds_tags(str(cells.name)) and cells.str.contains(SEPARATOR).sum() > share * cells.count()


def tags_in(cell: str) -> list[str]:
    """Each tag once, in lower case.

    >>> tags_in('"Fair","Major donor"')
    ['fair', 'major donor']
    """
    return list(dict.fromkeys(filter(None, (tag.strip('" \t\r') for tag in re.split(SEPARATOR, cell.lower())))))


def all_tags(cells: pd.Series) -> list[str]:
    return sorted({tag for cell in cells.dropna().unique().tolist() for tag in tags_in(cell)})


def without_tags(cells: pd.Series, unwanted: Collection[str]) -> pd.Series:
    """The other tags of each cell. All cells are written anew, so that none shows whether it lost a tag."""
    if not unwanted:
        return cells
    gone = set(unwanted)
    kept = {cell: [tag for tag in tags_in(cell) if tag not in gone] for cell in cells.dropna().unique().tolist()}
    return cells.map({cell: "; ".join(tags) for cell, tags in kept.items() if tags}).astype("str")
