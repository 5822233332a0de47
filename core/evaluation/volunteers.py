"""The first answer for volunteers."""

import numpy as np

from core.evaluation.answer import Answer, Question, activity, keywords
from core.learning import Labels
from core.ranking import Rung
from core.signals import Signals
from core.signals.tokens import lemmas_of
from core.signals.wordlists import CIVIC


def rules(signals: Signals, cause: str = "") -> dict[str, np.ndarray]:
    """The keywords are the cause's, or else general words of civic involvement."""
    return activity(signals) | keywords(signals, lemmas_of(cause) or CIVIC)


def answer(
    labels: Labels, scores: np.ndarray, simple: dict[str, np.ndarray], among: np.ndarray, calibrated: bool
) -> Answer:
    """Judge scores that were made without each person's own label, `among` some people."""
    judged = labels.judged & among
    notes = [f"It was tried on {judged.sum():,} people, each scored with their own answer hidden."]
    if labels.rung == Rung.FEW:
        notes.append("People with no answer count as noes, though some would say yes.")
    if unseen := (labels.yes & ~labels.usable).sum():
        notes.append(f"Known volunteers with no evidence, whom no ranking can reach, are left out: {unseen:,}.")
    if outside := (labels.yes & labels.usable & ~among).sum():
        notes.append(f"Known volunteers whom the ask's filter or cause rules out are left out: {outside:,}.")
    question = Question.of("volunteering", labels.yes, judged, scores, simple)
    return Answer([question], "volunteers", calibrated and labels.rung == Rung.FULL, tuple(notes))
