"""Find who has to do with a typed topic or cause, without labels.

Texts are matched by the typed words and by related ones. Then the accounts, hashtags and words that the best matches
share most distinctively are added, which sharpens the order. They make someone `found` only by lifting them above
most of those who are.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.signals.build import Signals
from core.signals.counts import binary, inverse, row_sums
from core.signals.features import NAMED, Evidence, Features
from core.signals.index import Index, index_of
from core.signals.related import CLEAR, field_weights, on_topic, typed_shares, word_weights
from core.signals.sensitive import is_sensitive
from core.signals.sources import SOURCES
from core.signals.tokens import lemmas_of

_ASKED_FOR = 1.25  # a name that is just what was typed counts for more than one that contains it
_HALF, _CHANCE = 3, 4  # a source gives half its worth at so many texts, plus so many times the number due to chance
_BEST, _SHARED_TERMS = 25, 20  # so many of the best matches are searched for so many terms that they share
_SHARED_WORTH = 1.5  # the spread of those terms' scores, against that of the direct evidence
_OWN_WORDS_CLEAR = 0.26  # a bio or answer is short, so it takes just over half of a phrase
_MOST_NAMES = 30


@dataclass(frozen=True, eq=False)
class Match:
    """How well each person, in the order of `Signals.ids`, matches a text.

    Attributes:
        parts: People by sources. No cell is negative, and a row adds up to the match, in 0..1.
        found: Who shows real evidence of the topic.
        terms: The words, "@accounts" and "#hashtags" that the search added, strongest first.
        evidence: The terms behind the parts.
        hints: For each of the index's features, how much its name suggests the topic (0 to 1), or -1 if struck out.
    """

    parts: pd.DataFrame
    found: np.ndarray
    terms: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    hints: np.ndarray

    def explain(self, rows: np.ndarray) -> pd.DataFrame:
        """`row`, `source`, `term`, `label` and `amount` for these people. The amounts add up to their parts."""
        return itemise((each.of(rows) for each in self.evidence), rows)


def search(
    signals: Signals,
    text: str,
    struck: Collection[str] = (),
    added: Collection[str] = (),
    left_out: np.ndarray | None = None,
) -> Match:
    """Match everyone against a topic, or against a list of them with commas between, of which any one will do.

    `struck` takes entries of `Match.terms` out. `added` puts words, "@accounts" or "#hashtags" in.
    Nothing is added on the strength of organisations, or of people who are `left_out`.
    """
    index, people = index_of(signals), len(signals.ids)
    features = index.features
    phrases, struck, added = (_tidy(terms) for terms in (re.split(r"[,;\n]", text), struck, added))
    struck_words = lemmas_of(" ".join(term for term in struck if term[0] not in "@#"))
    typed = {*lemmas_of(" ".join([*phrases, *added])), *(term.lstrip("@#") for term in [*phrases, *added])}
    struck_words += index.words[is_sensitive(index.words, typed)].tolist()
    banned = np.isin(index.word_of, index.places(struck_words)) | is_sensitive(features.terms, typed)
    if struck:
        banned[features.named] |= features.names.isin([term.lstrip("@#") for term in struck])
    evidence: list[Evidence] = []
    found, hints = np.zeros(people, bool), -banned.astype(np.float32)
    eligible = ~signals.organisation if left_out is None else ~(signals.organisation | left_out)
    for phrase in phrases:
        shares = typed_shares(index, phrase)
        weights = word_weights(index, phrase, shares, struck_words)
        for term in added:
            for word, share in typed_shares(index, term).items():
                weights[index.places([word])] = share
        spelling, hint = _in_names(index, shares, weights, [phrase, *added])
        hint[banned], spelling[banned[features.named]] = -1, 0
        direct, shown = _in_texts(index, weights, np.maximum(weights, field_weights(index, phrase, struck_words)))
        tagged, tags = _tagged(features, spelling)
        shown = shown + tags >= 0.45
        strength = _total(direct + tagged, people)
        evidence += direct + tagged + _shared_by_best(features, strength, shown & eligible, hint)
        found, hints = found | shown, np.maximum(hints, hint)

    # Someone who lacks sources is judged on the rest.
    available = features.present @ np.array([SOURCES[name].worth for name in features.sources])
    boost = np.clip(available.mean() * inverse(available), 1, 4) ** 0.3
    total = _total(evidence, people)
    scale = -np.expm1(-total * boost) * inverse(total)
    if (found & eligible).any():  # experts often do not name their field, and must not lose to those who merely do
        found |= total * scale > np.median((total * scale)[found & eligible])
    evidence = [each.scaled(scale) for each in evidence]
    parts = {name: _total([each for each in evidence if each.source == name], people) for name in features.sources}
    return Match(pd.DataFrame(parts, signals.ids), found, _added_terms(evidence, found, typed), tuple(evidence), hints)


def leaning(hints: np.ndarray, weight: float = 1) -> np.ndarray:
    """How much to favour each feature on account of `Match.hints`."""
    return (1 + np.float32(1.5 * weight) * hints) * (hints >= 0)


def itemise(evidence: Iterable[Evidence], rows: np.ndarray) -> pd.DataFrame:
    """One line for each of these people and each term that gave them anything. `evidence` is theirs alone."""
    lines: dict[tuple[str, str, str], np.ndarray] = {}
    for source, amounts, terms, labels in evidence:
        for term, label, column in zip(terms, labels, amounts.T, strict=True):
            lines[source, term, label] = lines.get((source, term, label), 0) + column
    table = np.array(list(lines.values()), float).reshape(len(lines), len(rows))
    line, person = np.nonzero(table)
    names = {
        name: pd.array([key[n] for key in lines], "str")[line] for n, name in enumerate(["source", "term", "label"])
    }
    return pd.DataFrame({"row": rows[person], **names, "amount": table[line, person]})


def _tidy(terms: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(term.lower().split()) for term in terms if term.strip()))


def _in_texts(index: Index, weights: np.ndarray, own_weights: np.ndarray) -> tuple[list[Evidence], np.ndarray]:
    """The evidence in texts on the topic, and roughly how many clear cases each person has."""
    evidence = []
    shown, said = np.zeros((2, len(index.features.present)))
    writes = index.features.present[:, np.isin(index.features.sources, "posts")].any(axis=1)
    for texts in index.texts:
        rows, columns, relevance = on_topic(texts, own_weights if texts.own else weights)
        if not len(rows):
            continue
        terms, labels = texts.counts.terms[columns].to_numpy(), texts.counts.labels[columns].to_numpy()
        strength = row_sums(relevance)
        for source, holders in texts.holders.items():
            held = holders[rows].T.tocsr()
            amounts = (held @ relevance).toarray()
            count, totals = amounts.sum(axis=1), texts.totals[source]
            chance = _CHANCE * totals * count.sum() / totals.sum()
            usual = _CHANCE * count.sum() / np.count_nonzero(totals)
            if SOURCES[source].describes_self:
                # Where there are posts to go by, a guess at the field orders people but selects nobody.
                sure_rows, _, sure = on_topic(texts, weights)
                sure = np.bincount(sure_rows, row_sums(sure), len(count))
                scale, said = np.ones(len(count)), said + np.where(writes, sure, count)
            else:
                # Writing a lot makes chance hits likelier, but experts do write a lot, so it is half allowed for.
                scale = 1 / (count + np.sqrt(usual * chance) + (_HALF / 2 if source == "lists" else _HALF))
                clear = binary(held) @ np.where(strength > CLEAR, strength, 0)
                shown += clear if source in ("posts", "lists") else (clear > chance) * (source != "shared") * clear / 6
            evidence.append(Evidence(source, amounts, terms, labels).scaled(SOURCES[source].worth * scale))
    return evidence, shown + (said > _OWN_WORDS_CLEAR)


def _in_names(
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


def _tagged(features: Features, spelling: np.ndarray) -> tuple[list[Evidence], np.ndarray]:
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


def _shared_by_best(features: Features, strength: np.ndarray, eligible: np.ndarray, hint: np.ndarray) -> list[Evidence]:
    """The terms that the best matches have in common, and that few others have."""
    group = best_of(strength * eligible)
    if np.count_nonzero(group) < 3:
        return []
    [(chosen, power)] = features.distinctive(group[None], leaning(hint), _SHARED_TERMS)
    amounts = (features.values(chosen) - features.mean[chosen]).clip(0) * (power / features.spread[chosen])
    total = amounts.sum(axis=1)
    if not total.std():
        return []
    surety = power.max() / (power.max() + 20)
    return features.as_evidence(chosen, amounts * (_SHARED_WORTH * surety * strength.std() / total.std()))


def best_of(strength: np.ndarray) -> np.ndarray:
    """A weight for each of the few strongest people, 1 for the best, and 0 for everyone else."""
    count = min(_BEST, len(strength) // 3)
    cut = max(np.partition(strength, -count - 1)[-count - 1], 0.4 * strength.max())
    return np.where(strength > cut, strength * inverse(strength.max(keepdims=True)), 0) ** 1.5


def _total(evidence: list[Evidence], people: int) -> np.ndarray:
    return sum((each.amounts.sum(axis=1) for each in evidence), np.zeros(people))


def _added_terms(evidence: list[Evidence], found: np.ndarray, typed: set[str]) -> tuple[str, ...]:
    strength: dict[str, float] = {}
    spelling: dict[str, str] = {}
    for source, amounts, terms, labels in evidence:
        mark = ("#" if source == "hashtags" else "@") * (source in NAMED)
        for term, label, amount in zip(terms, labels, found @ amounts, strict=True):
            if amount > 0 and term not in typed:
                shown = spelling.setdefault(mark + term, mark + label.rpartition(": ")[2])
                strength[shown] = strength.get(shown, 0) + amount
    return tuple(sorted(strength, key=lambda term: (-strength[term], term)))
