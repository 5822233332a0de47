"""From a typed phrase to the pool's words that stand for it."""

from collections.abc import Collection
from os.path import commonprefix

import numpy as np
import scipy.sparse as sp
import simplemma

from core.signals.counts import binary, row_sums, with_values
from core.signals.embedding import Meanings
from core.signals.index import Index, Texts
from core.signals.tokens import lemmas_of

P = dict(alike=0.35, trust=0.42, most=20, lift=3.0, co=0.5, copow=0.5, simw=1.0, pw=2.0, idf=1.0, mincos=0.15)
_TEXTS_READ = 2000


def typed_shares(index: Index, phrase: str) -> dict[str, float]:
    """The phrase's lemmas, each with its share of the meaning. Rare and specific words weigh most."""
    lemmas = lemmas_of(phrase)
    if not lemmas:
        return {}
    places = index.words.get_indexer(lemmas)
    uses = np.r_[index.uses, 0][places]
    weight = Meanings(lemmas).lengths * np.log(2 + index.uses.max(initial=0) / (uses + 3)) ** P["idf"]
    weight[places < 0] = np.minimum(weight[places < 0], weight[places >= 0].mean() if (places >= 0).any() else 1)
    return dict(zip(lemmas, weight / weight.sum(), strict=True))


def word_weights(index: Index, phrase: str, struck: Collection[str]) -> np.ndarray:
    """For each of `Index.words`, how far it goes towards making a text one on this phrase, from 0 to 1."""
    shares = typed_shares(index, phrase)
    weights = np.zeros(len(index.words), np.float32)
    real = [word for word in shares if word in index.words or simplemma.is_known(word, lang="en")]
    if not real or not len(weights):
        return weights
    common, meanings = index.meanings
    alike, trusted = np.zeros(len(weights), np.float32), np.zeros(len(weights), bool)
    spelt = [word for word in phrase.lower().split() if set(lemmas_of(word)) & set(real)]
    alike[common], trusted[common] = meanings.likeness(Meanings(spelt))
    allowed = np.ones(len(weights), bool)
    allowed[[index.words.get_loc(word) for word in struck if word in index.words]] = False

    near = np.flatnonzero((alike > P["alike"]) & allowed)
    for word in real:
        forms = [place for place, other in zip(near, index.words[near], strict=True) if _same_stem(word, other)]
        weights[forms] = 0.8 * shares[word]
    sure = allowed & trusted & (alike > P["trust"])
    weights[sure] = np.maximum(weights[sure], P["simw"] * alike[sure] * sum(shares[word] for word in real))
    typed = [index.words.get_loc(word) for word in real if word in index.words]
    weights[typed] = [shares[word] for word in index.words[typed]]

    together, chance = _company(index, weights)
    kept = (
        allowed
        & (together >= 2)
        & (together > P["lift"] * chance * index.uses)
        & (alike > P["mincos"])
        & (weights == 0)
    )
    precision = together / (index.uses + 5)
    gained = kept * np.minimum(P["co"] * precision ** P["copow"] + P["simw"] * alike * (alike > P["alike"]), 0.7)
    best = np.flatnonzero(gained)
    best = best[np.argsort(-(gained * np.log1p(together))[best], kind="stable")[: int(P["most"])]]
    weights[best] = gained[best]
    return weights


def on_topic(texts: Texts, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, sp.csr_array]:
    """The texts and columns that hold weighted words, and each text's relevance (0 to 1) shared out among its words.

    Relevance grows faster than the weights, so that half of a phrase is far from half as good.
    """
    columns = np.flatnonzero(weights[texts.word])
    hits = texts.by_term[:, columns]
    rows, row = np.unique(hits.indices, return_inverse=True)
    values = np.repeat(weights[texts.word[columns]], np.diff(hits.indptr))
    total = np.bincount(row, values, len(rows))
    values *= (np.minimum(total, 1) ** P["pw"] / total)[row]
    return rows, columns, sp.csc_array((values, row, hits.indptr), (len(rows), len(columns))).tocsr()


def _company(index: Index, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """For each word, the number of texts on the topic that hold it; and the share of all words' uses that those are."""
    together = np.zeros(len(weights))
    for texts in index.texts:
        rows, _, relevance = on_topic(texts, weights)
        strength = row_sums(relevance)
        read = np.flatnonzero(strength > 0.3)
        step = len(read) // _TEXTS_READ + 1
        read = read[::step]
        together += np.bincount(
            texts.word, step * strength[read] @ binary(texts.counts.matrix[rows[read]]), len(weights)
        )
    return together, together.sum() / index.uses.sum()


def _same_stem(word: str, other: str) -> bool:
    """True of “homeless” and “homelessness”, or “agriculture” and “agricultural”; not of “veteran” and “veterinary”."""
    return len(commonprefix([word, other])) >= max(5, 0.75 * min(len(word), len(other)))
