"""Who is known to be, or not to be, an expert on each topic."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from core import learning
from core.signals.counts import inverse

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
        yes: People by topics: known experts.
        no: People by topics: known not to be experts.
        labelled: Whose list of topics was filled in, so that a topic missing from it is some sign of a no.
        left_out: Who must not be contacted. They are neither learned from nor ranked.
    """

    topics: tuple[str, ...]
    yes: np.ndarray
    no: np.ndarray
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
        names = expertise.astype("str").reset_index(drop=True)[~left_out].dropna().str.split(";").explode()
        said = [(row, name.strip()) for row, name in names.items() if name.strip()]
        spellings = (
            pd.Series([name for _, name in said], dtype="str").value_counts().sort_index().sort_values(kind="stable")
        )
        spelt = {topic_key(name): name for name in [*(not_experts or {}), *spellings.index]}
        column = {key: place for place, key in enumerate(sorted(spelt))}
        yes, no = np.zeros((2, len(expertise), len(column)), bool)
        for row, name in said:
            yes[row, column[topic_key(name)]] = True
        labelled = np.asarray(yes.any(axis=1))
        for name, ids in (not_experts or {}).items():
            denied = expertise.index.isin(list(ids)) & ~left_out, column[topic_key(name)]
            yes[denied], no[denied] = False, True
        return cls(tuple(spelt[key] for key in column), yes, no, labelled, left_out)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {topic_key(name): place for place, name in enumerate(self.topics)}

    def column(self, topic: str) -> int | None:
        """The topic's column, or None if nobody has a label for it."""
        place = self._columns.get(topic_key(topic))
        return place if place is not None and (self.yes[:, place] | self.no[:, place]).any() else None

    def on(self, column: int) -> learning.Labels:
        """One topic's yeses and noes. Whoever lists only other topics is a no."""
        yes = self.yes[:, column]
        return learning.Labels(yes, self.no[:, column] | (self.labelled & ~yes), self.left_out, ~self.left_out)

    def around(self, column: int) -> tuple["Labels", int]:
        """Only this topic and those that share an expert with it, and its column among them. Thousands may not."""
        is_near = self.yes[self.yes[:, column]].any(axis=0)
        is_near[column] = True
        topics = tuple(compress(self.topics, is_near))
        near = replace(self, topics=topics, yes=self.yes[:, is_near], no=self.no[:, is_near])
        return near, int(is_near[:column].sum())

    def hiding(self, people: np.ndarray) -> "Labels":
        """The same labels with these people's unknown."""
        seen = ~people[:, None]
        return replace(self, yes=self.yes & seen, no=self.no & seen, labelled=self.labelled & ~people)

    @property
    def completeness(self) -> float:
        """How far a missing topic means no, from 0 to 1. It rises with the share of people who are labelled."""
        share = self.labelled.sum() / max((~self.left_out).sum(), 1)
        return float(np.interp(share, [_PARTLY, _WHOLLY], [0, 1]))

    def related(self, column: int) -> np.ndarray:
        """The topic graph: each other topic's correlation with this one among the labelled, or 0 without an edge."""
        people, experts = max(self.labelled.sum(), 1), self.yes[self.yes[:, column]]
        both = experts.sum(axis=0)
        others = np.flatnonzero((both > 1) & (np.arange(len(both)) != column))  # one shared person is chance
        share, shares = len(experts) / people, self.yes[:, others].sum(axis=0) / people
        spread = np.sqrt((share * (1 - share) * shares * (1 - shares)).clip(0))
        correlation = np.zeros(len(both))
        correlation[others] = (both[others] / people - share * shares) * inverse(spread)
        return correlation * (correlation > _RELATED)


def held_out(*groups: np.ndarray) -> np.ndarray:
    """The model, from 1 on, that does not see each member of these groups. Everyone else is scored by model 0."""
    return (1 + learning.deal(len(groups[0]), groups, seed=0)) * np.any(groups, axis=0)
