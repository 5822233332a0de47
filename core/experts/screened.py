"""The default learner: ridge regression on the few terms that set a topic's experts apart, blended with the search.

While labels are few, the search's best matches stand in as partial experts, so the model moves smoothly from the
search alone to the labels.
"""

import numpy as np
import pandas as pd

from core.experts.fitted import Fitted
from core.experts.labels import Labels, held_out
from core.learning import FOLDS
from core.signals import Signals
from core.signals.by_words import best_of, leaning
from core.signals.counts import inverse
from core.signals.index import index_of
from core.signals.search import Match

_TERMS, _RIDGE = 60, 10
_STAND_INS = 7  # how many experts the search's best matches are worth together
_FIRST_SHARE, _LAST_SHARE = 0.85, 0.3  # the search's share of the score, at the first label and with many
_UNLABELLED, _KNOWN_NO = 0.2, 5  # the weight of a blank where most are labelled, and the extra weight of a known no
_COUNTER_EXAMPLE = 0.7  # how much a known no counts against a term, where an expert counts 1


def learn(signals: Signals, labels: Labels, column: int, match: Match, alpha: float, gamma: float) -> Fitted:
    """Fit one model on all labels, for the unlabelled, and one for each fold of the labelled."""
    features = index_of(signals).features
    labels, column = labels.around(column)
    yes, no, listed = labels.yes[:, column], labels.no[:, column], ~labels.left_out
    fold = held_out(yes, no, labels.labelled & ~yes & ~no & (labels.completeness > 0))
    models = np.unique(fold)
    seen = [labels.hiding(fold == model) if model else labels for model in models]
    searched = match.parts.to_numpy()
    matched = searched.sum(axis=1)
    stand_ins = matched * (match.found & listed & ~signals.organisation)
    lessons = [_lesson(each, column, stand_ins, labels.completeness, alpha) for each in seen]
    groups = [
        targets * weights - _COUNTER_EXAMPLE * _share_of(targets, each.no[:, column])
        for (targets, weights), each in zip(lessons, seen, strict=True)
    ]
    # The name matters less as labels grow. Each fold has about the same number.
    picks = features.distinctive(np.array(groups), leaning(match.hints, 8 / (8 + yes.sum())), _TERMS)

    chosen = np.unique(np.concatenate([picked for picked, _ in picks]))
    source = features.source_of[chosen]
    # Centred among those who have the source, so that lacking it counts neither way.
    values = features.values(chosen).T
    values -= features.mean[chosen, None] * features.present.T[source]
    slopes, search_weight = np.zeros((FOLDS + 1, len(chosen)), np.float32), np.zeros(FOLDS + 1)
    parts, intercept = np.zeros(searched.shape), np.zeros(len(fold))
    standard = (matched - matched[listed].mean()) * inverse(matched[listed].std(keepdims=True))
    for model, each, (targets, weights), (picked, power) in zip(models, seen, lessons, picks, strict=True):
        at, scale = np.searchsorted(chosen, picked), (power / features.spread[picked]).astype(np.float32)
        design = values[at]
        slope = scale * ridge(design * scale[:, None], source[at], features.present, targets, weights, gamma)
        learned = slope @ design
        share = _search_share(standard[each.yes[:, column]], each.no[:, column].sum()) if learned[listed].any() else 1
        slopes[model, at] = slope * (1 - share) * inverse(learned[listed].std(keepdims=True))
        search_weight[model] = share * inverse(matched[listed].std(keepdims=True))[0]
        total = slopes[model, at] @ design + search_weight[model] * matched
        unit = inverse(total[listed].std(keepdims=True))[0]
        slopes[model] *= unit
        search_weight[model] *= unit
        rows = fold == model
        by_source = slopes[model, at] * (source[at] == np.arange(parts.shape[1])[:, None])
        parts[rows] = (by_source @ design[:, rows]).T + search_weight[model] * searched[rows]
        intercept[rows] = -unit * total[listed].mean()

    def explain(rows: np.ndarray) -> pd.DataFrame:
        amounts = values[:, rows].T.clip(0) * slopes[fold[rows]]
        return match.explain(rows, search_weight[fold], features.as_evidence(chosen, amounts))

    return Fitted(parts, intercept, explain)


def ridge(
    design: np.ndarray, source: np.ndarray, present: np.ndarray, targets: np.ndarray, weights: np.ndarray, gamma: float
) -> np.ndarray:
    """The slopes w that, with a free intercept, minimise Σᵢ cᵢ [(yᵢ − Σₛ zᵢₛ)² + γ Σₛ<ₜ (zᵢₛ − zᵢₜ)²] + λ‖w‖².

    `design` is features by people, and zᵢₛ is what source s gives person i. The pairs are of sources that the person
    has. The weights c are `weights`, with the experts' raised to balance the rest. λ falls as experts are added.
    """
    size = np.einsum("ij,ij->", design, design) / design.shape[1]
    if not size or not targets.any():
        return np.zeros(len(design), np.float32)
    weights = weights * (1 + targets * (weights.sum() / (weights @ targets) - 1))
    weights = (weights / weights.sum()).astype(np.float32)
    rooted, mean = design * np.sqrt(weights), design @ weights
    gram = (rooted @ rooted.T).astype(float)
    curvature = gram - np.outer(mean, mean) + _RIDGE * size / (targets.sum() + 1) * np.eye(len(design))
    if gamma:
        rooted *= np.sqrt(present[:, np.unique(source)].sum(axis=1), dtype=np.float32)
        curvature += gamma * ((rooted @ rooted.T) * (source == source[:, None]) - gram)
    pull = design @ (weights * (targets - weights @ targets)).astype(np.float32)
    return np.linalg.solve(curvature, pull).astype(np.float32)


def _lesson(
    labels: Labels, column: int, stand_ins: np.ndarray, complete: float, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """How much of an expert each person is taken to be, from 0 to 1, and how much their example weighs."""
    yes, no = labels.yes[:, column], labels.no[:, column]
    guessed = best_of(stand_ins * ~(yes | no) * (1 - complete * labels.labelled))
    guessed *= min(_STAND_INS * (1 - complete) / max(guessed.sum(), 1), 1)
    related = labels.related(column)
    borrowed = alpha * labels.yes[:, related > 0] @ related[related > 0]
    targets = np.minimum(yes + guessed + borrowed, 1) * ~no
    weights = np.where(labels.labelled | yes, 1, 1 - complete * (1 - _UNLABELLED)) + _KNOWN_NO * no
    return targets, weights * ~labels.left_out


def _share_of(targets: np.ndarray, no: np.ndarray) -> np.ndarray:
    """Counter-examples, which together never outweigh the examples."""
    return no * min(1, targets.sum() / max(no.sum(), 1))


def _search_share(experts: np.ndarray, noes: int) -> float:
    """The search's weight falls as labels grow, and further if the known experts' standardised matches are low."""
    trust = (len(experts) * np.clip(experts.sum() / max(len(experts), 1), 0, 1) + 2) / (len(experts) + 2)
    return trust * (_LAST_SHARE + (_FIRST_SHARE - _LAST_SHARE) * 6 / (6 + len(experts) ** 2 + 0.5 * noes))
