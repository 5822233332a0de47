from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
import scipy.sparse as sp

from core.asks.panels import Wanted, assign, giving_way, pairs


def best_by_trying_all(briefs, most, group):
    def choices(brief):
        for size in range(brief.places + 1):
            for chosen in combinations(zip(brief.rows, brief.scores, strict=True), size):
                if group is None or len({group[row] for row, _ in chosen}) == size:
                    yield chosen

    plans = (sum(plan, ()) for plan in product(*map(choices, briefs)))
    allowed = (picks for picks in plans if max(Counter(row for row, _ in picks).values(), default=0) <= most)
    return max((len(picks), sum(score for _, score in picks)) for picks in allowed)


@pytest.mark.parametrize("seed", range(40))
def test_the_assignment_equals_brute_force(seed):
    draw = np.random.default_rng(seed)
    sizes = draw.integers(0, 7, 3)
    briefs = [
        Wanted(draw.permutation(6)[:size], np.sort(draw.random(size))[::-1], draw.integers(1, 3)) for size in sizes
    ]
    most = draw.integers(1, 3)
    group = draw.integers(0, 4, 6) if seed % 2 else None
    chosen = assign(briefs, most, None if group is None else sp.csr_array(np.eye(4)[group]))
    total = sum(brief.scores[np.isin(brief.rows, rows)].sum() for brief, rows in zip(briefs, chosen, strict=True))
    assert (sum(map(len, chosen)), total) == pytest.approx(best_by_trying_all(briefs, most, group))
    assert np.bincount(np.concatenate(chosen), minlength=1).max() <= most


def test_coauthors_give_way_but_a_coauthors_coauthor_does_not():
    chain = sp.csr_array(np.eye(5, k=1) + np.eye(5, k=-1))
    assert giving_way(pairs(chain), np.array([], int), np.arange(5), None) == {1: 0, 3: 2}
    assert giving_way(pairs(chain), np.array([1]), np.array([0, 2, 3, 4]), places=2) == {0: 1, 2: 1}
