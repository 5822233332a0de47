"""How near each of a pool's passages is to a phrase, and how clearly it is on that very subject."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.progress import Progress
from core.signals.build import Signals
from core.signals.counts import inverse, tally
from core.signals.encoder import Encoder, Meanings
from core.signals.passages import SHORT, Passages
from core.signals.phrases import Phrase
from core.signals.sensitive import blanked, sensitive_in
from core.signals.spelling import Likeness, Spelling
from core.signals.vectors import Vectors
from core.signals.wordlists import JOB_INITIALS, STOP_WORDS
from core.wording import folded

CLEAR = 0.265  # the clarity from which a passage is evidence
# A few words alone are read by their spelling. In a sentence, they are read as a subject.
_CONTEXTS = ("expert in {}", "a job in {}", "about {}")
_VAGUENESS = 0.6  # how much of a passage's usual closeness is taken off its cosine, to give its clarity
_HALF_PHRASE = 0.1  # what it costs a passage to hold one of the words, and to be nearer to it than to them all
_CLEAR_LETTERS = 0.2  # the likeness in characters from which a passage is evidence of a brief
_CROWD, _ABOVE_CROWD = 200, 0.2  # among so many passages, evidence is this far above the upper quartile
_UPPER_QUARTILE = 0.75
_LETTERS = 0.4  # the weight of likeness in characters, where the cosine has 1


class Comparison(NamedTuple):
    """A phrase beside each passage.

    Attributes:
        nearness: For the order. It is on one scale for every phrase.
        clarity: For who is found.
        says: Whether it holds the phrase's own words.
    """

    nearness: np.ndarray
    clarity: np.ndarray
    says: np.ndarray


class PassageIndex:
    """A pool's passages, encoded without their sensitive words.

    Attributes:
        keys: Each passage, folded. Those with one key are one value, if they are short enough to be a value.
        person_letters: Compares a phrase with all of each person's passages together.
    """

    def __init__(self, signals: Signals, encoder: Encoder, vectors: Vectors, progress: Progress) -> None:
        self._encoder = encoder
        self._vectors = vectors
        self.fields = signals.fields
        self.people = len(signals.ids)
        self.passages = passages = Passages.of(signals.fields, self.people)
        texts = passages.texts
        self.keys = folded(texts)

        self._sensitive = _sensitive_words(texts)
        self.holds_sensitive = np.isin(np.arange(len(texts)), self._sensitive.index)
        safe = texts.mask(self.holds_sensitive, texts[self.holds_sensitive].map(_for_encoding))
        self._has_words = (safe != "").to_numpy()
        self.is_value = (texts.str.count(" ") < SHORT).to_numpy() & ~self.holds_sensitive
        spelt_out = safe.mask(self.is_value, safe[self.is_value].map(_spelt_out))
        self._meanings = vectors.of(spelt_out.tolist(), encoder, progress)

        self._spelling = Spelling(texts)
        runs = (Spelling(safe) if len(self._sensitive) else self._spelling).runs()
        self._letters = Likeness(runs)
        self.person_letters = Likeness(runs.pooled(tally(passages.person, passages.passage, (self.people, len(texts)))))

        of_works = np.array([field.whole for field in signals.fields], bool)[passages.field]
        self._is_snippet = np.bincount(passages.passage[of_works], minlength=len(texts)) == 0

    def meanings_with(self, typed: Collection[str]) -> tuple[Meanings, np.ndarray]:
        """The passages' meanings with the typed sensitive words put back, and which of them have any words left."""
        rows = self._sensitive.index[self._sensitive.isin(list(typed))].unique()
        if rows.empty:
            return self._meanings, self._has_words
        texts = [_for_encoding(text, typed) for text in self.passages.texts[rows]]
        vectors, usual, has_words = self._meanings.vectors.copy(), self._meanings.usual.copy(), self._has_words.copy()
        vectors[rows], usual[rows] = self._vectors.of(texts, self._encoder)
        has_words[rows] = True
        return Meanings(vectors, usual), has_words

    def compare(self, phrase: Phrase, meanings: Meanings) -> Comparison:
        letters = self._letters.to(phrase.all_words)
        if phrase.is_brief:
            cosines = meanings.vectors @ phrase_vectors(self._encoder, phrase)[0]
            clarity = cosines + _LETTERS * letters - _VAGUENESS * meanings.usual
            clarity = np.maximum(clarity, letters * CLEAR / _CLEAR_LETTERS)
        elif phrase.has_meaning:
            cosines, clarity = self._compare_short(phrase, meanings)
        else:
            cosines, clarity = np.zeros((2, len(letters)))
        if self._is_snippet.sum() >= _CROWD:  # to an English model, any two German sentences are alike
            crowd = np.quantile(clarity[self._is_snippet], _UPPER_QUARTILE)
            clarity[self._is_snippet] -= max(crowd + _ABOVE_CROWD - CLEAR, 0)
        return Comparison(cosines + _LETTERS * letters, clarity, self._saying(phrase))

    def named(self, terms: Collection[Phrase]) -> np.ndarray:
        """The passages that struck or added terms stand for: the value that each is, or else all that say it."""
        named = np.zeros(len(self.keys), bool)
        for term in terms:
            same = (self.keys == folded(pd.Series([term.text])).iloc[0]).to_numpy()
            named |= same if same.any() else self._saying(term)
        return named

    def _compare_short(self, phrase: Phrase, meanings: Meanings) -> tuple[np.ndarray, np.ndarray]:
        subject, whole, *halves = phrase_vectors(self._encoder, phrase) @ meanings.vectors.T
        # A passage that is nearer to one word than to the phrase belongs to that word: “Banker” is no “food bank”.
        excess = np.max([whole, *halves], axis=0) - whole
        holds = [self._spelling.holding_stem(word) for word in phrase.halves]
        partial = np.any([held & (half > whole) for held, half in zip(holds, halves, strict=True)], axis=0)
        clarity = subject - excess - _HALF_PHRASE * partial - _VAGUENESS * meanings.usual
        for spellings in phrase.names:
            unnamed = ~np.any([self._spelling.holding(word) for word in spellings], axis=0)
            clarity[unnamed] = 0
        return whole - excess, clarity

    def _saying(self, phrase: Phrase) -> np.ndarray:
        """Which passages hold the phrase's own words."""
        if phrase.is_brief or not phrase.words:
            return np.zeros(len(self.keys), bool)
        says = self._spelling.saying(phrase.words)
        for word in STOP_WORDS.intersection(phrase.words):  # a name only in capitals, or by itself
            texts = self.passages.texts[says]
            says[says] = texts.str.contains(rf"\b{word.upper()}\b") | (texts.str.lower() == word)
        return says


