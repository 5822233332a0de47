"""From a typed phrase to the words that stand for it in posts and in other accounts' bios."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from core.signals.counts import with_values
from core.signals.index import Index, Texts
from core.signals.meaning import phrase_vectors
from core.signals.phrases import Phrase
from core.signals.tokens import lemmas_of

_CLEAR = 0.3  # the relevance from which a text is plainly on the topic
_AKIN, _SYNONYM = 0.49, 0.65  # the cosines with the phrase from which a word is likely, and sure
_KEY_WORDS_TRIED, _KEY_WORDS = 60, 12  # of a brief
_KEY_WORD_SHARE = 0.5  # that of the best, so that no one word is a match
_UNSEEN_USES = 3  # added to every word's, so that the rarest do not outweigh all others
_STEM, _MOST_FORMS = 5, 10  # a rare word is compared with the phrase if it starts with so many letters of a typed one


def typed_shares(index: Index, phrase: Phrase) -> dict[str, float]:
    """The phrase's lemmas, each with its share of the meaning. Rare words weigh most. A brief keeps its key words."""
    lemmas = lemmas_of(phrase.text)
    uses = np.array([index.uses[index.places([word])].sum() for word in lemmas])
    weight = np.log(2 + index.uses.max(initial=0) / (uses + _UNSEEN_USES))
    if phrase.is_brief:
        rarest = [place for place in np.argsort(-weight, kind="stable") if uses[place] > 1][:_KEY_WORDS_TRIED]
        return _key_words(index, phrase, [lemmas[place] for place in rarest], weight[rarest])
    if uses.any():  # a word that nobody uses cannot outweigh the rest
        weight[uses == 0] = np.minimum(weight[uses == 0], weight[uses > 0].mean())
    return dict(zip(lemmas, weight / weight.sum(), strict=True))


def _key_words(index: Index, brief: Phrase, words: list[str], rarity: np.ndarray) -> dict[str, float]:
    """Those that are rare, and near to the brief as a whole."""
    encoder = index.encoder
    nearness = encoder.encode_words(words) @ phrase_vectors(encoder, brief)[0] if encoder.width else 1
    weight = rarity * np.clip(nearness, 0, 1) ** 2
    best = np.argsort(-weight, kind="stable")[: min(_KEY_WORDS, np.count_nonzero(weight))]
    return {words[place]: _KEY_WORD_SHARE * weight[place] / weight.max() for place in best}


class Weights(NamedTuple):
    """For each of `Index.words`, how far it goes towards making a text one on a phrase, from 0 to 1.

    Attributes:
        likely: For the order. Any word of much the same meaning counts.
        sure: For who is found. No typed word is more than its equal share, and a synonym must stand for them all.
    """

    likely: np.ndarray
    sure: np.ndarray


def word_weights(index: Index, phrase: Phrase, added: Iterable[Phrase], banned: np.ndarray) -> Weights:
    """`banned` words are taken for no synonym."""
    likely, sure = np.zeros((2, len(index.words)), np.float32)
    if index.texts and phrase.has_meaning and not (phrase.is_brief or phrase.names):
        rows, cosines = _cosines(index, phrase)
        subject, whole, *halves = cosines.T
        likely[rows] = subject * (subject > _AKIN)
        sure[rows] = subject * (subject > _SYNONYM) * (whole == np.max([whole, *halves], axis=0))
        likely[banned] = sure[banned] = 0
    for each in (phrase, *added):
        shares = typed_shares(index, each)
        for word, share in shares.items():
            places = index.places([word])
            likely[places] = share
            sure[places] = np.maximum(sure[places], share if each.is_brief else 1 / len(shares))
        if len(shares) > 1:
            joined = index.places(["".join(each.all_words)])
            likely[joined] = sure[joined] = 1
    return Weights(likely, sure)


def on_topic(texts: Texts, weights: np.ndarray) -> tuple[np.ndarray, sp.csr_array]:
    """The columns of the weighted words; and those words by texts, with each text's relevance shared out among them.

    Relevance, from 0 to 1, is the square of the weights' sum, so that half of a phrase is far from half as good.
    """
    columns = np.flatnonzero(weights[texts.word])
    hits = texts.by_term[:, columns].T
    values = np.repeat(weights[texts.word[columns]], np.diff(hits.indptr))
    _, text = np.unique(hits.indices, return_inverse=True)
    total = np.bincount(text, values)
    values *= (np.minimum(total, 1) ** 2 / total)[text]
    return columns, with_values(hits, values)


def clearly_on_topic(texts: Texts, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the texts that are plainly on the topic, and their relevance."""
    _, shares = on_topic(texts, weights)
    rows, text = np.unique(shares.indices, return_inverse=True)
    relevance = np.bincount(text, shares.data)
    return rows[relevance > _CLEAR], relevance[relevance > _CLEAR]


def _cosines(index: Index, phrase: Phrase) -> tuple[np.ndarray, np.ndarray]:
    """The places of the common words and of the typed words' other forms; and their cosines with `phrase_vectors`."""
    stems = [word[:_STEM] for word in phrase.words if len(word) >= _STEM]
    forms = np.array([place for stem in stems for place in index.starting_with(stem)[:_MOST_FORMS]], int)
    forms = np.setdiff1d(forms, index.common)
    wanted = phrase_vectors(index.encoder, phrase).T
    cosines = [index.word_vectors @ wanted, index.encoder.encode_words(index.words[forms].tolist()) @ wanted]
    return np.r_[index.common, forms], np.vstack(cosines)
