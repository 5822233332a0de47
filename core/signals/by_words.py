"""Search what is too plentiful to encode: posts, other accounts' bios, and the names of accounts and hashtags.

Texts are matched by the typed words and by related ones. Then the accounts, hashtags and words that the best matches
share most distinctively are added, which sharpens the order but makes nobody found.
"""

import re
from typing import NamedTuple

import numpy as np

from core.signals.by_meaning import PassageHits
from core.signals.counts import binary, inverse
from core.signals.features import NAMED, Evidence, Features
from core.signals.index import Index
from core.signals.phrases import Phrase, Query
from core.signals.related import Weights, clearly_on_topic, on_topic, typed_shares, word_weights
from core.signals.sources import SOURCES
from core.signals.tokens import lemmas_of

_ASKED_FOR = 1.25  # a name that is just what was typed counts for more than one that contains it
_HALF, _CHANCE = 3, 4  # a source gives half its worth at so many texts, plus so many times the number due to chance
_HALF_OF_LISTS = 1.5  # being on a list says more than one text does
_BEST, _SHARED_TERMS = 25, 20  # so many of the best matches are searched for so many terms that they share
_SHARED_WORTH = 2.5  # the spread of those terms' scores, against that of the direct evidence
_SURE = 20  # the strength at which the best shared term is half believed
_HINT_WORTH = 1.5
_HEARSAY = 6  # clear texts by others that are worth one of the person's own
_ENOUGH_CASES = 0.45  # of clear cases in posts and names: half of a phrase gives less
_MOST_NAMES = 30
_NAME_START = 5  # letters: names abbreviate, so the start of a word is a hint
_SPELT = 0.65  # the share of the phrase that a name must spell
_PASSING_LINK = 0.2  # of a clear case: following one account, where using a hashtag is a whole one
_FEWEST_BEST = 3  # people, for what they share to be more than chance
_LEAST_OF_BEST, _BEST_POWER = 0.4, 1.5  # the share of the top strength that one of the best has, and how weights fall


class WordHits(NamedTuple):
    """`hints` are as in `Match`, and `matched` holds the phrases for which anyone was found."""

    evidence: list[Evidence]
    found: np.ndarray
    hints: np.ndarray
    matched: set[Phrase]


def search_words(index: Index, query: Query, passages: PassageHits, eligible: np.ndarray) -> WordHits:
    """`eligible` people are those whose shared terms may be added."""
    features = index.features
    people = len(eligible)
    banned_words, banned = _banned(index, query)
    in_passages = passages.quotes.of_evidence
    # What is searched by meaning adds no terms: on a sheet, the best matches may share a town or a free day.
    by_words = {source for texts in index.texts for source in texts.holders}.union(NAMED)
    may_be_shared = np.isin(features.sources, list(by_words))[features.source_of]

    evidence: list[Evidence] = []
    found = np.zeros(people, bool)
    hints = -banned.astype(np.float32)
    matched = set()
    for phrase in query.phrases:
        weights = word_weights(index, phrase, query.added, banned_words)
        exact = [each.text.lower() for each in (phrase, *query.added)]
        spelling, hint = _in_names(index, typed_shares(index, phrase), weights.likely, exact)
        hint[banned] = -1
        spelling[banned[features.named]] = 0
        in_texts, text_cases = _in_texts(index, weights)
        in_names, name_cases = _tagged(features, spelling)
        shown = text_cases + name_cases >= _ENOUGH_CASES
        strength = sum((each.amounts.sum(axis=1) for each in in_texts + in_names), in_passages)
        best = (shown | passages.found) & eligible
        evidence += in_texts + in_names + _shared_by_best(features, strength, best, np.where(may_be_shared, hint, -1))
        found |= shown
        hints = np.maximum(hints, hint)
        if shown.any():
            matched.add(phrase)
    return WordHits(evidence, found, hints, matched)


