"""Bluesky's public API, without a login."""

import os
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
    if await _declines_recommendation(client, did):
        raise Unavailable("the account asks to be left out of recommendations", OPTED_OUT)
    feed, follows, followers = await together(
        listing(client, "feed.getAuthorFeed", "feed", depth.posts, _feed_key, actor=did),
        accounts(client, "graph.getFollows", "follows", depth.follows, actor=did),
        accounts(client, "graph.getFollowers", "followers", depth.followers, actor=did),
    )
    posts = [post for item in feed if (post := _post(item, did))]
    return Result(Account("bluesky", handle), COLLECTED, "", source(), "", own, posts, follows, followers)


async def find(client: Client, handle: str) -> Any:
    """An account's detailed profile. The server answers 400, not 404, for one that is missing."""
    reply = await call(client, "app.bsky.actor.getProfile", actor=handle)
    if reply.code == 400:
        raise Unavailable(_GONE.get(text(reply.body, "error"), "no account has this handle"), NOT_FOUND)
    if not text(reply.accepted(), "did"):
        raise Unavailable("the server's reply could not be read")
    return reply.body


async def listing(
    client: Client, method: str, field: str, most: int, key: Callable[[Any], Hashable], **params: Any
) -> list[Any]:
    async def page(cursor: str, wanted: int) -> tuple[Any, str]:
        position = {"cursor": cursor} if cursor else {}
        body = (await call(client, f"app.bsky.{method}", limit=min(wanted, 100), **params, **position)).accepted()
        return at(body, field), text(body, "cursor")

    return await paged(page, key, most)


async def accounts(client: Client, method: str, field: str, most: int, **params: Any) -> list[Profile]:
    return [profile(view) for view in await listing(client, method, field, most, _handle, **params)]


def profile(view: Any) -> Profile:
    labels = _labels(view)
    if "!no-unauthenticated" in labels:
        return Profile(_handle(view), objection="the account asks not to be shown to people who are not logged in")
    automated = "bot" in labels or at(view, "associated", "labeler") is True
    return Profile(_handle(view), text(view, "displayName"), text(view, "description"), automated)


def _handle(view: Any) -> str:
    """Every account whose handle has lapsed is called "handle.invalid"; only its DID tells it apart."""
    handle = text(view, "handle").lower()
    return text(view, "did") if handle == "handle.invalid" else handle


def _labels(view: Any) -> set[str]:
    return {text(label, "val") for label in items(view, "labels") if not at(label, "neg")}


async def _declines_recommendation(client: Client, did: str) -> bool:
    """Read the account's declaration. Only its own host serves it, but a server named by hand is all that we ask."""
    method = "com.atproto.repo.getRecord"
    record = {"repo": did, "collection": "app.bsky.actor.contentVisibilityDeclaration", "rkey": "self"}
    if server() != PUBLIC_SERVER:
        reply = await call(client, method, **record)
    else:
        site = did.removeprefix("did:web:")
        document = await client.get(f"{DIRECTORY}/{did}" if site == did else f"https://{site}/.well-known/did.json")
        homes = [entry for entry in items(document.body, "service") if text(entry, "id").endswith("#atproto_pds")]
        if not homes:
            return False
        reply = await client.get(f"{text(homes[0], 'serviceEndpoint').rstrip('/')}/xrpc/{method}", record)
    return at(reply.body, "value", "hideFromAlgorithmicRecommendations") is True


def _feed_key(item: Any) -> tuple[str, bool] | None:
    return (uri, _is_repost(item)) if (uri := text(item, "post", "uri")) else None


def _is_repost(item: Any) -> bool:
    return text(item, "reason", "$type").endswith("#reasonRepost")


def _post(item: Any, did: str) -> Post | None:
    post, record = at(item, "post"), at(item, "post", "record")
    writer, words = profile(at(post, "author")), text(record, "text")
    if writer.objection or "!no-unauthenticated" in _labels(post) or not (words and writer.handle):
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
