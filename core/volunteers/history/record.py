"""Each person's record on a given day, in numbers: how often and how lately they did each kind of thing."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.pool.history import ATTENDED, DECLINED, MISSED, OPENED, SIGNED_UP, VOLUNTEERED
from core.signals.counts import tally
from core.signals.history import History

GOAL = 0  # the first strand
THE_GOAL = ""  # its name, which no kind of row has
HALF_LIVES = {"fortnight": 14, "season": 60, "year": 240}  # in days
MEASURES = ("any", "lately", "often", *HALF_LIVES)
GOAL_MEASURES = ("overdue", "different jobs", "a year ago")
HEARD_FROM = "heard from"  # how lately there is any row at all
_MOST_STRANDS = 9
_LONG_AGO, _JUST_NOW = 1500, 7  # days: beyond these, how lately makes little difference
_YEAR, _MONTH, _WEEK = 365, 30, 7
# What is believed of each measure of the goal, in log-odds, before a list's own history says otherwise.
_HABIT = {"lately": 0.4, "often": 0.4, "fortnight": 0.2, "season": 0.3, "year": 0.3, "a year ago": 0.2}
# How much each other kind of row shows involvement, beside turning up.
_INVOLVEMENT = {VOLUNTEERED: 1.0, ATTENDED: 1.0, OPENED: 0.3, MISSED: 0.0, DECLINED: 0.0, SIGNED_UP: 0.2}
_OTHER_INVOLVEMENT = 0.5
_INVOLVED = {"often": 0.2, "year": 0.2, "lately": 0.03}


@dataclass(frozen=True)
class Goal:
    """What counts as a yes: a row of this kind and, unless that is blank, with this detail."""

    kind: str = VOLUNTEERED
    detail: str = ""

    def rows(self, history: History) -> np.ndarray:
        rows = history.of_kind(self.kind)
        return rows & (history.details == self.detail)[history.detail] if self.detail else rows


ANY_SHIFT = Goal()


def factor_of(name: str) -> str:
    """The events and mailings that reached someone are what is around them. The rest is their own doing."""
    return "activators" if name in (ATTENDED, OPENED) else "personal"


@dataclass(frozen=True, eq=False)
class Record:
    """A history cut into strands: the rows that are the goal, and then the others of each kind.

    Attributes:
        strand: For each row, its place in `kinds`.
        kinds: Each strand's kind of row.
        days: How far ahead the goal is looked for.
    """

    history: History
    goal: Goal
    days: int
    strand: np.ndarray
    kinds: tuple[str, ...]

    @classmethod
    def of(cls, history: History, goal: Goal, days: int) -> "Record":
        """Of many kinds, only the commonest are kept."""
        is_goal = goal.rows(history)
        counts = np.bincount(history.kind[~is_goal], minlength=len(history.kinds))
        kept = [kind for kind in np.argsort(-counts, kind="stable")[: _MOST_STRANDS - 1] if counts[kind]]
        strand_of = np.full(len(history.kinds), -1)
        strand_of[kept] = np.arange(1, len(kept) + 1)
        strand = np.where(is_goal, GOAL, strand_of[history.kind])
        return cls(history.only(strand >= 0), goal, days, strand[strand >= 0], (goal.kind, *history.kinds[kept]))

    def only(self, rows: np.ndarray) -> "Record":
        return replace(self, history=self.history.only(rows), strand=self.strand[rows])

    @cached_property
    def columns(self) -> pd.DataFrame:
        """The `strand` and the `measure` of each column that `on` gives."""
        pairs = [(strand, measure) for measure in MEASURES for strand in range(len(self.kinds))]
        pairs += [(GOAL, measure) for measure in GOAL_MEASURES]
        return pd.DataFrame([*pairs, (-1, HEARD_FROM)], columns=["strand", "measure"])

    @cached_property
    def beliefs(self) -> np.ndarray:
        """Each column's weight before anything is learned: habits last, and the involved get more involved."""
        worth = [_INVOLVEMENT.get(kind, _OTHER_INVOLVEMENT) for kind in self.kinds]
        pairs = self.columns.itertuples(index=False)
        return np.array(
            [
                _HABIT.get(name, 0) if strand == GOAL else worth[strand] * _INVOLVED.get(name, 0)
                for strand, name in pairs
            ]
        )

    @cached_property
    def can_count_against(self) -> np.ndarray:
        """For each column. Elsewhere, more and later is never worse, which spares a short history many a fluke."""
        strand, measure = self.columns["strand"], self.columns["measure"]
        absences = [number for number, kind in enumerate(self.kinds) if kind in (MISSED, DECLINED)]
        return (strand.isin(absences) | (measure == "overdue") | ((strand == GOAL) & (measure == "any"))).to_numpy()

    def name(self, strand: int) -> str:
        """What `facts` knows a strand by."""
        return THE_GOAL if strand == GOAL else self.kinds[strand]

    def by_strand(self, terms: np.ndarray) -> np.ndarray:
        """Add up people by columns into people by strands."""
        return terms @ (self.columns["strand"].to_numpy()[:, None] == np.arange(len(self.kinds))).astype(terms.dtype)

    def reached(self, start: float, stop: float) -> np.ndarray:
        """Who has a row that is the goal, from the day `start` to just before `stop`."""
        return self.history.who((self.strand == GOAL) & (self.history.day >= start) & (self.history.day < stop))

    def on(self, day: int) -> np.ndarray:
        """People by `columns`, from the rows before this day alone. Having no rows gives 0."""
        history = self.history
        earlier = slice(np.searchsorted(history.day, day))
        person, strand, detail = history.person[earlier], self.strand[earlier], history.detail[earlier]
        age = day - history.day[earlier]
        cell, cells = strand * history.people + person, len(self.kinds) * history.people

        count = np.bincount(cell, minlength=cells)
        youngest = np.full(cells, _LONG_AGO, age.dtype)
        np.minimum.at(youngest, cell, age)
        lately = np.log((_LONG_AGO + _JUST_NOW) / (youngest + _JUST_NOW))
        measures = [count > 0, lately, np.log1p(count)]
        for half_life in HALF_LIVES.values():
            worth = np.exp2(-np.arange(age.max(initial=0) + 1) / half_life)
            measures.append(np.log1p(np.bincount(cell, worth[age], cells)))

        is_goal = strand == GOAL
        measures += self._of_goal(person[is_goal], detail[is_goal], age[is_goal], youngest[: history.people])
        measures.append(lately.reshape(-1, history.people).max(axis=0))
        return np.concatenate(measures, dtype=np.float32).reshape(-1, history.people).T

    def _of_goal(self, person: np.ndarray, job: np.ndarray, age: np.ndarray, youngest: np.ndarray) -> list[np.ndarray]:
        """The `GOAL_MEASURES`. Someone is overdue by their silence over their own usual gap."""
        people = self.history.people
        oldest = np.zeros(people, age.dtype)
        np.maximum.at(oldest, person, age)
        days, jobs = (np.diff(tally(person, of, (people, of.max(initial=0) + 1)).indptr) for of in (age, job))
        overdue = youngest * days / ((oldest - youngest).clip(0) + _MONTH)
        same_season = (age <= _YEAR + _WEEK) & (age > max(_YEAR - self.days - _WEEK, _YEAR // 2))
        return [np.log1p(count) for count in (overdue, jobs, np.bincount(person[same_season], minlength=people))]
