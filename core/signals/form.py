"""The columns that a form fills: fixed answers, numbers and dates. Each cell is one answer, and is never split."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import ndtri

from core.pool.dates import read_dates
from core.pool.numbers import Scale, read_numbers, scale_of
from core.pool.tags import tags_in
from core.signals.counts import Counts, one_hot
from core.signals.sensitive import is_sensitive
from core.signals.tokens import lemmas_of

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
        blocks = [sp.csr_array((people, 0), dtype=np.float32)]
        blocks += [one_hot(each.codes, len(each.answers)) for each in columns]
        answers = [(each, answer) for each in columns for answer in each.answers]
        sources = pd.Index([each.source for each, _ in answers], dtype="str")
        labels = pd.Index([f"{each.column}: {answer}" for each, answer in answers], dtype="str")
        return cls(
            Counts(sp.hstack(blocks, format="csr"), sources, labels),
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


def as_ranks(column: str, source: str, cells: pd.Series) -> FormColumn | None:
    """The column as ranked numbers or dates, if it holds them. Ranks need no unit, and no outlier can sway them."""
    scale = scale_of(cells)
    if scale is None:
        return None
    values = read_numbers(cells) if scale == Scale.NUMBERS else read_dates(cells).days
    words = ("lower", "higher") if scale == Scale.NUMBERS else ("earlier", "later")
    if values.nunique() <= 2:
        return None
    codes, steps = pd.factorize(np.ceil(values.rank(pct=True) * _MOST_STEPS), sort=True)
    shares = _shares(codes, len(steps))
    scores = ndtri(shares.cumsum() - shares / 2)
    scores -= shares @ scores
    scores *= _NUMBER_SPREAD / max(np.sqrt(shares @ scores**2), _NUMBER_SPREAD)
    answers = [f"{words[int(score > 0)]} than most" for score in scores]
    return FormColumn(column, source, codes, answers, scores[:, None], np.zeros(len(steps)), ranked=True)


def as_answers(column: str, source: str, cells: pd.Series) -> FormColumn | None:
    """The column as a choice among a few answers, if it is one. An answer with a sensitive word counts as a blank."""
    cells = cells.str.lower()
    answers = sorted(cells.dropna().unique().tolist())
    if not 0 < len(answers) <= min(_MOST_ANSWERS, cells.count() / _REPEATS) or _listed(answers):
        return None
    if all(map(_TICK.fullmatch, answers)):  # beside ticks, a blank is an answer
        cells, answers = cells.notna().map({True: "yes", False: "blank"}), ["blank", "yes"]
    answers = [answer for answer in answers if not is_sensitive(pd.Index(lemmas_of(answer), dtype="str")).any()]
    codes = pd.Index(answers, dtype="str").get_indexer(cells)
    shares = _shares(codes, len(answers))
    affirms = np.array([answer != "blank" and not _DENIAL.search(answer) for answer in answers], float)
    return FormColumn(column, source, codes, answers, np.eye(len(answers)) - shares, affirms - shares @ affirms)


def _listed(answers: list[str]) -> bool:
    """Whether cells hold several choices each, as "cooking; driving" does beside "cooking"."""
    items = [item for answer in answers for item in tags_in(answer) if not re.fullmatch("yes|no", item)]
    repeated = {item for item in items if items.count(item) > 1}
    return any(";" in answer or repeated.issuperset(tags_in(answer)) for answer in answers)


def _shares(codes: np.ndarray, answers: int) -> np.ndarray:
    counts = np.bincount(codes[codes >= 0], minlength=answers)
    return counts / max(counts.sum(), 1)
