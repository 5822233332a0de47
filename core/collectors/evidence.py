"""Collected evidence put into a pool, and taken out again without touching what the user imported.

Each person carries four record-keeping columns for a network in `Pool.own`, so they are merged, saved and erased with
the person: status, date, source, and a receipt such as "40 posts; 212 links (+3 yours); bio 9f2c11d0". Collected rows
go in front of the person's other rows on that network, and imports are added behind, so a count is enough to find them.
A name or a line of a bio is found by its checksum.
"""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from core.collectors.accounts import COLLECTED, FAILED, NETWORKS, OPTED_OUT, Account, Barred, Profile, Result
from core.pool import Pool

WAITING = "not collected yet"
# The readers take a header with "updated" in it for record-keeping, never for evidence.
_COLUMNS = {"status": "updated_result", "date": "updated_on", "source": "updated_from", "receipt": "updated_with"}
_PARTS = ("posts", "links", "lists")  # A refresh cannot find a person's lists again, so they are counted apart.
_FIELDS = ("name", "bio", "organisation")


def column(network: str, fact: str) -> str:
    return f"{network}_{_COLUMNS[fact]}"


HEADERS = [column(network, fact) for network in NETWORKS for fact in _COLUMNS]


def statuses(pool: Pool) -> pd.DataFrame:
    """A row for each account in the pool: person_id, name, network, handle, status, detail, source and date."""
    tables = []
    for network in NETWORKS:
        handles = pool.people[network].dropna()
        outcome = _facts(pool, network, "status").str.extract(r"^(?P<status>[a-z ]+?)(?: \((?P<detail>.*)\))?$")
        origin = _facts(pool, network, "source").str.extract(r"^(?P<asked>\S+)(?: at (?P<source>\S+))?$")
        known = outcome.join(origin).assign(date=_facts(pool, network, "date")).reindex(handles.index)
        known = known.where(known.pop("asked") == handles, axis=0)  # A corrected handle is a new account.
        tables.append(pool.people.loc[handles.index, ["name"]].assign(network=network, handle=handles).join(known))
    return pd.concat(tables).fillna({"status": WAITING}).fillna("").reset_index()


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
    return any(header in pool.own for header in HEADERS)


def add(pool: Pool, results: Iterable[Result]) -> Pool:
    """Put results in place of what was collected earlier. A refresh that failed leaves the earlier evidence."""
    by_account, table = {result.account: result for result in results}, statuses(pool)
    for network in NETWORKS:
        rows = table[table["network"] == network]
        fresh, stale = {}, {}
        for person, handle, status, day in rows[["person_id", "handle", "status", "date"]].to_numpy().tolist():
            result = by_account.get(Account(network, handle))
            if result and result.status == FAILED and status in (COLLECTED, FAILED) and day:
                stale[person] = f"{FAILED} ({result.detail}; what was collected before is kept)"
            elif result:
                fresh[person] = result
        if fresh:
            pool = _forget(pool, network, [person for person in fresh if fresh[person].status == OPTED_OUT], _PARTS)
            pool = _add(_forget(pool, network, list(fresh), ("posts", "links")), network, fresh)
        pool = _record(pool, network, "status", stale)
    return pool


def add_listed(pool: Pool, network: str, people: Mapping[str, Mapping[str, str]]) -> Pool:
    """Note the lists that people were found in: for each id, the lists' targets with their descriptions."""
    links = [(person, "listed_in", target) for person, lists in people.items() for target in lists]
    pool = _prepend(pool, network, "lists", pd.DataFrame(links, columns=["person_id", "relation", "target"]))
    return _describe(pool, network, {target: about for lists in people.values() for target, about in lists.items()})


def delete(pool: Pool) -> Pool:
    """The pool less all that was collected. People stay on the list, with their handles."""
    for network in NETWORKS:
        pool = _forget(pool, network, pool.people.index.tolist(), _PARTS)
    evidence = {header: factor for header, factor in pool.evidence.items() if header not in HEADERS}
    return replace(pool, own=pool.own.drop(columns=HEADERS, errors="ignore"), evidence=evidence)


