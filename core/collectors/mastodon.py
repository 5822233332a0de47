"""Mastodon's public API, without a login. Only a person's home server knows all of their follows."""

import re
from html.parser import HTMLParser
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from core.collectors.accounts import (
    COLLECTED,
    NEEDS_LOGIN,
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

_ADDRESS = re.compile(r"[\w.-]+@[\w-]+(\.[\w-]+)+(:\d+)?")
# A server's own emoji, or several in a row. As in Mastodon, one that touches a letter or a digit is plain text.
_SHORTCODES = re.compile(r" ?(?<![\w:])(?::[A-Za-z0-9_]{2,}:\u200b?)+(?![\w:])")
_LISTS = {"follows": "following", "followed_by": "followers"}
_NO_LOOKUP = (404, 405, 501)
_OBJECTIONS = (  # A flag that is absent or null asks for nothing.
    ("locked", True, "the account is locked"),
    ("noindex", True, "the account asks not to be indexed"),
    ("indexable", False, "the account has not allowed its posts to be indexed"),
    ("discoverable", False, "the account asks not to be discovered"),
    ("memorial", True, "the account is a memorial"),
)


class Home(NamedTuple):
    """An account, where its lists are, and the domain that its server leaves out of local addresses."""

    view: Any
    url: str
    domain: str


async def fetch(client: Client, handle: str, depth: Depth) -> Result:
    home = await find(client, handle)
    own = profile(home.view, home.domain)
    if own.objection:
        raise Unavailable(own.objection, OPTED_OUT)
    result = Result(Account("mastodon", handle), COLLECTED, source=urlsplit(home.url).hostname or "", profile=own)

    async def linked(relation: str, most: int) -> list[Profile] | None:
        try:
            return await accounts(client, home, _LISTS[relation], most)
        except Unavailable as error:
            if error.status != NEEDS_LOGIN:
                raise
            result.refused.append(relation)
            return []

    statuses, follows, followers = await together(
        _listing(client, f"{home.url}/statuses", 40, depth.posts),
        linked("follows", depth.follows),
        linked("followed_by", depth.followers),
    )
    result.posts = [post for status in statuses if (post := _post(status, own.handle, home.domain))]
    result.follows = follows or []
    result.followers = followers or []
    if result.refused:
        result.detail = "the server refused a follow list; any collected before is kept"
    elif follows is None or followers is None:
        result.detail = "follow lists are hidden, so they are unknown"
    return result


async def find(client: Client, handle: str) -> Home:
    """The domain of an address need not be its server's; WebFinger says which is."""
    if not _ADDRESS.fullmatch(handle):
        raise Unavailable("a Mastodon address needs its server, as in name@example.org", NOT_FOUND)
    host = handle.partition("@")[2]
    finger = await client.get(f"https://{host}/.well-known/webfinger", {"resource": f"acct:{handle}"})
    subject = text(finger.body, "subject").removeprefix("acct:").lower()
    user, _, domain = (subject if _ADDRESS.fullmatch(subject) else handle).partition("@")
    link = next((text(link, "href") for link in items(finger.body, "links") if at(link, "rel") == "self"), "")
    api = urljoin(link or f"https://{host}", "/api")
    reply = await client.get(f"{api}/v1/accounts/lookup", {"acct": user})
    if link and reply.code in _NO_LOOKUP:
        view = await _search(client, api, user, domain)
    else:
        view = _looked_up(finger, reply)
    if not text(view, "id"):
        raise Unavailable("the server's reply could not be read")
    if at(view, "suspended"):
        raise Unavailable("the account is suspended", NOT_FOUND)
    if at(view, "moved") and not profile(view, domain).objection:
        raise Unavailable(f"the account has moved to {_address(at(view, 'moved'), domain)}", NOT_FOUND)
    return Home(view, f"{api}/v1/accounts/{quote(text(view, 'id'), safe='')}", domain)


def _looked_up(finger: Reply, lookup: Reply) -> Any:
    """The account. It is gone only if the API itself says so: a proxy with no server behind it answers 404 too."""
    is_unknown = lookup.code == 404 and finger.code == 404 and bool(at(lookup.body, "error"))
    if is_unknown or 410 in (finger.code, lookup.code):
        raise Unavailable("no account has this address", NOT_FOUND)
    if lookup.code in _NO_LOOKUP:
        raise Unavailable("no Mastodon server answers at this address")
    if lookup.code == 422:
        raise Unavailable("the server shows this only to people who are logged in", NEEDS_LOGIN)
    return lookup.accepted()


async def _search(client: Client, api: str, user: str, domain: str) -> Any:
    """An account that WebFinger knows, on a server without `lookup`. Search also gives others of a similar name."""
    address = f"{user}@{domain}"
    reply = await client.get(f"{api}/v2/search", {"q": address, "type": "accounts"})
    for view in items(reply.body, "accounts"):
        if _address(view, domain) == address:
            return view
    raise Unavailable("the account exists, but its server offers no way to look it up")


async def accounts(
    client: Client, home: Home, which: str, most: int, notes: list[str] | None = None
) -> list[Profile] | None:
    """The "following" or "followers", or None if hidden. A hidden list comes back empty, its flag sometimes unset."""
    if at(home.view, "hide_collections"):
        return None
    views = await _listing(client, f"{home.url}/{which}", 80, most, notes)
    if most and not views and at(home.view, f"{which}_count"):
        return None
    return [profile(view, home.domain) for view in views if text(view, "acct")]


async def _listing(client: Client, url: str, page_size: int, most: int, notes: list[str] | None = None) -> list[Any]:
    async def page(link: str, wanted: int) -> tuple[Any, str]:
        reply = await (client.get(link) if link else client.get(url, {"limit": min(wanted, page_size)}))
        return reply.accepted(), reply.next if reply.body else ""

    return await paged(page, lambda item: text(item, "id"), most, notes)


def profile(view: Any, domain: str) -> Profile:
    fields = (f"{text(field, 'name')}: {_words(text(field, 'value'))}" for field in items(view, "fields"))
    bio = "\n".join([_words(text(view, "note")), *fields]).strip()
    objection = next((words for flag, value, words in _OBJECTIONS if at(view, flag) is value), "")
    if not objection and re.search(r"#no(bots?|index|search)\b", bio, re.IGNORECASE):
        objection = "the account's bio asks programs to leave it alone"
    if objection:
        return Profile(_address(view, domain), objection=objection)
    name = _without_shortcodes(text(view, "display_name"))
    is_organisation = bool(at(view, "bot") or at(view, "group"))
    return Profile(_address(view, domain), name, _without_shortcodes(bio), is_organisation)


def _without_shortcodes(words: str) -> str:
    """Text less the names of emoji, which the server would have drawn as pictures.

    >>> _without_shortcodes("Ida :verified: Marsh :bike::tea: at 10:30:00")
    'Ida Marsh at 10:30:00'
    """
    return _SHORTCODES.sub("", words).strip()


def _address(view: Any, domain: str) -> str:
    acct = text(view, "acct").lower()
    return f"{acct}@{domain}" if acct and "@" not in acct else acct


def _post(status: Any, handle: str, domain: str) -> Post | None:
    original = at(status, "reblog") or status
    if {text(status, "visibility"), text(original, "visibility")} - {"public", "unlisted", ""}:
        return None
    mentions = {text(mention, "url"): _address(mention, domain) for mention in items(original, "mentions")}
    words = _without_shortcodes(f"{text(original, 'spoiler_text')}\n{_words(text(original, 'content'), mentions)}")
    date, url = text(status, "created_at"), text(original, "url")
    url = url if url.startswith("https://") else ""
    if not words:
        return None
    if original is not status:
        writer = profile(at(original, "account"), domain)
        if writer.objection or writer.handle in ("", handle):
            return None
        return Post("repost", f"RT @{writer.handle}: {words}", date, url, writer.handle)
    tags = [text(tag, "name").lower() for tag in items(status, "tags")]
    links = [("mentions", name) for name in mentions.values() if name]
    links += [("hashtag", tag) for tag in tags if tag]
    return Post(_kind(status), words, date, url, links=tuple(links))


def _kind(status: Any) -> str:
    media = {text(attachment, "type") for attachment in items(status, "media_attachments")}
    signs = {"reply": at(status, "in_reply_to_id"), "quote": at(status, "quote"), "photo": "image" in media}
    signs |= {"video": media & {"video", "gifv"}, "link": at(status, "card")}
    return next((kind for kind, sign in signs.items() if sign), "post")


def _words(html: str, mentions: dict[str, str] | None = None) -> str:
    parser = _Text(mentions or {})
    parser.feed(html.replace("<![", "&lt;!["))  # The parser raises on a marked section that it does not know.
    parser.close()
    return "".join(parser.parts).strip()


class _Text(HTMLParser):
    """HTML as text. A mention shows only "@name", so its link is replaced by the whole address."""

    def __init__(self, mentions: dict[str, str]) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._mentions = mentions
        self._mention: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "br", "li", "blockquote"):
            self.parts.append("\n")
        elif tag == "a":
            self._mention = self._mentions.get(dict(attrs).get("href") or "?")
            self.parts.append(f"@{self._mention}" if self._mention else "")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._mention = None

    def handle_data(self, data: str) -> None:
        if not self._mention:
            self.parts.append(data)
