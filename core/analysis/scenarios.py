"""Settings that were kept under a name, and two of them side by side. A scenario is an `Ask`."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.asks import Ask, Message, ShortList, Workspace, accuracy, methods
from core.asks.ask import LONGEST_NAME
from core.errors import InputError
from core.evaluation.answer import MODEL
from core.evaluation.metrics import reached
from core.wording import free_name

NOW = "As it is now"
JOINS, LEAVES, STAYS = "Joins", "Leaves", "Stays"
MOST_KEPT = 20
# What makes an ask the piece of work that it is, and so no scenario changes.
_OWN = (
    *("id", "name", "named", "about", "closed", "target", "supposed", "scenarios"),
    *("message", "channel", "colleagues", "shown_columns", "without", "colleagues_by"),
)


def keep(ask: Ask, name: str) -> Ask:
    """The ask with its present settings added to its scenarios."""
    if len(ask.scenarios) >= MOST_KEPT:
        raise InputError(f"An ask can keep {MOST_KEPT} scenarios. Delete one first.")
    wanted = " ".join(name.split())[:LONGEST_NAME] or methods.choice(ask).title
    name = free_name(wanted, [NOW, *(each.name for each in ask.scenarios)])
    return replace(ask, scenarios=(*ask.scenarios, replace(ask, name=name, message=Message(), scenarios=())))


def delete(ask: Ask, name: str) -> Ask:
    return replace(ask, scenarios=tuple(each for each in ask.scenarios if each.name != name))


def under(ask: Ask, name: str) -> Ask:
    """The ask, with its subject and decisions, under the settings of a scenario. Any other name leaves it as it is."""
    scenario = next((each for each in ask.scenarios if each.name == name), ask)
    if not scenario.is_about(ask.about):  # edits to the search for other words do not carry over
        scenario = replace(scenario, struck=ask.struck, added=ask.added)
    return replace(scenario, **{field: getattr(ask, field) for field in _OWN})


@dataclass(frozen=True, eq=False)
class Comparison:
    """Both tables have a column `first` and a column `second`.

    Attributes:
        facts: As text: the settings that differ, the short list's size, and accuracy where it can be measured.
        people: By id, the ranks of everyone on either short list, and the `change` from the first to the second.
    """

    facts: pd.DataFrame
    people: pd.DataFrame

    @property
    def summary(self) -> str:
        joins, leaves, stays = ((self.people["change"] == change).sum() for change in (JOINS, LEAVES, STAYS))
        if not joins and not leaves:
            return "The short list holds the same people."
        return f"Joining the short list: {joins:,}. Leaving it: {leaves:,}. Staying: {stays:,}."


def compare(workspace: Workspace, first: Ask, second: Ask) -> Comparison:
    key = first, second, workspace.decisions, workspace.labels_key
    return workspace.quick("comparison", key, lambda _: _compare(workspace, first, second))


def _compare(workspace: Workspace, first: Ask, second: Ask) -> Comparison:
    shorts, settings, figures = {}, {}, {}
    top = 0
    for side, ask in (("first", first), ("second", second)):
        short = shorts[side] = workspace.shortlist(ask)
        top = top or short.count or len(short.chosen)
        settings[side] = accuracy.settings(workspace, short).table["Value"]
        figures[side] = _figures(workspace, short, top)
    said = pd.concat(settings, axis="columns").fillna("None")
    differing = said[(said["first"] != said["second"]) | (said.index == "Short list")]
    facts = pd.concat([differing, pd.concat(figures, axis="columns").fillna("Cannot be measured")])
    return Comparison(facts, _people(shorts["first"], shorts["second"]))


def _figures(workspace: Workspace, short: ShortList, top: int) -> pd.Series:
    answer = accuracy.answer(workspace, short)
    if not answer.measurable:
        return pd.Series([], dtype="str")
    judged = answer.measurable[0]
    found = reached(judged.yes, judged.scores[MODEL], np.array(top))
    figures = {
        f"Known {answer.noun} in the top {top:,}": f"{found:,.0f} of {judged.yes.sum():,}",
        "ROC AUC": f"{answer.auc():.3f}",
        "Average precision": f"{answer.average_precision():.3f}",
    }
    return pd.Series(figures, dtype="str")


def _people(first: ShortList, second: ShortList) -> pd.DataFrame:
    before, after = first.chosen.index, second.chosen.index
    joins, leaves = after.difference(before, sort=False), before.difference(after, sort=False)
    stays = after.intersection(before, sort=False)
    ids = joins.append([leaves, stays])
    changes = np.repeat([JOINS, LEAVES, STAYS], [len(joins), len(leaves), len(stays)])
    ranks = {"first": first.rows["rank"].reindex(ids), "second": second.rows["rank"].reindex(ids)}
    return pd.DataFrame({"change": changes, **ranks}, ids)
