"""Known volunteers who resemble a candidate, or could introduce them."""

import numpy as np
import scipy.sparse as sp

from core.signals import SOURCES, Signals
from core.volunteers.circles import TOGETHER

_MOST_VOLUNTEERS = 2000
_CROWD = 30  # people: at a larger shift or event, two of them may never have met


class Peers:
    """Likeness is the cosine between TF-IDF rows, summed over sources."""

    def __init__(self, signals: Signals, yes: np.ndarray) -> None:
        self._yes, self._knows = yes, signals.knows
        self._occasions = _small_occasions(signals)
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
        """Those who shared shifts or events with the person, the most first; then those who follow, mention or
        repost them, or the other way round."""
        closeness = self._occasions @ self._occasions[[row]].toarray()[0]
        closeness[self._knows[[row]].indices] += 0.5
        closeness[row] = 0
        others = np.flatnonzero(closeness * self._yes)
        return others[np.argsort(-closeness[others], kind="stable")]


def _small_occasions(signals: Signals) -> sp.csr_array:
    if signals.history is None:
        return sp.csr_array((len(signals.ids), 0), dtype=np.float32)
    occasions = signals.history.occasions(signals.history.of_kind(*TOGETHER))
    return occasions[:, np.flatnonzero(occasions.sum(axis=0) <= _CROWD)]
