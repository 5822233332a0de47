"""The signals laid out for look-up by term, so that a topic costs only as much as the columns that it touches."""

import threading
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.progress import Progress, quiet
from core.signals.build import Signals
from core.signals.counts import Counts, binary, in_parallel, inverse, tally
from core.signals.encoder import load_encoder
from core.signals.features import Features
from core.signals.meaning import PassageIndex
from core.signals.sensitive import set_apart
from core.signals.sources import Kind, of_kind
from core.signals.vectors import Vectors

_MOST_MEANINGS = 5000  # of the commonest words


@dataclass(frozen=True, eq=False)
class Texts:
    """Short documents of one kind: posts, or the bios of other accounts.

    Attributes:
        word: For each column of `counts`, its place in `Index.words`.
        holders: For each source that these texts feed, texts by people: how much each text counts for each person.
    """

    counts: Counts
    word: np.ndarray
    holders: dict[str, sp.csr_array]

    @cached_property
    def by_term(self) -> sp.csc_array:
        matrix = self.counts.matrix
        return sp.csr_array((np.ones(matrix.nnz, np.int8), matrix.indices, matrix.indptr), matrix.shape).tocsc()

    @cached_property
    def totals(self) -> dict[str, np.ndarray]:
        """For each source, how many texts each person has."""
        return {source: held.sum(axis=0) for source, held in self.holders.items()}


class Index:
    """Get one with `index_of`.

    Attributes:
        passages: The texts that are searched by meaning, and `texts` those that are searched by their words.
        words: Every lemma in the pool, sorted, and `uses` the number of `texts` that hold each.
        common: The places in `words` of the commonest, and `word_vectors` their meanings.
        features: The terms that people share, for learning from. `word_of` has their places in `words`, or -1.
    """

    def __init__(self, signals: Signals, vectors: Vectors, progress: Progress) -> None:
        self.encoder = load_encoder(progress)
        self.passages = PassageIndex(signals, self.encoder, vectors, progress)
        progress("Indexing words and accounts")
        size = len(signals.ids)
        # What can be asked for by name is kept whole. A search strikes out the sensitive words that were not typed.
        named = of_kind(Kind.BIO, Kind.COLUMNS, Kind.NAMES)
        sources = {name: signals.whole(name) if name in named else each for name, each in signals.sources.items()}
        fresh, repeat = _freshness(signals)
        fresh *= signals.by_words
        written = {"posts": fresh * signals.original, "shared": fresh * ~signals.original}
        described = {name: signals.held[source.relation] for name, source in of_kind(Kind.DESCRIPTIONS).items()}
        documents = [
            (signals.posts, {name: _by_author(signals.author, worth, size) for name, worth in written.items()}),
            (signals.about, {name: _by_target(held) for name, held in described.items()}),
        ]
        own_words = [sources[name].terms for name in of_kind(Kind.BIO, Kind.COLUMNS) if name in sources]
        self.words = signals.posts.terms.append([signals.about.terms, *own_words]).unique().sort_values()
        self.texts = []
        for counts, holders in documents:
            if holders := {name: held for name, held in holders.items() if name in sources and held.nnz}:
                self.texts.append(Texts(counts, self.words.get_indexer(counts.terms), holders))
        self.uses = np.zeros(len(self.words))
        for texts, by_term in zip(self.texts, in_parallel(lambda texts: texts.by_term, self.texts), strict=True):
            np.add.at(self.uses, texts.word, np.diff(by_term.indptr))
        self.common = np.sort(self._by_use(np.flatnonzero(self.uses))[:_MOST_MEANINGS])
        self.word_vectors = self.encoder.word_vectors(self.words[self.common].tolist())

        if "posts" in sources:
            repeats = _by_author(signals.author, np.float32(1) * (repeat & signals.original), size).T.tocsr()
            said_again, _ = set_apart(signals.posts.pooled(repeats))
            sources["posts"] = replace(sources["posts"], matrix=sources["posts"].matrix - said_again.matrix)
        self.features = Features(sources, size)
        self.word_of = self.words.get_indexer(self.features.terms)

    def places(self, words: Iterable[str]) -> list[int]:
        """Where those of these words that the pool uses are in `words`."""
        return [self.words.get_loc(word) for word in words if word in self.words]

    def starting_with(self, letters: str) -> np.ndarray:
        """The places of the words that start so, the commonest first."""
        first, last = (bisect_left(self.words, start) for start in (letters, letters + "\U0010ffff"))
        return self._by_use(np.arange(first, last))

    def _by_use(self, places: np.ndarray) -> np.ndarray:
        return places[np.argsort(-self.uses[places], kind="stable")]


_INDEXES: WeakKeyDictionary[Signals, Index] = WeakKeyDictionary()
_BUILDING = threading.Lock()


def index_of(signals: Signals, progress: Progress = quiet, vectors: Vectors | None = None) -> Index:
    """Built once, and kept for as long as the signals are. Only the texts that `vectors` lacks are encoded."""
    if signals not in _INDEXES:
        with _BUILDING:
            if signals not in _INDEXES:  # unless another tab has just built it
                _INDEXES[signals] = Index(signals, Vectors() if vectors is None else vectors, progress)
    return _INDEXES[signals]


def _fingerprints(texts: Counts, count: int) -> np.ndarray:
    """Sums of small whole numbers are exact in float32, so the order of the words leaves no trace."""
    return texts.matrix @ np.random.default_rng(0).integers(1, 2**14, (len(texts.terms), count)).astype(np.float32)


def _freshness(signals: Signals) -> tuple[np.ndarray, np.ndarray]:
    """What each post is worth, and whether it repeats another by its author.

    A person's repeats of one text count once between them, and less if others posted it too.
    """
    text = pd.factorize(_fingerprints(signals.posts, 3).astype(np.int64) @ np.array([1, 2**21, 2**42]))[0]
    voices = 2 * len(signals.ids) or 1
    pair, pairs = pd.factorize(text * voices + 2 * signals.author.astype(int) + signals.original)
    writers = np.bincount(pairs // voices, pairs % 2).clip(1)
    first = np.diff(np.maximum.accumulate(pair), prepend=-1) > 0  # pairs are numbered as they appear
    return inverse(np.bincount(pair)[pair] * np.sqrt(writers[text])).astype(np.float32), ~first


def _by_author(author: np.ndarray, worth: np.ndarray, people: int) -> sp.csr_array:
    posts = np.flatnonzero(worth)
    held = tally(posts, author[posts], (len(author), people))
    held.data = worth[posts]
    return held


def _by_target(held: Counts) -> sp.csr_array:
    return binary(held.matrix).T.tocsr()
