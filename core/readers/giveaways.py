"""The user's columns and tags that merely repeat who has volunteered, and so would teach a ranking nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd

from core.pool import Pool
from core.pool.tags import has_several_tags, holds_tags, tags_in
from core.readers.roles import VOLUNTEER_TAG

_FEWEST = 5
_ENOUGH = 2000  # volunteers, and as many others, to see a mirror in a list of any length
_MOSTLY_SEVERAL = 0.1  # of the volunteers' cells hold several tags, in a column whose telling tags can be passed over
_COVERS = 0.4  # of the volunteers are in a group that mirrors the label
_PURE, _EVERYONE, _CHANCE = 0.95, 0.9, 1e-4


def telling_tags(pool: Pool) -> dict[str, list[str]]:
    """For each column of tags, those that hardly anyone but volunteers holds."""
    yes = (pool.people["volunteer"] == "yes").to_numpy()
    found = {}
    for header in filter(holds_tags, pool.own):
        hits = pd.Series(_holders(pool.own.loc[yes, header]), dtype=int)
        among = pd.Series(_holders(pool.own[header]), dtype=int)[hits.index]
        tells = (hits >= _FEWEST) & _tells(hits.to_numpy(), among.to_numpy(), yes.sum(), len(yes))
        if tells.any():
            found[header] = sorted(hits.index[tells])
    return found


def mirrors(pool: Pool, headers: Iterable[str]) -> list[str]:
    """The columns that repeat a label: as a whole, by one of their values, or by merely being filled in."""
    expertise = pool.people["expertise"].str.lower()
    has_experts = expertise.notna().any()
    sample = _Sample((pool.people["volunteer"] == "yes").to_numpy())
    return [
        header
        for header in headers
        if (has_experts and pool.own[header].str.lower().equals(expertise)) or sample.is_mirrored(pool, header)
    ]


class _Sample:
    """Some of the volunteers and some of the rest, each weighted by how many they stand for."""

    def __init__(self, yes: np.ndarray) -> None:
        self.yes = yes
        self.volunteers = int(yes.sum())
        sides = np.flatnonzero(yes), np.flatnonzero(~yes)
        self.rows = np.concatenate([side[:: len(side) // _ENOUGH + 1] for side in sides])
        label = yes[self.rows]
        weight = np.where(label, len(sides[0]) / max(label.sum(), 1), len(sides[1]) / max((~label).sum(), 1))
        self.weights = np.column_stack([weight * label, weight])

    def is_mirrored(self, pool: Pool, header: str) -> bool:
        """Tags that never count are passed over, unless volunteers seldom have others: the gap would give them away."""
        people = len(self.yes)
        if not _FEWEST <= self.volunteers <= people - _FEWEST:
            return False
        whole = pool.own[header]
        has_others = holds_tags(header) and has_several_tags(whole[self.yes], _MOSTLY_SEVERAL)
        codes, distinct = (pool.scored(header) if has_others else whole).array.take(self.rows).factorize()
        group, place = _groups(distinct.tolist())
        filled = self.weights[whole.notna().to_numpy()[self.rows]].sum(axis=0)
        by_group = [np.bincount(group, np.bincount(codes + 1, weights)[place + 1]) for weights in self.weights.T]
        inside = np.vstack([filled, np.column_stack(by_group)])
        hits, among = np.vstack([inside, [self.volunteers, people] - inside]).T
        return bool(((hits >= _COVERS * self.volunteers) & _tells(hits, among, self.volunteers, people)).any())


def _groups(cells: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each group's number, beside the place of each of a column's different cells that is in it.

    The groups are all cells, those with the tag "Volunteer", those with a number above 0, and those with each item.
    """
    every = list(range(len(cells)))
    tagged = [place for place in every if re.search(VOLUNTEER_TAG, cells[place])]
    positive = np.flatnonzero(pd.to_numeric(cells, errors="coerce") > 0).tolist()
    holding = defaultdict(list)
    for place, cell in enumerate(cells):
        for item in tags_in(cell):
            holding[item].append(place)
    groups = [every, tagged, positive, *holding.values()]
    numbers = np.repeat(np.arange(len(groups)), [len(places) for places in groups])
    return numbers, np.fromiter(chain.from_iterable(groups), int)


def _tells(hits: np.ndarray, among: np.ndarray, volunteers: int, people: int) -> np.ndarray:
    """Whether a group is nearly all volunteers, and that is neither chance nor true of the whole list."""
    return (hits >= _PURE * among) & (among < _EVERYONE * people) & ((volunteers / people) ** hits < _CHANCE)


def _holders(cells: pd.Series) -> Counter[str]:
    holders = Counter[str]()
    for cell, count in cells.value_counts().items():
        for tag in tags_in(cell):
            holders[tag] += count
    return holders
