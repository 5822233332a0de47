"""The first answer for experts."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from core.evaluation.answer import Answer, Ask, activity, keywords
from core.experts import DEFAULT, Labels, Settings, rank_topics
from core.experts.labels import FOLDS
from core.progress import Progress, quiet
from core.ranking import Ranking, Rung, shortlist
from core.signals import Signals
from core.signals.tokens import lemmas_of

FEWEST_IN_FIELD = 5


def rules(signals: Signals, topic: str) -> dict[str, np.ndarray]:
    return activity(signals) | keywords(signals, lemmas_of(topic))


def judged(labels: Labels, column: int) -> np.ndarray:
    """Once most people are labelled, only they are judged. Until then, or if they all have it, blanks are noes."""
    answered = labels.labelled | labels.no[:, column]
    enough = labels.completeness >= 0.5 and (answered & ~labels.yes[:, column]).any()
    return (answered | (not enough)) & ~labels.left_out


def fields(labels: Labels) -> list[int]:
    """The columns of the topics with enough known experts to test."""
    return np.flatnonzero(labels.yes.sum(axis=0) >= FEWEST_IN_FIELD).tolist()


def deal(labels: Labels, folds: int, seed: int) -> np.ndarray:
    """A fold for everyone, spreading each field's experts as evenly as people with several fields allow."""
    rarest = (labels.yes / labels.yes.sum(axis=0).clip(1)).argmax(axis=1)
    order = np.lexsort((np.random.default_rng(seed).random(len(rarest)), rarest, labels.labelled))
    return np.argsort(order) % folds


def own_ask(labels: Labels, ranking: Ranking, scores: np.ndarray, simple: dict[str, np.ndarray]) -> Ask:
    """Judge scores that were made without each person's own label."""
    topic = ranking.topic or ""
    if (column := labels.column(topic)) is None:
        return Ask.of(topic, np.zeros(len(scores), bool), ranking.has_evidence, scores, simple)
    return Ask.of(topic, labels.yes[:, column], judged(labels, column) & ranking.has_evidence, scores, simple)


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
    fold, scores = deal(labels, FOLDS, seed=1), np.zeros((len(topics), len(signals.ids)))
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
    notes += ["People with no known expertise count as noes, though some are experts."] * (labels.completeness < 0.5)
    return Answer(asks, "experts", all(ranking.rung == Rung.FULL for ranking in rankings), tuple(notes))


def selected(signals: Signals, rankings: Iterable[Ranking], top: int | None, gamma: float | None = None) -> pd.Series:
    """By id, for everyone who is a candidate in any of these fields: whether any short list holds them."""
    lists = [shortlist(ranking, top, gamma, allowed=~signals.organisation)["selected"] for ranking in rankings]
    return pd.concat(lists).groupby(level=0, sort=False).any()
