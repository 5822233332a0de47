"""One person's LinkedIn export. File names change and are translated, so files are known by their headers."""

import csv
import io
import re

from core.pool import handles
from core.pool.identity import derived_id
from core.readers.account import Report
from core.readers.files import File
from core.readers.gathered import Gathered

_HEADERS = {
    "profile": "First Name,Last Name,Maiden Name,",
    "education": "School Name,Start Date,",
    "position": "Company Name,Title,Description,",
    "volunteering": "Company Name,Role,Cause,",
    "post": "Date,ShareLink,ShareCommentary,",
    "comment": "Date,Link,Message",
    "company": "Organization,Followed On",
    "email": "Email Address,Confirmed,Primary",
    "language": "Name,Proficiency",
    "honor": "Title,Description,Issued On",
    "certificate": "Name,Url,Authority,",
    "project": "Title,Description,Url,Started On",
    "publication": "Name,Published On,Description,",
}
# These could as well be a list of people, so they count only beside one of the above.
_COMPANIONS = {"skill": "Name\n", "connection": "Notes:\n", "cause": "Supported Cause"}
_POSTS = {
    "position": ("position", "Title", "Company Name", "Description"),
    "volunteering": ("volunteering", "Role", "Company Name", "Cause", "Description"),
    "post": ("post", "ShareCommentary", "SharedUrl"),
    "comment": ("comment", "Message"),
    "honor": ("summary", "Title", "Description"),
    "project": ("summary", "Title", "Description"),
    "publication": ("summary", "Name", "Description"),
    "certificate": ("skills", "Name"),
}


def section(file: File, headers: dict[str, str] = _HEADERS) -> str | None:
    """Which part of an export this is, from no more than the start of its first line."""
    start = re.sub(r'["\r]', "", file.load(60).decode("ascii", "ignore")) if file.suffix == ".csv" else ""
    return next((name for name, header in headers.items() if start.startswith(header)), None)


def companion(file: File) -> str | None:
    if re.match(r"(?i)connections", file.name.stem):
        return "connection"
    return section(file, _COMPANIONS)


def read_export(files: list[File], report: Report) -> Gathered:
    parts: dict[str, list[dict[str, str]]] = {}
    for file in files:
        name = section(file) or companion(file) or ""
        text = re.sub(r"(?s)\ANotes:.*?\n(?=First Name)", "", file.text())
        # Comments put a backslash before a quotation mark; the other files double it.
        text = re.sub(r'\\(["\\])', lambda m: m[1] * (1 + (m[1] == '"')), text) if name == "comment" else text
        parts.setdefault(name, []).extend(csv.DictReader(io.StringIO(text, newline=""), restval=""))
    found, profile = Gathered("linkedin", report), (parts.get("profile") or [{}])[0]
    emails = sorted(parts.get("email", []), key=lambda row: row["Primary"] != "Yes")
    email = emails[0]["Email Address"].lower() if emails else ""
    me = derived_id(f"email:{email}" if email else repr(profile or parts))
    schools = [_joined(row, "Degree Name", "School Name", between=", ") for row in parts.get("education", [])]
    filled = {"summary": profile.get("Summary"), "interest": parts.get("company") or parts.get("cause")}
    filled |= {name: parts.get(name) for name in ("language", "education", "skill", "honor")}
    found.person(
        me,
        name=_joined(profile, "First Name", "Last Name", between=" "),
        email=email,
        bio=profile.get("Headline"),
        location=profile.get("Geo Location"),
        twitter=handles.parse(profile.get("Twitter Handles", "").strip("[]").split(",")[0], "twitter"),
        education="; ".join(schools),
        connections=len(parts.get("connection", [])),
        profile_sections="; ".join(name for name, value in filled.items() if value),
    )
    skills, causes = ([next(iter(row.values())) for row in parts.get(name, [])] for name in ("skill", "cause"))
    lists = [("summary", profile.get("Summary", "")), ("summary", ", ".join(causes)), ("skills", ", ".join(skills))]
    for kind, text in lists:
        if text:
            found.post(me, kind, text)
    for name, (kind, *columns) in _POSTS.items():
        for row in parts.get(name, []):
            # A cause is a code such as "socialServices".
            row["Cause"] = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", row.get("Cause", "")).lower()
            when, url = row.get("Date") or row.get("Started On"), row.get("ShareLink") or row.get("Link")
            found.post(me, kind, _joined(row, *columns), when, url)
    for row in parts.get("company", []):
        found.link(me, "likes", row["Organization"], row["Organization"])
    for row in parts.get("connection", []):
        target = handles.parse(row.get("URL", ""), "linkedin") or _joined(row, "First Name", "Last Name", between=" ")
        found.link(me, "follows", target, _joined(row, "Position", "Company"))
    if "connection" in parts:
        report.note("connections count as its owner's circle; to rank them instead, give Connections.csv on its own")
    return found


def _joined(row: dict[str, str], *columns: str, between: str = ". ") -> str:
    return between.join(filter(None, (row.get(column, "").strip() for column in columns)))
