"""From a typed phrase to the pool's words that stand for it."""

import re
from collections.abc import Collection
from math import ceil

import numpy as np
import pandas as pd
import scipy.sparse as sp
import simplemma

from core.signals.counts import binary, row_sums
from core.signals.embedding import Meanings
from core.signals.fields import broadened, in_their_fields
from core.signals.index import Index, Texts
from core.signals.tokens import lemmas_of
from core.signals.wordlists import STOP_WORDS

CLEAR = 0.3  # the relevance from which a text is plainly on the topic
_AKIN, _NEAR, _SYNONYM = 0.15, 0.35, 0.42  # cosines with the phrase
_FALSE_FRIEND, _COMPANION = 1.5, 2.5  # how many times likelier than chance a word is in texts on the topic
_MOST_COMPANIONS, _ENOUGH_TEXTS = 20, 30
_TEXTS_READ = 2000
_IN_FIELD, _FIELD_LIFT = 0.28, 0.11  # the cosine from which a word counts, and what is added to make it a weight
_LOPSIDED = 0.25
_OVERLAP = 0.6  # what is left of a cosine between words that are merely spelt alike
# Lemmas that say what is offered or to whom, and so leave the field to the rest of the phrase. Model-labelled.
_GENERIC = {"advice", "aid", "assistance", "expert", "help", "issue", "lesson", "people", "project", "rescue"}
_GENERIC |= {"sector", "service", "skill", "support", "volunteer", "welfare", "work"}
_ENDING = re.compile(r"(?<=\w{4})(?:ing|er|or|ant|ancy|ist|ian|ation|ion|ment|al|y|e)$")


def typed_shares(index: Index, phrase: str) -> dict[str, float]:
    """The phrase's lemmas, each with its share of the meaning. Rare and specific words weigh most."""
    lemmas = lemmas_of(phrase)
    if len(lemmas) < 2:
        return dict.fromkeys(lemmas, 1.0)
    uses = np.array([index.uses[index.places([word])].sum() for word in lemmas])
    weight = Meanings(lemmas).lengths * np.log(2 + index.uses.max(initial=0) / (uses + 3)) ** 0.9
    if uses.any():  # a word that nobody uses cannot outweigh the rest
        weight[uses == 0] = np.minimum(weight[uses == 0], weight[uses > 0].mean())
    return dict(zip(lemmas, weight / weight.sum(), strict=True))


def word_weights(index: Index, phrase: str, shares: dict[str, float], struck: Collection[str]) -> np.ndarray:
    """For each of `Index.words`, how far it goes towards making a text one on this phrase, from 0 to 1.

    A word joins the typed ones if it is another form of one, means much the same, or keeps company with them.
    """
    typed, alike, trusted = *np.zeros((2, len(index.words)), np.float32), np.zeros(len(index.words), bool)
    for word, share in {**shares, phrase.replace(" ", ""): 1}.items():
        typed[index.places([word])] = share
    real = [word for word in shares if word in index.words or simplemma.is_known(word, lang="en")]
    spelt = [word for word in phrase.split() if set(lemmas_of(word)) & set(real)]
    if not spelt or not len(typed):
        return typed
    query = Meanings(spelt)
    alike[index.common], trusted[index.common] = index.meanings.likeness(query)
    alike[index.places(struck)] = 0
    alike[typed > 0] = 0

    guessed = 0.9 * sum(shares[word] for word in real) * alike * (trusted & (alike > _SYNONYM))
    near = np.flatnonzero(alike > _NEAR)
    for place, other in zip(near, index.words[near].tolist(), strict=True):
        guessed[place] = max([guessed[place], *(0.8 * shares[word] for word in real if _same_stem(word, other))])
    together, expected = _company(index, typed)
    if index.uses[typed > 0].min(initial=np.inf) < _ENOUGH_TEXTS or together.max() < _ENOUGH_TEXTS / 3:
        if query.tokens.nnz == 1:  # with little text to go by, lean on a word whose vector is its very own
            guessed = np.maximum(guessed, np.minimum(alike + 0.16, 0.8) * (trusted & (alike > _NEAR)))
        together, expected = _company(index, typed + guessed)
    else:  # there is enough text to tell a false friend, such as “far” for “farming”
        guessed[(expected > 0.5) & (together < _FALSE_FRIEND * expected)] = 0

    kept = (together >= 2) & (together > _COMPANION * expected) & (alike > _AKIN) & (guessed == 0)
    gained = 0.5 * np.sqrt(together / (index.uses + 5)) + 0.9 * alike * (alike > _NEAR)
    best = np.flatnonzero(kept)
    best = best[np.argsort(-(gained * np.log1p(together))[best], kind="stable")[:_MOST_COMPANIONS]]
    guessed[best] = np.minimum(gained[best], 0.7)
    return (typed + guessed).astype(np.float32)


