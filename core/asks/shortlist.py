"""The short list: what an ask gives on today's people and decisions. Everything that shows one gets it from here."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.asks.ask import USUAL_COUNT, Ask, Job
from core.asks.decisions import Decision, Decisions, Status
from core.asks.eligibility import Eligibility
from core.asks.panels import giving_way
from core.ranking import Ranking, shortlist
from core.volunteers.cause import NOBODY
from core.wording import counted

_ALL_KNOWN = "Everyone is labelled, so everyone is ranked, each by a model that did not see their own label."
_ALL_ALIKE = (
    "Nothing tells these people apart, so the order means nothing. It would help to add skills, interests or past "
    "involvement, to switch on more of your columns, or to mark who has volunteered."
)


class Places(NamedTuple):
    """What decisions say of each person's place on one ask. Those who were `drawn` were shortlisted at random."""

    pinned: np.ndarray
    drawn: np.ndarray
    passed_over: np.ndarray
    answered: np.ndarray

    @classmethod
    def of(cls, ask: Ask, decisions: Decisions, ids: pd.Index) -> "Places":
        pins = decisions.pinned(ask)
        drawn = {person for person, decision in pins.items() if decision.random}
        groups = pins.keys() - drawn, drawn, decisions.passed_over(ask), decisions.answered(ask)
        return cls(*(ids.isin(group) for group in groups))

    @property
    def held(self) -> np.ndarray:
        """Who has a place that does not depend on their rank."""
        return self.pinned | self.drawn


class Setting(NamedTuple):
    """All but the ranking that shapes a short list. `usual_score` is the method's own threshold, if it has one, and
    `groups` is people by the groups from each of which a panel takes one."""

    barred: np.ndarray
    organisation: np.ndarray
    places: Places
    eligibility: Eligibility
    groups: sp.csr_array | None
    usual_score: float | None


