"""Who knows about a topic: from its name alone, from a few known experts, or from full labels."""

from core.experts.labels import Labels
from core.experts.ranking import rank_topic, rank_topics
from core.experts.settings import DEFAULT, PAPER, SETRL, SVM, TRL, Settings

__all__ = ["DEFAULT", "PAPER", "SETRL", "SVM", "TRL", "Labels", "Settings", "rank_topic", "rank_topics"]
