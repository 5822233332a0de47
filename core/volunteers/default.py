"""The default method: clues from each source, blended as the user's labels support."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from core.learning import Folds, Labels
from core.ranking import Rung
from core.signals import Signals
from core.signals.counts import in_parallel, inverse
from core.volunteers.blend import blend, in_score_units, rate_of
from core.volunteers.circles import Circles, pressure
from core.volunteers.clues import Clue, form_clues, measure_clues, per_spread, term_clues
from core.volunteers.explain import Explainer
from core.volunteers.result import FACTORS, Fit

TYPICAL_SCORE = 0.2  # where the scale is centred when it cannot be a probability
ALPHAS = np.linspace(0, 1, 21)
_PAPER_ALPHA = 0.05
_PRIOR_YESES = 30  # with this many yeses, what is assumed of volunteers in general counts half
_DOUBT = {Rung.FULL: 0.8, Rung.FEW: 1.5}  # standard errors by which a clue must help before it gets any weight
_STIFFNESS = 12  # how firmly a weight is held at its prior, however many yeses there are
_SHRINK = {True: 30, False: 120}  # by whether labels are full: blanks hide volunteers, so they teach less
_WORK, _MOST_REPEATS = 8_000_000, 6  # cells times repeats: small pools can average over several deals of the folds


def fit_default(signals: Signals, labels: Labels, base_rate: float | None, hidden: frozenset[str]) -> Fit:
    """P_user and P_net, each calibrated and moved to the base rate before they are mixed."""
    cells = sum(source.matrix.nnz for source in signals.sources.values()) + 200 * len(signals.ids)
    folds = Folds.of(labels, repeats=int(np.clip(_WORK // cells, 1, _MOST_REPEATS)))
    yes, weights = labels.yes, labels.weights
    seen = rate_of(yes, weights)
    centre = logit(base_rate or (seen if labels.rung == Rung.FULL else TYPICAL_SCORE))

    shrink = _SHRINK[labels.rung == Rung.FULL]
    clues = measure_clues(signals, yes, folds, shrink) + form_clues(signals.form, hidden, yes, folds, shrink)
    terms, shift = _weigh([clue for clue in clues if clue.source == "activity" and clue.prior], labels, folds)
    surprise = (yes - expit(logit(seen) + shift + terms.sum(axis=1)))[:, None]
    for more in in_parallel(lambda name: term_clues(signals, name, hidden, surprise, folds), signals.sources):
        clues += more
    terms, shift = _weigh(clues, labels, folds)
    amounts = in_score_units(terms, centre + shift)
    user = pd.DataFrame({"baseline": expit(centre + shift)}, signals.ids)
    for factor in list(FACTORS)[:3]:
        user[factor] = amounts @ [clue.factor == factor for clue in clues]
    used = np.flatnonzero(amounts.any(axis=0))
    explain = Explainer([clues[column] for column in used], amounts[:, used], folds.mix)

    if not weights.any() or not (circles := Circles.of(signals)).shared:
        return Fit(labels, user, explain, pd.DataFrame(index=signals.ids))
    pulls = pressure(circles, yes, folds)
    total = pulls.sum(axis=1, keepdims=True)
    value = np.arcsinh(total * per_spread(total))
    net_terms, net_shift = blend(value, yes, folds, prior=np.full(1, 0.5), stiffness=2, doubt=np.zeros(1))
    net = in_score_units(pulls * net_terms * inverse(total), centre + net_shift)
    p_user, p_net = (expit(logit(seen) + b + t.sum(axis=1)) for t, b in ((terms, shift), (net_terms, net_shift)))
    alpha = _supported_alpha(p_user, p_net, yes, weights)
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
    error = np.sqrt(yeses * (1 - rate_of(yes, weights)) + 5)
    return blend(x, yes, folds, prior, _STIFFNESS + _PRIOR_YESES / (1 + yeses), _DOUBT[labels.rung] * error * unproven)


def _supported_alpha(p_user: np.ndarray, p_net: np.ndarray, yes: np.ndarray, weights: np.ndarray) -> float:
    """The α under which the out-of-fold scores make the labels most likely, starting from the paper's."""
    mixed = (np.outer(1 - ALPHAS, p_user) + np.outer(ALPHAS, p_net)).clip(1e-9, 1 - 1e-9)
    likelihood = np.log(np.where(yes, mixed, 1 - mixed)) @ weights
    distance = np.abs(ALPHAS - _PAPER_ALPHA)
    cost = (distance > 1e-9) + 5 * distance  # the gain in log-likelihood that a move must bring
    return round(float(ALPHAS[np.argmax(likelihood - cost)]), 2)
