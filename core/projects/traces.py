"""What shows who somebody is, in a row or a text, and how to blank it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.pool import IDENTIFIERS, Pool, contact
from core.pool.identity import Person, near, persons, phone_keys
from core.pool.marks import Marker, id_marks, marks_of, telling_marks
from core.readers.columns import alias

ERASED = "[erased]"
# Patterns that are looked for in whole columns have no \s, \w or \d, for which pandas turns to a far slower engine.
ANY_ADDRESS = "@|[^ ]/"
_SPACES = f"[{''.join(filter(str.isspace, map(chr, range(0x3001))))}]"
_PHONE_GAP = "[ ()./-]{0,2}"
_PHONE_PREFIX = f"[+(]{{0,2}}(?:[0-9]{_PHONE_GAP}){{0,6}}"
_CAPITALISED = r"[^\W\d_a-z]\w*(?:[-'’]\w\w+)*"
_PARTICLE = "(?:van|von|de[nrl]?|d[aiu]|l[ae]|al|bin) "
_CAPITALISED_RUN = re.compile(rf"\b{_CAPITALISED}(?: (?:{_PARTICLE})*{_CAPITALISED})+")
_LONGEST_NAME = 4  # words
# An email address, an @handle or a profile link.
_ADDRESS = re.compile(
    r"(?<![\w.+-])(?:(?P<email>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)"
    r"|(?:https?://)?(?P<server>[\w-]+(?:\.[\w-]+)+)/(?:profile/|in/|users/|@)?(?P<page>\w+(?:[.-]\w+)*)\S*)"
    r"|@(?P<handle>\w+(?:[.-]\w+)*(?:@[\w-]+(?:\.[\w-]+)+)?)"
)


@dataclass(frozen=True)
class Traces:
    """What would show who somebody is in a text, and what is kept to recognise them by.

    Attributes:
        words: Patterns for their full name and their phone numbers, where those are nobody else's.
        marks: All that is kept. An address shared with somebody else is marked together with the name.
    """

    addresses: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    marks: frozenset[str] = frozenset()

    @classmethod
    def of(cls, pool: Pool, person: str, staying: pd.DataFrame, mark: Marker) -> "Traces":
        """Those in one version of the list. Those `staying` on today's list may since have come to share some."""
        theirs = row_of(pool, person)
        if theirs.empty:
            return cls()
        crowds = pool.people[pool.people.index != person], staying
        nearby = (pd.concat([theirs, crowd[near(crowd, theirs)]]) for crowd in crowds)
        telling = set.intersection(*(telling_marks(rows, [person], mark)[person] for rows in nearby))
        others = pd.concat(crowd[~crowd.index.isin(duplicates(crowd, theirs, telling, mark))] for crowd in crowds)

        name = theirs["name"].fillna("").iloc[0]
        numbers = _numbers(theirs, pool.own[pool.own.index == person])
        spellings = _name_patterns(name, others["name"])
        words = [*spellings, *_phone_patterns(numbers, others["phone"])]
        marks = telling | id_marks(person, name, mark)
        if spellings:
            marks.add(_name_mark(_words_of(name), mark))
        return cls(frozenset(addresses_of(theirs)), frozenset(words), frozenset(marks))

    @classmethod
    def named_in(
        cls, columns: Iterable[pd.Series], staying: pd.Series, marks: Collection[str], mark: Marker
    ) -> "Traces":
        """The names in these texts that were marked at an erasure, unless somebody who is `staying` has them too."""
        texts = "\n".join(text for cells in columns for text in _with_capitalised_words(cells))
        names = {name for run in set(_CAPITALISED_RUN.findall(texts)) for name in _stretches(run.split())}
        erased = (" ".join(name) for name in names if _name_mark(name, mark) in marks)
        return cls(words=frozenset(pattern for name in erased for pattern in _name_patterns(name, staying)))

    def __or__(self, other: "Traces") -> "Traces":
        return Traces(self.addresses | other.addresses, self.words | other.words, self.marks | other.marks)

    def blank(self, text: str) -> str:
        """A note or a setting with them blanked."""
        return self.without_words(address_blanker(self.addresses.__contains__)(text))

    def blanked(self, texts: pd.Series) -> pd.Series:
        """Many texts with their name and numbers blanked."""
        return rewrite(texts, self.words, self.without_words)

    def without_words(self, text: str) -> str:
        return _whole_words(self.words).sub(ERASED, text) if self.words else text


