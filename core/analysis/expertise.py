"""What the list's known experts say about an expert ask: what it learned from, and the topics that go with it."""

import numpy as np
import pandas as pd

from core.asks import Ask, ShortList
from core.experts import Labels
from core.ranking import Rung
from core.wording import counted

_BEST_MATCHES = 25


def how_it_learned(labels: Labels, short: ShortList) -> str:
    """Empty where the ranking's own notes say it."""
    column = labels.column(short.ask.topic)
    if column is None or short.ranking.notes:
        return ""
    counts = {"knowing it": labels.experts(column).sum(), "not knowing it": labels.non_experts(column).sum()}
    marked = [f"{counted(count, 'person', 'people')} marked as {what}" for what, count in counts.items() if count]
    meaning = "the chance of being one too" if short.ranking.rung == Rung.FULL else "a ranking, not a probability"
    return f"Learned from the topic's name and from {' and '.join(marked)}. The score is {meaning}."


def related_topics(labels: Labels, short: ShortList) -> pd.DataFrame:
    """The other topics that α borrows from, or that the best matches are known for, known experts included."""
    ranking, column = short.ranking, labels.column(short.ask.topic)
    matches = np.flatnonzero(ranking.matching & ranking.listed & short.eligible)
    best = matches[np.argsort(-ranking.scores[matches], kind="stable")[:_BEST_MATCHES]]
    table = pd.DataFrame({"Topic": labels.topics, "Among the best here": labels.among(best)})
    table["Known experts"] = labels.sizes
    table["Borrowed from"] = column is not None and labels.related(column) > 0
    is_related = (table["Among the best here"] > 0) | table["Borrowed from"]
    table = table[is_related & (table.index != column)]
    return table.sort_values(["Borrowed from", "Among the best here"], ascending=False)


def other_topics(labels: Labels, ask: Ask, row: int) -> list[str]:
    """What else one person is known for."""
    topics = (labels.topics[column] for column in np.flatnonzero(labels.among([row])))
    return [topic for topic in topics if not ask.is_about(topic)]
