"""One result type for both jobs, and what is made from it: the short list, the reasons and the export."""

from core.ranking.result import Ranking, Rung, shortlist

__all__ = ["Ranking", "Rung", "shortlist"]
