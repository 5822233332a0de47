"""The terms of all sources side by side, and which of them set a group of people apart."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.counts import Counts, binary, in_parallel, inverse, with_values
from core.signals.sources import SOURCES, Kind, of_kind

NAMED = tuple(of_kind(Kind.NAMES))
_CROWDING = 0.15  # the power by which a source is marked down for supplying many terms
_LEAST_VARIANCE = 0.007
_PEOPLE_PER_HOLDER = 1500  # in a large pool, a term needs more holders to be worth learning from


class Evidence(NamedTuple):
    """What some terms of one source give each person. `amounts` is people by terms."""

    source: str
    amounts: np.ndarray
    terms: np.ndarray
    labels: np.ndarray

    def of(self, rows: np.ndarray) -> "Evidence":
        return self._replace(amounts=self.amounts[rows])

    def scaled(self, factors: np.ndarray) -> "Evidence":
        """Each person's amounts multiplied by their factor."""
        return self._replace(amounts=self.amounts * factors.astype(self.amounts.dtype)[:, None])


def itemise(evidence: Iterable[Evidence], rows: np.ndarray) -> pd.DataFrame:
    """One line for each of these people and each term that gave them anything. `evidence` is theirs alone.

    The columns are those of `named_features`, but that `origin`, the source whose part it is, stands for `part`.
    """
    lines: dict[tuple[str, str, str], np.ndarray] = {}
    for source, amounts, terms, labels in evidence:
        for term, label, column in zip(terms, labels, amounts.T, strict=True):
            lines[source, term, label] = lines.get((source, term, label), 0) + column
    table = np.array(list(lines.values()), float).reshape(len(lines), len(rows))
    line, person = np.nonzero(table)
    source, term, label = (pd.array([key[place] for key in lines], "str")[line] for place in range(3))
    columns = {"origin": source, "source": source, "term": term, "label": label, "amount": table[line, person]}
    return pd.DataFrame({"row": rows[person], **columns})


