"""Cut fields into passages: a work, a sentence or an item of a list. What a passage denies is left out."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd

from core.signals.counts import tally
from core.signals.fields import REQUEST, Field
from core.signals.tokens import lemmas_of

SHORT = 5  # words: up to here, a passage is a value that many people may share
_MOST_PASSAGES = 60  # of one text
_LONGEST = 3000  # characters: the model reads less than this
_NOT_WORDS = re.compile(r"https?://\S+|\bwww\.\S+|\S*@[\w.-]+")
_BREAK = re.compile(r"[;|\n•。]|:::|(?<=[^\W\d_A-Z]{2}[.!?])\s+|(?<=[A-Z)]{2}[.!?])\s+")
# From a negation to the end of its clause, or an item that is answered with one. Model-labelled.
_DENIED = re.compile(
    r"(?:\b(?:no|not(?! (?:only|just|for profit))|never|cannot|lacks?(?! of)|without any|anything (?:but|except)"
    r"|nothing (?:about|of|on|to do with)|zero (?:experience|knowledge|interest)"
    r"|(?:want|like|keen|hoping) to learn|kein\w{0,2}|nicht|aucune?|pas d[e']|ningun\w?)"
    r"|\b\w+n['’]t)\s.*?(?=[,;]|\s(?:but|aber|mais|pero)\s|$)"
    r"|(?:^|,)[^,]*[:(–-]\s*(?:no|none|expired|lapsed)\W*(?=,|$)",
    re.IGNORECASE,
)
_REQUEST = re.compile(REQUEST)


@dataclass(frozen=True, eq=False)
class Passages:
    """Each distinct passage is held once.

    Attributes:
        texts: Sorted, so that the order of the rows leaves no trace.
        person, passage, field: One entry for each passage that a person has: their row, and its places in `texts` and
            among the fields. Sorted by person.
    """

    texts: pd.Series
    person: np.ndarray
    passage: np.ndarray
    field: np.ndarray

    @classmethod
    def of(cls, fields: Sequence[Field], people: int) -> "Passages":
        cut_once = cache(cut)  # columns repeat each other's answers
        pieces: list[list[str]] = []  # of each field's different texts, one field after another
        field_of_text: list[int] = []
        written = [np.zeros((2, 0), np.int32)]
        for number, each in enumerate(fields):
            codes, distinct = each.texts.array.factorize()
            written.append(np.array([each.texts.index, len(pieces) + codes], np.int32))
            pieces += [[_tidy(text)] if each.whole else cut_once(text) for text in distinct.tolist()]
            field_of_text += [number] * len(distinct)
        person, text = np.hstack(written)
        del written
        wrote = tally(person, text, (people, len(pieces)))

        # A slot is a passage in one field. A person's slots, in order, are by passage and then by field.
        passage, texts = pd.factorize(pd.array(list(chain.from_iterable(pieces)), "str"), sort=True)
        text_of_piece = np.repeat(np.arange(len(pieces)), np.array([len(each) for each in pieces], int))
        field = np.array(field_of_text, int)[text_of_piece]
        slots, slot_of_piece = np.unique(passage * len(fields) + field, return_inverse=True)
        passage_of_slot, field_of_slot = np.array(np.divmod(slots, len(fields)), np.int32)
        held = wrote @ tally(text_of_piece, slot_of_piece, (len(pieces), len(slots)))
        held.sort_indices()

        person, slot = held.tocoo(copy=False).coords
        passage = passage_of_slot[slot]
        is_first = np.ones(len(slot), bool)
        is_first[1:] = (person[1:] != person[:-1]) | (passage[1:] != passage[:-1])
        return cls(pd.Series(texts), person[is_first], passage[is_first], field_of_slot[slot[is_first]])


def cut(text: str) -> list[str]:
    """A text's sentences, and the items of its lists.

    >>> cut("Nurse, van driver. No first aid training, but I can cook.")
    ['Nurse', 'van driver', 'but I can cook']
    """
    passages = []
    for sentence in _BREAK.split(_NOT_WORDS.sub("", html.unescape(text)))[:_MOST_PASSAGES]:
        sentence = _tidy(sentence)
        if _REQUEST.search(sentence):
            continue
        sentence, denials = _DENIED.subn("", sentence)
        if denials and not lemmas_of(sentence):
            continue
        items = sentence.split(",")
        passages += items if all(len(item.split()) <= SHORT for item in items) else [sentence]
    passages = [passage.strip(' "').rstrip(" .,") for passage in passages]
    return [passage for passage in passages if any(map(str.isalpha, passage))][:_MOST_PASSAGES]


def _tidy(text: str) -> str:
    return " ".join(text[:_LONGEST].split())
