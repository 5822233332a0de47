"""The default method: clues from each source, blended as the user's labels support."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from core.learning import Folds, Labels
from core.pool import FACTORS
from core.pool.history import ATTENDED
from core.ranking import Rung
from core.signals import SOURCES, Signals
from core.signals.counts import in_parallel, inverse
from core.signals.sources import Kind
from core.volunteers.blend import blend, in_score_units, rate_of
from core.volunteers.circles import Circles, pressure
from core.volunteers.clues import (
    Clue,
    form_clues,
    history_clues,
    measure_clues,
    per_spread,
    term_clues,
    without_giveaways,
)
from core.volunteers.explain import Explainer
from core.volunteers.history.record import ANY_SHIFT, GOAL, Goal, Record
from core.volunteers.result import Fit

TYPICAL_SCORE = 0.2  # where the scale is centred when it cannot be a probability
ALPHAS = np.linspace(0, 1, 21)
_PAPER_ALPHA = 0.05
_PRIOR_YESES = 30  # with this many yeses, what is assumed of volunteers in general counts half
_DOUBT = {Rung.FULL: 0.8, Rung.FEW: 1.5}  # standard errors by which a clue must help before it gets any weight
_STIFFNESS = 12  # how firmly a weight is held at its prior, however many yeses there are
_SHRINK = {True: 30, False: 120}  # by whether labels are full: blanks hide volunteers, so they teach less
_WORK, _MOST_REPEATS = 8_000_000, 6  # cells times repeats: small pools can average over several deals of the folds
_CELLS_A_PERSON = 200  # what a person's measures cost, beside their terms
_CIRCLES_PRIOR, _CIRCLES_STIFFNESS = 0.5, 2
_LEAST_VARIANCE = 5  # of the count of yeses, so that a handful proves little
_MOVE_COST, _DISTANCE_COST = 1, 5  # in log-likelihood: of leaving the paper's α at all, and for each unit of the way


@dataclass(frozen=True, eq=False)
class Blend:
    """Clues with their weights.

    Attributes:
        terms: People by clues, in log-odds.
        shift: How far the intercept lies from the log-odds of the rate of yeses.
    """

    clues: list[Clue]
    terms: np.ndarray
    shift: float
    folds: Folds

    @classmethod
    def of(cls, signals: Signals, labels: Labels, hidden: frozenset[str], record: Record | None = None) -> "Blend":
        cells = sum(source.matrix.nnz for source in signals.sources.values()) + _CELLS_A_PERSON * len(signals.ids)
        folds = Folds.of(labels, repeats=int(np.clip(_WORK // cells, 1, _MOST_REPEATS)))
        yes, shrink = labels.yes, _SHRINK[labels.rung == Rung.FULL]
        clues = measure_clues(signals, yes, folds, shrink) + form_clues(signals.form, hidden, yes, folds, shrink)
        if record:
            clues += history_clues(record, yes, folds, shrink)
        terms, shift = _weigh([clue for clue in clues if clue.source == "activity" and clue.prior], labels, folds)
        surprise = (yes - expit(logit(rate_of(yes, labels.weights)) + shift + terms.sum(axis=1)))[:, None]
        worded = [name for name in signals.sources if SOURCES[name].kind != Kind.HISTORY]
        for more in in_parallel(lambda name: term_clues(signals, name, hidden, surprise, folds), worded):
            clues += more
        return cls(clues, *_weigh(clues, labels, folds), folds)

    def with_strands(self, record: Record, strands: np.ndarray) -> "Blend":
        """The same with more terms, people by strands of a history, whose weight is already settled."""
        clues = [Clue.of_strand(record.name(strand), terms) for strand, terms in enumerate(strands.T)]
        return replace(self, clues=self.clues + clues, terms=np.hstack([self.terms, strands]))

    def in_factors(self, intercept: float, ids: pd.Index, goal: Goal) -> tuple[pd.DataFrame, Explainer]:
        """P_user, as `Fit.user` has it, and what opens it into reasons."""
        amounts = in_score_units(self.terms, intercept)
        user = pd.DataFrame({"baseline": expit(intercept)}, ids)
        for factor in FACTORS:
            user[factor] = amounts @ [clue.factor == factor for clue in self.clues]
        used = np.flatnonzero(amounts.any(axis=0))
        return user, Explainer([self.clues[column] for column in used], amounts[:, used], self.folds.mix, goal)


def fit_default(
    signals: Signals,
    labels: Labels,
    base_rate: float | None,
    hidden: frozenset[str],
    record: Record | None = None,
    head_start: bool = False,
) -> Fit:
    """P_user and P_net, each calibrated and moved to the base rate before they are mixed.

    With `head_start`, those who have reached the goal of the `record` are scored by how often and how lately, with
    the usual weights. None can be learned, since those rows are the labels.
    """
    yes, weights = labels.yes, labels.weights
    seen = rate_of(yes, weights)
    centre = logit(base_rate or (seen if labels.rung == Rung.FULL else TYPICAL_SCORE))
    learned = scored = Blend.of(signals, labels, hidden, record)
    terms, shift, folds = learned.terms, learned.shift, learned.folds
    circles = Circles.of(signals) if weights.any() else Circles({})
    if record and head_start:
        habits = record.by_strand(record.on(record.history.end) * record.beliefs)
        is_new = ~record.reached(-np.inf, np.inf)
        scored = replace(learned, terms=terms * is_new[:, None]).with_strands(record, habits[:, : GOAL + 1])
    if record and weights.any():
        circles = circles.with_occasions(without_giveaways(record, yes).history, [ATTENDED])
    user, explain = scored.in_factors(centre + shift, signals.ids, record.goal if record else ANY_SHIFT)

    if not circles.shared:
        return Fit(labels, user, explain, pd.DataFrame(index=signals.ids))
    pulls = pressure(circles, yes, folds)
    total = pulls.sum(axis=1, keepdims=True)
    value = np.arcsinh(total * per_spread(total))
    net_terms, net_shift = blend(value, yes, folds, np.full(1, _CIRCLES_PRIOR), _CIRCLES_STIFFNESS, doubt=np.zeros(1))
    net = in_score_units(pulls * net_terms * inverse(total), centre + net_shift)
    p_user, p_net = (expit(logit(seen) + b + t.sum(axis=1)) for t, b in ((terms, shift), (net_terms, net_shift)))
    alpha = supported_alpha(p_user, p_net, yes, weights)
    return Fit(
        labels, user, explain, pd.DataFrame(net, signals.ids, list(circles.shared)), expit(centre + net_shift), alpha
    )


def _weigh(clues: list[Clue], labels: Labels, folds: Folds) -> tuple[np.ndarray, float]:
    """People by clues, in log-odds; and the intercept's shift.

    The fewer the yeses, the closer the weights stay to the priors. As they grow, trust passes from plain activity and
    saying yes to the activity and the answers that the labels point to.
    """
    yes, weights = labels.yes, labels.weights
    yeses = weights @ yes
    fading = _PRIOR_YESES / (_PRIOR_YESES + yeses)
    prior = np.array([clue.prior * fading + clue.expected * (1 - fading) for clue in clues])
    unproven = np.array([clue.unproven for clue in clues])
    x = np.array([clue.value for clue in clues]).reshape(len(clues), len(yes)).T
    if not yeses:
        return x * prior, 0.0
    error = np.sqrt(yeses * (1 - rate_of(yes, weights)) + _LEAST_VARIANCE)
    return blend(x, yes, folds, prior, _STIFFNESS + _PRIOR_YESES / (1 + yeses), _DOUBT[labels.rung] * error * unproven)


def supported_alpha(p_user: np.ndarray, p_net: np.ndarray, yes: np.ndarray, weights: np.ndarray) -> float:
    """The α under which the out-of-fold scores make the labels most likely, starting from the paper's."""
    mixed = (np.outer(1 - ALPHAS, p_user) + np.outer(ALPHAS, p_net)).clip(1e-9, 1 - 1e-9)
    likelihood = np.log(np.where(yes, mixed, 1 - mixed)) @ weights
    distance = np.abs(ALPHAS - _PAPER_ALPHA)
    cost = _MOVE_COST * (distance > 1e-9) + _DISTANCE_COST * distance
    return round(float(ALPHAS[np.argmax(likelihood - cost)]), 2)
