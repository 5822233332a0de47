"""The default learner: ridge regression on the few terms that set a topic's experts apart, blended with the search.

While labels are few, the search's best matches stand in as partial experts, so the model moves smoothly from the
search alone to the labels.
"""

from typing import NamedTuple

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
_NAME_WORTH = 8  # experts: with so many, the topic's name matters half as much to the choice of terms
_FIRST_SHARE, _LAST_SHARE = 0.85, 0.3  # the search's share of the score, at the first label and with many
_HALF_WAY, _NO_WORTH = 6, 0.5  # it is half way there when the square of the experts, plus this for each no, is so much
_FIRST_TRUST = 2  # the search is trusted as if so many experts had matched it
_UNLABELLED, _KNOWN_NO = 0.2, 5  # the weight of a blank where most are labelled, and the extra weight of a known no
_COUNTER_EXAMPLE = 0.7  # how much a known no counts against a term, where an expert counts 1


class _Lesson(NamedTuple):
    """What one model learns from.

    Attributes:
        targets: How much of an expert each person is taken to be, from 0 to 1, and `weights` how much that counts.
    """

    yes: np.ndarray
    no: np.ndarray
    targets: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, labels: Labels, column: int, stand_ins: np.ndarray, complete: float, alpha: float) -> "_Lesson":
        yes, no = labels.experts(column), labels.non_experts(column)
        guessed = best_of(stand_ins * ~(yes | no) * (1 - complete * labels.labelled))
        guessed *= min(_STAND_INS * (1 - complete) / max(guessed.sum(), 1), 1)
        borrowed = alpha * (labels.yes @ labels.related(column))
        targets = np.minimum(yes + guessed + borrowed, 1) * ~no
        weights = np.where(labels.labelled | yes, 1, 1 - complete * (1 - _UNLABELLED)) + _KNOWN_NO * no
        return cls(yes, no, targets, weights * ~labels.left_out)

    @property
    def group(self) -> np.ndarray:
        """As `Features.distinctive` takes it. The counter-examples together never outweigh the examples."""
        counter_examples = self.no * min(1, self.targets.sum() / max(self.no.sum(), 1))
        return self.targets * self.weights - _COUNTER_EXAMPLE * counter_examples

    def search_share(self, standard: np.ndarray) -> float:
        """The search's weight falls as labels grow, and further if the known experts' standardised matches are low."""
        experts = self.yes.sum()
        matching = np.clip(standard[self.yes].sum(), 0, experts)
        trust = (matching + _FIRST_TRUST) / (experts + _FIRST_TRUST)
        newness = _HALF_WAY / (_HALF_WAY + experts**2 + _NO_WORTH * self.no.sum())
        return trust * (_LAST_SHARE + (_FIRST_SHARE - _LAST_SHARE) * newness)


def learn(signals: Signals, labels: Labels, column: int, match: Match, alpha: float, gamma: float) -> Fitted:
    """Fit one model on all labels, for the unlabelled, and one for each fold of the labelled."""
    features = index_of(signals).features
    yes, no = labels.experts(column), labels.non_experts(column)
    listed = ~labels.left_out
    searched = match.parts.to_numpy()
    matched = searched.sum(axis=1)
    stand_ins = matched * (match.found & listed & ~signals.organisation)

    def per_spread(scores: np.ndarray) -> float:
        return inverse(scores[listed].std(keepdims=True))[0]

    fold = held_out(yes, no, labels.labelled & ~yes & ~no & (labels.completeness > 0))
    models = np.unique(fold)
    seen = [labels.hiding(fold == model) if model else labels for model in models]
    lessons = [_Lesson.of(each, column, stand_ins, labels.completeness, alpha) for each in seen]
    favoured = leaning(match.hints, _NAME_WORTH / (_NAME_WORTH + yes.sum()))
    picks = features.distinctive(np.array([lesson.group for lesson in lessons]), favoured, _TERMS)

    chosen = np.unique(np.concatenate([picked for picked, _ in picks]))
    source = features.source_of[chosen]
    # Centred among those who have the source, so that lacking it counts neither way.
    values = features.values(chosen).T
    values -= features.mean[chosen, None] * features.present.T[source]
    per_match = per_spread(matched)
    standard = (matched - matched[listed].mean()) * per_match

    slopes = np.zeros((FOLDS + 1, len(chosen)), np.float32)
    search_weight, intercept = np.zeros((2, FOLDS + 1))
    parts = np.zeros(searched.shape)
    for model, lesson, (picked, power) in zip(models, lessons, picks, strict=True):
        at = np.searchsorted(chosen, picked)
        design = values[at]
        scale = (power / features.spread[picked]).astype(np.float32)
        scaled = design * scale[:, None]
        slope = scale * ridge(scaled, source[at], features.present, lesson.targets, lesson.weights, gamma)

        # The two are blended at one spread, and the blend is brought to a spread of 1 and a mean of 0.
        learned = slope @ design
        share = lesson.search_share(standard) if learned[listed].any() else 1
        of_learned, of_search = (1 - share) * per_spread(learned), share * per_match
        blend = of_learned * learned + of_search * matched
        unit = per_spread(blend)
        slopes[model, at] = unit * of_learned * slope
        search_weight[model] = unit * of_search
        intercept[model] = -unit * blend[listed].mean()

        rows = fold == model
        by_source = slopes[model, at] * (source[at] == np.arange(parts.shape[1])[:, None])
        parts[rows] = (by_source @ design[:, rows]).T + search_weight[model] * searched[rows]

    def explain(rows: np.ndarray) -> pd.DataFrame:
        amounts = values[:, rows].T.clip(0) * slopes[fold[rows]]
        return match.explain(rows, search_weight[fold], features.as_evidence(chosen, amounts))

    return Fitted(parts, intercept[fold], explain)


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