def _add(pool: Pool, network: str, results: Mapping[str, Result]) -> Pool:
    posts, links = [], []
    bios: dict[str, str] = {}
    for person, result in results.items():
        posts += [(person, post.kind, post.text, post.created_at, post.url) for post in result.posts]
        links += [(person, "follows", other.handle) for other in result.follows]
        links += [(person, "followed_by", other.handle) for other in result.followers]
        links += [(person, "reposts", post.writer) for post in result.posts if post.writer]
        links += [(person, *link) for post in result.posts for link in post.links]
        bios |= {other.handle: other.bio for other in (*result.follows, *result.followers)}
        bios |= {result.account.handle: ""} if result.status == OPTED_OUT else {}
    written = pd.DataFrame(posts, columns=["person_id", "kind", "text", "created_at", "url"], dtype="str")
    dates = pd.to_datetime(written["created_at"], format="ISO8601", utc=True, errors="coerce").dt.tz_convert(None)
    pool = _prepend(pool, network, "posts", written.assign(created_at=dates.dt.as_unit("us")))
    pool = _prepend(pool, network, "links", pd.DataFrame(links, columns=["person_id", "relation", "target"]))
    pool = _fill(_describe(pool, network, bios), network, {person: r.profile for person, r in results.items()})
    facts = {
        "status": {person: r.status + (r.detail and f" ({r.detail})") for person, r in results.items()},
        "source": {person: r.account.handle + (r.source and f" at {r.source}") for person, r in results.items()},
        "date": {person: "" if r.status == FAILED else r.date for person, r in results.items()},
    }
    for fact, values in facts.items():
        pool = _record(pool, network, fact, values)
    return pool


def _prepend(pool: Pool, network: str, part: str, rows: pd.DataFrame) -> Pool:
    """Add the rows that are new, and count them on each person's receipt."""
    if rows.empty:
        return pool
    name = "posts" if part == "posts" else "links"
    table, (in_part, collected) = getattr(pool, name), _rows(pool, network, part)
    same = ["person_id", "text", "created_at"] if part == "posts" else ["person_id", "relation", "target"]
    held = table.loc[in_part & table["person_id"].isin(rows["person_id"].unique()), same]
    rows = rows[~pd.concat([held, rows[same]]).duplicated().to_numpy()[len(held) :]]
    earlier, yours = (table.loc[mask, "person_id"].value_counts() for mask in (collected, in_part & ~collected))
    entries = {
        person: f"{count + earlier[person]} {part}" + (f" (+{yours[person]} yours)" if yours[person] else "")
        for person, count in rows["person_id"].value_counts().items()
    }
    pool = _changed(pool, **{name: pd.concat([rows.assign(network=network), table])})
    return _amend(pool, network, [part], entries)


def _rows(pool: Pool, network: str, part: str) -> tuple[np.ndarray, np.ndarray]:
    """Which rows of `posts` or `links` belong to this part and network, and which of those were collected."""
    table = pool.posts if part == "posts" else pool.links
    in_part = (table["network"] == network).to_numpy()
    if part != "posts":
        in_part = in_part & ((table["relation"] == "listed_in").to_numpy() == (part == "lists"))
    counts = _facts(pool, network, "receipt").str.extract(rf"(\d{{1,9}}) {part}(?: \(\+(\d{{1,9}}))?").fillna("0")
    ours, yours = counts.astype(int).to_numpy().T
    person = table["person_id"].cat.codes[in_part]
    # Erasing someone takes rows from other people too, so a receipt may count more than are left.
    ours = np.minimum(ours, np.bincount(person, minlength=len(ours)) - yours)
    collected = in_part.copy()
    collected[in_part] = person.groupby(person).cumcount().to_numpy() < ours[person]
    return in_part, collected


def _describe(pool: Pool, network: str, texts: Mapping[str, str]) -> Pool:
    """Set what targets say of themselves; "" removes it. The targets of the user's own links are left as they are."""
    imported = (pool.links["network"] == network) & ~(
        _rows(pool, network, "links")[1] | _rows(pool, network, "lists")[1]
    )
    new = pd.DataFrame({"network": network, "target": list(texts), "text": list(texts.values())}, dtype="str")
    new = new[~new["target"].isin(pool.links.loc[imported, "target"].unique())]
    replaced = (pool.targets["network"] == network) & pool.targets["target"].isin(new["target"])
    return _changed(pool, targets=pd.concat([pool.targets[~replaced], new[new["text"] != ""]]))


