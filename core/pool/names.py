"""Whether two spellings can be one person's name."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_TITLES = {"dr", "prof", "rev", "sir", "dame", "mx", "phd", "md", "esq", "sr", "snr"}
_MEN = {"mr", "herr", "monsieur", "senor"}
_WOMEN = {"mrs", "ms", "miss", "frau", "mme", "madame", "sra", "senora"}
_GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "ii": "jr", "iii": "iii", "iv": "iv"}
_NOT_NAMES = {*_TITLES, *_MEN, *_WOMEN, *_GENERATIONS}
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "'": None, "’": None})


class Name(NamedTuple):
    """The words of a name, given name first, and what tells relatives of that name apart."""

    words: tuple[str, ...]
    generation: str
    title: str


@lru_cache(1 << 18)
def parsed(name: str) -> Name:
    """A name without its case, accents, punctuation and titles.

    >>> parsed("Müller, Dr. Zoë").words
    ('zoe', 'muller')
    """
    text = name.casefold().translate(_PLAIN_LETTERS)
    if not text.isascii():
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    surname, _, rest = text.partition(",")
    words = re.findall(r"\w+", f"{rest} {surname}")
    if _NOT_NAMES.isdisjoint(words):
        return Name(tuple(words), "", "")
    generation = next((_GENERATIONS[word] for word in words if word in _GENERATIONS), "")
    title = "mr" if _MEN.intersection(words) else "ms" if _WOMEN.intersection(words) else ""
    return Name(tuple(word for word in words if word not in _NOT_NAMES), generation, title)


def alike(first: str, second: str) -> bool:
    """Whether one name is the other, or a shorter form of it. A blank name is like any.

    >>> alike("A. Lee", "Lee, Ann Marie"), alike("Ann Lee", "Ben Lee"), alike("Al Lee Sr.", "Al Lee Jr.")
    (True, False, False)
    """
    if first == second or not (first and second):
        return True
    one, other = parsed(first), parsed(second)
    return not _are_relatives(one, other) and (_within(one.words, other.words) or _within(other.words, one.words))


def fuller(first: str, second: str) -> str:
    """Of two names that are `alike`, the one that says more. Otherwise the first."""

    def fullness(name: str) -> tuple[int, bool]:
        return len(spelling(name)), bool(parsed(name).title)

    return max(first, second, key=fullness) if alike(first, second) else first


def same_given_name(first: str, second: str) -> bool:
    one, other = parsed(first), parsed(second)
    return bool(one.words) and one.words[:1] == other.words[:1] and not _are_relatives(one, other)


def share_a_word(first: str, second: str) -> bool:
    one, other = parsed(first), parsed(second)
    return not set(one.words).isdisjoint(other.words) and not _are_relatives(one, other)


def distance(first: str, second: str) -> int:
    """How many words only one of the names has."""
    return len(set(parsed(first).words) ^ set(parsed(second).words))


def spelling(name: str) -> str:
    """One text for a name, whatever the order of its words."""
    found = parsed(name)
    return " ".join([*sorted(found.words), found.generation]).strip()


def _are_relatives(one: Name, other: Name) -> bool:
    return one.generation != other.generation or {one.title, other.title} == {"mr", "ms"}


def _within(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """Whether each word of `short` is in `long`, or is the initial of one of its other words."""
    initials = {word[0] for word in long if word not in short}
    return all(word in long or word in initials for word in short)
