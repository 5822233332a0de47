"""Word categories: Empath's, VADER's positive and negative words, and pronouns. They stand in for LIWC."""

from collections.abc import Collection, Mapping
from functools import cache

import numpy as np
import pandas as pd

from core.signals.counts import Counts, row_sums, tally
from core.signals.wordlists import PRONOUNS

POSITIVE, NEGATIVE = "positive words", "negative words"


@cache
def valence() -> dict[str, float]:
    """VADER's rating of each word, from -4 to 4."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer().lexicon


@cache
def tone() -> dict[str, Collection[str]]:
    """The categories that say how a person writes, whatever the subject."""
    return {
        POSITIVE: [word for word, rating in valence().items() if rating > 0],
        NEGATIVE: [word for word, rating in valence().items() if rating < 0],
        **PRONOUNS,
    }


def category_shares(words: Counts, categories: Mapping[str, Collection[str]]) -> pd.DataFrame:
    """For each row of words as spelt, the share that falls in each category. NaN for a row without words."""
    found = [np.flatnonzero(words.terms.isin(list(members))) for members in categories.values()]
    columns = np.repeat(np.arange(len(found)), [len(rows) for rows in found])
    hits = words.matrix @ tally(np.concatenate(found), columns, (len(words.terms), len(found)))
    totals = np.where(words.present, row_sums(words.matrix), np.nan)
    return pd.DataFrame(hits.toarray() / totals[:, None], columns=list(categories))