@dataclass(frozen=True, eq=False)
class ShortList:
    """Masks are over everyone, in the order of the ranking's arrays.

    Attributes:
        rows: The candidates by id, best first, with `row`, `rank`, `score`, `tier` and `selected`.
        count: How many people were wanted, unless a `lowest_score` ends the list.
        eligible: Who passes the ask's filter, and is not hidden as an organisation.
        gave_way: For a panel, the row of whoever each person gave way to.
    """

    ask: Ask
    ranking: Ranking
    rows: pd.DataFrame
    count: int | None
    lowest_score: float | None
    places: Places
    eligibility: Eligibility
    eligible: np.ndarray
    gave_way: dict[int, int]

    @classmethod
    def of(cls, ask: Ask, ranking: Ranking, setting: Setting) -> "ShortList":
        """`ranking.known` is who the user's list has labelled."""
        places, eligibility = setting.places, setting.eligibility
        count, lowest_score = _ending(ask, setting.usual_score)
        ranking = replace(ranking, known=ranking.known | places.answered, left_out=setting.barred)
        eligible = eligibility.passes & (~setting.organisation | ask.include_organisations)
        pinned = places.pinned | (places.drawn & eligible)
        allowed = eligible & ~places.passed_over
        gave_way = {}
        if setting.groups is not None:
            everyone = shortlist(ranking, None, lowest_score, ask.include_known, allowed, pinned)
            qualified = everyone.loc[everyone["selected"], "row"].to_numpy()
            gave_way = giving_way(setting.groups, qualified[pinned[qualified]], qualified[~pinned[qualified]], count)
            allowed[list(gave_way)] = False
        rows = shortlist(ranking, count, lowest_score, ask.include_known, allowed, pinned)
        return cls(ask, ranking, rows, count, lowest_score, places, eligibility, eligible, gave_way)

    @property
    def passes(self) -> np.ndarray:
        return self.eligibility.passes

    @property
    def has_matches(self) -> bool:
        """Whether anyone who may be contacted shows a sign of the cause or topic."""
        return bool((self.ranking.matching & self.ranking.listed).any())

    @cached_property
    def chosen(self) -> pd.DataFrame:
        """The rows of the short list itself."""
        return self.rows[self.rows["selected"]]

    @cached_property
    def qualified(self) -> pd.DataFrame:
        """The rows of those who could be selected, if there were places for all."""
        could_be = self.eligible & ~self.places.passed_over & self.ranking.matching & self.ranking.has_evidence
        return self.rows[could_be[self.rows["row"]]]

    def allotted(self, rows: np.ndarray) -> "ShortList":
        """With just these people selected, once they have been shared out among briefs."""
        return replace(self, rows=self.rows.assign(selected=np.isin(self.rows["row"], rows)), gave_way={})

    @cached_property
    def passing(self) -> pd.DataFrame:
        """The rows of those who pass the filter, or are on the short list without."""
        return self.rows[self.passes[self.rows["row"]] | self.rows["selected"]]

    @property
    def cut_off(self) -> float:
        """The score at which the short list ends."""
        if self.lowest_score is not None:
            return self.lowest_score
        by_rank = ~self.places.held[self.chosen["row"]]
        return float(self.chosen["score"].to_numpy()[by_rank].min(initial=1.0))

    @property
    def notes(self) -> list[str]:
        """What the user should know about the ranking, in plain sentences."""
        notes = [*self.ranking.notes, *self.eligibility.notes]
        if self.ask.job == Job.VOLUNTEERS and self.ask.topic and not self.has_matches:
            notes.append(NOBODY)
        if self.ranking.everyone_known and len(self.rows):
            notes.append(_ALL_KNOWN)
        if len(self.chosen) and self.rows["tier"].iloc[0] == "":
            notes.append(_ALL_ALIKE)
        return notes

    @property
    def why_this_long(self) -> str:
        """Why the short list is not as long as was asked for, if it is not."""
        found = len(self.chosen)
        if self.count is None or found == self.count:
            return ""
        if found > self.count:
            return (
                f"You asked for {self.count:,}, but the {counted(found, 'person', 'people')} you shortlisted stay on."
            )
        others = self.ranking.listed.copy()
        others[self.chosen["row"]] = False
        reasons = []
        for obstacle, whom in self._obstacles().items():
            if number := (others & whom).sum():
                reasons.append(f"{number:,} {obstacle}")
            others &= ~whom
        why = f"Left out: {', '.join(reasons)}." if reasons else "There is nobody else to contact."
        return f"You asked for {self.count:,}, and {found:,} {'qualifies' if found == 1 else 'qualify'}. {why}"

    def line(self, person: str) -> pd.DataFrame:
        """Someone's line of `rows`. One who is no candidate, being known already, has a score and no rank."""
        if person in self.rows.index:
            return self.rows.loc[[person]]
        row = self.ranking.parts.index.get_loc(person)
        score = self.ranking.scores[row] if self.ranking.has_evidence[row] else np.nan
        columns = {"row": row, "rank": pd.array([None], "Int64"), "score": score, "tier": "Known", "selected": False}
        return pd.DataFrame(columns, [person])

    def mark(self, row: int, last: Decision | None) -> str:
        """What to say beside someone's name, given their status: that, or why they stay whatever their rank."""
        if last is None:
            return "gave way" if row in self.gave_way else ""
        if last.status != Status.SHORTLISTED:
            return last.status
        if self.places.drawn[row]:
            return "picked at random"
        return "pinned" if self.passes[row] else "pinned, outside filter"

    def draw(self, count: int, decisions: Decisions, seed: int | None = None) -> pd.Series:
        """Ranks, by id, of people chosen with no regard to rank or cause from the eligible who have no status."""
        free = self.rows[(self.eligible & ~self.places.passed_over)[self.rows["row"]]].dropna(subset="rank")
        free = free[~free.index.isin(decisions.statuses(self.ask))]
        return free["rank"].sample(min(count, len(free)), random_state=seed)

    def _obstacles(self) -> dict[str, np.ndarray]:
        """What keeps people off the short list, each worded to follow a number."""
        is_candidate = np.zeros(len(self.passes), bool)
        is_candidate[self.rows["row"]] = True
        subject = "cause" if self.ask.job == Job.VOLUNTEERS else "topic"
        return {
            **self.eligibility.obstacles,
            "already labelled": ~is_candidate,
            "with no evidence yet": ~self.ranking.has_evidence,
            f"with no sign of the {subject}": ~self.ranking.matching,
            "hidden as organisations or bots": ~self.eligible,
            "asked lately or set aside": self.places.passed_over,
            "who gave way to another of their group": np.isin(np.arange(len(is_candidate)), list(self.gave_way)),
        }


def _ending(ask: Ask, usual_score: float | None) -> tuple[int | None, float | None]:
    """The count and the lowest score, of which one is None."""
    if ask.count is not None:
        return ask.count, None
    lowest_score = usual_score if ask.lowest_score is None else ask.lowest_score
    return (USUAL_COUNT[ask.job], None) if lowest_score is None else (None, lowest_score)
