"""Rankings that are made from another: with some parts switched off, or in a form that can be stored."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from core.ranking.result import Ranking

_EDGE = 1e-9
_EXPLAINED_AT_ONCE = 250
_FEATURES_KEPT = 30  # for each person


def without(ranking: Ranking, parts_off: Collection[str]) -> Ranking:
    """The ranking as if everyone were typical on these parts. The other parts are not learned again.

    Parts are shares of a distance in log-odds, so they are taken out there, which keeps scores between 0 and 1.
    """
    parts = ranking.parts.drop(columns="baseline")
    is_on = ~parts.columns.isin(list(parts_off))
    if is_on.all():
        return ranking
    baseline, amounts = ranking.parts["baseline"].to_numpy(float), parts.to_numpy(float)
    kept = amounts[:, is_on].sum(axis=1)
    scale = np.where(baseline > _EDGE, _rescaling(baseline, amounts.sum(axis=1), kept), 1.0)
    left = pd.DataFrame(amounts * is_on * scale[:, None], parts.index, parts.columns)
    left.insert(0, "baseline", baseline)

    def explain(rows: np.ndarray) -> pd.DataFrame:
        named = ranking.explain(rows)
        named = named[~named["part"].isin(list(parts_off))]
        return named.assign(amount=named["amount"] * scale[named["row"].to_numpy(int)])

    matches = ranking.matches
    if ranking.topic is not None:  # someone whose only sign of the topic is switched off no longer shows any
        matches = ranking.matching & ((amounts[:, is_on] > 0).any(axis=1) | ranking.known)
    return replace(ranking, parts=left, explain=explain, matches=matches)


def _rescaling(baseline: np.ndarray, total: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """What the kept parts are multiplied by, once the others have gone from the log-odds."""
    start = logit(baseline.clip(_EDGE, 1 - _EDGE))
    usual_slope = expit(start) * expit(-start)
    distance = logit((baseline + total).clip(_EDGE, 1 - _EDGE)) - start
    slope = np.divide(total, distance, out=usual_slope, where=np.abs(distance) > _EDGE)
    gain = expit(start + kept / slope) - baseline
    return np.divide(gain, kept, out=np.ones(len(kept)), where=np.abs(kept) > _EDGE)


def storable(ranking: Ranking) -> Ranking:
    """The same ranking with everyone's strongest features written out, so that it no longer needs its model."""
    everyone = np.arange(len(ranking.parts))
    batches = np.array_split(everyone, 1 + len(everyone) // _EXPLAINED_AT_ONCE)
    named = pd.concat([_strongest(ranking.explain(rows)) for rows in batches], ignore_index=True)
    return replace(ranking, explain=partial(_rows_of, named))


def _strongest(named: pd.DataFrame) -> pd.DataFrame:
    place = named["amount"].abs().groupby(named["row"]).rank(method="first", ascending=False)
    is_kept = place <= _FEATURES_KEPT
    rest = named[~is_kept].groupby(["row", "part"], as_index=False)["amount"].sum()
    return pd.concat([named[is_kept], rest.assign(source="rest", term="", label="all else")])


def _rows_of(named: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    return named[np.isin(named["row"], rows)]
