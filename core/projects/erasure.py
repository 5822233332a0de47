"""Taking a person out of a pool, and out of what other people's rows say."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from core.pool import Pool, contact
from core.pool.identity import Person, persons, unchanged
from core.pool.marks import Marker, has_marked_id
from core.projects.traces import ANY_ADDRESS, ERASED, Traces, address_blanker, addresses_of, marked, rewrite
from core.signals.links import is_repost

_Blanker = Callable[[pd.Series], pd.Series]


def erased_among(people: pd.DataFrame, old: pd.DataFrame, erased: Collection[str], mark: Marker) -> set[str]:
    """The ids of the erased. The `old` people have been through here, so only those who are new or changed are hashed.

    Somebody who was among them stays, even if a renumbered list gives them an erased person's id.
    """
    arrivals = persons(people.drop(unchanged(old, people)))
    gone = marked(arrivals, erased, mark)
    by_id = {one for one, who in arrivals.items() if one not in gone and has_marked_id(one, who, erased, mark)}
    familiar = set(persons(old).values()) - {Person("", (), "")} if by_id else set()
    return gone | {one for one in by_id if arrivals[one] not in familiar}


def without_erased(pool: Pool, gone: Collection[str], erased: Collection[str], mark: Marker, searched: bool) -> Pool:
    """The pool less those who are `gone`, links to and reposts of any erased person, with mentions of them blanked.

    `searched` says that these posts, links and targets have been through here before, which saves seconds.
    """
    # Somebody who is back under a known address may bring new ones.
    addresses = addresses_of(pool.people[pool.people.index.isin(gone)])

    def is_erased(address: str) -> bool:
        return address in addresses or mark("address", address) in erased

    cells = [pool.listed["bio"], *(cells for _, cells in pool.own.items())]
    names = Traces.named_in(cells, pool.people["name"].drop(list(gone)), erased, mark)
    return _without(pool, gone, is_erased, [ANY_ADDRESS], names, in_bulk=bool(gone) or not searched)


def without_traces(pool: Pool, ids: Collection[str], traces: Traces) -> Pool:
    """Remove these people, bare reposts of their posts, and their name, numbers and addresses in others' rows."""
    posts, repeated = pool.posts, is_repost(pool.posts)
    written = posts.loc[posts["person_id"].isin(ids) & ~repeated, "text"]
    pool = replace(pool, posts=posts[~(repeated & posts["text"].isin(written))])
    addresses = traces.addresses | addresses_of(pool.people[pool.people.index.isin(ids)])
    # A profile link has only the part of a Mastodon address that comes before the server.
    hints = [re.escape(address.partition("@")[0]) for address in addresses]
    return _without(pool, ids, addresses.__contains__, hints, traces, in_bulk=True)


def _without(
    pool: Pool, ids: Collection[str], is_theirs: Callable[[str], bool], hints: list[str], traces: Traces, in_bulk: bool
) -> Pool:
    """The pool less these people, with the traces' words blanked, and their addresses unless those are in use.

    Only texts with one of the patterns `hints` are searched for addresses, and posts and links only `in_bulk`.
    """
    pool = contact.forgotten(pool, ids)
    is_staying = ~pool.people.index.isin(ids)
    in_use = addresses_of(pool.people[is_staying])

    @cache
    def is_erased(address: str) -> bool:
        return address not in in_use and is_theirs(address)

    without_addresses = address_blanker(is_erased)

    def blank(text: str) -> str:
        return traces.without_words(text if text in in_use else without_addresses(text))

    def blanked(texts: pd.Series) -> pd.Series:
        return rewrite(texts, [*hints, *traces.words], blank)

    tables = _blanked_profiles(pool, blanked)
    if in_bulk:
        tables |= _blanked_bulk(pool, blanked, is_erased)
    return pool.changed(**tables | {"people": tables["people"][is_staying]})


def _blanked_profiles(pool: Pool, blanked: _Blanker) -> dict[str, Any]:
    """The parts of a pool that hold bios and the user's own cells."""
    accounts = pool.accounts
    return {
        "people": pool.listed.assign(bio=blanked(pool.listed["bio"])),
        "own": pd.DataFrame({header: blanked(cells) for header, cells in pool.own.items()}, pool.own.index),
        # The detail may say where an account has moved to.
        "accounts": accounts.assign(bio=blanked(accounts["bio"]), detail=blanked(accounts["detail"])),
        "history": pool.history.assign(detail=blanked(pool.history["detail"].astype("str"))),
        "stops": pool.stops.assign(value=blanked(pool.stops["value"])),
        "giveaways": {
            column: blanked(pd.Series(tags, dtype="str")).tolist() for column, tags in pool.giveaways.items()
        },
    }


def _blanked_bulk(pool: Pool, blanked: _Blanker, is_erased: Callable[[str], bool]) -> dict[str, Any]:
    """Posts, links and targets, less reposts of erased people and links to them."""

    def theirs(targets: pd.Series) -> pd.Series:
        return targets.isin([target for target in targets.dropna().unique().tolist() if is_erased(target)])

    posts = pool.posts.assign(text=blanked(pool.posts["text"]))
    is_their_post = posts["text"].str.startswith(f"RT {ERASED}") | (blanked(posts["url"]) == ERASED)
    links, targets = pool.links, pool.targets
    return {
        "posts": posts[~is_their_post],
        "links": links[~theirs(links["target"]) | (links["relation"] == "hashtag")],
        "targets": targets.assign(text=blanked(targets["text"]))[~theirs(targets["target"])],
    }


def blanked_changes(changes: pd.DataFrame, pool: Pool, erased: Collection[str], mark: Marker) -> pd.DataFrame:
    """A table of changes to the pool, whose cells are a file's own, with the erased people in them blanked."""
    if not erased:
        return changes
    sides = {side: changes[side] for side in ("before", "after")}
    names = Traces.named_in(sides.values(), pool.people["name"], erased, mark)
    blank = address_blanker(cache(lambda address: mark("address", address) in erased))
    return changes.assign(
        **{side: names.blanked(rewrite(cells, [ANY_ADDRESS], blank)) for side, cells in sides.items()}
    )
