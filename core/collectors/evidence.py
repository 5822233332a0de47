"""Collected evidence put into a pool, and taken out again without touching what the user imported."""

from collections.abc import Iterable, Mapping
from datetime import date

import pandas as pd

from core.collectors.accounts import BARRED, COLLECTED, FAILED, NETWORKS, OPTED_OUT, UNANSWERED, Account, Barred, Result
from core.pool import COLUMNS, Pool, merge
from core.pool.collected import agrees, among, up_to_date
from core.pool.tables import ACCOUNT_COLUMNS

WAITING = "not collected yet"
_KEPT = "; what was collected before is kept"
_TABLES = ("posts", "links", "targets")


def statuses(pool: Pool) -> pd.DataFrame:
    """A row for each account in the pool: person_id, name, network, handle, status, detail, source and date."""
    people = pool.people.reset_index()
    handles = people.melt(["person_id", "name"], list(NETWORKS), "network", "handle").dropna(subset="handle")
    known = pool.accounts.drop(columns=["name", "bio", "organisation"]).astype("str")
    # Joined on the handle too, since a corrected handle is a new account.
    table = handles.merge(known, "left", ["person_id", "network", "handle"])
    return table.fillna({"status": WAITING}).fillna("")


def accounts(table: pd.DataFrame, missing_only: bool = False) -> list[Account]:
    """The accounts of a `statuses` table: all, or those that are yet to be tried or have failed. Oldest first."""
    table = table.sort_values("date", kind="stable")
    table = table[table["status"].isin([WAITING, FAILED])] if missing_only else table
    return list(dict.fromkeys(map(Account, table["network"], table["handle"])))


def barred_in(pool: Pool, erased: Barred) -> Barred:
    """The test for handles that must not be looked up, nor kept from other people's lists."""
    people = pool.people[pool.people["do_not_contact"] == "yes"]
    marked = {handle for network in NETWORKS for handle in people[network].dropna().tolist()}
    return lambda handle: handle in marked or erased(handle)


def has_collected(pool: Pool) -> bool:
    return len(pool.accounts) > 0 or bool((pool.links["collected"] != "").any())


def add(pool: Pool, results: Iterable[Result]) -> Pool:
    """Put results in place of what was collected earlier.

    Only an answer about the account takes evidence away: a newer collection, an opt-out, or the server's word that it
    is gone. A refusal or a fault leaves the evidence, and leaves an opt-out standing.
    """
    pool = up_to_date(pool)
    by_account = {result.account: result for result in results}
    earlier = pool.accounts.astype("str").set_index(["person_id", "network"])
    fresh = []
    for row in statuses(pool).itertuples():
        result = by_account.get(Account(row.network, row.handle))
        if result is None:
            continue
        has_evidence = row.status == COLLECTED or row.detail.endswith(_KEPT)
        has_objected = row.status == OPTED_OUT and row.detail != BARRED
        if result.status not in UNANSWERED or not (has_evidence or has_objected):
            fresh.append((row.person_id, result))
        elif has_evidence:
            earlier.loc[(row.person_id, row.network), ["status", "detail"]] = result.status, result.detail + _KEPT
    return up_to_date(_replaced(pool.changed(accounts=earlier.reset_index()), fresh))


def add_listed(pool: Pool, network: str, people: Mapping[str, Mapping[str, str]]) -> Pool:
    """Note the lists that people were found in: for each id, the lists' targets with their descriptions."""
    rows = [(person, target, about) for person, lists in people.items() for target, about in lists.items()]
    links = pd.DataFrame(rows, columns=["person_id", "target", "text"])
    links = links.assign(network=network, relation="listed_in", collected=date.today().isoformat())
    return merge(pool, Pool.of(pool.people[[]], links=links, targets=links)).pool


def delete(pool: Pool) -> Pool:
    """The pool less all that was collected. People stay on the list, with their handles."""
    imported = {name: table[table["collected"] == ""] for name, table in pool.tables().items() if name in _TABLES}
    return pool.changed(accounts=None, **imported)


def _replaced(pool: Pool, fresh: list[tuple[str, Result]]) -> Pool:
    """The pool with each of these people's results in place of that account's earlier one."""
    found = _accounts(fresh)
    bios = _bios(fresh)
    links = pd.concat([_links(fresh), _carried_over(pool.links, fresh)])
    new = Pool.of(pool.people[[]], _posts(fresh), links, bios[bios["text"] != ""], accounts=found)
    again = found[["person_id", "network"]]
    rest = pool.changed(
        accounts=pool.accounts[~agrees(pool.accounts, again)],
        posts=pool.posts[~among(pool.posts, again)],
        links=pool.links[~among(pool.links, again) | (pool.links["relation"] == "listed_in")],
        targets=pool.targets[~among(pool.targets, bios[["network", "target"]])],
    )
    return merge(rest, new).pool


def _carried_over(links: pd.DataFrame, fresh: list[tuple[str, Result]]) -> pd.DataFrame:
    """The earlier links of each list that was refused this time, as part of the new collection."""
    keys = ["person_id", "network", "relation"]
    rows = [
        (person, result.account.network, relation, result.date)
        for person, result in fresh
        for relation in result.refused
    ]
    refused = pd.DataFrame(rows, columns=[*keys, "collected"], dtype="str")
    kept = links.loc[among(links, refused[keys]), list(COLUMNS["links"])]
    return kept.astype("str").merge(refused, on=keys)


def _accounts(fresh: list[tuple[str, Result]]) -> pd.DataFrame:
    rows = []
    for person, result in fresh:
        day = "" if result.status in UNANSWERED else result.date
        name, bio = (" ".join(words.split()) for words in (result.profile.name, result.profile.bio))
        organisation = "yes" if result.profile.organisation else ""
        outcome = result.status, result.detail, result.source, day
        rows.append((person, *result.account, *outcome, name, bio, organisation))
    table = pd.DataFrame(rows, columns=ACCOUNT_COLUMNS, dtype="str")
    return table.mask(table == "")


def _posts(fresh: list[tuple[str, Result]]) -> pd.DataFrame:
    rows = [
        (person, result.account.network, post.kind, post.text, post.created_at, post.url, result.date)
        for person, result in fresh
        for post in result.posts
    ]
    table = pd.DataFrame(rows, columns=[*COLUMNS["posts"], "collected"], dtype="str")
    times = pd.to_datetime(table["created_at"], format="ISO8601", utc=True, errors="coerce")
    table["created_at"] = times.dt.tz_convert(None).dt.as_unit("us")
    return table.drop_duplicates(["person_id", "network", "text", "created_at"])


def _links(fresh: list[tuple[str, Result]]) -> pd.DataFrame:
    rows = []
    for person, result in fresh:
        links = [("follows", other.handle) for other in result.follows]
        links += [("followed_by", other.handle) for other in result.followers]
        links += [("reposts", post.writer) for post in result.posts if post.writer]
        links += [(relation, target) for post in result.posts for relation, target in post.links]
        rows += [(person, result.account.network, *link, result.date) for link in dict.fromkeys(links)]
    return pd.DataFrame(rows, columns=[*COLUMNS["links"], "collected"], dtype="str")


def _bios(fresh: list[tuple[str, Result]]) -> pd.DataFrame:
    """Of every account seen in a list of follows or followers; "" where it has none or has opted out."""
    rows = [
        (result.account.network, other.handle, other.bio, result.date)
        for _, result in fresh
        for other in (*result.follows, *result.followers)
    ]
    table = pd.DataFrame(rows, columns=[*COLUMNS["targets"], "collected"], dtype="str")
    return table.drop_duplicates(["network", "target"], keep="last")
