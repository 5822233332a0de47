"""One person's Facebook export, as JSON. Its folders move from year to year, so files are known by name."""

import json
import re
from contextlib import suppress
from typing import Any

from core.errors import InputError
from core.pool import handles
from core.pool.identity import derived_id
from core.readers.account import Report
from core.readers.files import File
from core.readers.gathered import Gathered

_MEMBERS = {
    "profile": "profile_information",
    "post": r"your_posts(__check_ins__photos_and_videos)?|group_posts_and_comments|your_posts_\w*in_groups",
    "comment": "comments|your_comments_in_groups",
    "follows": "your_friends|who_you.ve_followed",
    "likes": "pages_you.ve_liked|pages_and_profiles_you_follow|your_group_membership_activity",
}
# Older exports use names that any file might have, so these count only in their own folders.
_IN_FOLDERS = {
    "follows": r"(friends|friends_and_followers|following_and_followers)/(friends|following)",
    "likes": r"(likes_and_reactions|pages)/pages|following_and_followers/followed_pages",
}
_JOINED = re.compile(r"^You (?:became a member of|joined) (.+?)\.?$")


def section(file: File) -> str | None:
    for members, path in ((_MEMBERS, file.name.name), (_IN_FOLDERS, "/".join(file.name.parts[-2:]))):
        for name, stem in members.items():
            if re.fullmatch(rf"({stem})(_\d+)?\.json", path):
                return name
    return None


def read_export(files: list[File], report: Report) -> Gathered:
    parts: dict[str, list[dict[str, Any]]] = {}
    for file in files:
        try:
            content = json.loads(file.text(), object_hook=lambda record: {k: _mended(v) for k, v in record.items()})
        except ValueError as error:
            raise InputError(f"{file.name} is cut short or damaged. Ask for the export again.") from error
        if isinstance(content, dict) and len(content) == 1:
            (content,) = content.values()
        if isinstance(content, dict) and "activity_log_data" in content:
            content = content["activity_log_data"]
        parts.setdefault(section(file) or "", []).extend(content if isinstance(content, list) else [content])
    found, profile = Gathered("facebook", report), (parts.get("profile") or [{}])[0]
    # A large export comes as several zips, of which only one has the profile; each is named for the account.
    zipped = re.search(r"facebook-([\w.]+)-\d{4}", report.name)
    handle = handles.parse(
        profile.get("username") or profile.get("profile_uri") or (zipped[1] if zipped else ""), "facebook"
    )
    me = derived_id(f"facebook:{handle}" if handle else repr(parts))
    schools = [
        ", ".join(filter(None, (s.get("degree"), s.get("name")))) for s in profile.get("education_experiences", [])
    ]
    found.person(
        me,
        name=profile.get("name", {}).get("full_name"),
        email=next(iter(profile.get("emails", {}).get("emails", [])), "").lower(),
        facebook=handle,
        bio=profile.get("intro_bio", {}).get("name"),
        location=profile.get("current_city", {}).get("name"),
        education="; ".join(schools),
    )
    for post in parts.get("post", []):
        attached = {
            k: v for some in post.get("attachments", []) for one in some.get("data", []) for k, v in one.items()
        }
        words = [item["post"] for item in post.get("data", []) if "post" in item]
        words += [attached.get("media", {}).get("description"), attached.get("life_event", {}).get("title")]
        words += [attached.get("text"), attached.get("external_context", {}).get("url")]
        kind = "photo" if "media" in attached else "link" if "external_context" in attached else "post"
        found.post(me, kind, " ".join(dict.fromkeys(filter(None, words))), post.get("timestamp"))
    for comment in parts.get("comment", []):
        for item in comment.get("data", []):
            found.post(me, "comment", item.get("comment", {}).get("comment", ""), comment.get("timestamp"))
    for relation in ("follows", "likes"):
        for record in parts.get(relation, []):
            name = _name_in(record)
            found.link(me, relation, name, name if relation == "likes" else None)
    if not (found.posts or found.links):
        report.note("no posts, friends, pages or groups were found in it; if it has some, their layout is not known")
    return found


def _name_in(record: dict[str, Any]) -> str:
    """The friend, page or group that a record is about."""
    names = [one.get("name") for one in (record, *record.get("data", []))]
    names += [pair.get("value") for pair in record.get("label_values", []) if pair.get("label") == "Name"]
    names += _JOINED.findall(record.get("title", ""))
    return next(filter(None, names), "")


def _mended(value: object) -> object:
    """Facebook writes each byte of a character as a character of its own, and a mention as @[id:2048:Name]."""
    if not isinstance(value, str):
        return value
    with suppress(UnicodeError):
        value = value.encode("latin-1").decode()
    return re.sub(r"@\[\d+:\d+:([^]]*)\]", r"\1", value)
