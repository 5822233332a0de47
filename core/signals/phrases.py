"""What the user typed: short alternatives, or one brief."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from core.errors import InputError
from core.signals.fields import Tells
from core.signals.spelling import split_words
from core.signals.tokens import lemmas_of
from core.signals.wordlists import NAMES, ROLE_WORDS, STOP_WORDS

LONGEST_TEXT = 10_000
_MOST_WORDS = 4  # not counting stop words: with more, a phrase is a brief
_MOST_ALTERNATIVES = 50


@dataclass(frozen=True)
class Phrase:
    text: str

    @cached_property
    def all_words(self) -> list[str]:
        """Folded, in order."""
        return split_words(pd.Series([self.text], dtype="str"))[0]

    @cached_property
    def words(self) -> list[str]:
        """Less the stop words. One that stands alone or in capitals is a name, such as “IT” or “Go”."""
        names = {word.lower() for word in re.findall(r"\b[A-Z]{2,}\b", self.text)} if not self.text.isupper() else set()
        words = [word for word in self.all_words if word not in STOP_WORDS or word in names]
        return list(dict.fromkeys(words or self.all_words[: len(self.all_words) == 1]))

    @property
    def is_brief(self) -> bool:
        return len(self.words) > _MOST_WORDS

    @property
    def halves(self) -> list[str]:
        """The words of which no one alone is a match. “Spanish” is all of “Spanish speakers”, which so has none."""
        subject = [word for word in self.words if word.removesuffix("s") not in ROLE_WORDS]
        return subject if len(subject) > 1 and not self.is_brief else []

    @property
    def names(self) -> list[frozenset[str]]:
        """The spellings of each language or day in it. To the model, “French” is much the same as “Spanish”."""
        return [NAMES[name] for word in self.words for name in {word, word.removesuffix("s")} & NAMES.keys()]

    @property
    def has_meaning(self) -> bool:
        """The model reads a lone “IT” as “it”, and makes nothing of “R”."""
        return any(len(word) > 1 and word not in STOP_WORDS for word in self.all_words)


def check_length(text: str, what: str = "The text to search for") -> None:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{what} has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}. Shorten it.")


def phrases_of(text: str) -> list[Phrase]:
    """Commas, semicolons and line breaks separate alternatives, if all of them are short."""
    check_length(text)
    pieces = dict.fromkeys(" ".join(piece.split()) for piece in re.split(r"[,;\n]", text))
    phrases = [phrase for phrase in map(Phrase, pieces) if phrase.words]
    if len(phrases) > _MOST_ALTERNATIVES or any(phrase.is_brief for phrase in phrases):
        return [Phrase(" ".join(text.split()))]
    return phrases


@dataclass(frozen=True)
class Query:
    """A typed text with the user's edits to its related terms. `wanted` says whether it is a cause or a skill."""

    phrases: list[Phrase]
    added: list[Phrase]
    struck: list[Phrase]
    wanted: Tells

    @classmethod
    def of(cls, text: str, added: Iterable[str], struck: Iterable[str], wanted: Tells) -> "Query":
        def tidy(terms: Iterable[str]) -> list[Phrase]:
            return [Phrase(term.strip()) for term in terms if term.strip()]

        return cls(phrases_of(text), tidy(added), tidy(struck), wanted)

    @cached_property
    def typed(self) -> set[str]:
        """The words that the user asked for, as spelt and as lemmas."""
        return {word for each in (*self.phrases, *self.added) for word in (*lemmas_of(each.text), *each.all_words)}
