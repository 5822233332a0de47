"""A list's topics, and which of them count for an ask.

An ask stores the words that are off, never a topic, since new evidence gives new topics.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.asks import Ask, Workspace
from core.progress import Progress
from core.signals import SOURCES, Signals
from core.signals.topics import Topics, clear_topics, tilt
from core.signals.wordlists import CIVIC

_EXAMPLES = 3


class Topic(NamedTuple):
    """`examples` are the ids of those who use it most. `leaning` is its `tilt`, once enough volunteers are known."""

    key: str
    name: str
    words: pd.Series
    examples: pd.Index
    leaning: float | None


def found(workspace: Workspace, source: str) -> Topics:
    counts = workspace.signals().sources[source]

    def compute(progress: Progress) -> Topics:
        progress("Finding topics, which takes a few seconds the first time")
        return clear_topics(counts)

    return workspace.slow("topics", source, compute)


def sources_of(signals: Signals) -> dict[str, str]:
    """The sources in which topics are looked for, by title."""
    return {SOURCES[name].topics_title: name for name in signals.sources if SOURCES[name].topics_title}


def described(workspace: Workspace, source: str, renamed: Mapping[str, str]) -> list[Topic]:
    """Those that lean most toward the volunteers come first. `renamed` holds the user's names, by key."""
    topics, signals, pool = found(workspace, source), workspace.signals(), workspace.pool
    if not topics.words:
        return []
    reachable = ~pool.barred
    leaning = tilt(topics.shares[reachable], (pool.people["volunteer"] == "yes").to_numpy()[reachable])
    wordiness = np.log1p(np.diff(signals.sources[source].matrix.indptr)) * (reachable & ~signals.organisation)
    listed = []
    for place, name in enumerate(topics.names):
        key = f"{source}: {name}" + "+" * topics.names[:place].count(name)
        use = topics.shares[:, place] * wordiness
        keenest = np.argsort(-use, kind="stable")[:_EXAMPLES]
        examples = signals.ids[keenest[use[keenest] > 0]]
        lean = None if leaning is None else leaning[place]
        listed.append(Topic(key, renamed.get(key) or name.capitalize(), topics.words[place], examples, lean))
    return sorted(listed, key=lambda topic: -(topic.leaning or 0))


def switchable(words: pd.Series) -> tuple[str, ...]:
    """The terms that go off with a topic. General signs of civic involvement belong to no one topic."""
    return tuple(term for term in words.index if term not in CIVIC)


def words_off(ask: Ask, words: pd.Series) -> pd.Series:
    """Those of a topic's words that do not count for the ask, whichever topic they were switched off with."""
    return words[words.index.isin([term for terms in ask.topics_off for term in terms])]


def is_on(ask: Ask, words: pd.Series) -> bool:
    """A topic is off once most of its words are."""
    return 2 * len(words_off(ask, words)) <= len(switchable(words))


def switched(ask: Ask, words: pd.Series, on: bool) -> Ask:
    others = (tuple(term for term in terms if term not in words.index) for terms in ask.topics_off)
    return replace(ask, topics_off=tuple(filter(None, [*others, () if on else switchable(words)])))
