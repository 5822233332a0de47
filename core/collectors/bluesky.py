"""Bluesky's public API, without a login."""

import os
import re
from collections.abc import Callable, Hashable
from typing import Any
from urllib.parse import urlsplit

from core.collectors.accounts import (
    COLLECTED,
    NOT_FOUND,
    OPTED_OUT,
    Account,
    Depth,
    Post,
    Profile,
    Result,
    Unavailable,
    at,
    items,
    text,
)
from core.collectors.client import Client, Reply, paged, together
from core.errors import InputError

PUBLIC_SERVER = "https://public.api.bsky.app"
DIRECTORY = "https://plc.directory"
_GONE = {"AccountDeactivated": "the account is deactivated", "AccountTakedown": "the account is suspended"}
_NO_PROFILE = re.compile("Profile not found|Invalid AT identifier")  # Only the message tells these from other errors.
_NO_SUCH_METHOD = (404, 501)
_UNCHECKED = "its opt-out setting could not be checked"
_OBJECTIONS = {
    "!no-unauthenticated": "the account asks not to be shown to people who are not logged in",
    "!hide": "the account is hidden by moderators",
}
_KINDS = {"images": "photo", "gallery": "photo", "video": "video", "external": "link"}
_KINDS |= {"record": "quote", "recordWithMedia": "quote"}


def server() -> str:
    """The public server, or the one that the user has named."""
    address = os.environ.get("WHOTOASK_BLUESKY_URL", "").strip().rstrip("/") or PUBLIC_SERVER
    if not address.startswith(("https://", "http://")):
        raise InputError(f"WHOTOASK_BLUESKY_URL is “{address}”. It must start with https:// or http://.")
    return address


def source() -> str:
    return urlsplit(server()).hostname or ""


async def call(client: Client, method: str, **params: Any) -> Reply:
    return await client.get(f"{server()}/xrpc/{method}", params, by_hand=server() != PUBLIC_SERVER)


async def fetch(client: Client, handle: str, depth: Depth) -> Result:
    found = await find(client, handle)
    own, did = profile(found), text(found, "did")
    if own.objection:
        raise Unavailable(own.objection, OPTED_OUT)
    try:
        declaration = await _declaration(client, did)
    except Unavailable as error:  # It might opt out, so the account fails.
        raise Unavailable(f"{_UNCHECKED}: {error}") from error
    if at(declaration, "hideFromAlgorithmicRecommendations") is True:
        raise Unavailable("the account asks to be left out of recommendations", OPTED_OUT)
    feed, follows, followers = await together(
        listing(client, "feed.getAuthorFeed", "feed", depth.posts, _feed_key, actor=did),
        accounts(client, "graph.getFollows", "follows", depth.follows, actor=did),
        accounts(client, "graph.getFollowers", "followers", depth.followers, actor=did),
    )
    posts = [post for item in feed if (post := _post(item, did))]
    detail = f"{_UNCHECKED}: the server that you named does not serve it" if declaration is None else ""
    return Result(Account("bluesky", handle), COLLECTED, detail, source(), "", own, posts, follows, followers)


async def find(client: Client, handle: str) -> Any:
    """An account's detailed profile. The server answers 400, not 404, for one that is missing."""
    reply = await call(client, "app.bsky.actor.getProfile", actor=handle)
    if reply.code == 400 and (gone := _GONE.get(text(reply.body, "error"))):
        raise Unavailable(gone, NOT_FOUND)
    if reply.code == 400 and _NO_PROFILE.search(text(reply.body, "message")):
        raise Unavailable("no account has this handle", NOT_FOUND)
    if not text(reply.accepted(), "did"):
        raise Unavailable("the server's reply could not be read")
    return reply.body


async def listing(
    client: Client,
    method: str,
    field: str,
    most: int,
    key: Callable[[Any], Hashable],
    notes: list[str] | None = None,
    **params: Any,
) -> list[Any]:
    async def page(cursor: str, wanted: int) -> tuple[Any, str]:
        position = {"cursor": cursor} if cursor else {}
        body = (await call(client, f"app.bsky.{method}", limit=min(wanted, 100), **params, **position)).accepted()
        return at(body, field), text(body, "cursor")

    return await paged(page, key, most, notes)


