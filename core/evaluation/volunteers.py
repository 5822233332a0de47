"""The first answer for volunteers."""

import numpy as np

from core.evaluation.answer import Answer, Question, activity, keywords
from core.evaluation.spreadsheet import Rule
from core.learning import Labels
from core.ranking import Rung
from core.signals import Signals
from core.signals.tokens import lemmas_of
from core.signals.wordlists import CIVIC


def rules(signals: Signals, cause: str = "") -> dict[str, np.ndarray]:
    """The keywords are the cause's, or else general words of civic involvement."""
    return activity(signals) | keywords(signals, lemmas_of(cause) or CIVIC)


def answer(
    labels: Labels,
    scores: np.ndarray,
    simple: dict[str, np.ndarray],
    best: dict[str, Rule],
    among: np.ndarray,
    calibrated: bool,
    when: tuple[str, str] | None = None,
) -> Answer:
    """Judge scores that were made without each person's own answer, `among` some people.

    `simple` rules are fixed, the `best` were picked for these people, and `when` is as in `Answer`.
    """
    judged = labels.judged & among
    how = f"ranked from the history before {when[0]} alone" if when else "each scored with their own answer hidden"
    notes = [f"It was tried on {judged.sum():,} people, {how}."]
    if labels.rung == Rung.FEW:
        notes.append("People with no answer count as noes, though some would say yes.")
    if not when and (unseen := (labels.yes & ~labels.usable).sum()):
        notes.append(f"Known volunteers with no evidence, whom no ranking can reach, are left out: {unseen:,}.")
    if outside := (labels.yes & labels.usable & ~among).sum():
        whom = "People who came but" if when else "Known volunteers"
        why = "organisations, or outside its filter or cause"
        notes.append(f"{whom} whom this ask could not select ({why}) are left out: {outside:,}.")
    if best:
        meanings = " ".join(f"“{name}” means {rule.words}." for name, rule in best.items())
        notes.append(f"The simple rules were picked with hindsight. {meanings}")
    rules = {name: values for name, values in simple.items() if values.any()}
    rules |= {name: rule.scores for name, rule in best.items()}
    question = Question.of("volunteering", labels.yes, judged, scores, rules)
    return Answer([question], "volunteers", calibrated and labels.rung == Rung.FULL, tuple(notes), when=when)
