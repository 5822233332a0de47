"""Cut fields into passages: a work, a sentence or an item of a list. What a passage denies is left out."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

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
    def of(cls, fields: Sequence[Field]) -> "Passages":
        tables = [pd.DataFrame({"person": np.zeros(0, int), "text": pd.array([], "str"), "field": 0})]
        for number, field in enumerate(fields):
            codes, distinct = pd.factorize(field.texts)
            pieces = pd.Series(
                [[_tidy(text)] if field.whole else cut(text) for text in distinct.tolist()], dtype=object
            )
            held = pieces.iloc[codes].set_axis(field.texts.index).explode().dropna()
            tables.append(pd.DataFrame({"person": held.index, "text": pd.array(held, "str"), "field": number}))
        table = pd.concat(tables, ignore_index=True)
        table["passage"], texts = pd.factorize(table["text"], sort=True)
        table = table.drop_duplicates(["person", "passage"]).sort_values(["person", "passage"])
        return cls(
            pd.Series(texts, dtype="str"), *(table[name].to_numpy(int) for name in ("person", "passage", "field"))
        )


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
