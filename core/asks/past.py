"""The history that an ask is ranked from: the imported rows and who turned up, before the ask's date."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from core.asks.ask import Ask, Job
from core.asks.conditions import Condition
from core.asks.decisions import Decisions, Status
from core.errors import InputError
from core.pool import Pool, history
from core.signals.history import History
from core.volunteers.history.forecast import FEWEST_CAME, USUAL_DAYS, can_forecast
from core.volunteers.history.record import ANY_SHIFT, Goal, Record

STANDING = "standing"
_SAME_SHIFT = pd.Timedelta(days=7)  # how far a click may lie from the imported row that tells of the same shift
_MOST_DETAILS = 200
TurnUp = tuple[str, dt.date, str, str]  # a row of history, without its amount


@dataclass(frozen=True, eq=False)
class Past:
    """`rows` is a pool's table of history, and may go on beyond the `date`. With no history, it is empty."""

    rows: pd.DataFrame
    date: dt.date

    @classmethod
    def of(cls, pool: Pool, clicks: tuple[TurnUp, ...], as_of: dt.date | None, today: dt.date) -> "Past":
        """Clicks never move the date. Where no shifts were imported, they count only once they can be learned from."""
        date = as_of or history.usual_date(pool.history, today)
        has_shifts = (pool.history["kind"] == history.VOLUNTEERED).any()
        if not clicks or not (has_shifts or len(clicks) >= FEWEST_CAME):
            return cls(pool.history, date)
        turned_up = _not_imported(clicks, pool.history)
        if as_of is None:  # so that today's click counts today
            turned_up["date"] = turned_up["date"].clip(upper=pd.Timestamp(date - dt.timedelta(days=1)))
        rows = pool.with_history(pd.concat([pool.history, turned_up])).history
        is_used = has_shifts or can_forecast(Record.of(History.of(rows, date), ANY_SHIFT, USUAL_DAYS), pool.barred)
        return cls(rows if is_used else pool.history, date)

    @cached_property
    def standing(self) -> pd.DataFrame:
        """By id, the column `STANDING` or, with no history, no column."""
        if self.rows.empty:
            return pd.DataFrame(index=self.rows["person_id"].cat.categories)
        return history.standing(self.rows, self.date).to_frame(STANDING)

    @cached_property
    def has_shifts(self) -> bool:
        return bool((self.rows["kind"] == history.VOLUNTEERED).any())

    @cached_property
    def goals(self) -> list[Goal]:
        """What could count as a yes: any shift, each of the commonest jobs, and each other kind of row."""
        rows = self.rows[self.rows["date"] < pd.Timestamp(self.date)]
        jobs = rows.loc[rows["kind"] == history.VOLUNTEERED, "detail"].value_counts().drop("", errors="ignore")
        kinds = rows["kind"].value_counts().drop([history.VOLUNTEERED, *history.NO_YES], errors="ignore")
        by_job = [Goal(detail=job) for job in jobs.index[jobs > 0][:_MOST_DETAILS]]
        return [ANY_SHIFT, *map(Goal, kinds.index[kinds > 0][:_MOST_DETAILS]), *by_job]

    def goal_called(self, words: str) -> Goal:
        """The job or the kind of row that has this name, in any letter case."""
        named = {(goal.detail or goal.kind): goal for goal in self.goals}
        for name, goal in named.items():
            if name.casefold() == " ".join(words.split()).casefold():
                return goal
        raise InputError(f"The history has no job or kind of row called “{words}”. Choose from: {', '.join(named)}.")

    def of_person(self, person: str) -> pd.DataFrame:
        """Their rows before the date, oldest first."""
        theirs = (self.rows["person_id"] == person) & (self.rows["date"] < pd.Timestamp(self.date))
        return self.rows[theirs].sort_values("date", kind="stable")


def turn_ups(decisions: Decisions) -> tuple[TurnUp, ...]:
    """Who had been marked as having turned up to volunteer, at the last re-rank."""
    found = []
    for decision in decisions.log:
        ask = decisions.asks.get(decision.ask)
        if decision.status == Status.TURNED_UP and decision.applied and ask and ask.job == Job.VOLUNTEERS:
            found.append((decision.person, dt.date.fromisoformat(decision.date), ask.goal.kind, ask.goal.detail))
    return tuple(dict.fromkeys(found))


def turnover(pool: Pool, decisions: Decisions) -> pd.DataFrame:
    """As in `core.pool.history`, up to the usual date."""
    past = Past.of(pool, turn_ups(decisions), None, decisions.now.astimezone().date())
    return history.turnover(past.rows, past.date)


def standings_wanted(ask: Ask) -> tuple[str, ...]:
    """Which of new, active and lapsed people the ask is limited to. None of them means everyone."""
    return next((each.values for each in ask.conditions if each.column == STANDING), ())


def with_standings(ask: Ask, wanted: list[str]) -> tuple[Condition, ...]:
    """The ask's conditions, with this limit in place of any other on standing."""
    others = tuple(each for each in ask.conditions if each.column != STANDING)
    return (*others, Condition(STANDING, tuple(wanted))) if wanted else others


def _not_imported(clicks: tuple[TurnUp, ...], imported: pd.DataFrame) -> pd.DataFrame:
    rows = pd.DataFrame(list(clicks), columns=["person_id", "date", "kind", "detail"])
    rows["date"] = pd.to_datetime(rows["date"]).astype("datetime64[us]")
    theirs = imported[imported["person_id"].isin(rows["person_id"])].astype({"person_id": "str", "kind": "str"})
    pairs = rows.reset_index().merge(theirs, on=["person_id", "kind"], suffixes=("", " imported"))
    return rows.drop(index=pairs.loc[(pairs["date"] - pairs["date imported"]).abs() <= _SAME_SHIFT, "index"])