class Features:
    """A person's value for a term is log(1 + count).

    Attributes:
        sources: The names of the sources, and `source_of` each feature's place among them.
        present: People by sources: who has anything there.
        mean: Each feature's mean among those who have its source.
        spread: Its standard deviation among them, raised a little so that the rarest terms do not look decisive.
    """

    def __init__(self, sources: dict[str, Counts], people: int) -> None:
        self.sources, self._counts = list(sources), list(sources.values())
        held = np.array([np.diff(counts.matrix.indptr) for counts in self._counts]).reshape(-1, people)
        self.present = held.T > 0
        kept = [
            np.flatnonzero(counts.holders >= (1 if SOURCES[name].deliberate else 2) + people // _PEOPLE_PER_HOLDER)
            for name, counts in sources.items()
        ]
        self._starts = np.cumsum([0, *map(len, kept)])
        self.source_of = np.repeat(np.arange(len(kept)), np.diff(self._starts))
        self.terms, self.labels, self.holders = pd.Index([], dtype="str"), pd.Index([], dtype="str"), np.zeros(0, int)
        self._places = [np.full(counts.matrix.shape[1], -1, np.int32) for counts in self._counts]
        for counts, columns, places, start in zip(self._counts, kept, self._places, self._starts, strict=False):
            places[columns] = start + np.arange(len(columns))
            self.terms, self.labels = (
                self.terms.append(counts.terms[columns]),
                self.labels.append(counts.labels[columns]),
            )
            self.holders = np.r_[self.holders, counts.holders[columns]]
        self.named = np.flatnonzero(np.isin(self.sources, NAMED)[self.source_of])
        self.names = self.terms[self.named]
        self.mean, self.spread = np.zeros((2, len(self.terms)), np.float32)
        self._by_term = in_parallel(lambda source: self._summarise(source, kept[source]), range(len(kept)))

    def _summarise(self, source: int, columns: np.ndarray) -> sp.csr_array:
        """Fill in one source's means and spreads, and return its counts as features by people, a byte each."""
        matrix, everyone = self._counts[source].matrix, np.ones(len(self.present), np.float32)
        small = np.minimum(matrix.data, 255, out=np.empty(matrix.nnz, np.uint8), casting="unsafe")
        logs, share = with_values(matrix, np.log1p(small, dtype=np.float32)), 1 / max(self.present[:, source].sum(), 1)
        here = slice(*self._starts[source : source + 2])
        self.mean[here] = (everyone @ logs)[columns] * share
        logs.data **= 2
        self.spread[here] = np.sqrt(
            ((everyone @ logs)[columns] * share - self.mean[here] ** 2).clip(0) + _LEAST_VARIANCE
        )
        del logs
        return with_values(matrix, small).T.tocsr()[columns]

    def values(self, features: np.ndarray) -> np.ndarray:
        """Everyone by these features, dense."""
        counts = np.zeros((len(features), len(self.present)), np.uint8)
        for row, feature, source in zip(counts, features, self.source_of[features], strict=True):
            by_term, place = self._by_term[source], feature - self._starts[source]
            cells = slice(*by_term.indptr[place : place + 2])
            row[by_term.indices[cells]] = by_term.data[cells]
        return np.log1p(counts, dtype=np.float32).T

    def distinctive(self, groups: np.ndarray, leaning: np.ndarray, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each group, up to `count` features that its members hold far more than others do, and their strengths.

        A row of `groups` weighs each person: above 0 for a member, below 0 for a counter-example. A feature's z-score
        is multiplied by its `leaning`. Strength is the square of that, less where one source supplies many features.
        """
        people = np.flatnonzero(groups.any(axis=0))
        weights = groups[:, people].astype(np.float32)
        members = weights > 0
        least = members.sum(axis=1, keepdims=True).clip(1, 2)
        features, scores = [np.zeros(0, int)], [np.zeros((len(groups), 0))]
        for source, counts in enumerate(self._counts):
            start, end = self._starts[source : source + 2]
            if not leaning[start:end].any():
                continue
            rows = counts.matrix[people]
            # Only a feature that some group's members share can be picked. All other terms land in an extra column.
            places = self._places[source]
            held_enough = np.bincount(rows.indices, minlength=len(places)) >= least.min()
            terms = np.flatnonzero(held_enough & (places >= 0))
            column = np.full(len(places), len(terms), np.int32)
            column[terms] = np.arange(len(terms))
            cells = np.log1p(np.minimum(rows.data, 255)), column[rows.indices], rows.indptr
            held = sp.csr_array(cells, (len(people), len(terms) + 1))
            sums = (weights @ held)[:, :-1]
            holders = (members.astype(np.float32) @ binary(held))[:, :-1]
            here, there = places[terms], weights * self.present[people, source]
            excess = sums - there.sum(axis=1, keepdims=True) * self.mean[here]
            excess *= inverse(np.linalg.norm(there, axis=1, keepdims=True)) * (holders >= least)
            features.append(here)
            scores.append(excess * (leaning[here] / self.spread[here]))
        candidates = np.concatenate(features)
        return [self._strongest(candidates, z, count) for z in np.hstack(scores)]

    def _strongest(self, features: np.ndarray, z: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        best = np.flatnonzero(z > max(np.partition(z, -count - 1)[-count - 1] if len(z) > count else 0, 0))
        source = self.source_of[features[best]]
        return features[best], z[best] ** 2 * np.bincount(source)[source] ** -_CROWDING

    def as_evidence(self, features: np.ndarray, amounts: np.ndarray) -> list[Evidence]:
        """Split a table of people by these features into its sources."""
        terms, labels, source = (
            self.terms[features].to_numpy(),
            self.labels[features].to_numpy(),
            self.source_of[features],
        )
        groups = ((self.sources[each], source == each) for each in np.unique(source))
        return [Evidence(name, amounts[:, here], terms[here], labels[here]) for name, here in groups]
