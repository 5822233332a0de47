"""What collection asks for and brings back, and how to read a server's reply without trusting its shape."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

NETWORKS = ("bluesky", "mastodon")
COLLECTED, NOT_FOUND, OPTED_OUT, NEEDS_LOGIN, FAILED = "collected", "not found", "opted out", "needs login", "failed"
UNANSWERED = (NEEDS_LOGIN, FAILED)  # These say nothing of the account itself, so they never take evidence away.
BARRED = "erased or marked do not contact, so not looked up"
MOST_DEPTH = 2000

Barred = Callable[[str], bool]
"""Whether a handle belongs to someone erased or marked do not contact."""


class Depth(NamedTuple):
    """The most to fetch for one account, newest first."""

    posts: int = 200
    follows: int = 300
    followers: int = 300


class Account(NamedTuple):
    network: str
    handle: str


class Post(NamedTuple):
    """`writer` is the handle whose words a repost carries; `links` are (relation, target) beside those in the text."""

    kind: str
    text: str
    created_at: str
    url: str
    writer: str = ""
    links: tuple[tuple[str, str], ...] = ()


class Profile(NamedTuple):
    """An account as seen in a list. `objection` says why it must be skipped, if it must."""

    handle: str
    name: str = ""
    bio: str = ""
    organisation: bool = False
    objection: str = ""


@dataclass
class Result:
    """How one account ended: a status, the reason in plain words, and the evidence if there is any.

    `refused` has "follows" or "followed_by" where the server would not give that list, which is then unknown.
    """

    account: Account
    status: str
    detail: str = ""
    source: str = ""
    date: str = ""
    profile: Profile = field(default_factory=lambda: Profile(""))
    posts: list[Post] = field(default_factory=list)
    follows: list[Profile] = field(default_factory=list)
    followers: list[Profile] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)

    def without(self, barred: Barred) -> "Result":
        """Less the words and links of barred people. Of an opted-out account, only that this one follows it is kept."""
        if barred(self.account.handle) or barred(self.profile.handle):
            return Result(self.account, OPTED_OUT, BARRED, self.source, self.date)
        return replace(
            self,
            posts=[
                post._replace(links=tuple(link for link in post.links if not barred(link[1])))
                for post in self.posts
                if not barred(post.writer)
            ],
            follows=[other for other in self.follows if not barred(other.handle)],
            followers=[other for other in self.followers if not (other.objection or barred(other.handle))],
        )


class Unavailable(Exception):
    """Why an account or a page cannot be had, in words that can follow its status in brackets."""

    def __init__(self, detail: str, status: str = FAILED) -> None:
        super().__init__(detail)
        self.status = status


def at(value: Any, *path: str) -> Any:
    """The value at a path of keys, or None.

    >>> at({"post": 3}, "post", "uri") is None
    True
    """
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: Any, *path: str) -> str:
    """The text at a path, or "". JSON can carry half of a surrogate pair, which no table can store."""
    found = at(value, *path)
    return found.encode(errors="replace").decode().replace("\0", "").strip() if isinstance(found, str) else ""


def items(value: Any, *path: str) -> list[Any]:
    """The list at a path, or an empty one."""
    found = at(value, *path)
    return found if isinstance(found, list) else []
