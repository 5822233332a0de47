"""Asking people: the message, random picks to compare with, and what came of it."""

import re
from urllib.parse import quote

import numpy as np
import pandas as pd

from core.pool import NETWORKS, Pool, handles
from core.projects import decisions
from core.wording import network_name

SUBJECT = "Could you help with {cause}?"
MESSAGE = """Hello {first name},

We are looking for people who could help with {cause}, and we thought of you. Would you like to hear more?

Thank you!
"""
FOOTER = (
    "P.S. Your details came from {source}. If you would rather not hear from us, or want your details deleted, "
    "just reply and say so."
)
TIERS = {"Ranks 1–10": 10, "Ranks 11–40": 40, "Ranks 41–100": 100, "Below rank 100": np.inf}
RANDOM, UNRANKED = "Picked at random", "Not ranked"
_Z = 1.959964


def fill(template: str, name: str, cause: str, source: str) -> str:
    """Fill in {name}, {first name}, {cause} and {source}. Other braces stay as typed."""
    family, comma, given = name.partition(",")
    first = [
        word
        for word in (given if comma and " " not in family.strip() else family).split()
        if not re.fullmatch(r"(Mr|Mrs|Ms|Dr|Prof)\.?", word)
    ]
    fields = {"name": name or "there", "first name": first[0] if first else "there", "cause": cause, "source": source}
    return re.sub(r"\{([\w ]+)\}", lambda m: fields.get(m[1].strip().lower().replace("_", " "), m[0]), template)


def source(pool: Pool, person: str) -> str:
    """Where this person's details came from, in words for them. It names only what is held."""
    posted, linked, collected = (
        set(table.loc[table["person_id"] == person, "network"].unique())
        for table in (pool.posts, pool.links, pool.accounts[pool.accounts["status"] == "collected"])
    )
    on_sheet = pool.own.loc[person].notna().any()
    profiled = (linked | collected | (set() if on_sheet else set(profiles(pool, person)))) - posted
    parts = ["our own contact list"] if on_sheet else []
    for what, networks in (("posts", posted), ("profile", profiled)):
        if networks:
            names = " and ".join(network_name(network) for network in NETWORKS if network in networks)
            parts.append(f"your {what} on {names}" if names else f"your {what} on social media")
    return " and ".join(parts) or "our own contact list"


def profiles(pool: Pool, person: str) -> dict[str, str]:
    """A link to each of this person's profiles, by network."""
    held = {network: pool.people.at[person, network] for network in NETWORKS}
    return {network: handles.profile_link(network, handle) for network, handle in held.items() if pd.notna(handle)}


def mail_link(email: str, subject: str, body: str) -> str | None:
    """A mailto link (RFC 6068), or None unless `email` is one plain address."""
    if not re.fullmatch(r"[\w.+'=-]+@[\w-]+(\.[\w-]+)+", email):
        return None
    subject, body = " ".join(subject.split()), "\r\n".join(body.splitlines())
    return f"mailto:{quote(email, safe='@')}?subject={quote(subject, safe='')}&body={quote(body, safe='')}"


def draw(candidates: pd.Index, log: pd.DataFrame, ask: str, count: int, seed: int | None = None) -> pd.Index:
    """Candidates chosen with no regard to rank, from those who have no status and are not passed over."""
    taken = decisions.latest(decisions.standing(log), ask).index.union(decisions.skipped(log.assign(applied=1), ask))
    free = candidates.difference(taken)
    return free[np.random.default_rng(seed).permutation(len(free))[:count]]


def drawn(log: pd.DataFrame, ask: str) -> pd.Index:
    rows = _on(log, ask)
    return pd.Index(rows.loc[rows["random"] == 1, "person_id"].unique())


def first_ranks(log: pd.DataFrame, ask: str) -> pd.Series:
    """Each person's rank at the first decision on them, before their own answer could move it."""
    return _on(log, ask).groupby("person_id")["rank"].first()


def rates(log: pd.DataFrame, ask: str) -> pd.DataFrame:
    """By tier, for tiers in which somebody was asked: counts, and rates with 95% Wilson intervals.

    `yes_rate` is out of all who were asked, replied or not. `turn_up_rate` is out of those who said yes.
    """
    rows = _on(log, ask)
    asked = decisions.latest(rows, ask, decisions.ASKED).index
    answers = decisions.latest(rows, ask, (*decisions.YES, "said no"))["status"].reindex(asked)
    turned_up = asked.isin(rows.loc[rows["status"] == "turned up", "person_id"])
    tier = pd.cut(first_ranks(log, ask).reindex(asked), [0, *TIERS.values()], labels=list(TIERS))
    tier = tier.cat.add_categories([UNRANKED, RANDOM]).fillna(UNRANKED).mask(asked.isin(drawn(log, ask)), RANDOM)
    people = pd.DataFrame({"asked": 1, "yes": answers.isin(decisions.YES) | turned_up, "turned_up": turned_up})
    table = people.groupby(tier.rename("tier"), observed=True).sum().astype(int)
    for name, part, whole in (("yes", "yes", "asked"), ("turn_up", "turned_up", "yes")):
        n = table[whole].where(table[whole] > 0)
        rate = table[f"{name}_rate"] = table[part] / n
        centre = (rate + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
        half = _Z * np.sqrt(rate * (1 - rate) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
        table[f"{name}_low"], table[f"{name}_high"] = (centre - half).clip(0, rate), (centre + half).clip(rate, 1)
    return table


def progress(log: pd.DataFrame, ask: str) -> pd.DataFrame:
    """`decisions.summary`, in which somebody with a thumbs up and no status yet counts as shortlisted."""
    thumbs = decisions.latest(decisions.standing(log), ask, decisions.THUMBS)
    liked = thumbs.loc[thumbs["status"] == decisions.THUMBS_UP, "at"]
    implied = pd.DataFrame({"outreach_status": "shortlisted", "outreach_date": liked.map(decisions.local_date)})
    recorded = decisions.summary(log, ask)
    return recorded.reindex(recorded.index.union(liked.index)).fillna(implied.astype("str"))


def sheet(pool: Pool, log: pd.DataFrame, ask: str) -> pd.DataFrame:
    """Statuses, notes and contacts beside the user's own columns, for a CRM, less everyone marked do not contact."""
    people = pool.people[pool.people["do_not_contact"] != "yes"]
    statuses = progress(log, ask)
    ids = people.index.intersection(statuses.index)
    ours = people.loc[ids, ["name"]].assign(outreach_ask=ask).join(statuses)
    ours.insert(0, "person_id", ids)
    ours.update(pool.own.filter(["person_id", "name"]))
    own = pool.own.loc[ids, ~pool.own.columns.isin(ours.columns)]
    return pd.concat([ours, pool.contacts().loc[ids], own], axis="columns").reset_index(drop=True)


def _on(log: pd.DataFrame, ask: str) -> pd.DataFrame:
    log = decisions.standing(log)
    return log[log["ask"] == decisions.ask_name(ask)]
