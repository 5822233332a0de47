"""Finding people for someone with no list: by topic, in a list or starter pack, or among an account's followers."""

import asyncio
import re
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from core.collectors import bluesky, evidence, mastodon
from core.collectors.accounts import NOT_FOUND, Barred, Profile, Unavailable, at, text
from core.collectors.client import Client
from core.errors import InputError
from core.pool import Pool, handles, merge
from core.pool.identity import derived_id

MOST_FOUND = 1000
_MOST_BY_TOPIC, _MOST_PACKS = 100, 10
_LIST_LINK = re.compile(
    r"(?:bsky\.app/profile|at:/)/(?P<maker>[^/]+)/(?:lists|app\.bsky\.graph\.list)/(?P<key>[\w.~-]+)"
    r"|(?:bsky\.app/(?:starter-pack|start)|at:/)/(?P<packer>[^/]+)/(?:app\.bsky\.graph\.starterpack/)?(?P<pack>[\w~-]+)"
)


class Group(NamedTuple):
    """People found in one place. `about` is set only for a list or a starter pack, whose name counts as evidence."""

    title: str
    members: list[Profile]
    about: str = ""


@dataclass
class Candidate:
    profile: Profile
    found_in: list[Group] = field(default_factory=list)


class Discovery(NamedTuple):
    """`candidates` has those found in most places first. `skipped` counts who opted out or must not be contacted."""

    network: str
    candidates: list[Candidate]
    skipped: int
    notes: list[str]


def discover(query: str, barred: Barred, client: Client | None = None) -> Discovery:
    """Search by whatever was typed: a link to a list or starter pack, a handle, or else a topic."""
    client, query = client or Client(), " ".join(query.split())
    if not query:
        raise InputError("Type a topic, a link to a list or starter pack, or your organisation’s handle.")
    network, handle = handles.recognise(query) or handles.recognise(f"@{query}") or ("bluesky", "")
    notes: list[str] = []

    async def search() -> list[Group]:
        async with aclosing(client):
            if link := _LIST_LINK.search(query):
                return [await _linked(client, link, notes)]
            if network == "mastodon" or (network == "bluesky" and handle):
                return [await _followers(client, network, handle, notes)]
            if handle or re.match(r"@|\w+://|go\.bsky\.app", query):
                raise InputError(
                    "That is not a Bluesky list, starter pack or profile, nor a Mastodon address. A handle needs its "
                    "ending, as in name.bsky.social. For a short go.bsky.app link, open it and copy the long one."
                )
            return await _by_topic(client, query, notes)

    try:
        groups = asyncio.run(search())
    except Unavailable as error:
        client.check_online()
        raise InputError(f"Nobody could be fetched: {error}. Check what you typed, or try again later.") from error
    notes += [f"Only the first {MOST_FOUND:,} are shown." for group in groups if len(group.members) == MOST_FOUND]
    found: dict[str, Candidate] = {}
    for group in groups:
        for member in group.members:
            found.setdefault(member.handle, Candidate(member)).found_in.append(group)
    shown = [one for one in found.values() if not (one.profile.objection or barred(one.profile.handle))]
    shown.sort(key=lambda one: -len(one.found_in))
    return Discovery(network, shown, len(found) - len(shown), list(dict.fromkeys(notes)))


def add_picked(pool: Pool, network: str, picked: list[Candidate]) -> Pool:
    """The pool with these people on it, once each, and the lists that they were found in."""
    ids = [derived_id(f"{network}:{one.profile.handle}") for one in picked]
    merged = merge(pool, Pool.of(pd.DataFrame({network: [one.profile.handle for one in picked]}, ids)))
    lists = {
        merged.ids[person]: {group.title.lower().lstrip("@#"): group.about for group in one.found_in if group.about}
        for person, one in zip(ids, picked, strict=True)
    }
    return evidence.add_listed(merged.pool, network, lists)


