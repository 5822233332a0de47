"""Find who has to do with a typed topic or cause, without labels."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.signals.build import Signals
from core.signals.by_meaning import search_passages
from core.signals.by_words import search_words
from core.signals.counts import inverse
from core.signals.features import NAMED, Evidence, itemise
from core.signals.fields import Tells
from core.signals.index import Index, index_of
from core.signals.phrases import Phrase, Query
from core.signals.quotes import Quotes
from core.signals.sources import SOURCES
from core.wording import shortened

_MOST_BOOST, _BOOST_POWER = 4, 0.3  # for someone who lacks sources


@dataclass(frozen=True, eq=False)
class Match:
    """How well each person, in the order of `Signals.ids`, matches a text.

    Attributes:
        parts: People by sources. No cell is negative, and a row adds up to the match, in 0..1.
        found: Who shows real evidence of the topic.
        terms: The values, words, "@accounts" and "#hashtags" that the search took in, strongest first.
        counts: For those of them that are values, such as a job title, how many people have each.
        suggestions: The next best values, with their counts.
        notes: What the user should know of the search, in plain sentences.
        evidence: The terms behind the parts, and `quotes` the passages.
        hints: For each of the index's features, how much its name suggests the topic (0 to 1), or -1 if struck out.
    """

    parts: pd.DataFrame
    found: np.ndarray
    terms: tuple[str, ...]
    counts: dict[str, int]
    suggestions: dict[str, int]
    notes: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    quotes: Quotes
    hints: np.ndarray

    def explain(
        self, rows: np.ndarray, weights: np.ndarray | None = None, more: Iterable[Evidence] = ()
    ) -> pd.DataFrame:
        """As `itemise`, for these people. The amounts add up to their parts.

        In a blend, `weights` says how much the match counts for each person, and `more` is the rest of these people's.
        """
        has_reasons = self.found | (weights is not None)  # the others are shown their nearest passage
        weights = np.ones(len(self.found)) if weights is None else weights
        words = itemise([*more, *(each.of(rows).scaled(weights[rows]) for each in self.evidence)], rows)
        quotes = self.quotes.scaled(weights).explain(rows, has_reasons)
        return pd.concat([quotes, words], ignore_index=True)


def search(
    signals: Signals,
    text: str,
    struck: Collection[str] = (),
    added: Collection[str] = (),
    left_out: np.ndarray | None = None,
    wanted: Tells = Tells.EITHER,
) -> Match:
    """Match everyone against a topic, a brief, or a list of topics with commas between, of which any one will do.

    `struck` takes entries of `Match.terms` out. `added` puts values, words, "@accounts" or "#hashtags" in.
    Nothing is added on the strength of organisations, or of people who are `left_out`. `wanted` says whether the text
    is a cause or a skill.
    """
    query = Query.of(text, added, struck, wanted)
    index = index_of(signals)
    people = len(signals.ids)
    listed = np.ones(people, bool) if left_out is None else ~left_out
    hits = search_passages(index.passages, query, listed)
    words = search_words(index, query, hits, listed & ~signals.organisation)
    found = words.found | hits.found

    # Someone who lacks sources is judged on the rest.
    available = index.features.present @ np.array([SOURCES[name].worth for name in signals.sources])
    boost = np.clip(available.mean() * inverse(available), 1, _MOST_BOOST) ** _BOOST_POWER
    by_source = {source: hits.quotes.of_source(source).astype(float) for source in signals.sources}
    for each in words.evidence:
        by_source[each.source] += each.amounts.sum(axis=1) * boost
    parts = np.array(list(by_source.values())).reshape(len(by_source), people).T
    total = parts.sum(axis=1)
    scale = 1 / (1 + total)  # into 0..1
    evidence = tuple(each.scaled(scale * boost) for each in words.evidence)

    shared_values = [value for value, holders in hits.values.items() if holders > 1]
    unmatched = [phrase for phrase in query.phrases if phrase not in hits.matched | words.matched]
    return Match(
        parts=pd.DataFrame(parts * scale[:, None], signals.ids, list(by_source)),
        found=found,
        terms=tuple(dict.fromkeys([*shared_values, *_added_terms(evidence, found, query.typed), *hits.values])),
        counts=hits.values,
        suggestions=hits.suggestions,
        notes=_notes(index, unmatched if len(unmatched) < len(query.phrases) or wanted == Tells.CAN else []),
        evidence=evidence,
        quotes=hits.quotes.scaled(scale),
        hints=words.hints,
    )


def _notes(index: Index, unmatched: list[Phrase]) -> tuple[str, ...]:
    notes = index.encoder.notes
    if unmatched:
        notes.append(f"Nobody matched {' or '.join(f'“{shortened(phrase.text)}”' for phrase in unmatched)}.")
    return tuple(notes)


def _added_terms(evidence: Iterable[Evidence], found: np.ndarray, typed: set[str]) -> tuple[str, ...]:
    strength: dict[str, float] = {}
    spelling: dict[str, str] = {}
    for source, amounts, terms, labels in evidence:
        mark = "#" if source == "hashtags" else "@" if source in NAMED else ""
        for term, label, amount in zip(terms, labels, found @ amounts, strict=True):
            if amount > 0 and term not in typed:
                shown = spelling.setdefault(mark + term, mark + label)
                strength[shown] = strength.get(shown, 0) + amount
    return tuple(sorted(strength, key=lambda term: (-strength[term], term)))
