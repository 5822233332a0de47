"""One person's Facebook export, as JSON. Its folders move from year to year, so files are known by name."""

import json
import re
from contextlib import suppress
from typing import Any

from core.errors import InputError
from core.pool import handles
from core.pool.merging import derived_id
from core.readers.account import Report
from core.readers.files import File
from core.readers.gathered import Gathered

_MEMBERS = {
    "profile": "profile_information",
    "post": r"your_posts(__check_ins__photos_and_videos)?_\d+",
    "comment": "comments",
    "follows": "your_friends|who_you.ve_followed",
    "likes": "pages_you.ve_liked|pages_and_profiles_you_follow|your_group_membership_activity",
}


def section(file: File) -> str | None:
    return next((name for name, stem in _MEMBERS.items() if re.fullmatch(rf"({stem})\.json", file.name.name)), None)


def read_export(files: list[File], report: Report) -> Gathered:
    parts: dict[str, list[dict[str, Any]]] = {}
    for file in files:
        try:
            content = json.loads(file.text(), object_hook=lambda record: {k: _mended(v) for k, v in record.items()})
        except ValueError as error:
            raise InputError(f"{file.name} is cut short or damaged. Ask for the export again.") from error
        if isinstance(content, dict) and len(content) == 1:
            (content,) = content.values()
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
            labelled = [
                {"name": pair.get("value")} for pair in record.get("label_values", []) if pair.get("label") == "Name"
            ]
            name = next((one["name"] for one in (record, *record.get("data", []), *labelled) if one.get("name")), "")
            found.link(me, relation, name, name if relation == "likes" else None)
    return found


def _mended(value: object) -> object:
    """Facebook writes each byte of a character as a character of its own, and a mention as @[id:2048:Name]."""
    if not isinstance(value, str):
        return value
    with suppress(UnicodeError):
        value = value.encode("latin-1").decode()
    return re.sub(r"@\[\d+:\d+:([^]]*)\]", r"\1", value)