def _fill(pool: Pool, network: str, profiles: Mapping[str, Profile]) -> Pool:
    """A name and the organisation flag fill only a blank. A bio becomes one more line of the person's bio."""
    for field in _FIELDS:
        cells, entries = pool.people[field].dropna().to_dict(), {}
        for person, profile in profiles.items():
            found = getattr(profile, field)
            line, held = "yes" if found is True else " ".join((found or "").split()), cells.get(person)
            if line and (held is None or (field == "bio" and _checksum(line) not in map(_checksum, held.splitlines()))):
                cells[person] = f"{held}\n{line}" if held else line
                entries[person] = f"{field} {_checksum(line)}"
        pool = replace(pool, people=pool.people.assign(**{field: pd.Series(cells, dtype="str")}))
        pool = _amend(pool, network, [field], entries)
    return pool


def _forget(pool: Pool, network: str, ids: list[str], parts: Iterable[str]) -> Pool:
    """Take out what these people's receipts list: the given parts, and whatever was filled in."""
    receipts = _facts(pool, network, "receipt").loc[ids].dropna()
    if receipts.empty:
        return pool
    posts = _rows(pool, network, "posts")[1] & pool.posts["person_id"].isin(ids)
    links = np.any([_rows(pool, network, part)[1] for part in parts if part != "posts"], axis=0)
    links = links & pool.links["person_id"].isin(ids)
    still_held = pool.links.loc[~links & (pool.links["network"] == network), "target"]
    orphans = pd.Index(pool.links.loc[links, "target"].unique()).difference(still_held.unique())
    targets = (pool.targets["network"] == network) & pool.targets["target"].isin(orphans)

    people, own = pool.people.copy(), pool.own.copy()
    named_by_user = own.loc[:, [header for header in own if "name" in header.lower()]].notna().any(axis=1)
    for field in _FIELDS:
        sums = receipts.str.extract(rf"{field} (\w+)")[0].dropna()
        sums = sums[~named_by_user[sums.index]] if field == "name" else sums
        # The sheet that `whotoask collect` wrote has the collected bio among its own columns.
        for frame in (people, own) if field == "bio" and field in own else (people,):
            cells = frame.loc[sums.index, field].fillna("")
            frame.loc[sums.index, field] = pd.array(list(map(_without_line, cells, sums)), "str")
    pool = Pool.of(people, pool.posts[~posts], pool.links[~links], pool.targets[~targets], own, pool.evidence)
    return _amend(pool, network, [*parts, *_FIELDS], dict.fromkeys(receipts.index, ""))


def _without_line(cell: str, checksum: str) -> str | None:
    return "\n".join(line for line in cell.splitlines() if _checksum(line) != checksum) or None


def _checksum(line: str) -> str:
    """Of letters and digits only, so that it survives a trip through a spreadsheet."""
    return f"{zlib.crc32(''.join(filter(str.isalnum, line)).encode()):08x}"


def _amend(pool: Pool, network: str, names: Iterable[str], entries: Mapping[str, str]) -> Pool:
    """On these people's receipts, replace the entries with these names by a new one."""
    receipts, amended = _facts(pool, network, "receipt").dropna().to_dict(), {}
    for person, entry in entries.items():
        kept = [old for old in receipts.get(person, "").split("; ") if not set(old.split()).intersection(names)]
        amended[person] = "; ".join(filter(None, [*kept, entry]))
    return _record(pool, network, "receipt", amended)


def _facts(pool: Pool, network: str, fact: str) -> pd.Series:
    return pd.Series(pool.own.get(column(network, fact)), pool.own.index, "str")


def _record(pool: Pool, network: str, fact: str, values: Mapping[str, str]) -> Pool:
    if not values:
        return pool
    cells = pd.Series(values, dtype="str").reindex(pool.own.index).fillna(_facts(pool, network, fact))
    header = column(network, fact)
    evidence = {name: factor for name, factor in pool.evidence.items() if name != header}
    return replace(pool, own=pool.own.assign(**{header: cells.mask(cells == "")}), evidence=evidence)


def _changed(pool: Pool, **tables: pd.DataFrame) -> Pool:
    return Pool.of(**{**vars(pool), **tables})
