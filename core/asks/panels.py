"""Balance: at most one person from each group, and nobody used for too many briefs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

TEAM = "team"  # in place of a column: groups of co-authors


class Wanted(NamedTuple):
    """The `rows` of those who qualify for one brief, best first, with their scores, and how many `places` it has."""

    rows: np.ndarray
    scores: np.ndarray
    places: int


def pairs(ties: sp.csr_array) -> sp.csr_array:
    """People by groups, from people by people: each two who are tied make a group.

    Chains of co-authors join up most of a field, so only those who have written together count as a team.
    """
    one, other = sp.triu(ties, 1).nonzero()
    group = np.arange(len(one))
    return sp.csr_array((np.ones(2 * len(one)), (np.r_[one, other], np.r_[group, group])), (ties.shape[0], len(one)))


def giving_way(groups: sp.csr_array, pinned: np.ndarray, qualified: np.ndarray, places: int | None) -> dict[int, int]:
    """Go down the rows that qualify until the places are filled. Whoever shares a group with someone already chosen,
    or pinned, gives way to them. Returns the row that each gave way to."""

    def groups_of(row: int) -> list[int]:
        return groups.indices[groups.indptr[row] : groups.indptr[row + 1]].tolist()

    holder = {group: row for row in pinned.tolist() for group in groups_of(row)}
    gave_way = {}
    chosen = len(pinned)
    for row in qualified.tolist():
        if places is not None and chosen >= places:
            break
        rival = next((holder[group] for group in groups_of(row) if group in holder), None)
        if rival is None:
            holder |= dict.fromkeys(groups_of(row), row)
            chosen += 1
        else:
            gave_way[row] = rival
    return gave_way


def assign(briefs: Sequence[Wanted], most_per_person: int, groups: sp.csr_array | None = None) -> list[np.ndarray]:
    """The rows chosen for each brief: as many places as can be filled, and then the highest total score.

    With x one for each person on each brief, it maximises Σ (bonus + score) · x, where no brief has more than its
    places, nobody more than `most_per_person` briefs, and no brief two people of one group.
    """
    from scipy.optimize import LinearConstraint, milp

    places = np.array([brief.places for brief in briefs])
    # The other briefs cannot use up more people than this, so nobody further down is ever needed.
    depth = places.max(initial=0) + places.sum() // most_per_person if groups is None else None
    briefs = [Wanted(brief.rows[:depth], brief.scores[:depth], brief.places) for brief in briefs]
    people = np.concatenate([brief.rows for brief in briefs])
    if not len(people):
        return [brief.rows for brief in briefs]
    sizes = [len(brief.rows) for brief in briefs]
    limits = [
        LinearConstraint(_incidence(np.repeat(np.arange(len(briefs)), sizes), len(briefs)), ub=places),
        LinearConstraint(_incidence(people, people.max() + 1), ub=most_per_person),
    ]
    if groups is not None:
        shared = sp.block_diag([groups[brief.rows].T for brief in briefs], "csr")
        limits.append(LinearConstraint(shared[np.diff(shared.indptr) > 1], ub=1))
    bonus = places.sum()  # Scores are at most 1, so one more place filled outweighs them all.
    worth = bonus + np.concatenate([brief.scores for brief in briefs])
    solution = milp(-worth, integrality=1, bounds=(0, 1), constraints=limits, options={"mip_rel_gap": 0})
    chosen = np.split(solution.x > 1 / 2, np.cumsum(sizes)[:-1])
    return [brief.rows[is_chosen] for brief, is_chosen in zip(briefs, chosen, strict=True)]


def _incidence(owner: np.ndarray, owners: int) -> sp.csr_array:
    """Owners by variables."""
    return sp.csr_array((np.ones(len(owner)), (owner, np.arange(len(owner)))), (owners, len(owner)))
