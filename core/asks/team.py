"""Calling as a team: deal a short list among colleagues, and give each what they need to ring or write."""

from collections import Counter
from dataclasses import replace

import pandas as pd

from core.asks import message
from core.asks.ask import Ask
from core.asks.channels import Channel
from core.asks.decisions import Decisions, Status
from core.asks.outreach import standings
from core.asks.shortlist import ShortList
from core.asks.workspace import Workspace
from core.ranking.export import reasons_for

AS_OF = "outreach_as_of"


def deal(short: ShortList, decisions: Decisions) -> dict[str, str]:
    """An owner for everyone on the short list who is yet to be asked, and has none of the ask's colleagues already.

    Each goes to whoever has fewest. The order turns round after each round, so that nobody always gets the best.
    """
    colleagues, statuses = short.ask.colleagues, decisions.statuses(short.ask)
    owners = {person: owner for person, owner in decisions.owners(short.ask).items() if owner in colleagues}
    load = Counter(owners.values())
    dealt = {}
    for person in short.chosen.index:
        is_waiting = person not in statuses or statuses[person].status == Status.SHORTLISTED
        if colleagues and is_waiting and person not in owners:
            is_odd_round = load.total() // len(colleagues) % 2
            dealt[person] = min(colleagues[::-1] if is_odd_round else colleagues, key=load.__getitem__)
            load[dealt[person]] += 1
    return dealt


def call_sheet(workspace: Workspace, short: ShortList, owner: str, source: str) -> pd.DataFrame:
    """One colleague's people, with contact details, the reason and the message.

    `AS_OF` is the last decision that the sheet knows of, by which `returns` tells what has been decided since.
    """
    ask, pool = short.ask, workspace.addressable
    table = standings(workspace, [ask]).sort_values("first_rank")
    table = table.loc[workspace.reachable(ask, table.index[table["outreach_owner"] == owner])]
    ids = table.index
    shown = [column for column in ask.shown_columns if column in pool.own]
    ours = pd.DataFrame(
        {
            "name": workspace.names(ids),
            "phone": pool.people.loc[ids, "phone"],
            "email": pool.people.loc[ids, "email"],
            "outreach_status": table["outreach_status"],
            "outreach_note": table["outreach_note"],
            "why": reasons_for(short.ranking, short.rows[short.rows.index.isin(ids)], workspace.pool).reindex(ids),
            "message": [message.draft(ask, pool, person, source).body for person in ids],
        }
    )
    filing = table[["outreach_ask", "outreach_owner"]].assign(person_id=ids, **{AS_OF: workspace.decisions.last_made})
    own = pool.own.loc[ids, shown].drop(columns=[*ours, *filing], errors="ignore")
    return pd.concat([ours, own, filing], axis="columns").reset_index(drop=True)


def mail_merge(workspace: Workspace, ask: Ask, source: str) -> pd.DataFrame:
    """A draft for everyone who is shortlisted, not yet contacted, and has an email address that may be used."""
    pool = workspace.addressable
    table = standings(workspace, [ask]).sort_values("first_rank")
    waiting = workspace.reachable(ask, table.index[table["outreach_status"] == Status.SHORTLISTED])
    people = pool.people.loc[waiting].dropna(subset="email")
    by_email = replace(ask, channel=Channel.EMAIL)
    drafts = [message.draft(by_email, pool, person, source) for person in people.index]
    columns = {
        "email": people["email"],
        "name": people["name"],
        "subject": [draft.subject for draft in drafts],
        "message": [draft.body for draft in drafts],
        "outreach_owner": table.loc[people.index, "outreach_owner"],
    }
    return pd.DataFrame(columns, people.index).rename_axis("person_id").reset_index()
