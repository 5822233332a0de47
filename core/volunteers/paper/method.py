"""Eq. 1 and 2: the person's model and the network's vote, as parts that add up."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.errors import InputError
from core.learning import FOLDS, Folds, Labels
from core.pool import FACTORS, Pool
from core.progress import Progress
from core.ranking.reasons import named_features
from core.signals import Signals, build_signals
from core.signals.counts import inverse
from core.volunteers.circles import OVERLAPS
from core.volunteers.paper.cleaning import without_experience
from core.volunteers.paper.features import GROUPS, Featurer, phrase
from core.volunteers.paper.learners import Model, as_score, standardised
from core.volunteers.paper.network import Network, check_size
from core.volunteers.paper.settings import LEARNERS, PaperSettings
from core.volunteers.result import Fit

ALPHA, GAMMA = 0.05, 0.43
FEWEST = 2 * FOLDS  # yeses, and people to compare them with


def prepare(pool: Pool, signals: Signals, featurer: Featurer) -> tuple[Pool, Signals, Labels, pd.DataFrame]:
    """The pool as this method may see it, its signals, its labels and its features."""
    check_size(len(signals.ids))
    if (seen := without_experience(pool)) is not pool:
        pool, signals = seen, build_signals(seen)
    _check_labels(Labels.of(pool.people, signals.has_evidence))
    table = featurer.table(pool, signals)
    if table.empty:
        raise InputError(
            "The paper's method finds nothing here on which people differ: posts, follows, education, "
            "connections or LinkedIn sections. Use the default method, which also reads bios and your own columns."
        )
    linked = np.any([signals.held[relation].present for relation in OVERLAPS], axis=0)
    labels = Labels.of(pool.people, table.notna().any(axis=1).to_numpy() | linked)
    _check_labels(labels)
    return pool, signals, labels, table


def fit_paper(
    pool: Pool,
    signals: Signals,
    settings: PaperSettings,
    base_rate: float | None,
    hidden: frozenset[str],
    progress: Progress,
) -> Fit:
    """Whoever is learned from is scored by the fold that left them out; everyone else, by a fit to all the labels."""
    stated = (pool.people["volunteer"] == "yes").to_numpy()
    pool, signals, labels, table = prepare(pool, signals, Featurer(settings, progress, hidden))
    x, amounts, baseline = standardised(table), np.zeros(table.shape), np.zeros(len(table))
    taught = labels.weights > 0
    fits = [(weights, taught & (weights == 0)) for weights in Folds.of(labels).weights.T]
    fits += [(labels.weights, ~taught)] * (not taught.all())
    for number, (weights, rows) in enumerate(fits, 1):
        progress(f"{LEARNERS[settings.learner]}: fit {number} of {len(fits)}")
        model = Model.fit(x, labels.yes, weights, settings.learner)
        shapley = model.shapley(x[rows])
        start = model.predict(x[rows]) - shapley.sum(axis=1)
        baseline[rows], amounts[rows] = as_score(start, base_rate), _in_score_units(shapley, start, base_rate)
    user = pd.DataFrame({"baseline": baseline}, signals.ids)
    for factor in FACTORS:
        user[factor] = amounts @ [GROUPS[group] == factor for group, _ in x.columns]

    progress("Comparing everyone's circles")
    net = pd.DataFrame(index=signals.ids)
    if network := Network.of(signals):
        votes = network.vote_by_relation(signs(labels))
        net[list(network.overlaps)] = _in_score_units(votes, np.zeros(len(votes)), base_rate)
    neutral, gamma = as_score(np.array([0, 2 * GAMMA - 1]), base_rate).round(12).tolist()
    notes = ["This is the paper's method, whose scores are not calibrated: take them as an order, not as chances."]
    if added := (labels.yes & ~stated).sum():
        notes.append(f"Took {added:,} more as known volunteers, from the volunteering on their LinkedIn profiles.")
    if settings.sensitive:
        notes.append("Gender, relationship status and words on religion, politics, health and the like count here.")
    explain = _Explainer(x, table.notna().to_numpy(), amounts)
    return Fit(labels, user, explain, net, neutral, ALPHA, gamma, notes=tuple(notes))


def signs(labels: Labels) -> np.ndarray:
    """Eq. 14, and 0 for people without a label."""
    return (labels.yes.astype(np.float32) - labels.no) * labels.usable


def _in_score_units(parts: np.ndarray, start: np.ndarray, base_rate: float | None) -> np.ndarray:
    """Rescale parts on the paper's scale, so that they add up to the change in score from `start`."""
    total = parts.sum(axis=1)
    total = np.where(np.abs(total) < 1e-9, 1e-9, total)
    return parts * ((as_score(start + total, base_rate) - as_score(start, base_rate)) * inverse(total))[:, None]


def _check_labels(labels: Labels) -> None:
    yeses, others = ((labels.usable & side).sum() for side in (labels.yes, ~labels.yes))
    if min(yeses, (labels.weights[~labels.yes] > 0).sum()) < FEWEST:
        raise InputError(
            f"The paper's method needs at least {FEWEST} known volunteers and {FEWEST} other people, all with "
            f"evidence. This list has {yeses:,} and {others:,}. Put yes in the volunteer column for more people, "
            "or use the default method, which needs no labels."
        )


@dataclass(frozen=True, eq=False)
class _Explainer:
    x: pd.DataFrame
    known: np.ndarray
    amounts: np.ndarray

    def __call__(self, _signals: Signals, rows: np.ndarray) -> pd.DataFrame:
        """A feature that is unknown for a person is no reason to give, though the trees give it a share."""
        above, below = ([phrase(group, name, up) for group, name in self.x.columns] for up in (True, False))
        labels = np.where(self.known[rows], np.where(self.x.to_numpy()[rows] > 0, above, below), "Not known")
        factors, sources = [GROUPS[group] for group, _ in self.x.columns], np.where(self.known[rows], "", "rest")
        table = named_features((rows[:, None], factors, sources, "", labels, self.amounts[rows]))
        return table.groupby(["row", "part", "source", "term", "label"], as_index=False, sort=False)["amount"].sum()
