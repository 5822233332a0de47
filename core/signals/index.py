"""The signals laid out for look-up by term, so that a topic costs only as much as the columns that it touches."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.build import _BIOS_OF, _TARGETS_OF, Signals
from core.signals.counts import Counts, binary, in_parallel, inverse, row_sums, tally
from core.signals.embedding import Meanings

NAMED = tuple(_TARGETS_OF)
OWN_WORDS = ("bio", "answers", "background", "tags")
_MOST_MEANINGS = 30_000


@dataclass(frozen=True, eq=False)
class Texts:
    """Short documents of one kind: posts, the bios of other accounts, or one field of the people's own.

    Attributes:
        word: For each column of `counts`, its place in `Index.words`.
        holders: For each source that these texts feed, people by texts: how much each text counts for each person.
    """

    counts: Counts
    word: np.ndarray
    holders: dict[str, sp.csc_array]

    @cached_property
    def by_term(self) -> sp.csc_array:
        matrix = self.counts.matrix
        return sp.csr_array((np.ones(matrix.nnz, np.int8), matrix.indices, matrix.indptr), matrix.shape).tocsc()

    @cached_property
    def totals(self) -> dict[str, np.ndarray]:
        """For each source, how many texts each person has."""
        return {source: row_sums(held) for source, held in self.holders.items()}


class Index:
    """Get one with `index_of`.

    Attributes:
        words: Every lemma in the pool, and `uses` the number of texts that hold each.
        texts: The documents to search.
        features: One row (`source`, `term`, `label`, `holders`) for each term of a source that people share.
        present: People by sources: who has anything there.
    """

    def __init__(self, signals: Signals) -> None:
        self.sources = sources = signals.sources
        size = len(signals.ids)
        fresh = _freshness(signals)
        own = {"posts": fresh * signals.original, "shared": fresh * ~signals.original}
        kinds = [
            (signals.posts, {name: _by_author(signals.author, own[name], size) for name in own}),
            (signals.about, {name: binary(signals.held[link].matrix).tocsc() for name, link in _BIOS_OF.items()}),
            *((sources[n], {n: sp.eye_array(size, dtype=np.float32, format="csc")}) for n in OWN_WORDS if n in sources),
        ]
        self.words = pd.Index([], dtype="str").append([counts.terms for counts, _ in kinds]).unique().sort_values()
        self.texts = [
            Texts(counts, self.words.get_indexer(counts.terms), {n: held[n] for n in held if n in sources})
            for counts, held in kinds
            if counts.matrix.nnz
        ]
        self.uses = np.zeros(len(self.words))
        for texts, by_term in zip(self.texts, in_parallel(lambda texts: texts.by_term, self.texts), strict=True):
            np.add.at(self.uses, texts.word, np.diff(by_term.indptr))
        self.present = pd.DataFrame({name: counts.present for name, counts in sources.items()}, range(size), dtype=bool)
        self._shared = {
            name: np.flatnonzero(c.holders >= (1 if name == "hashtags" else 2)) for name, c in sources.items()
        }
        tables = [
            pd.DataFrame({"source": name, "term": c.terms, "label": c.labels, "holders": c.holders}).iloc[columns]
            for (name, columns), c in zip(self._shared.items(), sources.values(), strict=True)
        ]
        empty = pd.DataFrame({"source": "", "term": "", "label": "", "holders": 0}, [])
        self.features = pd.concat([empty, *tables], ignore_index=True)
        self.source_of = np.repeat(np.arange(len(sources)), [len(table) for table in tables])

    @cached_property
    def meanings(self) -> tuple[np.ndarray, Meanings]:
        """The places in `words` of the commonest words, and what they mean."""
        common = np.sort(np.argsort(-self.uses, kind="stable")[:_MOST_MEANINGS])
        return common, Meanings(self.words[common].tolist())

    def rows(self, people: np.ndarray) -> sp.csr_array:
        """These people by all `features`, as counts."""
        blocks = [self.sources[name].matrix[people][:, columns] for name, columns in self._shared.items()]
        return sp.hstack([sp.csr_array((len(people), 0), dtype=np.float32), *blocks], format="csr")

    def columns(self, features: np.ndarray) -> np.ndarray:
        """Everyone by these `features`, as dense counts."""
        starts = np.searchsorted(self.source_of, np.arange(len(self.sources)))
        counts = np.zeros((len(features), len(self.present)), np.float32)
        for number, name in enumerate(self.sources):
            here = np.flatnonzero(self.source_of[features] == number)
            if len(here):
                counts[here] = self._by_term[name][self._shared[name][features[here] - starts[number]]].toarray()
        return counts.T

    @cached_property
    def _by_term(self) -> dict[str, sp.csr_array]:
        def transpose(counts: Counts) -> sp.csr_array:
            matrix = counts.matrix
            small = np.minimum(matrix.data, 255, out=np.empty(matrix.nnz, np.uint8), casting="unsafe")
            return sp.csr_array((small, matrix.indices, matrix.indptr), matrix.shape).T.tocsr()

        return dict(zip(self.sources, in_parallel(transpose, self.sources.values()), strict=True))


_INDEXES: WeakKeyDictionary[Signals, Index] = WeakKeyDictionary()


def index_of(signals: Signals) -> Index:
    """Built once, and kept for as long as the signals are."""
    if signals not in _INDEXES:
        _INDEXES[signals] = Index(signals)
    return _INDEXES[signals]


def _freshness(signals: Signals) -> np.ndarray:
    """What each post is worth. A person's repeats of one text count once, and less if others posted it too."""
    matrix = signals.posts.matrix
    # Sums of small whole numbers are exact in float32, whatever their order.
    keys = np.random.default_rng(0).integers(1, 2**15, (matrix.shape[1], 3)).astype(np.float32)
    text = pd.factorize((matrix @ keys).astype(np.int64) @ np.array([1, 2**21, 2**42]))[0]
    pair, pairs = pd.factorize(text * len(signals.ids) + signals.author)
    writers = np.bincount(pairs // max(len(signals.ids), 1))
    return inverse(np.bincount(pair)[pair] * np.sqrt(writers[text])).astype(np.float32)


def _by_author(author: np.ndarray, worth: np.ndarray, people: int) -> sp.csc_array:
    posts = np.flatnonzero(worth)
    held = tally(posts, author[posts], (len(author), people))
    held.data = worth[posts]
    return held.T
