"""Section 4.2.1: the share of a person's words in each category, Eq. 3, and the choice of five by gain ratio."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from scipy.special import entr

from core.signals.counts import Counts
from core.signals.lexicon import NEGATIVE, POSITIVE, category_shares, tone

BALANCE = "positive words for each negative one"
EMOTIONS = (POSITIVE, NEGATIVE, BALANCE)
CHOSEN = 5
_XI = 0.0001
_LIWC_EMOTIONS = {"posemo": POSITIVE, "emo_pos": POSITIVE, "negemo": NEGATIVE, "emo_neg": NEGATIVE}
_SENSITIVE = re.compile(  # names in Empath and in the editions of LIWC
    r"relig|worship|divine|politic|government|terror|health|medic|illness|wellness|mental|injur|healing|substance"
    r"|^(?:pain|bio|body|physical|race|lust)$|ethnic|sex|male|feminin|masculin|gender|wedding",
    re.IGNORECASE,
)


def category_table(words: Counts, liwc: Mapping[str, list[str]], sensitive: bool) -> pd.DataFrame:
    """People by categories, as shares of their words, with `EMOTIONS` among them."""
    found = _from_liwc(words.terms, liwc) if liwc else _from_empath()
    categories = {name: members for name, members in tone().items() if not liwc or name in EMOTIONS}
    for name in sorted(found):
        if sensitive or not _SENSITIVE.search(name):
            categories[_LIWC_EMOTIONS.get(name.lower(), f"words of the kind “{name.replace('_', ' ')}”")] = found[name]
    table = category_shares(words, categories)
    balance = table[POSITIVE] * np.log((table[POSITIVE] + _XI) / (table[NEGATIVE] + _XI))
    return table.assign(**{BALANCE: balance})


def gain_ratios(x: np.ndarray, yes: np.ndarray) -> np.ndarray:
    """Each column's information gain about `yes` over its split information, cut at the decile that gains most."""

    def entropy(share: np.ndarray) -> np.ndarray:
        return entr(share) + entr(1 - share)

    above = x > np.quantile(x, np.arange(1, 10) / 10, axis=0)[:, None, :]
    count, hits = above.sum(axis=1), above[:, yes].sum(axis=1)
    share = count / len(x)
    inside, outside = hits / count.clip(1), (yes.sum() - hits) / (len(x) - count).clip(1)
    gain = entropy(yes.mean()) - share * entropy(inside) - (1 - share) * entropy(outside)
    best = gain.argmax(axis=0), np.arange(x.shape[1])
    return gain[best] / entropy(share[best]).clip(entropy(np.array(0.1)))  # or the rarest category would win


def _from_empath() -> Mapping[str, Collection[str]]:
    from empath import Empath

    return Empath().cats


def _from_liwc(terms: pd.Index, liwc: Mapping[str, list[str]]) -> Mapping[str, Collection[str]]:
    from liwc import build_trie, search_trie

    trie, members = build_trie(liwc), defaultdict(list)
    for term in terms:
        for name in search_trie(trie, term):
            members[name].append(term)
    return members
