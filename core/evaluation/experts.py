"""The first answer for experts."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from core.evaluation.answer import Answer, Question, activity, keywords
from core.experts import DEFAULT, Labels, Settings, rank_topics
from core.learning import FOLDS, deal
from core.progress import Progress, quiet
from core.ranking import Ranking, Rung, shortlist
from core.signals import Signals
from core.signals.tokens import lemmas_of

FEWEST_IN_FIELD = 5


def rules(signals: Signals, topic: str) -> dict[str, np.ndarray]:
    return activity(signals) | keywords(signals, lemmas_of(topic))


def fields(labels: Labels) -> list[int]:
    """The columns of the topics with enough known experts to test."""
    return np.flatnonzero(labels.yes.sum(axis=0) >= FEWEST_IN_FIELD).tolist()


def folds_by_field(labels: Labels, folds: int, seed: int) -> np.ndarray:
    """A fold for everyone, spreading each field's experts as evenly as people with several fields allow."""
    rarest = np.where(labels.labelled, (labels.yes / labels.yes.sum(axis=0).clip(1)).argmax(axis=1), -1)
    return deal(len(rarest), (rarest == field for field in np.unique(rarest)), seed, folds)


def own_ask(labels: Labels, ranking: Ranking, scores: np.ndarray, simple: dict[str, np.ndarray]) -> Question:
    """Judge scores that were made without each person's own label."""
    topic = ranking.topic or ""
    if (column := labels.column(topic)) is None:
        return Question.of(topic, np.zeros(len(scores), bool), ranking.has_evidence, scores, simple)
    return Question.of(topic, labels.yes[:, column], labels.on(column).judged & ranking.has_evidence, scores, simple)


def first_answer(
    signals: Signals,
    labels: Labels,
    topics: Sequence[str] = (),
    settings: Settings = DEFAULT,
    progress: Progress = quiet,
) -> Answer:
    """Hide a fifth of the people's labels, rank every field, and keep the hidden people's scores; five times over."""
    topics = topics or [labels.topics[column] for column in fields(labels)]
    if not topics or not labels.yes.any():
        return Answer([], "experts")
    fold, scores = folds_by_field(labels, FOLDS, seed=1), np.zeros((len(topics), len(signals.ids)))
    for number in range(FOLDS):
        progress(f"Ranking with a fifth of the known experts hidden: {number + 1} of {FOLDS}")
        rankings = list(rank_topics(signals, labels.hiding(fold == number), topics, settings))
        for each, ranking in zip(scores, rankings, strict=False):
            each[fold == number] = ranking.scores[fold == number]
    asks = [
        own_ask(labels, ranking, each, rules(signals, ranking.topic or ""))
        for each, ranking in zip(scores, rankings, strict=False)
    ]
    notes = ["Each person was scored with their own fields hidden."]
    if any((labels.on(column).judged & ~labels.labelled).any() for column in fields(labels)):
        notes.append("People with no known expertise count as noes, though some are experts.")
    return Answer(asks, "experts", all(ranking.rung == Rung.FULL for ranking in rankings), tuple(notes))


def selected(signals: Signals, rankings: Iterable[Ranking], top: int | None, gamma: float | None = None) -> pd.Series:
    """By id, for everyone who is a candidate in any of these fields: whether any short list holds them."""
    lists = [shortlist(ranking, top, gamma, allowed=~signals.organisation)["selected"] for ranking in rankings]
    return pd.concat(lists).groupby(level=0, sort=False).any()
