"""What came of asking: how far an ask has got, who stands where, and how often people say yes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.asks.ask import Ask
from core.asks.decisions import ANSWERS, ASKED, NOTES_APART, YES, Decisions, Status, latest
from core.asks.shortlist import ShortList
from core.asks.workspace import Workspace
from core.errors import InputError

TIERS = {"Ranks 1–10": 10, "Ranks 11–40": 40, "Ranks 41–100": 100, "Below rank 100": np.inf}
RANDOM, UNRANKED = "Picked at random", "Not ranked"
_NEXT_SHOWN = 3
EXPORTED = ["outreach_ask", "outreach_status", "outreach_note", "outreach_date", "outreach_owner"]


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
    is_done = ask.closed or Tally.of(ask, workspace.decisions).is_met
    short = None if is_done else _short_list(workspace, ask)
    if short is None:
        return pd.Series([], dtype="Int64")
    ranks = short.chosen["rank"]
    statuses = workspace.decisions.statuses(ask)
    shortlisted = [person for person, last in statuses.items() if last.status == Status.SHORTLISTED]
    return pd.concat([ranks[ranks.index.isin(shortlisted)], ranks[~ranks.index.isin(statuses)]]).head(_NEXT_SHOWN)


def ranks_now(workspace: Workspace, ask: Ask, ids: list[str]) -> pd.Series:
    """By id, and missing for those who have none. A long list that has changed is not ranked again for this."""
    short = _short_list(workspace, ask) if workspace.is_quick_to_rank else None
    return pd.Series(np.nan, ids) if short is None else short.rows["rank"].reindex(ids)


def _short_list(workspace: Workspace, ask: Ask) -> ShortList | None:
    if not ask.can_rank or workspace.pool.people.empty:
        return None
    try:
        return workspace.shortlist(ask)
    except InputError:  # The ask's own page says why this list cannot be ranked.
        return None


def standings(workspace: Workspace, asks: Iterable[Ask]) -> pd.DataFrame:
    """A row for each ask and each person with a status or note on it. The `EXPORTED` columns have the export's names.

    `first_rank` is the rank at the first decision, before the person's own answer could move it. `reachable` people
    are on the list and open to the ask's channel, and those who are `due` should be followed up.
    """
    decisions, listed = workspace.decisions, workspace.everyone.people.index
    rows = []
    for ask in asks:
        statuses, owners, ranks = decisions.statuses(ask), decisions.owners(ask), _first_ranks(ask, decisions)
        histories = decisions.by_person(ask)
        reachable = set(workspace.reachable(ask, histories))
        for person, made in sorted(histories.items()):
            row = {"person_id": person, "outreach_ask": ask.name, "outreach_owner": owners.get(person)}
            row["outreach_note"] = NOTES_APART.join(each.remark for each in made if each.remark) or None
            if last := statuses.get(person):
                row |= {"outreach_status": str(last.status), "outreach_date": last.date}
            if person in listed and person not in reachable:
                row["outreach_status"] = str(Status.DO_NOT_CONTACT)
            is_due = person in reachable and last is not None and decisions.is_due(last) and not ask.closed
            rows.append({**row, "first_rank": ranks.get(person), "reachable": person in reachable, "due": is_due})
    types = dict.fromkeys(["person_id", *EXPORTED], "str") | {"first_rank": "float", "reachable": "bool", "due": "bool"}
    return pd.DataFrame(rows, columns=list(types)).astype(types).set_index("person_id")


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
