"""Find who has to do with a typed topic or cause, without labels.

Texts are matched by the typed words and by related ones. Then the accounts, hashtags and words that the best matches
share most distinctively are added, which sharpens the order but makes nobody `found`.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.build import SOURCES, Signals
from core.signals.counts import binary, inverse, row_sums, scale_rows
from core.signals.index import NAMED, OWN_WORDS, Index, index_of
from core.signals.related import on_topic, typed_shares, word_weights
from core.signals.tokens import lemmas_of

# What a source is worth at its strongest. A person's own words and their peers' lists lead; what they read trails.
WORTH = {"posts": 1.0, "bio": 0.6, "answers": 0.6, "background": 0.5, "tags": 0.4, "lists": 0.7, "followers": 0.4}
WORTH |= {"hashtags": 0.4, "mentions": 0.3, "friends": 0.3}
_OTHER_WORTH = 0.1
Q = dict(
    half=2.0,
    exp=3.0,
    seeds=25,
    peers=10,
    peerw=1.0,
    minhold=3.0,
    miss=0.3,
    rounds=1,
    spow=1.0,
    prior=2.0,
    zmin=3.0,
    words=1.0,
    fh=1.0,
)


class Evidence(NamedTuple):
    """What some terms of one source give each person. `amounts` is people by terms."""

    source: str
    amounts: sp.csr_array
    terms: np.ndarray
    labels: np.ndarray


@dataclass(frozen=True, eq=False)
class Match:
    """How well each person, in the order of `Signals.ids`, matches a text.

    Attributes:
        parts: People by sources. No cell is negative, and a row adds up to the match, in 0..1.
        found: Who shows real evidence of the topic.
        terms: The words, "@accounts" and "#hashtags" that the search added, strongest first.
        evidence: The terms behind the parts.
    """

    parts: pd.DataFrame
    found: np.ndarray
    terms: tuple[str, ...]
    evidence: tuple[Evidence, ...]

    def explain(self, rows: np.ndarray) -> pd.DataFrame:
        """`row`, `source`, `term`, `label` and `amount` for these people. The amounts add up to their parts."""
        return itemise(self.evidence, rows)


def itemise(evidence: Collection[Evidence], rows: np.ndarray) -> pd.DataFrame:
    """One line for each of these people and each term that gave them anything."""
    lines = [(np.zeros(0, int), *[np.zeros(0, object)] * 3, np.zeros(0))]
    for source, amounts, terms, labels in evidence:
        cells = amounts[rows].tocoo()
        lines.append(
            (rows[cells.row], np.full(cells.nnz, source, object), terms[cells.col], labels[cells.col], cells.data)
        )
    keys = ["row", "source", "term", "label"]
    table = pd.DataFrame(dict(zip([*keys, "amount"], map(np.concatenate, zip(*lines, strict=True)), strict=True)))
    table = table[table["amount"] != 0].astype(dict.fromkeys(keys[1:], "str"))
    return table.groupby(keys, as_index=False, sort=False)["amount"].sum()


def search(signals: Signals, text: str, struck: Collection[str] = (), added: Collection[str] = ()) -> Match:
    """Match everyone against a topic, or against a list of them with commas between, of which any one will do.

    `struck` takes entries of `Match.terms` out. `added` puts words, "@accounts" or "#hashtags" in.
    """
    index = index_of(signals)
    phrases = [phrase.strip().lower() for phrase in re.split(r"[,;\n]", text) if phrase.strip()]
    banned = {word for term in struck for word in ([term.lower()] if term.startswith(("@", "#")) else lemmas_of(term))}
    extra = [term.strip().lower() for term in added if term.strip()]
    evidence: list[Evidence] = []
    found = np.zeros(len(signals.ids), bool)
    for phrase in dict.fromkeys(phrases):
        direct, shown = _direct(index, phrase, banned, extra)
        evidence += direct + _shared_by_best(
            index, _total(direct, len(found)) * (shown & ~signals.organisation), banned
        )
        found |= shown

    # Someone who lacks sources is judged on the rest.
    worth = np.array([WORTH.get(name, _OTHER_WORTH) for name in index.present])
    available = index.present.to_numpy() @ worth
    boost = np.clip(available.mean() * inverse(available), 1, 4) ** Q["miss"]
    total = _total(evidence, len(found))
    scale = -np.expm1(-total * boost) * inverse(total)
    evidence = [each._replace(amounts=scale_rows(each.amounts, scale)) for each in evidence]
    parts = {name: _total([each for each in evidence if each.source == name], len(found)) for name in signals.sources}
    typed = {*lemmas_of(" ".join([text, *extra])), *(term.lstrip("@#") for term in [*phrases, *extra])}
    return Match(pd.DataFrame(parts, signals.ids), found, _added_terms(evidence, found, typed), tuple(evidence))


def _direct(index: Index, phrase: str, banned: set[str], extra: list[str]) -> tuple[list[Evidence], np.ndarray]:
    """The evidence in texts and names that are on the topic, and who has enough of it to count as found."""
    weights = word_weights(index, "" if phrase[0] == "@" else phrase, banned)
    for term in extra:
        for word, share in typed_shares(index, "" if term[0] in "@#" else term).items():
            if word in index.words:
                weights[index.words.get_loc(word)] = share
    evidence, shown = [], np.zeros(len(index.present))
    for texts in index.texts:
        rows, columns, relevance = on_topic(texts, weights)
        names = texts.counts.terms[columns].to_numpy(), texts.counts.labels[columns].to_numpy()
        clear = np.where(row_sums(relevance) >= 0.3, row_sums(relevance), 0)
        for source, holders in texts.holders.items():
            held = holders[:, rows].tocsr()
            amounts = held @ relevance
            count, totals = row_sums(amounts), texts.totals[source]
            half = Q["half"] / (2 if source == "lists" else 1) + Q["exp"] * totals * count.sum() / totals.sum()
            scale = WORTH.get(source, _OTHER_WORTH) / (1 if source in OWN_WORDS else count + half)
            evidence.append(Evidence(source, scale_rows(amounts, scale * np.ones(len(count))), *names))
            if source in ("posts", "lists", *OWN_WORDS):
                shown += binary(held) @ clear
            else:
                shown += np.where(held @ clear > 3 * totals * count.sum() / totals.sum(), held @ clear / 6, 0)
    features, relevance = _named(index, phrase, banned, extra)
    counts = index.columns(features) * relevance
    shown += (counts * (relevance > 0.5)).sum(axis=1) * 0.5
    for source in np.unique(index.source_of[features]):
        here = index.source_of[features] == source
        count = counts[:, here].sum(axis=1, keepdims=True)
        worth = WORTH.get(index.present.columns[source], _OTHER_WORTH)
        evidence += _as_evidence(
            index, features[here], worth * counts[:, here] / (count + Q["half"] + Q["exp"] * count.mean())
        )
    return evidence, shown >= 0.45


def _named(index: Index, phrase: str, banned: set[str], extra: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The hashtags, accounts and pages whose names spell the phrase or were added, each with its relevance."""
    names = index.features["term"][index.features["source"].isin(NAMED)]
    share = np.zeros(len(names))
    for word, weight in typed_shares(index, phrase).items():
        pattern = re.escape(word) if len(word) > 5 else rf"(?:^|[^a-z]){re.escape(word)}s?(?:$|[^a-z])"
        share += weight * names.str.contains(pattern).to_numpy()
    share[names.isin([term.lstrip("@#").replace(" ", "") for term in (phrase, *extra)])] = 1
    share[names.isin([term[1:] for term in banned if term[0] in "@#"])] = 0
    best = np.flatnonzero(share > 0.5)
    best = best[np.argsort(-index.features["holders"].to_numpy()[names.index[best]], kind="stable")[:30]]
    return names.index[best].to_numpy(), share[best] ** 2


