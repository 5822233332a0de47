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
from threadpoolctl import threadpool_limits

from core.progress import Progress, quiet
from core.signals.build import Signals
from core.signals.counts import Counts, binary, meanwhile, tally
from core.signals.encoder import load_encoder
from core.signals.features import Features
from core.signals.meaning import PassageIndex
from core.signals.sensitive import is_sensitive, set_apart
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
        sensitive_words: The places of the sensitive `words`, and `sensitive_names` those of such names in `features`.
    """

    def __init__(self, signals: Signals, vectors: Vectors, progress: Progress) -> None:
        self.encoder = load_encoder(progress)
        # Passages are encoded on the caller's thread, which is the one that may report progress.
        with threadpool_limits(1), meanwhile(self._index_terms, signals) as indexing:
            self.passages = PassageIndex(signals, self.encoder, vectors, progress)
            progress("Indexing words and accounts")
        indexing.result()

    def _index_terms(self, signals: Signals) -> None:
        # What can be asked for by name is kept whole. A search strikes out the sensitive words that were not typed.
        named = of_kind(Kind.BIO, Kind.COLUMNS, Kind.NAMES)
        sources = {name: signals.whole(name) if name in named else each for name, each in signals.sources.items()}
        own_words = [sources[name].terms for name in of_kind(Kind.BIO, Kind.COLUMNS) if name in sources]
        self.words = signals.posts.terms.append([signals.about.terms, *own_words]).unique().sort_values()
        self.sensitive_words = np.flatnonzero(is_sensitive(self.words))

        worth, is_repeat = _freshness(signals)
        self.texts = _texts(signals, self.words, worth * signals.by_words)
        self.uses = np.zeros(len(self.words))
        for texts in self.texts:
            self.uses[texts.word] += np.diff(texts.by_term.indptr)
        self.common = np.sort(self._by_use(np.flatnonzero(self.uses))[:_MOST_MEANINGS])
        self.word_vectors = self.encoder.word_vectors(self.words[self.common].tolist())

        if "posts" in sources:
            sources["posts"] = _without_repeats(signals, is_repeat)
        self.features = Features(sources, len(signals.ids))
        self.word_of = self.words.get_indexer(self.features.terms)
        self.sensitive_names = self.features.named[is_sensitive(self.features.names)]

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


def _texts(signals: Signals, words: pd.Index, worth: np.ndarray) -> list[Texts]:
    """The posts, each at its `worth`, and other accounts' bios, where they feed any source."""
    own, passed_on = worth * signals.original, worth * ~signals.original
    authors = {"posts": _by_author(signals, own), "shared": _by_author(signals, passed_on)}
    relations = {name: source.relation for name, source in of_kind(Kind.DESCRIPTIONS).items()}
    linked = {name: binary(signals.held[relation].matrix).T.tocsr() for name, relation in relations.items()}
    texts = []
    for counts, holders in ((signals.posts, authors), (signals.about, linked)):
        holders = {name: held for name, held in holders.items() if name in signals.sources and held.nnz}
        if holders:
            texts.append(Texts(counts, words.get_indexer(counts.terms), holders))
    return texts


def _by_author(signals: Signals, worth: np.ndarray) -> sp.csr_array:
    """Posts by people."""
    posts = np.flatnonzero(worth)
    held = tally(posts, signals.author[posts], (len(worth), len(signals.ids)))
    held.data *= worth[posts]
    return held


def _without_repeats(signals: Signals, is_repeat: np.ndarray) -> Counts:
    """People by the words of their own posts, with each of their texts counted once."""
    repeats = _by_author(signals, is_repeat & signals.original).T.tocsr()
    said_again, _ = set_apart(signals.posts.pooled(repeats))
    said = signals.sources["posts"]
    return replace(said, matrix=said.matrix - said_again.matrix)


def _freshness(signals: Signals) -> tuple[np.ndarray, np.ndarray]:
    """What each post is worth, and whether it repeats another by its author.

    A person's repeats of one text count once between them, and less if others posted it too.
    """
    _, text, copies = np.unique(_fingerprints(signals.posts), return_inverse=True, return_counts=True)
    copied = np.flatnonzero(copies[text] > 1)
    text, is_own = text[copied], signals.original[copied]
    # Writing a text and passing it on are counted apart.
    sayings = 2 * (text * len(signals.ids) + signals.author[copied]) + is_own
    _, first, saying, times_said = np.unique(sayings, return_index=True, return_inverse=True, return_counts=True)
    writers = np.bincount(text[first], is_own[first]).clip(1)

    worth = np.ones(len(signals.author), np.float32)
    worth[copied] = 1 / (times_said[saying] * np.sqrt(writers[text]))
    is_repeat = np.zeros(len(worth), bool)
    is_repeat[np.delete(copied, first)] = True
    return worth, is_repeat


def _fingerprints(texts: Counts) -> np.ndarray:
    """A number for each text. Sums of small whole numbers are exact in float32, so word order leaves no trace."""
    marks = np.random.default_rng(0).integers(1, 2**14, (len(texts.terms), 3)).astype(np.float32)
    return (texts.matrix @ marks).astype(np.int64) @ np.array([1, 2**21, 2**42])
