"""What came of asking: how far an ask has got, who stands where, and how often people say yes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.asks.ask import Ask
from core.asks.decisions import ANSWERS, ASKED, YES, Decisions, Status, latest
from core.asks.workspace import Workspace
from core.errors import InputError

TIERS = {"Ranks 1–10": 10, "Ranks 11–40": 40, "Ranks 41–100": 100, "Below rank 100": np.inf}
RANDOM, UNRANKED = "Picked at random", "Not ranked"
_NEXT_SHOWN = 3
_COLUMNS = ("person_id", "outreach_ask", "outreach_status", "outreach_note", "outreach_date", "first_rank")


class Tally(NamedTuple):
    """People who are `waiting` have been contacted, and nothing more is recorded."""

    yes: int
    waiting: int
    target: int | None

    @classmethod
    def of(cls, ask: Ask, decisions: Decisions) -> "Tally":
        statuses = [decision.status for decision in decisions.statuses(ask).values()]
        return cls(sum(status in YES for status in statuses), statuses.count(Status.CONTACTED), ask.target)

    @property
    def is_met(self) -> bool:
        return bool(self.target and self.yes >= self.target)

    def __str__(self) -> str:
        of_target = f" of {self.target:,}" if self.target else ""
        return f"{self.yes:,}{of_target} said yes, {self.waiting:,} waiting"


def next_to_try(workspace: Workspace, ask: Ask) -> pd.Series:
    """Ranks, by id, of the first few on the short list who are yet to be asked. Those who were shortlisted lead."""
    nobody = pd.Series([], dtype="Int64")
    if not ask.can_rank or ask.closed or Tally.of(ask, workspace.decisions).is_met or workspace.pool.people.empty:
        return nobody
    try:
        ranks = workspace.shortlist(ask).chosen["rank"]
    except InputError:  # The ask's own page says why this list cannot be ranked.
        return nobody
    statuses = workspace.decisions.statuses(ask)
    shortlisted = [person for person, last in statuses.items() if last.status == Status.SHORTLISTED]
    return pd.concat([ranks[ranks.index.isin(shortlisted)], ranks[~ranks.index.isin(statuses)]]).head(_NEXT_SHOWN)


def standings(workspace: Workspace, asks: Iterable[Ask]) -> pd.DataFrame:
    """A row for each ask and each person with a status or note on it, under the export's names for the columns.

    `first_rank` is the rank at the first decision, before the person's own answer could move it.
    """
    decisions, everyone = workspace.decisions, workspace.everyone
    rows = []
    for ask in asks:
        made, statuses = decisions.on(ask), decisions.statuses(ask)
        ranks = _first_ranks(ask, decisions)
        notes = defaultdict(list)
        for decision in made:
            if decision.note:
                notes[decision.person].append(decision.note)
        for person in sorted(statuses.keys() | notes.keys()):
            last = statuses.get(person)
            status, date = (str(last.status), last.date) if last else (None, None)
            rows.append((person, ask.name, status, " | ".join(notes[person]) or None, date, ranks.get(person)))
    table = pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS, "str") | {"first_rank": float})
    table.loc[table["person_id"].isin(everyone.people.index[everyone.barred]), "outreach_status"] = "do not contact"
    return table.set_index("person_id")


def rates(ask: Ask, decisions: Decisions) -> pd.DataFrame:
    """By tier, for tiers in which somebody was asked: counts, and rates with 95% Wilson intervals.

    `yes_rate` is out of all who were asked, replied or not. `turn_up_rate` is out of those who said yes.
    """
    made = decisions.on(ask)
    asked = pd.Index(list(latest(made, ASKED)), dtype="str")
    agreed = [person for person, answer in latest(made, ANSWERS).items() if answer.status in YES]
    turned_up = asked.isin(latest(made, [Status.TURNED_UP]))
    people = pd.DataFrame({"asked": 1, "yes": asked.isin(agreed) | turned_up, "turned_up": turned_up}, asked)

    ranks = pd.Series(_first_ranks(ask, decisions), dtype=float).reindex(asked)
    tier = pd.cut(ranks, [0, *TIERS.values()], labels=list(TIERS)).cat.add_categories([UNRANKED, RANDOM])
    drawn = asked.isin([decision.person for decision in made if decision.random])
    tier = tier.fillna(UNRANKED).mask(drawn, RANDOM)

    table = people.groupby(tier.rename("tier"), observed=True).sum().astype(int)
    for name, part, whole in (("yes", "yes", "asked"), ("turn_up", "turned_up", "yes")):
        figures = list(map(_rate, table[part], table[whole]))
        table[[f"{name}_rate", f"{name}_low", f"{name}_high"]] = np.reshape(figures, (-1, 3))
    return table


def _rate(part: int, whole: int) -> tuple[float, float, float]:
    from scipy.stats import binomtest

    if not whole:
        return np.nan, np.nan, np.nan
    interval = binomtest(part, whole).proportion_ci(method="wilson")
    return part / whole, interval.low, interval.high


def _first_ranks(ask: Ask, decisions: Decisions) -> dict[str, int]:
    return {each.person: each.rank for each in reversed(decisions.on(ask)) if each.rank is not None}
