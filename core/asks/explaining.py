"""Keep the features behind people's scores while a ranking stands, since every click shows the same few again."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from core.asks.shortlist import ShortList
from core.asks.workspace import Workspace
from core.ranking import Ranking

_BATCHES_KEPT = 8


def explaining_once(workspace: Workspace, short: ShortList) -> Ranking:
    """The short list's ranking, which answers from memory for people whom it has lately explained together."""
    whole = workspace.ranking(short.ask)
    explain = workspace.quick("explanations", whole, lambda _: _Remembering(whole.explain))
    return replace(short.ranking, explain=explain)


class _Remembering:
    def __init__(self, explain: Callable[[np.ndarray], pd.DataFrame]) -> None:
        self._explain = explain
        self._batches: list[tuple[np.ndarray, pd.DataFrame]] = []

    def __call__(self, rows: np.ndarray) -> pd.DataFrame:
        for explained, named in self._batches:
            if np.isin(rows, explained).all():
                return named[np.isin(named["row"], rows)]
        named = self._explain(rows)
        self._batches = [(rows, named), *self._batches][:_BATCHES_KEPT]
        return named
