"""Search passages: by meaning and by characters for the order, and by stricter rules for who is found."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from core.progress import Progress
from core.signals.build import Signals
from core.signals.counts import inverse, tally
from core.signals.encoder import Encoder, Meanings
from core.signals.fields import Tells
from core.signals.passages import SHORT, Passages
from core.signals.phrases import Phrase
from core.signals.quotes import Quotes
from core.signals.sensitive import blanked, sensitive_in
from core.signals.sources import SOURCES
from core.signals.spelling import Likeness, Spelling
from core.signals.vectors import Vectors
from core.signals.wordlists import STOP_WORDS
from core.wording import folded

# A few words alone are read by their spelling. In a sentence, they are read as a subject.
_CONTEXTS = ("{}", "expert in {}", "a job in {}", "about {}")
_VAGUENESS = 0.6  # how much of a passage's usual closeness is taken off its cosine, to give its clarity
_CLEAR = 0.265  # the clarity from which a passage is evidence
_HALF_PHRASE = 0.1  # what it costs a passage to hold one of the words, and to be nearer to it than to them all
_CLEAR_LETTERS = 0.2  # the likeness in characters from which a passage is evidence of a brief
_CROWD, _ABOVE_CROWD = 200, 0.2  # among so many passages, evidence is this far above the upper quartile
_OFF_PURPOSE = 0.04  # how much clearer a job must be to show a cause, or an interest to show a skill
_SUGGESTED, _MOST_SUGGESTIONS = 0.1, 8  # the least clarity of a value that is offered
_SAID = 0.7  # the least strength of a passage that holds the very words
_BEYOND_SAID = 0.25  # how much more nearness counts: to say the words and no others shows little more
_PASSAGE_LETTERS, _PERSON_LETTERS = 0.4, 2.0  # the weight of likeness in characters, where the cosine has 1
_MOST_LETTERS = 0.2  # of a person's likeness in characters, or whoever said the phrase and nothing else would lead
_DECAY, _MOST_COUNTED = 0.6, 6  # each of a person's passages, best first, counts this share of the one before
_NEARNESS_WORTH, _EVIDENCE_WORTH = 0.4, 0.5
_MOST_VALUES = 40


@dataclass(frozen=True, eq=False)
class Hits:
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


class PassageIndex:
    """A pool's passages, encoded without their sensitive words."""

    def __init__(self, signals: Signals, encoder: Encoder, vectors: Vectors, progress: Progress) -> None:
        self._encoder, self._vectors, self._fields = encoder, vectors, signals.fields
        self._passages = passages = Passages.of(signals.fields)
        self._people = len(signals.ids)
        self._spelling = Spelling(passages.texts)
        self._sensitive = _sensitive_words(passages.texts)
        self._holds_sensitive = np.isin(np.arange(len(passages.texts)), self._sensitive.index)
        safe = passages.texts.mask(self._holds_sensitive, passages.texts[self._holds_sensitive].map(_for_encoding))
        self._meanings = vectors.of(safe.tolist(), encoder, progress)
        self._has_words = safe.str.strip().to_numpy() != ""
        runs = (Spelling(safe) if len(self._sensitive) else self._spelling).runs()
        has = tally(passages.person, passages.passage, (self._people, len(safe)))
        self._passage_letters, self._person_letters = Likeness(runs), Likeness(runs.pooled(has))
        self._keys = folded(passages.texts)
        of_works = np.array([field.whole for field in signals.fields], bool)[passages.field]
        self._is_snippet = np.bincount(passages.passage[of_works], minlength=len(safe)) == 0
        is_short = (passages.texts.str.count(" ") < SHORT).to_numpy()
        self._is_value = self._is_snippet & is_short & ~self._holds_sensitive

    def search(
        self,
        phrases: Sequence[Phrase],
        added: Sequence[Phrase],
        struck: Collection[str],
        typed: Collection[str],
        wanted: Tells,
        listed: np.ndarray,
    ) -> Hits:
        """`typed` holds the lemmas that the user typed, and `listed` says who may be counted."""
        passages, size = self._passages, len(self._passages.texts)
        meanings, usable = self._meanings_with(typed)
        said, person_letters = np.zeros(size, bool), np.zeros(self._people)
        nearness, clarity = np.zeros(size), np.full(size, -np.inf)
        matched = {}
        for phrase in phrases:
            near, clear = self._compare(phrase, meanings)
            if self._is_snippet.sum() >= _CROWD:  # to an English model, any two German sentences are alike
                crowd = np.quantile(clear[self._is_snippet], 0.75)
                clear[self._is_snippet] -= max(crowd + _ABOVE_CROWD - _CLEAR, 0)
            says = self._saying(phrase)
            said, nearness, clarity = said | says, np.maximum(nearness, near), np.maximum(clarity, clear)
            person_letters = np.maximum(
                person_letters, self._person_letters.to(phrase.all_words).clip(max=_MOST_LETTERS)
            )
            matched[phrase] = says | (clear > _CLEAR)
        usable = usable & ~self._struck(struck)
        for phrase in added:
            said |= self._named(phrase)
        nearness = np.where(said, np.maximum(nearness, _SAID), nearness) * usable
        nearness = np.minimum(nearness, _SAID + _BEYOND_SAID * (nearness - _SAID).clip(0))

        off_purpose = np.array(
            [Tells.EITHER not in (wanted, f.tells) and f.tells != wanted for f in self._fields], bool
        )
        needed = _CLEAR + _OFF_PURPOSE * off_purpose[passages.field]
        evidence = (usable & said)[passages.passage] | (np.where(usable, clarity, -1)[passages.passage] > needed)
        counted = listed[passages.person]
        is_evidence = np.bincount(passages.passage[evidence & counted], minlength=size) > 0
        on_purpose = np.bincount(passages.passage[~off_purpose[passages.field]], minlength=size) > 0
        offered = np.flatnonzero(self._is_value & usable & ~is_evidence & (clarity > _SUGGESTED))
        offered = offered[np.lexsort((-clarity[offered], ~on_purpose[offered]))[: 4 * _MOST_SUGGESTIONS]]
        values = self._holders(np.flatnonzero(is_evidence & self._is_value), evidence & counted)
        return Hits(
            Quotes(
                self._score(nearness, evidence, person_letters, any(phrase.is_brief for phrase in phrases)),
                passages.texts,
                self._holds_sensitive,
                typed,
            ),
            np.bincount(passages.person[evidence], minlength=self._people) > 0,
            dict(values.most_common(_MOST_VALUES)),
            dict(islice(self._holders(offered, counted).items(), _MOST_SUGGESTIONS)),
            {phrase for phrase, rows in matched.items() if (rows & is_evidence).any()},
        )

    def _meanings_with(self, typed: Collection[str]) -> tuple[Meanings, np.ndarray]:
        """The passages' meanings with the typed sensitive words put back, and which of them have any words left."""
        rows = self._sensitive.index[self._sensitive.isin(list(typed))].unique()
        if rows.empty:
            return self._meanings, self._has_words
        texts = [_for_encoding(text, typed) for text in self._passages.texts[rows]]
        vectors, usual, has_words = self._meanings.vectors.copy(), self._meanings.usual.copy(), self._has_words.copy()
        vectors[rows], usual[rows] = self._vectors.of(texts, self._encoder)
        has_words[rows] = True
        return Meanings(vectors, usual), has_words

    def _compare(self, phrase: Phrase, meanings: Meanings) -> tuple[np.ndarray, np.ndarray]:
        """How near each passage is to the phrase, and how clearly it is on that very subject."""
        letters = self._passage_letters.to(phrase.all_words)
        if not phrase.has_meaning:
            return letters * _PASSAGE_LETTERS, np.zeros(len(letters))
        if phrase.is_brief:
            near = meanings.vectors @ self._encoder.encode([phrase.text])[0] + _PASSAGE_LETTERS * letters
            return near, np.maximum(near - _VAGUENESS * meanings.usual, letters * _CLEAR / _CLEAR_LETTERS)
        wanted = np.vstack([as_subject(self._encoder, phrase), self._encoder.encode([phrase.text, *phrase.halves])])
        subject, whole, *halves = wanted @ meanings.vectors.T
        # A passage that is nearer to one word than to the phrase belongs to that word: “Banker” is no “food bank”.
        excess = np.max([whole, *halves], axis=0) - whole
        holds = [self._spelling.holding_stem(word) for word in phrase.halves]
        partial = np.any([held & (half > whole) for held, half in zip(holds, halves, strict=True)], axis=0)
        clarity = subject - excess - _HALF_PHRASE * partial - _VAGUENESS * meanings.usual
        for spellings in phrase.names:
            unnamed = ~np.any([self._spelling.holding(word) for word in spellings], axis=0)
            clarity[unnamed] = np.minimum(clarity[unnamed], _SUGGESTED)
        return whole - excess + _PASSAGE_LETTERS * letters, clarity

    def _saying(self, phrase: Phrase) -> np.ndarray:
        """Which passages hold the phrase's own words."""
        if phrase.is_brief or not phrase.words:
            return np.zeros(len(self._keys), bool)
        says = self._spelling.saying(phrase.words)
        for word in STOP_WORDS.intersection(phrase.words):  # a name only in capitals, or by itself
            texts = self._passages.texts[says]
            says[says] = texts.str.contains(rf"\b{word.upper()}\b") | (texts.str.lower() == word)
        return says

    def _named(self, term: Phrase) -> np.ndarray:
        """The passages that a struck or added term stands for: the value that it is, or else all that say it."""
        same = (self._keys == folded(pd.Series([term.text])).iloc[0]).to_numpy()
        return same if same.any() else self._saying(term)

    def _struck(self, terms: Collection[str]) -> np.ndarray:
        struck = np.zeros(len(self._keys), bool)
        for term in terms:
            struck |= self._named(Phrase(term))
        return struck

    def _holders(self, rows: np.ndarray, counted: np.ndarray) -> Counter[str]:
        """How many people have each of these passages, in their order. Spellings of one value are taken together."""
        holders = np.bincount(self._passages.passage[counted], minlength=len(self._keys))[rows]
        texts, keys = self._passages.texts.iloc[rows].tolist(), self._keys.iloc[rows].tolist()
        commonest = {keys[place]: texts[place] for place in np.argsort(holders, kind="stable")}
        people: Counter[str] = Counter()
        for key, count in zip(keys, holders.tolist(), strict=True):
            people[commonest[key]] += count
        return +people

    def _score(
        self, nearness: np.ndarray, evidence: np.ndarray, person_letters: np.ndarray, is_brief: bool
    ) -> pd.DataFrame:
        """A person's nearness is the mean of their best passages', with falling weights.

        Evidence adds to it, so that a false friend does not outrank a true match, nor one paper several. For a brief,
        only works add: that many sentences of a bio are near it says no more than that one is.
        """
        passages = self._passages
        near = nearness[passages.passage]
        order = np.lexsort((-near, ~evidence, passages.person))
        place = np.arange(len(order)) - np.searchsorted(passages.person, passages.person)
        best, weight = order[place < _MOST_COUNTED], _DECAY ** place[place < _MOST_COUNTED]
        person, field, clear = passages.person[best], passages.field[best], evidence[best]

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(person, values, self._people)[person]

        weighted = weight * near[best]
        mean = weighted / total(weight) + _PERSON_LETTERS * person_letters[person] * weighted * inverse(total(weighted))
        worth = np.array([SOURCES[each.source].worth * (each.whole or not is_brief) for each in self._fields])[field]
        table = {
            "row": person,
            "source": pd.Categorical([each.source for each in self._fields])[field],
            "title": pd.Categorical([each.title for each in self._fields])[field],
            "passage": passages.passage[best],
            "amount": _NEARNESS_WORTH * mean + _EVIDENCE_WORTH * worth * weighted * clear,
            "clear": clear,
        }
        return pd.DataFrame(table)[weighted > 0]


def as_subject(encoder: Encoder, phrase: Phrase) -> np.ndarray:
    vector = encoder.encode([context.format(phrase.text) for context in _CONTEXTS]).sum(axis=0)
    return vector * inverse(np.linalg.norm(vector, axis=0, keepdims=True))


def _sensitive_words(texts: pd.Series) -> pd.Series:
    """The sensitive lemmas in some texts, by the row of each text."""
    words = texts.astype(object).str.findall(r"#?[^\W\d_]+").explode().dropna()
    found = {word: list(lemmas) for word in words.unique() if (lemmas := sensitive_in(word))}
    return words[words.isin(list(found))].map(found).explode()


def _for_encoding(text: str, typed: Collection[str] = ()) -> str:
    text = " ".join(blanked(text, typed, blank="").split())
    return text if any(map(str.isalpha, text)) else ""
