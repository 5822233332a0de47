"""Name groups of people by what sets each apart from the others."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals import SOURCES, Signals
from core.signals.counts import Counts, binary, tally
from core.signals.sensitive import blanked
from core.signals.sources import Kind, of_kind
from core.signals.tokens import lemmas_of

_PHRASES_IN_A_NAME, _WORDS_IN_A_NAME = 2, 3
_LONGEST_NAME = 45  # characters
_BETWEEN_ITEMS = r"[;,|\n]|:::"


class _Clues(NamedTuple):
    """People by the things that could name them, with each thing's label."""

    profiles: sp.csr_array
    labels: list[str]


def group_names(signals: Signals, rows: np.ndarray, groups: list[np.ndarray], handles: Collection[str]) -> list[str]:
    """A name for each group, given as places in `rows`, or "" if nothing sets it apart.

    Whole answers, jobs, events and hashtags read best. Single words come next, and last accounts, but for `handles`.
    """

    def terms_of(names: Iterable[str]) -> list[_Clues]:
        usable = (name for name in names if name in signals.sources and SOURCES[name].compared)
        return [_terms(signals, name, rows, handles) for name in usable]

    phrases = [_phrases(signals, rows), *terms_of(["hashtags"])]
    words = terms_of(of_kind(Kind.BIO, Kind.POSTS, Kind.COLUMNS))
    accounts = terms_of(of_kind(Kind.NAMES))
    names = []
    for places in groups:
        labels = (
            _telling(phrases, places, _PHRASES_IN_A_NAME)
            or _telling(words, places, _WORDS_IN_A_NAME)
            or _telling(accounts, places, _PHRASES_IN_A_NAME)
        )
        name = ", ".join(labels)
        names.append(name if len(name) <= _LONGEST_NAME else labels[0])
    return names


def _telling(clues: list[_Clues], places: np.ndarray, most: int) -> list[str]:
    """The labels that several of these people hold, and far more than the others do."""
    leads: dict[str, float] = {}
    for profiles, labels in clues:
        theirs = profiles[places]
        holders = np.bincount(theirs.indices, minlength=len(labels))
        lead = (theirs.mean(axis=0) - profiles.mean(axis=0)) * (holders - 1)
        for column in np.flatnonzero((lead > 0) & (holders > 1)):
            leads[labels[column]] = max(lead[column], leads.get(labels[column], 0))
    return sorted(leads, key=leads.__getitem__, reverse=True)[:most]


def _phrases(signals: Signals, rows: np.ndarray) -> _Clues:
    """The short items of the user's columns, and the names of jobs and events."""
    listing = of_kind(Kind.COLUMNS, Kind.HISTORY)
    found = [pd.Series([], dtype="str")]
    for field in signals.fields:
        if field.source in listing:
            texts = field.texts[field.texts.index.isin(rows)].astype("str")
            found.append(texts if field.whole else texts.str.split(_BETWEEN_ITEMS, regex=True).explode())
    items = pd.concat(found).astype("str").str.strip()
    items = items[items.isin(list(filter(_can_name, items.unique())))]
    codes, labels = pd.factorize(items, sort=True)
    held = binary(tally(pd.Index(rows).get_indexer(items.index), codes, (len(rows), len(labels))))
    return _Clues(Counts(held, labels, labels).tfidf(), labels.tolist())


def _can_name(phrase: str) -> bool:
    return len(phrase) <= _LONGEST_NAME and bool(lemmas_of(phrase)) and blanked(phrase) == phrase


def _terms(signals: Signals, name: str, rows: np.ndarray, handles: Collection[str]) -> _Clues:
    source = signals.sources[name]
    profiles = source.tfidf(rows)
    used = np.unique(profiles.indices)
    used = used[~source.terms[used].isin(handles)]
    words = (label.rpartition(": ")[2] for label in source.labels[used])  # less the name of a user's column
    return _Clues(profiles[:, used], [SOURCES[name].term.format(word).strip("“”") for word in words])
