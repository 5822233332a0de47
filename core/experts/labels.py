"""Who is known to be, or not to be, an expert on each topic."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core import learning
from core.signals.counts import inverse, tally

_PARTLY, _WHOLLY = 0.3, 0.7  # shares of people labelled
_RELATED = 0.1  # the least correlation between two topics' labels that joins them in the graph


def topic_key(name: str) -> str:
    """Topic names match whatever their letter case, spacing and final full stop."""
    return " ".join(name.casefold().split()).rstrip(".")


@dataclass(frozen=True, eq=False)
class Labels:
    """People are in the order of `Signals.ids`.

    Attributes:
        topics: Each topic in its commonest spelling.
        yes: People by topics: known experts. It is sparse, since a list may name thousands of topics.
        no: People by topics: known not to be experts.
        labelled: Whose list of topics was filled in, so that a topic missing from it is some sign of a no.
        left_out: Who must not be contacted. They are neither learned from nor ranked.
    """

    topics: tuple[str, ...]
    yes: sp.csc_array
    no: sp.csc_array
    labelled: np.ndarray
    left_out: np.ndarray

    @classmethod
    def of(
        cls,
        expertise: pd.Series,
        not_experts: Mapping[str, Collection[str]] | None = None,
        left_out: np.ndarray | None = None,
    ) -> "Labels":
        """From the `expertise` column by person id, and for some topics the ids of known non-experts, which win."""
        left_out = np.zeros(len(expertise), bool) if left_out is None else left_out
        not_experts = not_experts or {}
        cells = expertise.astype("str").reset_index(drop=True)[~left_out].dropna()
        names = cells.str.split(";").explode().astype("str").str.strip()
        names = names[names != ""]
        commonest_last = names.value_counts().sort_index().sort_values(kind="stable").index
        spelt = {topic_key(name): name for name in [*not_experts, *commonest_last]}
        column = {key: place for place, key in enumerate(sorted(spelt))}

        def table(pairs: list[tuple[int, str]]) -> sp.csc_array:
            rows = np.array([row for row, _ in pairs])
            columns = np.array([column[topic_key(name)] for _, name in pairs])
            return tally(rows, columns, (len(expertise), len(column))).astype(bool).tocsc()

        listed = table(list(names.items()))
        denied = {name: expertise.index.isin(list(ids)) & ~left_out for name, ids in not_experts.items()}
        no = table([(int(row), name) for name, people in denied.items() for row in np.flatnonzero(people)])
        return cls(tuple(spelt[key] for key in column), listed > no, no, listed.sum(axis=1) > 0, left_out)

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each topic's number of known experts."""
        return np.diff(self.yes.indptr)

    @cached_property
    def _columns(self) -> dict[str, int]:
        has_labels = self.sizes + np.diff(self.no.indptr) > 0
        return {topic_key(name): place for place, name in enumerate(self.topics) if has_labels[place]}

    def column(self, topic: str) -> int | None:
        """The topic's column, or None if nobody has a label for it."""
        return self._columns.get(topic_key(topic))

    def experts(self, column: int) -> np.ndarray:
        return _marked(self.yes, column)

    def non_experts(self, column: int) -> np.ndarray:
        return _marked(self.no, column)

    def known(self, topic: str) -> np.ndarray:
        """Who is marked either way on this topic."""
        column = self.column(topic)
        return np.zeros(len(self.labelled), bool) if column is None else self.experts(column) | self.non_experts(column)

    def among(self, people: np.ndarray | list[int]) -> np.ndarray:
        """Each topic's number of known experts among these people, given as rows or as a mask."""
        counted = np.zeros(len(self.labelled), int)
        counted[people] = 1
        return counted @ self.yes

    def on(self, column: int) -> learning.Labels:
        """One topic's yeses and noes. Whoever lists only other topics is a no."""
        yes = self.experts(column)
        return learning.Labels(yes, self.non_experts(column) | (self.labelled & ~yes), self.left_out, ~self.left_out)

    def hiding(self, people: np.ndarray) -> "Labels":
        """The same labels with these people's unknown."""
        yes, no = _without(self.yes, people), _without(self.no, people)
        return replace(self, yes=yes, no=no, labelled=self.labelled & ~people)

    @property
    def completeness(self) -> float:
        """How far a missing topic means no, from 0 to 1. It rises with the share of people who are labelled."""
        share = self.labelled.sum() / max((~self.left_out).sum(), 1)
        return float(np.interp(share, [_PARTLY, _WHOLLY], [0, 1]))

    def related(self, column: int) -> np.ndarray:
        """The topic graph: each other topic's correlation with this one among the labelled, or 0 without an edge."""
        people = max(self.labelled.sum(), 1)
        both = self.among(self.experts(column))
        both[column] = 0
        others = np.flatnonzero(both > 1)  # one shared person is chance
        share, shares = self.sizes[column] / people, self.sizes[others] / people
        spread = np.sqrt((share * (1 - share) * shares * (1 - shares)).clip(0))
        correlation = np.zeros(len(both))
        correlation[others] = (both[others] / people - share * shares) * inverse(spread)
        return correlation * (correlation > _RELATED)


def _marked(table: sp.csc_array, column: int) -> np.ndarray:
    """One column as a mask. SciPy's own indexing takes twenty times as long, and a fit asks for dozens."""
    mask = np.zeros(table.shape[0], bool)
    mask[table.indices[table.indptr[column] : table.indptr[column + 1]]] = True
    return mask


def _without(table: sp.csc_array, people: np.ndarray) -> sp.csc_array:
    table = table.copy()
    table.data = ~people[table.indices]
    table.eliminate_zeros()
    return table


def held_out(*groups: np.ndarray) -> np.ndarray:
    """The model, from 1 on, that does not see each member of these groups. Everyone else is scored by model 0."""
    return (1 + learning.deal(len(groups[0]), groups, seed=0)) * np.any(groups, axis=0)