def field_weights(index: Index, phrase: str, struck: Collection[str]) -> np.ndarray:
    """As `word_weights`, for job titles, skills and bios: how far each of their words lies in the phrase's field.

    A word must suit every typed word as well as the whole, so that “food bank” is not the field of an accountant.
    """
    weights = np.zeros(len(index.words), np.float32)
    lemmas = [word for word in lemmas_of(phrase) if word not in _GENERIC]
    # A topic that is only a very short stop word is an acronym, such as “IT”.
    spelt = lemmas or [word.upper() for word in phrase.split()[:1] if len(word) == 2 and word in STOP_WORDS]
    real = all(word in index.words or simplemma.is_known(word, lang="en") for word in lemmas)
    if not (spelt and real and index.own_meanings):
        return weights
    query, own = Meanings(spelt), index.own_meanings
    directions = [query.lengths @ query.vectors, in_their_fields(pd.Index(spelt)).vectors]
    cosines = own.vectors @ broadened(np.vstack(directions)).T
    # A word that is much nearer to one of the typed words, as “swim” is to “water”, belongs to that word alone.
    alike = (cosines[:, 0] + cosines[:, 1:].min(axis=1)) / 2 - _LOPSIDED * np.ptp(cosines[:, 1:], axis=1)
    near = np.flatnonzero(alike > _IN_FIELD)
    forms = np.array([any(_same_stem(word, other) for word in lemmas) for other in index.words[index.own[near]]], bool)
    alike = alike[near] * np.where(forms, len(lemmas) == 1, np.where(own.overlap(query)[near], _OVERLAP, 1))
    weights[index.own[near]] = np.minimum(alike + _FIELD_LIFT, 0.8) * (alike > _IN_FIELD)
    weights[index.places(struck)] = 0
    return weights


def on_topic(texts: Texts, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, sp.csr_array]:
    """The texts and columns that hold weighted words, and each text's relevance (0 to 1) shared out among its words.

    Relevance is the square of the weights' sum, so that half of a phrase is far from half as good.
    """
    columns = np.flatnonzero(weights[texts.word])
    hits = texts.by_term[:, columns]
    rows, row = np.unique(hits.indices, return_inverse=True)
    values = np.repeat(weights[texts.word[columns]], np.diff(hits.indptr))
    total = np.bincount(row, values, len(rows))
    values *= (np.minimum(total, 1) ** 2 / total)[row]
    return rows, columns, sp.csc_array((values, row, hits.indptr), (len(rows), len(columns))).tocsr()


def _company(index: Index, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the number of texts on the topic that hold it, and the number that would by chance."""
    together = np.zeros(len(weights))
    for texts in index.texts:
        rows, _, relevance = on_topic(texts, weights)
        strength = row_sums(relevance)
        read = np.flatnonzero(strength > CLEAR)
        if len(read) > _TEXTS_READ:  # a sample, picked by content so that the order of the rows does not matter
            share = _TEXTS_READ / len(read)
            read, strength = read[texts.lot[rows[read]] < share], strength / share
        together += np.bincount(texts.word, strength[read] @ binary(texts.counts.matrix[rows[read]]), len(weights))
    return together, index.uses * together.sum() / max(index.uses.sum(), 1)


def _same_stem(word: str, other: str) -> bool:
    """True of “agriculture” and “agricultural”, or “nursing” and “nurse”, but not of “veteran” and “veterinary”."""
    stem = max(5, ceil(0.75 * min(len(word), len(other))))
    return word[:stem] == other[:stem] or _ENDING.sub("", word) == _ENDING.sub("", other)
