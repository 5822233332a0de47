"""Known volunteers who resemble a candidate, or could introduce them."""

import numpy as np

from core.signals import SOURCES, Signals

_MOST_VOLUNTEERS = 2000


class Peers:
    """Likeness is the cosine between TF-IDF rows, summed over sources."""

    def __init__(self, signals: Signals, yes: np.ndarray) -> None:
        self._yes, self._knows = yes, signals.knows
        self._rows = np.flatnonzero(yes)[:_MOST_VOLUNTEERS]
        sources = (source for name, source in signals.sources.items() if SOURCES[name].compared)
        self._profiles = [(source, source.tfidf(self._rows)) for source in sources]

    def most_like(self, row: int, count: int = 3) -> np.ndarray:
        likeness = np.zeros(len(self._rows))
        for source, profiles in self._profiles:
            likeness += profiles @ source.tfidf(np.array([row])).toarray()[0]
        likeness[self._rows == row] = 0
        best = np.argsort(-likeness, kind="stable")[:count]
        return self._rows[best[likeness[best] > 0]]

    def linked(self, row: int) -> np.ndarray:
        """Those who follow, mention or repost the person, or the other way round."""
        others = np.sort(self._knows[[row]].indices)
        return others[self._yes[others]]
