"""The first answer for experts."""

from collections.abc import Iterable

import numpy as np

from core.evaluation.answer import Answer, Question, activity, keywords
from core.experts import Labels
from core.learning import deal
from core.ranking import Ranking, Rung
from core.signals import Signals
from core.signals.tokens import lemmas_of

FEWEST_IN_FIELD = 5


def fields(labels: Labels) -> list[int]:
    """The columns of the topics with enough known experts to test."""
    return np.flatnonzero(labels.sizes >= FEWEST_IN_FIELD).tolist()


def folds_by_field(labels: Labels, folds: int, seed: int) -> np.ndarray:
    """A fold for everyone, spreading each field's experts as evenly as people with several fields allow."""
    rarest = np.full(len(labels.labelled), -1)
    for column in np.argsort(labels.sizes, kind="stable")[::-1]:
        rarest[labels.experts(column)] = column
    return deal(len(rarest), (rarest == field for field in np.unique(rarest)), seed, folds)


def answer(signals: Signals, labels: Labels, rankings: Iterable[Ranking], among: np.ndarray) -> Answer:
    """Judge each topic's ranking, in which nobody was scored with their own label, `among` some people."""
    most_active = activity(signals)
    questions = []
    calibrated, judges_blanks = True, False
    for ranking in rankings:
        topic = ranking.topic or ""
        if (column := labels.column(topic)) is None:
            continue
        judged = labels.on(column).judged & ranking.has_evidence & among
        rules = most_active | keywords(signals, lemmas_of(topic))
        questions.append(Question.of(topic, labels.experts(column), judged, ranking.scores, rules))
        calibrated &= ranking.rung == Rung.FULL
        judges_blanks |= (judged & ~labels.labelled).any()
    notes = ["Each known expert was scored with their own fields hidden."]
    if judges_blanks:
        notes.append("People with no known expertise count as noes, though some are experts.")
    return Answer(questions, "experts", calibrated, tuple(notes))