def row_of(pool: Pool, person: str) -> pd.DataFrame:
    """Their row, if any, in a version of the list. That may hold no more of them than a stop."""
    departed = contact.departed(pool)
    return pd.concat([pool.people[pool.people.index == person], departed[departed.index == person]])


def duplicates(people: pd.DataFrame, rows: pd.DataFrame | None, marks: Collection[str], mark: Marker) -> set[str]:
    """The ids of those who have any of these marks. The `rows` that the marks were made from narrow the search."""
    return marked(persons(people if rows is None else people[near(people, rows)]), marks, mark)


def marked(people: Mapping[str, Person], marks: Collection[str], mark: Marker) -> set[str]:
    return {one for one, who in people.items() if any(each in marks for each in marks_of(one, who, mark))}


def address_blanker(is_erased: Callable[[str], bool]) -> Callable[[str], str]:
    def blank(match: re.Match[str]) -> str:
        address = match["email"] or match["handle"] or match["page"]
        spellings = [address, f"{address}@{match['server']}"] if match["page"] else [address]
        return ERASED if any(is_erased(spelling.lower()) for spelling in spellings) else match[0]

    return lambda text: _ADDRESS.sub(blank, text)


def _words_of(name: str) -> list[str]:
    """With the surname last."""
    surname, _, given = name.partition(",")
    return f"{given} {surname}".split()


def _name_mark(words: Sequence[str], mark: Marker) -> str:
    return mark("name in a text", " ".join(words).lower())


def _with_capitalised_words(cells: pd.Series) -> list[str]:
    """The different texts in which a word with a capital follows another word."""
    distinct = pc.unique(pa.array(cells.array, pa.large_string()))
    return distinct.filter(pc.match_substring_regex(distinct, r"[\pL.] \p{Lu}")).to_pylist()


def _stretches(words: list[str]) -> Iterator[tuple[str, ...]]:
    """The neighbouring words that could be a full name."""
    for length in range(2, min(len(words), _LONGEST_NAME) + 1):
        for start in range(len(words) - length + 1):
            yield tuple(words[start : start + length])


def _name_patterns(name: str, others: pd.Series) -> list[str]:
    """The name with the surname last or first. None for a single word, or a name that is part of one of the others."""
    *first, last = map(re.escape, _words_of(name) or [""])
    if not first:
        return []
    gap = f"{_SPACES}+"
    rest = gap.join(first)
    patterns = [f"{rest}{gap}{last}", f"{last},{_SPACES}*{rest}", gap.join(map(re.escape, name.split()))]
    whole = _whole_words(patterns)
    return [] if any(map(whole.search, others[others.str.contains(last, case=False)].tolist())) else patterns


def _whole_words(patterns: Collection[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(sorted(patterns))})(?!\w)", re.IGNORECASE)


def _numbers(row: pd.DataFrame, own: pd.DataFrame) -> set[str]:
    """The key of each of somebody's phone numbers, from their row of people and their row of the user's sheet."""
    headers = [header for header in own if (alias(header) or ("",))[0] == "phone"]
    cells = [*row["phone"], *own[headers].to_numpy().ravel()]
    return set(phone_keys(pd.Series(cells, dtype="str")).dropna())


def _phone_patterns(numbers: set[str], others: pd.Series) -> list[str]:
    """Each number, however it is spaced and whatever its prefix, unless it is one of the others too."""
    shared = set(phone_keys(others.dropna()).tolist()) if numbers else set()
    return [_PHONE_PREFIX + _PHONE_GAP.join(digits) for digits in numbers - shared]


def addresses_of(people: pd.DataFrame) -> set[str]:
    return {value for kind in IDENTIFIERS for value in people[kind].dropna().str.strip().str.lower().tolist()}


def rewrite(texts: pd.Series, hints: Collection[str], change: Callable[[str], str]) -> pd.Series:
    """Change the texts that have any of the patterns `hints`. Each distinct one is read once."""
    if not hints:
        return texts
    distinct = pd.Series(texts.unique(), dtype="str")
    hinted = distinct[distinct.str.contains("|".join(hints), case=False)].tolist()
    changed = {text: new for text in hinted if (new := change(text)) != text}
    if not changed:
        return texts
    where = texts.isin(changed)
    texts = texts.copy()
    texts[where] = texts[where].map(changed).tolist()
    return texts
