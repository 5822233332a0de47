"""The first answer for volunteers."""

from dataclasses import replace

import numpy as np

from core.evaluation.answer import Answer, Question, activity, keywords
from core.learning import FOLDS, Folds, Labels
from core.pool import Pool
from core.progress import Progress, quiet
from core.ranking import Rung
from core.signals import Signals
from core.signals.search import search
from core.signals.tokens import lemmas_of
from core.signals.wordlists import CIVIC
from core.volunteers import Fit, Settings, fit_volunteers, with_cause

_OUTER_SEED = 1  # not the seed of the folds inside a fit


def rules(signals: Signals, cause: str = "") -> dict[str, np.ndarray]:
    """The keywords are the cause's, or else general words of civic involvement."""
    return activity(signals) | keywords(signals, lemmas_of(cause) or CIVIC)


def own_answer(labels: Labels, scores: np.ndarray, simple: dict[str, np.ndarray]) -> Answer:
    """Judge scores that were made without each person's own label. With yeses only, blanks count as noes."""
    judged = labels.judged
    notes = [f"It was tried on {judged.sum():,} people, each scored with their own answer hidden."]
    if labels.rung == Rung.FEW:
        notes.append("People with no answer count as noes, though some would say yes.")
    if unseen := (labels.yes & ~labels.usable).sum():
        notes.append(f"Known volunteers with no evidence, whom no ranking can reach, are left out: {unseen:,}.")
    question = Question.of("volunteering", labels.yes, judged, scores, simple)
    return Answer([question], "volunteers", labels.rung == Rung.FULL, tuple(notes))


def first_answer(
    pool: Pool, signals: Signals, fit: Fit, settings: Settings, cause: str = "", progress: Progress = quiet
) -> Answer:
    """Hide a fifth of the labels, rank as usual, and keep the hidden people's scores; five times over.

    `fit` is the fit to all the labels. The paper's method tunes nothing across its folds, so they serve as they are.
    """
    match = search(signals, cause) if cause.strip() else None

    def scored(fit: Fit) -> np.ndarray:
        return (with_cause(fit, match) if match else fit).ranking(signals).scores

    scores, simple, labels = scored(fit), rules(signals, cause), fit.labels
    if settings.paper:
        return replace(own_answer(labels, scores, simple), calibrated=False)
    for number, weights in enumerate(Folds.of(labels, seed=_OUTER_SEED).weights.T, 1):
        if (hidden := (labels.weights > 0) & (weights == 0)).any():
            progress(f"Ranking with a fifth of the answers hidden: {number} of {FOLDS}")
            blanked = pool.labelled(volunteer=pool.people["volunteer"].mask(hidden))
            # The labels' own share of yeses is what the scores are checked against.
            scores[hidden] = scored(fit_volunteers(blanked, signals, replace(settings, base_rate=None)))[hidden]
    return own_answer(labels, scores, simple)