async def _by_topic(client: Client, topic: str, notes: list[str]) -> list[Group]:
    async def accounts() -> list[Group]:
        found = await bluesky.accounts(client, "actor.searchActors", "actors", _MOST_BY_TOPIC, notes, q=topic)
        return [Group("Profile search", found)]

    async def packs() -> list[Group]:
        views = await bluesky.listing(
            client,
            "graph.searchStarterPacks",
            "starterPacks",
            _MOST_PACKS,
            lambda view: text(view, "uri"),
            notes,
            q=topic,
        )
        groups = await asyncio.gather(*(_pack(client, view, notes) for view in views), return_exceptions=True)
        if unread := sum(isinstance(group, BaseException) for group in groups):
            notes.append(f"{unread} of the {len(groups)} starter packs found could not be used.")
        return [group for group in groups if isinstance(group, Group)]

    searches = await asyncio.gather(packs(), accounts(), return_exceptions=True)
    for what, outcome in zip(("Starter packs", "Profiles"), searches, strict=True):
        if isinstance(outcome, BaseException):
            if not isinstance(outcome, Unavailable) or not any(isinstance(other, list) for other in searches):
                raise outcome
            notes.append(f"{what} could not be searched: {outcome}.")
    return [group for groups in searches if isinstance(groups, list) for group in groups]


async def _linked(client: Client, link: re.Match[str], notes: list[str]) -> Group:
    """A list's address must name its maker by DID; with a handle in it, the server fails."""
    did = text(await bluesky.find(client, link["maker"] or link["packer"]), "did")
    if link["key"]:
        return await _members(client, f"at://{did}/app.bsky.graph.list/{link['key']}", notes)
    uri = f"at://{did}/app.bsky.graph.starterpack/{link['pack']}"
    return await _pack(client, await _view(client, "getStarterPack", "starterPack", uri), notes)


async def _pack(client: Client, view: Any, notes: list[str]) -> Group:
    return await _members(client, text(view, "record", "list"), notes, at(view, "record"))


async def _members(client: Client, uri: str, notes: list[str], pack: Any = None) -> Group:
    """A starter pack's own name stands in for its list's, which nobody sees."""
    view = await _view(client, "getList", "list", uri)
    maker = bluesky.profile(at(view, "creator"))
    if not text(view, "purpose").endswith(("#curatelist", "#referencelist")):
        raise InputError("That is a moderation list, for muting or blocking. It says nothing of whom to ask.")
    if maker.objection:
        raise InputError(f"That list cannot be used, because of its maker: {maker.objection}.")
    if bluesky.objection(view):
        raise InputError("That list is hidden from people who are not logged in.")
    rows = await bluesky.listing(
        client, "graph.getList", "items", MOST_FOUND, lambda row: text(row, "subject", "did"), notes, list=uri
    )
    name, description = (" ".join(text(pack or view, part).split()) for part in ("name", "description"))
    members = [bluesky.profile(row["subject"]) for row in rows]
    return Group(f"{name} (by @{maker.handle})", members, f"{name}\n{description}".strip())


async def _view(client: Client, method: str, thing: str, uri: str) -> Any:
    reply = await bluesky.call(client, f"app.bsky.graph.{method}", **{thing: uri})
    if reply.code == 400:
        raise Unavailable("there is no such list or starter pack", NOT_FOUND)
    return at(reply.accepted(), thing)


async def _followers(client: Client, network: str, handle: str, notes: list[str]) -> Group:
    if network == "bluesky":
        view = await bluesky.find(client, handle)
        if objection := bluesky.profile(view).objection:
            raise Unavailable(objection)
        members = await bluesky.accounts(
            client, "graph.getFollowers", "followers", MOST_FOUND, notes, actor=view["did"]
        )
        return Group(f"Followers of @{handle}", members)
    home = await mastodon.find(client, handle)
    if objection := mastodon.profile(home.view, home.domain).objection:
        raise Unavailable(objection)
    if (followers := await mastodon.accounts(client, home, "followers", MOST_FOUND, notes)) is None:
        raise Unavailable("the account hides its followers")
    return Group(f"Followers of @{handle}", followers)