@lru_cache(8)
def phrase_vectors(encoder: Encoder, phrase: Phrase) -> np.ndarray:
    """A brief's vector. For a short phrase: its vector as a subject, as it stands, and those of its halves."""
    if phrase.is_brief:
        return encoder.encode([phrase.text])
    alone = np.vstack([encoder.encode([phrase.text]), encoder.encode_words(phrase.halves)])
    subject = alone[0] + encoder.encode([context.format(phrase.text) for context in _CONTEXTS]).sum(axis=0)
    return np.vstack([subject * inverse(np.linalg.norm(subject, axis=0, keepdims=True)), alone])


def _sensitive_words(texts: pd.Series) -> pd.Series:
    """The sensitive lemmas in some texts, by the row of each text."""
    words = texts.astype(object).str.findall(r"#?[^\W\d_]+").explode().dropna()
    found = {word: list(lemmas) for word in words.unique() if (lemmas := sensitive_in(word))}
    return words[words.isin(list(found))].map(found).explode()


def _spelt_out(value: str) -> str:
    """The model makes little of initials."""
    return re.sub(r"\b[A-Z]{2,4}\b", lambda initials: JOB_INITIALS.get(initials[0], initials[0]), value)


def _for_encoding(text: str, typed: Collection[str] = ()) -> str:
    text = " ".join(blanked(text, typed, blank="").split())
    return text if any(map(str.isalpha, text)) else ""
