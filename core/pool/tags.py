"""Columns of tags, such as "Donor; Spring fair", of which some tags may count as evidence and others not."""

import re
from collections.abc import Collection

import pandas as pd

SEPARATOR = r"[;,|\n]|:::"
TAG_WORDS = "tags?|groups?|labels?|lists?|segments?|categor(y|ies)"


def holds_tags(header: str) -> bool:
    return bool(re.search(rf"(?<![a-z])({TAG_WORDS})(?![a-z])", header.lower()))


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
