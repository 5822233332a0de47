"""Counts, networks and names in words."""

import datetime as dt
from collections.abc import Collection, Iterable

import pandas as pd

_NETWORK_NAMES = {"twitter": "X (Twitter)", "linkedin": "LinkedIn", "": "Network not given"}


def network_name(network: str) -> str:
    return _NETWORK_NAMES.get(network, network.title())


def counted(number: int, one: str, many: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "account"), counted(1200, "person", "people")
    ('1 account', '1,200 people')
    """
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def day_in_words(date: dt.date) -> str:
    """A date that reads the same in every country.

    >>> day_in_words(dt.date(2026, 3, 4))
    '4 March 2026'
    """
    return f"{date.day} {date:%B %Y}"


def normalised(texts: pd.Series, form: str) -> pd.Series:
    """Texts in one of Unicode's normal forms. pandas takes them one by one, so it is spared those in plain ASCII."""
    texts = texts.astype("str")
    unusual = (texts.notna() & ~texts.str.isascii()).to_numpy()
    texts[unusual] = texts[unusual].str.normalize(form).array
    return texts


def folded(texts: pd.Series) -> pd.Series:
    """Texts as someone would type them in a search box: in lower case, without accents or apostrophes."""
    return normalised(texts, "NFKD").str.lower().str.replace("[\u0300-\u036f'’]", "", regex=True)


def some_of(first: Iterable[str], total: int) -> str:
    """The first few of many.

    >>> some_of(["Ann", "Bo"], 2), some_of(["Ann", "Bo"], 5)
    ('Ann, Bo', 'Ann, Bo and 3 more')
    """
    named = list(first)
    more = f" and {total - len(named):,} more" if total > len(named) else ""
    return ", ".join(named) + more


def free_name(wanted: str, taken: Collection[str]) -> str:
    """`wanted`, with a number after it if it is taken in any letter case."""
    folded = {name.casefold() for name in taken}
    numbered = (f"{wanted} ({number})" for number in range(2, len(taken) + 2))
    return next(name for name in (wanted, *numbered) if name.casefold() not in folded)


def shortened(text: str, longest: int = 80) -> str:
    """A text on one line, cut with "…" if it is too long to quote."""
    text = " ".join(text.split())
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"
