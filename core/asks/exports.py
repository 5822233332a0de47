"""The tables that leave the program, the same from a page as from a command."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import StrEnum

import numpy as np
import pandas as pd

from core.asks import accuracy, sharing
from core.asks.ask import Ask, Job
from core.asks.briefs import Brief
from core.asks.channels import Channel, closed
from core.asks.outreach import EXPORTED, standings
from core.asks.shortlist import ShortList
from core.asks.workspace import Workspace
from core.pool import IDENTIFIERS
from core.ranking.export import export_table, particulars

_DISTANCE_DECIMALS = 1


class Whom(StrEnum):
    SHORT_LIST = "The short list"
    PASSING = "Everyone who passes the filter"
    EVERYONE = "Everyone"

    def rows(self, short: ShortList) -> pd.DataFrame:
        if self == Whom.SHORT_LIST:
            return short.chosen
        return short.passing if self == Whom.PASSING else short.rows


def ranked(workspace: Workspace, short: ShortList, whom: Whom = Whom.SHORT_LIST) -> pd.DataFrame:
    """People with their scores, reasons and own columns. An ask in a project, which has a name, adds its statuses."""
    pool, signals = workspace.pool, workspace.signals()
    more = workspace.quick("particulars", workspace.sheet_key, lambda _: particulars(pool, signals))
    if short.ask.job == Job.VOLUNTEERS:
        more = workspace.past(short.ask).standing.join(more)
    if short.eligibility.distance is not None:
        distance = short.eligibility.distance.round(_DISTANCE_DECIMALS)
        more = pd.DataFrame({"distance": distance}, signals.ids).join(more)
    if short.ask.name:
        statuses = standings(workspace, [short.ask])[EXPORTED].reindex(more.index)
        more = more.join(statuses.assign(outreach_ask=short.ask.name))
    return export_table(short.ranking, whom.rows(short), pool, more)


def settings(workspace: Workspace, short: ShortList, one_of_many: bool = False) -> pd.DataFrame:
    """What made a short list, for a workbook's second sheet. For many topics' lists, only what they have in common."""
    table = accuracy.settings(workspace, short).cells
    return table[~table["Setting"].isin(["Topic", "Short list"])] if one_of_many else table


def for_briefs(workspace: Workspace, ask: Ask, briefs: Sequence[Brief]) -> tuple[pd.DataFrame, sharing.Coverage]:
    """Each brief's short list, ranked with the ask's count and filter and without its decisions, in one table."""
    coverage = sharing.Coverage()
    shorts = coverage.noting(sharing.shortlists(workspace, _unsaved(ask), briefs))
    return pd.concat([ranked(workspace, short) for short in shorts], ignore_index=True), coverage


def settings_for_briefs(workspace: Workspace, ask: Ask, briefs: Sequence[Brief]) -> pd.DataFrame:
    first = next(workspace.shortlists(_unsaved(ask), briefs[:1]))
    return settings(workspace, first, one_of_many=True)


def _unsaved(ask: Ask) -> Ask:
    return replace(ask, id="", name="")


def statuses(workspace: Workspace, asks: Iterable[Ask]) -> pd.DataFrame:
    """Statuses, notes and contacts beside the user's own columns, for a CRM, less everyone who is barred."""
    pool, table = workspace.addressable, standings(workspace, asks)
    table = table.loc[table["reachable"], EXPORTED]
    who = pd.DataFrame({"person_id": pool.people.index, "name": pool.people["name"]})
    who.update(pool.own.filter(who.columns))
    own = pool.own.drop(columns=[*who, *table], errors="ignore")
    parts = [who.loc[table.index], table, pool.contacts().loc[table.index], own.loc[table.index]]
    return pd.concat([part.reset_index(drop=True) for part in parts], axis="columns")


def do_not_contact(workspace: Workspace) -> pd.DataFrame:
    """Those who have closed a channel, in a table of their own so that a mail merge cannot reach them."""
    pool = workspace.everyone
    by_email, by_phone = closed(pool, Channel.EMAIL), closed(pool, Channel.PHONE)
    stops = {"do_not_contact": by_email & by_phone, "do_not_email": by_email, "do_not_phone": by_phone}
    is_listed = by_email | by_phone
    who = pool.people.loc[is_listed, ["name", *IDENTIFIERS, "phone"]].dropna(axis="columns", how="all")
    answers = {column: np.where(holds[is_listed], "yes", "no") for column, holds in stops.items()}
    return who.assign(**answers).reset_index()
