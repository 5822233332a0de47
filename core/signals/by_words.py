"""Search what is too plentiful to encode: posts, other accounts' bios, and the names of accounts and hashtags.

Texts are matched by the typed words and by related ones. Then the accounts, hashtags and words that the best matches
share most distinctively are added, which sharpens the order but makes nobody found.
"""

import re

import numpy as np

from core.signals.counts import binary, inverse, row_sums
from core.signals.features import Evidence, Features
from core.signals.index import Index
from core.signals.related import CLEAR, Weights, on_topic
from core.signals.sources import SOURCES

_ASKED_FOR = 1.25  # a name that is just what was typed counts for more than one that contains it
_HALF, _CHANCE = 3, 4  # a source gives half its worth at so many texts, plus so many times the number due to chance
_BEST, _SHARED_TERMS = 25, 20  # so many of the best matches are searched for so many terms that they share
_SHARED_WORTH = 2.5  # the spread of those terms' scores, against that of the direct evidence
_SURE = 20  # the strength at which the best shared term is half believed
_HINT_WORTH = 1.5
_HEARSAY = 6  # clear texts by others that are worth one of the person's own
_MOST_NAMES = 30


def in_texts(index: Index, weights: Weights) -> tuple[list[Evidence], np.ndarray]:
    """The evidence in texts on the topic, and roughly how many clear cases each person has."""
    evidence = []
    cases = np.zeros(len(index.features.present))
    for texts in index.texts:
        rows, columns, relevance = on_topic(texts, weights.likely)
        if not len(rows):
            continue
        terms, labels = texts.counts.terms[columns].to_numpy(), texts.counts.labels[columns].to_numpy()
        sure_rows, _, sure = on_topic(texts, weights.sure)
        strength = row_sums(sure)
        for source, holders in texts.holders.items():
            held = holders[rows].T.tocsr()
            amounts = (held @ relevance).toarray()
            count, totals = amounts.sum(axis=1), texts.totals[source]
            chance = _CHANCE * totals * count.sum() / totals.sum()
            usual = _CHANCE * count.sum() / np.count_nonzero(totals)
            # Writing a lot makes chance hits likelier, but experts do write a lot, so it is half allowed for.
            scale = 1 / (count + np.sqrt(usual * chance) + (_HALF / 2 if source == "lists" else _HALF))
            evidence.append(Evidence(source, amounts, terms, labels).scaled(SOURCES[source].worth * scale))
            clear = np.where(strength > CLEAR, strength, 0) @ binary(holders[sure_rows])
            if source in ("posts", "lists"):
                cases += clear
            elif source != "shared":
                cases += np.where(clear > chance, clear / _HEARSAY, 0)
    return evidence, cases


def in_names(
    index: Index, shares: dict[str, float], weights: np.ndarray, exact: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """How much of the phrase each account, page or hashtag spells; and how much each feature hints at it."""
    features = index.features
    hint = np.r_[weights, np.float32(0)][index.word_of]
    spelling, starts = np.zeros((2, len(features.names)), np.float32)
    for word, share in shares.items():
        # Names abbreviate, so the start of a word is a hint. A short word counts only where it stands alone.
        some = np.flatnonzero(features.names.str.contains(word[:5], regex=False))
        pattern = re.escape(word) if len(word) > 5 else rf"(?:^|[^a-z]){re.escape(word)}(?:e?s|ing|ers?)?(?:$|[^a-z])"
        starts[some] += share
        spelling[some] += share * features.names[some].str.contains(pattern)
    joined = [term.lstrip("@#").replace(" ", gap) for term in exact for gap in ("", " ", "-", "_")]
    spelling[features.names.isin(joined)] = _ASKED_FOR
    hint[features.named] = np.maximum.reduce([hint[features.named], starts, spelling]).clip(max=1)
    return spelling, hint


def tagged(features: Features, spelling: np.ndarray) -> tuple[list[Evidence], np.ndarray]:
    """The evidence in names that spell the phrase, and how many clear cases each person has."""
    best = np.flatnonzero(spelling > 0.65)
    best = best[np.argsort(-features.holders[features.named[best]], kind="stable")[:_MOST_NAMES]]
    chosen = features.named[best]
    counts = np.expm1(features.values(chosen)) * spelling[best] ** 2
    evidence = []
    for each in features.as_evidence(chosen, counts):
        count = each.amounts.sum(axis=1)
        scale = SOURCES[each.source].worth / (count + _HALF + _CHANCE * count.mean())
        evidence.append(each.scaled(scale))
    # Using a hashtag is evidence. Following one account is not, unless it is the very one that was asked for.
    deliberate = np.array([SOURCES[name].deliberate for name in features.sources], bool)
    own = deliberate[features.source_of[chosen]] | (spelling[best] == _ASKED_FOR)
    return evidence, (counts > 0) @ (spelling[best] ** 2 * np.where(own, 1, 0.2))


def shared_by_best(features: Features, strength: np.ndarray, eligible: np.ndarray, hint: np.ndarray) -> list[Evidence]:
    """The terms that the best matches have in common, and that few others have."""
    group = best_of(strength * eligible)
    if np.count_nonzero(group) < 3:
        return []
    [(chosen, power)] = features.distinctive(group[None], leaning(hint), _SHARED_TERMS)
    amounts = (features.values(chosen) - features.mean[chosen]).clip(0) * (power / features.spread[chosen])
    total = amounts.sum(axis=1)
    if not total.std():
        return []
    belief = power.max() / (power.max() + _SURE)
    return features.as_evidence(chosen, amounts * (_SHARED_WORTH * belief * strength.std() / total.std()))


def best_of(strength: np.ndarray) -> np.ndarray:
    """A weight for each of the few strongest people, 1 for the best, and 0 for everyone else."""
    count = min(_BEST, len(strength) // 3)
    cut = max(np.partition(strength, -count - 1)[-count - 1], 0.4 * strength.max())
    return np.where(strength > cut, strength * inverse(strength.max(keepdims=True)), 0) ** 1.5


def leaning(hints: np.ndarray, weight: float = 1) -> np.ndarray:
    """How much to favour each feature on account of `Match.hints`."""
    return (1 + np.float32(_HINT_WORTH * weight) * hints) * (hints >= 0)