def _banned(index: Index, query: Query) -> tuple[np.ndarray, np.ndarray]:
    """Which of the index's words, and which of its features, are struck out or are sensitive and were not typed."""
    features = index.features
    struck = [term.text.lower() for term in query.struck]
    words = [word for term in struck if " " not in term and term[0] not in "@#" for word in lemmas_of(term)]
    banned_words = np.zeros(len(index.words), bool)
    banned_words[index.sensitive_words] = True
    banned_words[index.places(words)] = True
    banned_words[index.places(query.typed)] = False
    banned = np.r_[banned_words, False][index.word_of]
    banned[index.sensitive_names] |= ~features.terms[index.sensitive_names].isin(query.typed)
    if struck:
        banned[features.named] |= features.names.isin([term.lstrip("@#") for term in struck])
    return banned_words, banned


def _in_texts(index: Index, weights: Weights) -> tuple[list[Evidence], np.ndarray]:
    """The evidence in texts on the topic, and roughly how many clear cases each person has."""
    evidence = []
    cases = np.zeros(len(index.features.present))
    for texts in index.texts:
        columns, relevance = on_topic(texts, weights.likely)
        if not relevance.nnz:
            continue
        terms = texts.counts.terms[columns].to_numpy()
        labels = texts.counts.labels[columns].to_numpy()
        clear_rows, strength = clearly_on_topic(texts, weights.sure)
        for source, holders in texts.holders.items():
            amounts = (relevance @ holders).toarray().T
            count = amounts.sum(axis=1)
            totals = texts.totals[source]
            chance = _CHANCE * totals * count.sum() / totals.sum()
            usual = _CHANCE * count.sum() / np.count_nonzero(totals)
            # Writing a lot makes chance hits likelier, but experts do write a lot, so it is half allowed for.
            scale = 1 / (count + np.sqrt(usual * chance) + (_HALF_OF_LISTS if source == "lists" else _HALF))
            evidence.append(Evidence(source, amounts, terms, labels).scaled(SOURCES[source].worth * scale))
            if source == "shared" or not len(clear_rows):
                continue
            clear = strength @ binary(holders[clear_rows])
            cases += clear if source in ("posts", "lists") else np.where(clear > chance, clear / _HEARSAY, 0)
    return evidence, cases


def _in_names(
    index: Index, shares: dict[str, float], weights: np.ndarray, exact: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """How much of the phrase each account, page or hashtag spells; and how much each feature hints at it."""
    features = index.features
    hint = np.r_[weights, np.float32(0)][index.word_of]
    spelling, starts = np.zeros((2, len(features.names)), np.float32)
    for word, share in shares.items():
        some = np.flatnonzero(features.names.str.contains(word[:_NAME_START], regex=False))
        pattern = re.escape(word)
        if len(word) <= _NAME_START:  # a short word counts only where it stands alone
            pattern = rf"(?:^|[^a-z]){pattern}(?:e?s|ing|ers?)?(?:$|[^a-z])"
        starts[some] += share
        spelling[some] += share * features.names[some].str.contains(pattern)
    joined = [term.lstrip("@#").replace(" ", gap) for term in exact for gap in ("", " ", "-", "_")]
    spelling[features.names.isin(joined)] = _ASKED_FOR
    hint[features.named] = np.maximum.reduce([hint[features.named], starts, spelling]).clip(max=1)
    return spelling, hint


def _tagged(features: Features, spelling: np.ndarray) -> tuple[list[Evidence], np.ndarray]:
    """The evidence in names that spell the phrase, and how many clear cases each person has."""
    best = np.flatnonzero(spelling > _SPELT)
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
    return evidence, (counts > 0) @ (spelling[best] ** 2 * np.where(own, 1, _PASSING_LINK))


def _shared_by_best(features: Features, strength: np.ndarray, eligible: np.ndarray, hint: np.ndarray) -> list[Evidence]:
    """The terms that the best matches have in common, and that few others have."""
    group = best_of(strength * eligible)
    if np.count_nonzero(group) < _FEWEST_BEST:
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
    cut = max(np.partition(strength, -count - 1)[-count - 1], _LEAST_OF_BEST * strength.max())
    return np.where(strength > cut, strength * inverse(strength.max(keepdims=True)), 0) ** _BEST_POWER


def leaning(hints: np.ndarray, weight: float = 1) -> np.ndarray:
    """How much to favour each feature on account of `Match.hints`."""
    return (1 + np.float32(_HINT_WORTH * weight) * hints) * (hints >= 0)
