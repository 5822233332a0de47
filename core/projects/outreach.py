"""Asking people: the message, random picks to compare with, and what came of it."""

import re
from urllib.parse import quote

import numpy as np
import pandas as pd

from core.pool import Pool
from core.projects import decisions

SUBJECT = "Could you help with {cause}?"
MESSAGE = """Hello {first name},

We are looking for people who could help with {cause}, and we thought of you. Would you like to hear more?

Thank you!
"""
SOURCE = "our own contact list and your public posts"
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


def sheet(pool: Pool, log: pd.DataFrame, ask: str) -> pd.DataFrame:
    """Statuses and notes beside the user's own columns, for a CRM. It leaves out everyone marked do not contact."""
    people = pool.people[pool.people["do_not_contact"] != "yes"]
    summary = decisions.summary(log, ask)
    ids = people.index.intersection(summary.index)
    ours = people.loc[ids, ["name"]].assign(outreach_ask=ask).join(summary)
    ours.insert(0, "person_id", ids)
    ours.update(pool.own.filter(["person_id", "name"]))
    own = pool.own.loc[ids, ~pool.own.columns.isin(ours.columns)]
    return pd.concat([ours, own], axis="columns").reset_index(drop=True)


def _on(log: pd.DataFrame, ask: str) -> pd.DataFrame:
    log = decisions.standing(log)
    return log[log["ask"] == decisions.ask_name(ask)]
