"""Matching by characters, in any script and whatever the accents."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from core.signals.counts import Counts, tally
from core.signals.tokens import MARKS
from core.wording import folded

_WORD = re.compile(rf"[^\W_](?:[^\W_]|[{MARKS}+#]|&(?=\w))*")
_RUN_LENGTHS = (4, 5)
_LONGEST_WORD = 200
_COMPOUND = 9  # letters: a word so long is also found at the start of another, as “Datenschutz” in “Datenschutzrecht”
_SHORTEST_STEM, _LONGEST_ENDING = 5, 3
_GAP = 1  # other words that may stand among those of a phrase
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")  # Thai, Lao, Japanese and Chinese


def split_words(texts: pd.Series) -> list[list[str]]:
    """Each text's words, folded. “C++”, “C#” and “R&D” stay whole."""
    return [_WORD.findall(text) for text in folded(texts).tolist()]


class Spelling:
    """The words of some passages."""

    def __init__(self, texts: pd.Series) -> None:
        self._words = split_words(texts)
        codes, self._vocabulary = pd.factorize(pd.Index(list(chain.from_iterable(self._words)), dtype="str"))
        self._column = {word: column for column, word in enumerate(self._vocabulary.tolist())}
        rows = np.repeat(np.arange(len(texts)), np.array([len(words) for words in self._words], int))
        self._by_word = tally(rows, codes, (len(texts), len(self._vocabulary))).tocsc()

    def runs(self) -> Counts:
        """Passages by the runs of four and five characters in their words."""
        runs = pd.Series([_runs(word) for word in self._column], dtype=object).explode().dropna()
        codes, names = pd.factorize(runs.astype("str"), sort=True)
        in_words = tally(runs.index.to_numpy(), codes, (len(self._column), len(names)))
        return Counts(self._by_word.tocsr() @ in_words, names, names)

    def holding(self, word: str) -> np.ndarray:
        """Whether each passage has this folded word, in the singular or the plural."""
        return self._holding_any(self._forms(word))

    def holding_stem(self, word: str) -> np.ndarray:
        """Whether each passage has a word that starts much as this one does: “engineer”, for “engineering”."""
        stem = word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)]
        return self._holding_any(self._vocabulary[self._vocabulary.str.startswith(stem)])

    def _holding_any(self, words: Iterable[str]) -> np.ndarray:
        columns = np.array([self._column[word] for word in words], int)
        found = np.zeros(len(self._words), bool)
        found[self._by_word[:, columns].indices] = True
        return found

    def saying(self, words: Sequence[str]) -> np.ndarray:
        """Whether each passage has all these words close together, in any order."""
        found = np.all([self.holding(word) for word in words], axis=0)
        if len(words) > 1:
            forms = [self._forms(word) for word in words]
            found[found] = [_together(self._words[row], forms) for row in np.flatnonzero(found)]
        return found

    def _forms(self, word: str) -> set[str]:
        vocabulary = self._vocabulary
        if _UNSPACED.search(word):
            return set(vocabulary[vocabulary.str.contains(word, regex=False)])
        forms = {word}
        if len(word) > 2:
            forms |= {word + "s", re.sub("y$", "ies", word), re.sub("(?<=[sxh])$", "es", word)}
        if len(word) > 3:
            forms |= {re.sub("(?<![sw])s$", "", word), re.sub("ies$", "y", word), re.sub("(?<=[sxh])es$", "", word)}
        if len(word) >= _COMPOUND:
            forms.update(vocabulary[vocabulary.str.startswith(word)])
        return forms & self._column.keys()


class Likeness:
    """Cosines of TF-IDF over runs of characters, between a query and each row."""

    def __init__(self, runs: Counts) -> None:
        self._names, self._idf, self._by_run = runs.terms, runs.idf, runs.tfidf().tocsc()
        self._unseen_idf = 1 + np.log(1 + runs.matrix.shape[0])

    def to(self, words: Sequence[str]) -> np.ndarray:
        counts = Counter(run for word in words for run in _runs(word))
        columns = self._names.get_indexer(pd.Index(list(counts), dtype="str"))
        seen = columns >= 0
        weights = (1 + np.log(list(counts.values()))) * np.r_[self._idf, self._unseen_idf][columns]
        return self._by_run[:, columns[seen]] @ (weights[seen] / (np.linalg.norm(weights) or 1))


def _runs(word: str) -> list[str]:
    padded = f" {word[:_LONGEST_WORD]} "
    lengths = (2,) if _UNSPACED.search(word) else _RUN_LENGTHS
    return [padded[start : start + length] for length in lengths for start in range(len(padded) - length + 1)]


def _together(passage: list[str], forms: list[set[str]]) -> bool:
    windows = (passage[start : start + len(forms) + _GAP] for start in range(len(passage)))
    return any(all(not each.isdisjoint(window) for each in forms) for window in windows)
