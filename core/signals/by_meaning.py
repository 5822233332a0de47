"""Search the passages: who has evidence, how well each person matches, and which values did or nearly did."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.signals.counts import inverse
from core.signals.fields import Tells
from core.signals.meaning import CLEAR, PassageIndex
from core.signals.phrases import Phrase, Query
from core.signals.quotes import Quotes
from core.signals.sources import SOURCES

_OFF_PURPOSE = 0.04  # how much clearer a job must be to show a cause, or an interest to show a skill
_A_NAME = 0.06  # the same for a name, which the model reads partly by its spelling
_SUGGESTED, _MOST_SUGGESTIONS = 0.1, 8  # the least clarity of a value that is offered
_SAID = 0.7  # the least strength of a passage that holds the very words
_BEYOND_SAID = 0.25  # how much more nearness counts: to say the words and no others shows little more
_PERSON_LETTERS = 2.0  # the weight of a person's likeness in characters, where the cosine has 1
_MOST_LETTERS = 0.2  # of that likeness, or whoever said the phrase and nothing else would lead
_DECAY, _MOST_COUNTED = 0.6, 6  # each of a person's passages, best first, counts this share of the one before
_NEARNESS_WORTH, _EVIDENCE_WORTH = 0.4, 0.5
_MOST_VALUES = 40


@dataclass(frozen=True, eq=False)
class PassageHits:
    """What a search found among the passages.

    Attributes:
        quotes: Each person's best passages.
        found: Who has one that is evidence.
        values: How many people have each short passage that is evidence, the commonest first.
        suggestions: The same for the next best ones, the nearest first.
        matched: The phrases for which there is any evidence.
    """

    quotes: Quotes
    found: np.ndarray
    values: dict[str, int]
    suggestions: dict[str, int]
    matched: set[Phrase]


def search_passages(index: PassageIndex, query: Query, listed: np.ndarray) -> PassageHits:
    """Only `listed` people are counted."""
    passages = index.passages
    meanings, usable = index.meanings_with(query.typed)
    usable = usable & ~index.named(query.struck)
    compared = {phrase: index.compare(phrase, meanings) for phrase in query.phrases}
    said = index.named(query.added)
    nearness, clarity = np.zeros((2, len(usable)))
    for each in compared.values():
        said |= each.says
        nearness = np.maximum(nearness, each.nearness)
        clarity = np.maximum(clarity, each.clarity)
    nearness[said] = np.maximum(nearness[said], _SAID)
    nearness = np.minimum(nearness, _SAID + _BEYOND_SAID * (nearness - _SAID).clip(0))

    # From here on, `passages.passage` leads from each distinct passage to each time that somebody has it.
    suits = [Tells.EITHER in (query.wanted, field.tells) or field.tells == query.wanted for field in index.fields]
    on_purpose = np.array(suits, bool)[passages.field]
    is_name = np.array([field.is_name for field in index.fields], bool)[passages.field]
    is_clear = clarity[passages.passage] > CLEAR + np.maximum(_OFF_PURPOSE * ~on_purpose, _A_NAME * is_name)
    evidence = usable[passages.passage] & (said[passages.passage] | is_clear)
    counted = listed[passages.person]

    def anywhere(held: np.ndarray) -> np.ndarray:
        return np.bincount(passages.passage[held], minlength=len(usable)) > 0

    is_evidence = anywhere(evidence & counted)
    values = _holders(index, np.flatnonzero(is_evidence & index.is_value), evidence & counted)
    near = np.flatnonzero(index.is_value & usable & ~is_evidence & (clarity > _SUGGESTED))
    near = near[np.lexsort((-clarity[near], ~anywhere(on_purpose)[near]))]
    return PassageHits(
        quotes=_score(index, query, nearness, usable, evidence),
        found=np.bincount(passages.person[evidence], minlength=index.people) > 0,
        values=dict(values.most_common(_MOST_VALUES)),
        suggestions=dict(islice(_holders(index, near, counted).items(), _MOST_SUGGESTIONS)),
        matched={phrase for phrase, each in compared.items() if is_evidence[each.says | (each.clarity > CLEAR)].any()},
    )


def _holders(index: PassageIndex, rows: np.ndarray, counted: np.ndarray) -> Counter[str]:
    """How many people have each of these passages, in their order. Spellings of one value are taken together."""
    holders = np.bincount(index.passages.passage[counted], minlength=len(index.keys))[rows]
    texts = index.passages.texts.array[rows].tolist()
    keys = index.keys.array[rows].tolist()
    commonest = {keys[place]: texts[place] for place in np.argsort(holders, kind="stable")}
    people: Counter[str] = Counter()
    for key, count in zip(keys, holders.tolist(), strict=True):
        if count:
            people[commonest[key]] += count
    return people


def _score(index: PassageIndex, query: Query, nearness: np.ndarray, usable: np.ndarray, evidence: np.ndarray) -> Quotes:
    """A person's nearness is the mean of their best passages', with falling weights.

    Evidence adds to it, so that a false friend does not outrank a true match, nor one paper several. For a brief,
    only works add: that many sentences of a bio are near it says no more than that one is.
    """
    passages, fields = index.passages, index.fields
    near = nearness[passages.passage]
    order = np.lexsort((-near, ~evidence, passages.person))
    order = order[usable[passages.passage[order]]]
    place = np.arange(len(order)) - np.searchsorted(passages.person[order], passages.person[order])
    best = order[place < _MOST_COUNTED]
    weight = _DECAY ** place[place < _MOST_COUNTED]
    weighted = weight * near[best]
    person, field = passages.person[best], passages.field[best]

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(person, values, index.people)[person]

    letters = np.zeros(index.people)
    for phrase in query.phrases:
        letters = np.maximum(letters, index.person_letters.to(phrase.all_words).clip(max=_MOST_LETTERS))
    # A person's likeness in characters is shared out among their passages.
    closeness = weighted / total(weight) + _PERSON_LETTERS * letters[person] * weighted * inverse(total(weighted))
    is_brief = any(phrase.is_brief for phrase in query.phrases)
    worth = np.array([SOURCES[each.source].worth if each.whole or not is_brief else 0 for each in fields])[field]
    amounts = _NEARNESS_WORTH * closeness + _EVIDENCE_WORTH * worth * weighted * evidence[best]
    counts = weighted > 0
    return Quotes(index, best[counts], amounts[counts], evidence[best][counts], query.typed)
