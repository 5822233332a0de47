"""The signals laid out for look-up by term, so that a topic costs only as much as the columns that it touches."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.build import Signals
from core.signals.counts import Counts, binary, in_parallel, inverse, tally
from core.signals.embedding import Meanings
from core.signals.features import Features
from core.signals.fields import in_their_fields
from core.signals.sensitive import set_apart
from core.signals.sources import SOURCES, Kind, of_kind

_MOST_MEANINGS = 30_000


@dataclass(frozen=True, eq=False)
class Texts:
    """Short documents of one kind: posts, the bios of other accounts, or one field of the people's own.

    Attributes:
        word: For each column of `counts`, its place in `Index.words`.
        holders: For each source that these texts feed, texts by people: how much each text counts for each person.
    """

    counts: Counts
    word: np.ndarray
    holders: dict[str, sp.csr_array]

    @property
    def own(self) -> bool:
        """Whether these are the few words in which people describe themselves."""
        return any(SOURCES[source].describes_self for source in self.holders)

    @cached_property
    def by_term(self) -> sp.csc_array:
        matrix = self.counts.matrix
        return sp.csr_array((np.ones(matrix.nnz, np.int8), matrix.indices, matrix.indptr), matrix.shape).tocsc()

    @cached_property
    def lot(self) -> np.ndarray:
        """For each text, a number from 0 to 1 that looks random but depends only on its words."""
        return _fingerprints(self.counts, 1)[:, 0] % 1024 / 1024

    @cached_property
    def totals(self) -> dict[str, np.ndarray]:
        """For each source, how many texts each person has."""
        return {source: held.sum(axis=0) for source, held in self.holders.items()}


class Index:
    """Get one with `index_of`.

    Attributes:
        words: Every lemma in the pool, and `uses` the number of texts that hold each.
        texts: The documents to search.
        features: The terms that people share, for learning from. `word_of` has their places in `words`, or -1.
        own: The places in `words` of those that people describe themselves with.
    """

    def __init__(self, signals: Signals) -> None:
        size = len(signals.ids)
        # What can be asked for by name is kept whole. A search strikes out the sensitive words that were not typed.
        named = of_kind(Kind.BIO, Kind.COLUMNS, Kind.NAMES)
        sources = {name: signals.whole(name) if name in named else each for name, each in signals.sources.items()}
        described = {name: signals.held[source.relation] for name, source in of_kind(Kind.DESCRIPTIONS).items()}
        fresh, repeat = _freshness(signals)
        own = {"posts": fresh * signals.original, "shared": fresh * ~signals.original}
        selves = sp.eye_array(size, dtype=np.float32, format="csr")
        kinds = [
            (signals.posts, {name: _by_author(signals.author, own[name], size) for name in own}),
            (signals.about, {name: _by_target(held) for name, held in described.items()}),
            *((sources[name], {name: selves}) for name in sources if SOURCES[name].describes_self),
        ]
        self.words = pd.Index([], dtype="str").append([counts.terms for counts, _ in kinds]).unique().sort_values()
        self.texts = [
            Texts(counts, self.words.get_indexer(counts.terms), {name: held[name] for name in held if name in sources})
            for counts, held in kinds
            if counts.matrix.nnz
        ]
        self.uses = np.zeros(len(self.words))
        for texts, by_term in zip(self.texts, in_parallel(lambda texts: texts.by_term, self.texts), strict=True):
            np.add.at(self.uses, texts.word, np.diff(by_term.indptr))
        if "posts" in sources:
            repeats = _by_author(signals.author, np.float32(1) * (repeat & signals.original), size).T.tocsr()
            said_once = sources["posts"].matrix - set_apart(signals.posts.pooled(repeats))[0].matrix
            sources = sources | {"posts": replace(sources["posts"], matrix=said_once)}
        self.features = Features(sources, size)
        self.word_of = self.words.get_indexer(self.features.terms)
        self.common = np.sort(np.argsort(-self.uses, kind="stable")[:_MOST_MEANINGS])
        self.meanings = Meanings(self.words[self.common].tolist())
        self.own = np.unique(np.concatenate([self.common[:0], *(texts.word for texts in self.texts if texts.own)]))
        self.own_meanings = in_their_fields(self.words[self.own]) if len(self.own) else None

    def places(self, words: Iterable[str]) -> list[int]:
        """Where those of these words that the pool uses are in `words`."""
        return [self.words.get_loc(word) for word in words if word in self.words]


_INDEXES: WeakKeyDictionary[Signals, Index] = WeakKeyDictionary()


def index_of(signals: Signals) -> Index:
    """Built once, and kept for as long as the signals are."""
    if signals not in _INDEXES:
        _INDEXES[signals] = Index(signals)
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
