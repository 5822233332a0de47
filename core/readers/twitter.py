"""X: one person's account archive, and research captures of many accounts (twarc2 and API v1.1)."""

import html
import json
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from core.errors import InputError
from core.readers.account import Report
from core.readers.files import File
from core.readers.gathered import Gathered

Record = dict[str, Any]
_MEMBER = re.compile(r"(account|profile|tweets?|note-tweet|following|follower|like|lists-member)(-part\d+)?\.js")


def in_archive(file: File) -> bool:
    return bool(_MEMBER.fullmatch(file.name.name))


def read_archive(files: list[File], report: Report) -> Gathered:
    parts: dict[str, list[Record]] = {}
    for file in files:
        try:
            records = json.loads(file.text().partition("=")[2].strip().removesuffix(";"))
        except ValueError as error:
            raise InputError(f"{file.name} is cut short or damaged. Ask for the archive again.") from error
        part = re.sub(r"s?(-part\d+)?\.js", "", file.name.name)
        # Since 2020 each record has a wrapper of one key.
        parts.setdefault(part, []).extend(next(iter(r.values())) if len(r) == 1 else r for r in records)
    if not parts.get("account"):
        raise InputError(f"{report.name} has no account.js to say whose it is. Give the whole X archive, as a zip.")
    found, account = Gathered("twitter", report), parts["account"][0]
    me, handle = f"x{account['accountId']}", account["username"].lower()
    about = (parts.get("profile") or [{}])[0].get("description", {})
    found.person(me, name=account.get("accountDisplayName"), email=account.get("email", "").lower(), twitter=handle)
    found.person(me, bio=html.unescape(about.get("bio", "")), location=about.get("location"))
    long_texts = {note["core"]["text"][:60]: note["core"]["text"] for note in parts.get("note-tweet", [])}
    for tweet in parts.get("tweet", []):
        text = _text(tweet)
        _post(found, me, handle, tweet, long_texts.get(text[:60], text) if "…" in text else text)
    for part, relation in (("following", "follows"), ("follower", "followed_by")):
        for other in parts.get(part, []):
            found.link(me, relation, other["accountId"])
    for like in parts.get("like", []):
        found.link(me, "likes", like["tweetId"], html.unescape(like.get("fullText", "")))
    for listed in parts.get("lists-member", []):
        slug = listed["url"].rpartition("/")[2]
        name = re.sub(r"-?\d+$", "", slug).replace("-", " ")
        found.link(me, "listed_in", listed["url"].partition(".com/")[2] if name else f"list/{slug}", name)
    return found


def is_capture(record: Record) -> bool:
    return "__twarc" in record or any(
        isinstance(record.get(key), dict) and needs in record[key]
        for key, needs in (("user", "screen_name"), ("author", "username"), ("includes", "users"))
    )


def read_capture(records: Iterable[Record], found: Gathered) -> None:
    """Add a capture's accounts to those of other captures. The authors of quoted and reposted posts are not added."""
    for record in records:
        data, included = record.get("data", record), record.get("includes", {})
        users = {user["id"]: user for user in included.get("users", [])}
        tweets = {tweet["id"]: tweet for tweet in included.get("tweets", [])}
        asked = re.search(r"/2/(users|lists)/(\d+)/(\w+)", record.get("__twarc", {}).get("url", ""))
        about, subject, endpoint = asked.groups() if asked else ("", "", "")
        for item in data if isinstance(data, list) else [data]:
            if "text" in item or "full_text" in item:
                author = item.get("user") or item.get("author") or users.get(item.get("author_id"))
                if author := author or ("author_id" in item and {"id": item["author_id"]}):
                    _post(found, *_account(found, author), item, _with_original(item, tweets, users, found))
            elif "username" in item and about == "users" and endpoint in ("following", "followers"):
                found.person(f"x{subject}")
                relation = "follows" if endpoint == "following" else "followed_by"
                found.link(f"x{subject}", relation, item["username"], html.unescape(item.get("description", "")))
            elif "username" in item:
                person, _ = _account(found, item)
                if endpoint == "members":
                    found.link(person, "listed_in", f"list/{subject}")
                elif about == "lists" and endpoint == "followers":
                    found.link(person, "likes", f"list/{subject}")
            elif "name" in item:
                found.targets[f"list/{item['id']}"] = f"{item['name']} {item.get('description', '')}".strip()
                if endpoint == "list_memberships":
                    found.person(f"x{subject}")
                    found.link(f"x{subject}", "listed_in", f"list/{item['id']}")


def _account(found: Gathered, user: Record) -> tuple[str, str]:
    person, handle = f"x{user.get('id_str') or user['id']}", _handle(user)
    bio = html.unescape(user.get("description") or "")
    found.person(person, name=user.get("name"), twitter=handle, bio=bio, location=user.get("location"))
    return person, handle


def _handle(user: Record) -> str:
    return (user.get("screen_name") or user.get("username", "")).lower()


def _text(tweet: Record) -> str:
    longer = tweet.get("extended_tweet") or tweet.get("note_tweet") or tweet
    return html.unescape(longer.get("full_text") or longer.get("text", ""))


def _with_original(tweet: Record, tweets: dict[str, Record], users: dict[str, Record], found: Gathered) -> str:
    """A post's text. A repost's own is cut short, so it is taken from the original, whose author's bio is kept too."""
    shared = [tweets.get(ref["id"], ref) for ref in tweet.get("referenced_tweets", []) if ref["type"] == "retweeted"]
    original = tweet.get("retweeted_status") or next(iter(shared), {})
    author = original.get("user") or original.get("author") or users.get(original.get("author_id", ""), {})
    if not (_text(original) and _handle(author)):
        return _text(tweet)
    if author.get("description"):
        found.targets[_handle(author)] = html.unescape(author["description"])
    return f"RT @{_handle(author)}: {_text(original)}"


def _post(found: Gathered, person: str, handle: str, tweet: Record, text: str) -> None:
    reply = tweet.get("in_reply_to_user_id") or tweet.get("in_reply_to_status_id")
    when = tweet.get("created_at", "")
    when = datetime.strptime(when, "%a %b %d %H:%M:%S %z %Y").isoformat() if when[:1].isalpha() else when
    url = f"https://x.com/{handle or 'i'}/status/{tweet.get('id_str') or tweet['id']}"
    found.post(person, "repost" if text.startswith("RT @") else "reply" if reply else "post", text, when, url)
