"""The columns that a form fills: fixed answers, numbers and dates. Each cell is one answer, and is never split."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import ndtri

from core.pool.dates import read_dates
from core.pool.numbers import SAMPLE, Scale, numbers_in, scale_of
from core.pool.tags import tags_in
from core.signals.cells import Cells, recoded, side_by_side
from core.signals.counts import Counts
from core.signals.tokens import lemmas_of
from core.signals.wordlists import SENSITIVE

_MOST_ANSWERS = 12  # different ones; a column with more is free text
_REPEATS = 3  # how often a fixed answer is given, on average, at the least
_MOST_STEPS = 200  # in which numbers and dates are ranked
_NUMBER_SPREAD = 0.7  # that of an evenly split yes or no
_TICK = re.compile(r"yes|y|true|1|x|on|checked|ticked|ja|oui|s[ií]|[✓✔☑✅]\W*")
_DENIAL = re.compile(r"^(n|0|false|off|unchecked|nein|non)$|\b(no|not|never|none)\b|n['’]t\b")


@dataclass(frozen=True, eq=False)
class FormColumn:
    """One column.

    Attributes:
        codes: Each person's place in `answers`, or -1 for a blank.
        answers: In lower case. For numbers and dates, each step's place beside the middle, in words.
        basis: Answers by what a model may weigh: each fixed answer apart, or one ranked number. It is centred on those
            who answered, so a blank is neutral.
        affirms: For a question that can be denied, how far each answer says yes. It is centred too.
        ranked: Whether it holds numbers or dates.
    """

    column: str
    source: str
    codes: np.ndarray
    answers: list[str]
    basis: np.ndarray
    affirms: np.ndarray
    ranked: bool = False


@dataclass(frozen=True, eq=False)
class Form:
    """All columns side by side.

    Attributes:
        given: People by answers. An answer's term is its source, and its label is "column: answer".
        basis: Answers by what a model may weigh. `affirms` is as in `FormColumn`.
        lemmas: The words of each answer.
        columns: Their headers.
        ranked: Which answers are steps of a number or a date.
    """

    given: Counts
    basis: sp.csr_array
    affirms: np.ndarray
    lemmas: list[list[str]]
    columns: frozenset[str]
    ranked: np.ndarray

    @classmethod
    def of(cls, columns: list[FormColumn], people: int) -> "Form":
        given = side_by_side([each.codes for each in columns], [len(each.answers) for each in columns], people)
        answers = [(each, answer) for each in columns for answer in each.answers]
        sources = pd.Index([each.source for each, _ in answers], dtype="str")
        labels = pd.Index([f"{each.column}: {answer}" for each, answer in answers], dtype="str")
        return cls(
            Counts(given, sources, labels),
            sp.csr_array(sp.block_diag([np.zeros((0, 0)), *(each.basis for each in columns)]), dtype=np.float32),
            np.concatenate([np.zeros(0), *(each.affirms for each in columns)]),
            [[] if each.ranked else lemmas_of(answer) for each, answer in answers],
            frozenset(each.column for each in columns),
            np.array([each.ranked for each, _ in answers], bool),
        )

    @property
    def measured(self) -> np.ndarray:
        """Who has a number or a date."""
        return self.given.matrix @ self.ranked > 0

    def fixed_only(self) -> "Form":
        """The same as if nobody had a number or a date."""
        kept = sp.diags_array(~self.ranked, dtype=np.float32)
        return replace(self, given=replace(self.given, matrix=sp.csr_array(self.given.matrix @ kept)))


def form_column(cells: Cells) -> FormColumn | None:
    """The column as a form would fill it, unless it is free text."""
    return _as_ranks(cells) or _as_answers(cells)


def _as_ranks(cells: Cells) -> FormColumn | None:
    """The column as ranked numbers or dates, if it holds them. Ranks need no unit, and no outlier can sway them."""
    scale = scale_of(cells.first(SAMPLE))
    if scale == Scale.NUMBERS:
        values, words = numbers_in(cells.texts), ("lower", "higher")
    elif scale == Scale.DATES:
        values, words = read_dates(pd.Series(cells.texts, dtype="str")).days.to_numpy(), ("earlier", "later")
    else:
        return None
    value_of, distinct = pd.factorize(values, sort=True)
    if len(distinct) <= 2:
        return None
    holders = np.bincount(value_of + 1, cells.counts)[1:]
    middle_ranks = holders.cumsum() - (holders - 1) / 2
    step_of, steps = pd.factorize(np.ceil(middle_ranks / holders.sum() * _MOST_STEPS))
    codes = recoded(cells.codes, recoded(value_of, step_of))
    shares = _shares(codes, len(steps))
    scores = ndtri(shares.cumsum() - shares / 2)
    scores -= shares @ scores
    scores *= _NUMBER_SPREAD / max(np.sqrt(shares @ scores**2), _NUMBER_SPREAD)
    answers = [f"{words[int(score > 0)]} than most" for score in scores]
    return FormColumn(cells.header, cells.source, codes, answers, scores[:, None], np.zeros(len(steps)), ranked=True)


def _as_answers(cells: Cells) -> FormColumn | None:
    """The column as a choice among a few answers, if it is one. An answer with a sensitive word counts as a blank."""
    answers = sorted(set(map(str.lower, cells.texts)))
    if not 0 < len(answers) <= min(_MOST_ANSWERS, cells.counts.sum() / _REPEATS) or _listed(answers):
        return None
    if all(map(_TICK.fullmatch, answers)):  # beside ticks, a blank is an answer
        answers, codes = ["blank", "yes"], (cells.codes >= 0).astype(np.int32)
    else:
        answers = [answer for answer in answers if SENSITIVE.isdisjoint(lemmas_of(answer))]
        place = {answer: code for code, answer in enumerate(answers)}
        codes = recoded(cells.codes, [place.get(text.lower(), -1) for text in cells.texts])
    shares = _shares(codes, len(answers))
    affirms = np.array([answer != "blank" and not _DENIAL.search(answer) for answer in answers], float)
    basis = np.eye(len(answers)) - shares
    return FormColumn(cells.header, cells.source, codes, answers, basis, affirms - shares @ affirms)


def _listed(answers: list[str]) -> bool:
    """Whether cells hold several choices each, as "cooking; driving" does beside "cooking"."""
    items = [item for answer in answers for item in tags_in(answer) if not re.fullmatch("yes|no", item)]
    repeated = {item for item in items if items.count(item) > 1}
    return any(";" in answer or repeated.issuperset(tags_in(answer)) for answer in answers)


def _shares(codes: np.ndarray, answers: int) -> np.ndarray:
    counts = np.bincount(codes + 1, minlength=answers + 1)[1:]
    return counts / max(counts.sum(), 1)
