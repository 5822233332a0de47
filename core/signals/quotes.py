"""The passages behind a match, as they are shown."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.signals.meaning import PassageIndex
from core.signals.sensitive import blanked
from core.wording import shortened

_LONGEST = 140  # characters
_REST = "Likeness of their other words"


@dataclass(frozen=True, eq=False)
class Quotes:
    """Each person's best passages, by person and then best first. The arrays have an entry for each.

    Attributes:
        held: Its place in the arrays of `index.passages`.
        is_clear: Whether it is evidence.
        typed: The words that are shown even if they are sensitive.
    """

    index: PassageIndex
    held: np.ndarray
    amounts: np.ndarray
    is_clear: np.ndarray
    typed: Collection[str]

    @property
    def rows(self) -> np.ndarray:
        """Whose each is."""
        return self.index.passages.person[self.held]

    def scaled(self, factors: np.ndarray) -> "Quotes":
        """Each person's amounts multiplied by their factor."""
        return replace(self, amounts=self.amounts * factors[self.rows])

    def of_source(self, source: str) -> np.ndarray:
        """What the passages of one source give each person."""
        is_of_source = np.array([field.source == source for field in self.index.fields], bool)
        return self._totals(is_of_source[self.index.passages.field[self.held]])

    @property
    def of_evidence(self) -> np.ndarray:
        """What the passages that are evidence give each person."""
        return self._totals(self.is_clear)

    def explain(self, rows: np.ndarray, has_reasons: np.ndarray) -> pd.DataFrame:
        """As `itemise`. A passage is named if it is evidence, or is the nearest of someone with no other reasons.

        Its `term` is the quotation, and its `label` reads: Job title: “Accountant”.
        """
        theirs = np.isin(self.rows, rows)
        row, held, is_clear = self.rows[theirs], self.held[theirs], self.is_clear[theirs]
        is_nearest = np.diff(row, prepend=-1) > 0
        named = is_clear | (is_nearest & ~has_reasons[row])
        field = self.index.passages.field[held]
        titles = np.array([each.title for each in self.index.fields], object)[field]
        origins = np.array([each.source for each in self.index.fields], object)[field]

        quotes, labels = np.full(len(row), "", object), np.full(len(row), _REST, object)
        quotes[named] = self._quotes(self.index.passages.passage[held[named]])
        labels[named] = titles[named] + ": “" + quotes[named] + "”"
        labels[named & ~is_clear] = "no clear match; the nearest is " + labels[named & ~is_clear]
        lines = {"row": row, "origin": pd.array(origins, "str"), "source": np.where(named, "", "rest")}
        return pd.DataFrame({**lines, "term": quotes, "label": labels, "amount": self.amounts[theirs]})

    def _totals(self, counted: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows[counted], self.amounts[counted], self.index.people)

    def _quotes(self, passages: np.ndarray) -> list[str]:
        distinct = np.unique(passages)
        texts = self.index.passages.texts.array[distinct].tolist()
        shown = dict(zip(distinct, map(self._shown, texts, self.index.holds_sensitive[distinct]), strict=True))
        return [shown[passage] for passage in passages]

    def _shown(self, text: str, holds_sensitive: bool) -> str:
        """A work is known by its title, which is its first sentence."""
        text = re.split(r"(?<=\w{3}[.?!])\.? ", text, maxsplit=1)[0].rstrip(".")
        if holds_sensitive:
            text = blanked(text, self.typed)
        return shortened(text, _LONGEST)
