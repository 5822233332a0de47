"""The terms of all sources side by side, and which of them set a group of people apart."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import scipy.sparse as sp

from core.signals.counts import Counts, binary, inverse, row_sums, with_values
from core.signals.sources import SOURCES, Kind, of_kind

NAMED = tuple(of_kind(Kind.NAMES))
_CROWDING = 0.15  # the power by which a source is marked down for supplying many terms
_LEAST_VARIANCE = 0.007
_MOST_COUNTED = 255  # so that a count takes one byte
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
        self.sources = list(sources)
        self.present = np.array([counts.present for counts in sources.values()], bool).reshape(-1, people).T
        kept = [_Kept.of(counts, SOURCES[name].deliberate) for name, counts in sources.items()]
        self.source_of = np.repeat(np.arange(len(kept)), [len(each.terms) for each in kept])
        self.terms = _joined([each.terms for each in kept])
        self.labels = _joined([each.labels for each in kept])
        self.named = np.flatnonzero(np.isin(self.sources, NAMED)[self.source_of])
        self.names = self.terms[self.named]
        self.mean, self.spread = np.hstack([np.zeros((2, 0), np.float32), *(each.summary() for each in kept)])

        nothing = sp.csr_array((0, people), dtype=np.uint8)
        self._by_term = sp.vstack([nothing, *(each.by_term for each in kept)], format="csr")
        del kept
        self._by_person = self._by_term.T.tocsr()
        self.holders = np.diff(self._by_term.indptr)

    def values(self, features: np.ndarray) -> np.ndarray:
        """Everyone by these features, dense."""
        return _logs(self._by_term[features]).toarray().T

    def distinctive(self, groups: np.ndarray, leaning: np.ndarray, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each group, up to `count` features that its members hold far more than others do, and their strengths.

        A row of `groups` weighs each person: above 0 for a member, below 0 for a counter-example. A feature's z-score
        is multiplied by its `leaning`. Strength is the square of that, less where one source supplies many features.
        """
        people = np.flatnonzero(groups.any(axis=0))
        weights = groups[:, people].astype(np.float32)
        members = weights > 0
        least = members.sum(axis=1, keepdims=True).clip(1, 2)
        rows = self._by_person[people]
        # Only a feature that some group's members share can be picked.
        is_shared = np.bincount(rows.indices, minlength=len(leaning)) >= least.min()
        candidates = np.flatnonzero(is_shared & (leaning != 0))
        column = np.full(len(leaning), len(candidates), np.int32)  # a last, spare column takes all other features
        column[candidates] = np.arange(len(candidates))
        held = sp.csr_array((rows.data, column.take(rows.indices), rows.indptr), (len(people), len(candidates) + 1))
        sums = (weights @ _logs(held))[:, :-1]
        holders = (members.astype(np.float32) @ binary(held))[:, :-1]

        # Each source is judged among those members who have it.
        source, present = self.source_of[candidates], self.present[people]
        excess = sums - (weights @ present).take(source, axis=1) * self.mean[candidates]
        excess *= inverse(np.sqrt(weights**2 @ present)).take(source, axis=1) * (holders >= least)
        scores = excess * (leaning[candidates] / self.spread[candidates])
        return [self._strongest(candidates, z, count) for z in scores]

    def _strongest(self, features: np.ndarray, z: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        best = np.flatnonzero(z > max(np.partition(z, -count - 1)[-count - 1] if len(z) > count else 0, 0))
        source = self.source_of[features[best]]
        return features[best], z[best] ** 2 * np.bincount(source)[source] ** -_CROWDING

    def as_evidence(self, features: np.ndarray, amounts: np.ndarray) -> list[Evidence]:
        """Split a table of people by these features into its sources."""
        terms = self.terms[features].to_numpy()
        labels = self.labels[features].to_numpy()
        source = self.source_of[features]
        groups = ((self.sources[each], source == each) for each in np.unique(source))
        return [Evidence(name, amounts[:, here], terms[here], labels[here]) for name, here in groups]


class _Kept(NamedTuple):
    """The terms of one source that enough people hold.

    Attributes:
        by_term: Terms by people, with a byte for each count.
        with_source: How many people have anything in the source.
    """

    by_term: sp.csr_array
    terms: pd.Index
    labels: pd.Index
    with_source: int

    @classmethod
    def of(cls, counts: Counts, deliberate: bool) -> "_Kept":
        matrix = counts.matrix
        small = np.minimum(matrix.data, _MOST_COUNTED, out=np.empty(matrix.nnz, np.uint8), casting="unsafe")
        by_term = with_values(matrix, small).T.tocsr()
        fewest = (1 if deliberate else 2) + matrix.shape[0] // _PEOPLE_PER_HOLDER
        kept = np.flatnonzero(np.diff(by_term.indptr) >= fewest)
        return cls(by_term[kept], counts.terms[kept], counts.labels[kept], int(counts.present.sum()))

    def summary(self) -> np.ndarray:
        """Each term's mean, and its spread."""
        logs = _logs(self.by_term)
        mean = row_sums(logs) / self.with_source
        logs.data **= 2
        variance = row_sums(logs) / self.with_source - mean**2
        return np.array([mean, np.sqrt(variance.clip(0) + _LEAST_VARIANCE)])


def _joined(names: list[pd.Index]) -> pd.Index:
    """In one piece, or Arrow would join the pieces at every look-up."""
    pieces = pa.chunked_array(pd.Series(pd.Index([], dtype="str").append(names)))
    return pd.Index(pieces.combine_chunks(), dtype="str")


def _logs(counts: sp.csr_array) -> sp.csr_array:
    return with_values(counts, np.log1p(counts.data, dtype=np.float32))
