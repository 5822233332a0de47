"""A list's topics, and which of them count for an ask.

An ask stores the words that are off, never a topic, since new evidence gives new topics.
"""

from dataclasses import replace

import pandas as pd

from core.asks import Ask, Workspace
from core.progress import Progress
from core.signals.topics import Topics, clear_topics
from core.signals.wordlists import CIVIC


def found(workspace: Workspace, source: str) -> Topics:
    counts = workspace.signals().sources[source]

    def compute(progress: Progress) -> Topics:
        progress("Finding topics, which takes a few seconds the first time")
        return clear_topics(counts)

    return workspace.slow("topics", source, compute)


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
