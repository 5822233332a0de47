"""Find who has to do with a typed topic or cause, without labels."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.signals import by_words
from core.signals.build import Signals
from core.signals.counts import inverse
from core.signals.features import NAMED, Evidence, itemise
from core.signals.fields import Tells
from core.signals.index import Index, index_of
from core.signals.meaning import Hits
from core.signals.phrases import Phrase, phrases_of
from core.signals.quotes import Quotes
from core.signals.related import typed_shares, word_weights
from core.signals.sensitive import is_sensitive
from core.signals.sources import SOURCES
from core.signals.tokens import lemmas_of
from core.wording import shortened

_ENOUGH_CASES = 0.45  # of clear cases in posts and names: half of a phrase gives less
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
    quotes: tuple[Quotes, ...]
    hints: np.ndarray

    def explain(self, rows: np.ndarray) -> pd.DataFrame:
        """As `itemise`, for these people. The amounts add up to their parts."""
        words = itemise((each.of(rows) for each in self.evidence), rows)
        return pd.concat([*(each.explain(rows, self.found) for each in self.quotes), words], ignore_index=True)

    def along_with(self, other: "Match") -> "Match":
        """The match with both texts, each counting half. Its terms are still this one's."""
        half = np.full(len(self.found), 0.5)
        return replace(
            self,
            parts=(self.parts + other.parts) / 2,
            found=self.found & other.found,
            notes=tuple(dict.fromkeys(self.notes + other.notes)),
            evidence=tuple(each.scaled(half) for each in self.evidence + other.evidence),
            quotes=tuple(each.scaled(half) for each in self.quotes + other.quotes),
        )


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
    phrases, extras = phrases_of(text), [Phrase(term.strip()) for term in added if term.strip()]
    struck = [term.strip() for term in struck if term.strip()]
    index, people = index_of(signals), len(signals.ids)
    listed = np.ones(people, bool) if left_out is None else ~left_out
    typed = {word for phrase in (*phrases, *extras) for word in (*lemmas_of(phrase.text), *phrase.all_words)}

    hits = index.passages.search(phrases, extras, struck, typed, wanted, listed)
    words = _by_words(index, phrases, extras, struck, typed, hits, listed & ~signals.organisation)
    found = words.found | hits.found

    # Someone who lacks sources is judged on the rest.
    available = index.features.present @ np.array([SOURCES[name].worth for name in signals.sources])
    boost = np.clip(available.mean() * inverse(available), 1, _MOST_BOOST) ** _BOOST_POWER
    parts = pd.DataFrame(0.0, signals.ids, list(signals.sources))
    for each in words.evidence:
        parts[each.source] += each.amounts.sum(axis=1) * boost
    for source, table in hits.quotes.table.groupby("source", observed=True):
        parts[source] += np.bincount(table["row"], table["amount"], people)
    total = parts.to_numpy().sum(axis=1)
    scale = 1 / (1 + total)  # into 0..1
    evidence = tuple(each.scaled(scale * boost) for each in words.evidence)

    shared_values = [value for value, holders in hits.values.items() if holders > 1]
    unmatched = [phrase for phrase in phrases if phrase not in hits.matched | words.matched]
    return Match(
        parts=parts.mul(scale, axis=0),
        found=found,
        terms=tuple(dict.fromkeys([*shared_values, *_added_terms(evidence, found, typed), *hits.values])),
        counts=hits.values,
        suggestions=hits.suggestions,
        notes=_notes(index, unmatched if len(unmatched) < len(phrases) or wanted == Tells.CAN else []),
        evidence=evidence,
        quotes=(hits.quotes.scaled(scale),),
        hints=words.hints,
    )


@dataclass(frozen=True, eq=False)
class _WordHits:
    evidence: list[Evidence]
    found: np.ndarray
    hints: np.ndarray
    matched: set[Phrase]


def _by_words(
    index: Index,
    phrases: list[Phrase],
    added: list[Phrase],
    struck: list[str],
    typed: set[str],
    hits: Hits,
    eligible: np.ndarray,
) -> _WordHits:
    """`eligible` people are those whose shared terms may be added."""
    features, people = index.features, len(eligible)
    # Striking out a value, such as “Food bank driver”, leaves the typed words in it alone.
    struck_words = [word for word in lemmas_of(" ".join(t for t in struck if t[0] not in "@#")) if word not in typed]
    struck_words += index.words[is_sensitive(index.words, typed)].tolist()
    banned = np.isin(index.word_of, index.places(struck_words)) | is_sensitive(features.terms, typed)
    if struck:
        banned[features.named] |= features.names.isin([term.lower().lstrip("@#") for term in struck])
    # On a sheet, what the best matches share is where they live or when they are free.
    not_shared = np.array([SOURCES[name].describes_self for name in features.sources], bool)[features.source_of]
    if not any("posts" in texts.holders for texts in index.texts):
        not_shared |= np.isin(features.sources, "posts")[features.source_of]
    in_passages = np.bincount(
        hits.quotes.table["row"], hits.quotes.table["amount"] * hits.quotes.table["clear"], people
    )

    evidence: list[Evidence] = []
    found, hints, matched = np.zeros(people, bool), -banned.astype(np.float32), set()
    for phrase in phrases:
        shares = typed_shares(index, phrase)
        weights = word_weights(index, phrase, added, struck_words)
        spelling, hint = by_words.in_names(
            index, shares, weights.likely, [each.text.lower() for each in (phrase, *added)]
        )
        hint[banned] = -1
        spelling[banned[features.named]] = 0
        in_texts, text_cases = by_words.in_texts(index, weights)
        in_names, name_cases = by_words.tagged(features, spelling)
        shown = text_cases + name_cases >= _ENOUGH_CASES
        strength = sum((each.amounts.sum(axis=1) for each in in_texts + in_names), in_passages)
        best = (shown | hits.found) & eligible
        evidence += (
            in_texts + in_names + by_words.shared_by_best(features, strength, best, np.where(not_shared, -1, hint))
        )
        found |= shown
        hints = np.maximum(hints, hint)
        if shown.any():
            matched.add(phrase)
    return _WordHits(evidence, found, hints, matched)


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
