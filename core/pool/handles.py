"""Handles, however they are written: `@name`, a bare name or a link to the profile."""

import re
from urllib.parse import quote, unquote

_DOMAIN = r"(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+"
_HANDLE = {
    "bluesky": re.compile(rf"{_DOMAIN}|did:(?:plc|web):[a-z0-9.:%-]+"),
    "mastodon": re.compile(rf"[\w.-]+@{_DOMAIN}(?::\d+)?"),
    "twitter": re.compile(r"\w+"),
    "facebook": re.compile(r"[\w.-]+"),
    "linkedin": re.compile(r"[\w.-]+"),
}
_PROFILE = {
    "bluesky": r"bsky\.app/profile/([^/?#\s]+)|([a-z0-9-]+\.bsky\.social)/?$",
    "twitter": r"(?:twitter|x)\.com/(?:#!/)?@?(\w+)",
    "facebook": r"(?:facebook|fb)\.com/(?:profile\.php\?id=(\d+)|people/[^/]+/(\d+)|p/[^/?#]*?(\d{5,})\b|([\w.-]+))",
    "linkedin": r"linkedin\.com/(?:pub/([^/?#\s]+(?:/[0-9a-z]{1,3}){3})\b|(?:in|pub)/([^/?#\s]+))",
    "mastodon": rf"({_DOMAIN})/(?:web/)?(?:@|users/)([\w.-]+)(?:@({_DOMAIN}))?(?:[/?#]|$)",
}
_LINK = {
    network: re.compile(r"(?:https?://)?" + ("" if network == "mastodon" else r"(?:\w{1,6}\.)?") + f"(?:{pattern})")
    for network, pattern in _PROFILE.items()
}
_SITE = {
    "bluesky": "bsky.app/profile",
    "twitter": "x.com",
    "facebook": "www.facebook.com",
    "linkedin": "www.linkedin.com/in",
}
# Their links have the form of a Mastodon profile's.
_OTHER_SITES = re.compile(
    r"(?:^|\.)(?:(?:medium|youtube|tiktok|threads|substack|instagram|unsplash|flipboard|hashnode|replit|observablehq"
    r"|hackerone|hackmd|figma|snapchat|gitlab|kaggle|stackoverflow|stackexchange|vimeo|sessionize)\.\w+|dev\.to)$"
)
_SITE_PAGES = {
    "i",
    "home",
    "intent",
    "search",
    "share",
    "hashtag",
    "groups",
    "pages",
    "events",
    "profile.php",
    "p",
    "dir",
}
_PLACEHOLDERS = {"none", "na", "n.a.", "no", "yes", "null", "nan", "unknown", "tbd", "true", "false", "0", "-", "--"}


def recognise(text: str) -> tuple[str, str] | None:
    """The network and handle, where the text itself shows the network: a profile link, or a full address."""
    text = unquote(text.strip()).lower()
    for network, link in _LINK.items():
        if not (found := link.match(text.removeprefix("@"))):
            continue
        if network == "mastodon":
            host, name, home = found.groups()
            return None if _OTHER_SITES.search(host) else (network, f"{name}@{home or host}")
        handle = next(group for group in found.groups() if group)
        if network == "linkedin" and "/" in handle:
            handle = _from_old_linkedin(handle)
        return (network, handle) if _HANDLE[network].fullmatch(handle) and handle not in _SITE_PAGES else None
    for network in ("mastodon", "bluesky"):
        if text.startswith(("@", "did:")) and _HANDLE[network].fullmatch(text.removeprefix("@")):
            return network, text.removeprefix("@")
    return None


def _from_old_linkedin(path: str) -> str:
    """The name in today's form of a link such as /pub/ann-lee/12/345/678, where the groups are the account's number."""
    name, first, second, third = path.split("/")
    return f"{name}-{third.zfill(3)}{second.zfill(3)}{first if first != '0' else ''}"


def parse(text: str, network: str) -> str | None:
    """The handle on a known network, in lower case without "@" or link. None if the text is not one."""
    bare = text.strip().lower().removeprefix("@")
    if _HANDLE[network].fullmatch(bare):
        return None if bare in _PLACEHOLDERS else bare
    if network == "bluesky" and re.fullmatch(r"[a-z0-9][a-z0-9-]{2,17}", bare) and bare not in _PLACEHOLDERS:
        return f"{bare}.bsky.social"
    found = recognise(text)
    return found[1] if found and found[0] == network else None


def profile_link(network: str, handle: str) -> str:
    """The web address of a profile, which `recognise` reads back as the same handle."""
    handle = quote(handle, safe="@:")
    if network == "mastodon":
        name, _, host = handle.partition("@")
        return f"https://{host}/@{name}"
    return f"https://{_SITE[network]}/{handle}"