async def accounts(
    client: Client, method: str, field: str, most: int, notes: list[str] | None = None, **params: Any
) -> list[Profile]:
    return [profile(view) for view in await listing(client, method, field, most, _handle, notes, **params)]


def profile(view: Any) -> Profile:
    if reason := objection(view):
        return Profile(_handle(view), objection=reason)
    automated = "bot" in _labels(view) or at(view, "associated", "labeler") is True
    return Profile(_handle(view), text(view, "displayName"), text(view, "description"), automated)


def objection(view: Any) -> str:
    """Why the labels of an account, a post or a list forbid its use, or ""."""
    labels = _labels(view)
    return next((reason for label, reason in _OBJECTIONS.items() if label in labels), "")


def _handle(view: Any) -> str:
    """Every account whose handle has lapsed is called "handle.invalid"; only its DID tells it apart."""
    handle = text(view, "handle").lower()
    return text(view, "did") if handle == "handle.invalid" else handle


def _labels(view: Any) -> set[str]:
    return {text(label, "val") for label in items(view, "labels") if not at(label, "neg")}


async def _declaration(client: Client, did: str) -> dict[str, Any] | None:
    """The record, or {} if there is none.

    Only its own host has it, but a server named by hand is all that we ask. None if that one serves no records.
    """
    method = "com.atproto.repo.getRecord"
    query = {"repo": did, "collection": "app.bsky.actor.contentVisibilityDeclaration", "rkey": "self"}
    if server() == PUBLIC_SERVER:
        reply = await client.get(f"{await _own_host(client, did)}/xrpc/{method}", query)
    else:
        reply = await call(client, method, **query)
        if reply.code in _NO_SUCH_METHOD:
            return None
    if _is_missing_record(reply):
        return {}
    record = at(reply.accepted(), "value")
    if not isinstance(record, dict):
        raise Unavailable("the server's reply could not be read")
    return record


def _is_missing_record(reply: Reply) -> bool:
    """Older hosts have no name for this error, only its message."""
    is_named = text(reply.body, "error") == "RecordNotFound"
    return is_named or text(reply.body, "message").startswith("Could not locate record: at://")


async def _own_host(client: Client, did: str) -> str:
    """The address of the server that holds an account's records, from its DID document."""
    site = did.removeprefix("did:web:")
    reply = await client.get(f"{DIRECTORY}/{did}" if site == did else f"https://{site}/.well-known/did.json")
    for service in items(reply.accepted(), "service"):
        if text(service, "id").endswith("#atproto_pds"):
            return text(service, "serviceEndpoint").rstrip("/")
    raise Unavailable("the account names no host")


def _feed_key(item: Any) -> tuple[str, bool] | None:
    return (uri, _is_repost(item)) if (uri := text(item, "post", "uri")) else None


def _is_repost(item: Any) -> bool:
    return text(item, "reason", "$type").endswith("#reasonRepost")


def _post(item: Any, did: str) -> Post | None:
    post, record = at(item, "post"), at(item, "post", "record")
    writer, words = profile(at(post, "author")), text(record, "text")
    if writer.objection or objection(post) or not (words and writer.handle):
        return None
    url = f"https://bsky.app/profile/{writer.handle}/post/{text(post, 'uri').rpartition('/')[2]}"
    own = text(post, "author", "did") == did
    if _is_repost(item) and not own:
        return Post("repost", f"RT @{writer.handle}: {words}", text(item, "reason", "indexedAt"), url, writer.handle)
    if _is_repost(item) or not own:
        return None

    # Whom a post answers or quotes, and some of its tags, are not in its text.
    quoted = at(post, "embed", "record", "record") or at(post, "embed", "record")
    addressed = {_handle(at(view, "author")) for view in (at(item, "reply", "parent"), quoted)} - {writer.handle}
    features = [feature for facet in items(record, "facets") for feature in items(facet, "features")]
    tags = {text(tag) for tag in items(record, "tags")} | {text(feature, "tag") for feature in features}
    links = [("mentions", name) for name in sorted(addressed) if name]
    links += [("hashtag", tag.lower()) for tag in sorted(tags) if tag]
    embed = text(record, "embed", "$type").removeprefix("app.bsky.embed.")
    kind = "reply" if at(record, "reply") else _KINDS.get(embed, "post")
    return Post(kind, words, text(record, "createdAt"), url, links=tuple(links))