def _shared_by_best(index: Index, strength: np.ndarray, banned: set[str]) -> list[Evidence]:
    """The terms that the best matches have in common, and that few others have."""
    best = np.argsort(-strength, kind="stable")[: min(int(Q["seeds"]), len(strength) // 4)]
    best = best[strength[best] > 0.4 * strength.max()]
    weight = (strength[best] * inverse(strength[best].mean(keepdims=True))) ** Q["spow"] if len(best) else np.zeros(0)
    hits = weight @ binary(index.rows(best))
    features = np.flatnonzero(hits >= Q["minhold"])
    present = index.present.to_numpy()
    source, holders = index.source_of[features], index.features["holders"].to_numpy()[features]
    rate = holders / present.sum(axis=0)[source]
    expected = rate * (weight @ present[best])[source]
    surprise = (hits[features] - expected) / np.sqrt(expected * (1 - rate) + Q["prior"])
    order = np.argsort(-surprise, kind="stable")[: int(Q["peers"]) + 3 * len(banned)]
    order = order[surprise[order] > Q["zmin"]]
    order = order[~index.features["term"].iloc[features[order]].isin([term.lstrip("@#") for term in banned])][
        : int(Q["peers"])
    ]
    counts = index.columns(features[order])
    worth = Q["peerw"] * surprise[order] / (surprise[order].sum() + 10)
    return _as_evidence(index, features[order], worth * counts / (counts + Q["fh"]))


def _as_evidence(index: Index, features: np.ndarray, amounts: np.ndarray) -> list[Evidence]:
    table = index.features.iloc[features]
    sources, terms, labels = (table[column].to_numpy() for column in ("source", "term", "label"))
    return [
        Evidence(
            source, sp.csr_array(amounts[:, sources == source]), terms[sources == source], labels[sources == source]
        )
        for source in dict.fromkeys(sources)
    ]


def _total(evidence: list[Evidence], people: int) -> np.ndarray:
    return sum((row_sums(each.amounts) for each in evidence), np.zeros(people))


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
