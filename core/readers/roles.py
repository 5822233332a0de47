"""Each column's role, guessed from its header and its cells, and which of the user's own columns may count."""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.pool import FACTORS, handles
from core.pool.tags import TAG_WORDS, has_several_tags
from core.readers.columns import alias, plain

EMAIL = r"[\w.%+'-]+@(?:[\w-]+\.)+\w\w+"
DATE = r"\d{4}-\d\d-\d\d.*|\d\d?[/.-]\d\d?[/.-]\d\d.*|\d\d? [A-Za-z]{3,9} \d{4}"
VOLUNTEER_TAG = r'(?i)(?:^|[;,|:"])\s*(?:(?:past|former|current|active) )?volunteers?\s*(?:$|[;,|:"])'
TAG_HEADER = rf".*\b({TAG_WORDS}|roles?|type|status)\b.*"
GIVES_AWAY = "it gives away who has volunteered"
SENSITIVE = "it is sensitive"
_ONE_COLUMN = {"person_id", "name", "first_name", "last_name", "location", "education", "connections", "gender"}
_SAMPLE = 500

# The first pattern found among a header's words decides: a factor, or the reason for staying out.
_BY_HEADER = {
    r"religio\w*|faith|church|parish|denomination|ethnic\w*|race|racial|caste|nationality|citizenship|immigra\w+|party"
    r"|politic\w*|vot(er|ing|ed?)|support level|union|health|medical|medication|disab\w+|diagnos\w+|allerg\w+|diet\w*"
    r"|accessibility|access needs|pregnan\w+|sexual\w*|orientation|lgbt\w*|gender|sex|pronouns?|marital|spouse|age|born"
    r"|birth\w*|dob|criminal|convict\w+|dbs|background check|income|salary|wealth|ssn|passport|salutation"
    r"|prefix": SENSITIVE,
    r"notes?|comments?|remarks?|memo|private|confidential|internal|password": "it holds private notes",
    r"volunteer\w* (skills?|interests?)": "personal",
    r"(employment|work) status": "demographics",
    r"volunteer\w*|vol|shifts?|hours|status|stage|onboard\w+|induct\w+|outreach|outcome|label": GIVES_AWAY,
    r"ids?|uid|uuid|guid|leid|euid|key|ref|reference|code|token|hash|owner|username|by": "it is an identifier",
    r"\w*phone\d?|mobile|cell|fax|tel|e ?mail\d?|address\d?|street|zip|post ?code|postal|ip|latitude|longitude|gmtoff"
    r"|dstoff|time ?zone|cc|photo|greeting|addressee|suffix|nick ?name|file as|emergency|instagram|do not|opt ?in"
    r"|(middle|additional|maiden|sort|first|last|given|family|display|full|legal|preferred|household) name"
    r"|^name|communication|mail format": "it holds contact details",
    r"date|timestamp|time$|created|modified|updated|changed|connected on|show boosts|notify|rank|score|rating": (
        "it is record-keeping"
    ),
    r"amount|donations?|gifts?|giving|pledged?s?": "it is about money given",
    r"job|title|position|occupation|profession|employer|company|organi[sz]ation|account name|department|industry"
    r"|sector|school|university|languages?|city|town|state|county|region|country|neighbou?rhood": "demographics",
    r"skills?|interests?|interested|hobb\w+|causes?|passions?|availability|experience|why|motivation": "personal",
    r"tags?|groups?|labels|lists?|events?|attend\w+|campaigns?|member\w*|segments?|clubs?|committees?|source"
    r"|referr\w+|heard?|newsletter|petitions?|donor": "activators",
}
_SENSITIVE_VALUES = (
    r"(?i)christian|catholic|protestant|muslim|jewish|hindu|sikh|buddhist|atheist|democrat|republican|labour"
    r"|conservative|gay|lesbian|bisexual|heterosexual|straight|lgbtq?\+?|transgender|(fe)?male|m|f|(wo)?man|mrs?\.?|ms\.?"
    r"|(white|black|asian)( british)?|hispanic|latin[oax]|caucasian|african american|disabled|married|divorced|widowed"
)


def guess_roles(frame: pd.DataFrame, chosen: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Each header's role, and why those with the role "ignore" stay out. What the user has `chosen` comes first."""
    picks = {plain(header): role for header, role in chosen.items()}
    roles = {header: chosen.get(header, picks[plain(header)]) for header in frame if plain(header) in picks}
    left_out = {header: "you chose so" for header, role in roles.items() if role == "ignore"}
    samples = {header: _sample(frame[header]) for header in frame}
    named = defaultdict(list)
    for header in frame:
        if header not in roles and (found := alias(header)):
            named[found[0]].append((samples[header].empty, found[1], header))
    for role, offers in named.items():
        headers = [header for *_, header in sorted(offers, key=lambda offer: offer[:2])]
        single = role in _ONE_COLUMN or (role == "volunteer" and min(offers)[1] < 2)
        if role not in picks.values() or not (single or role == "volunteer"):
            roles |= dict.fromkeys(headers[:1] if single else headers, role)
    for header in frame:
        if header not in roles:
            verdict = _judge(header, samples[header], set(roles.values()))
            roles[header] = "ignore" if " " in verdict else verdict
            left_out |= {header: verdict} if " " in verdict else {}
    if "volunteer" not in roles.values():
        tagged = [header for header in volunteer_tagged(frame) if plain(header) not in picks]
        # Columns of several tags each stay evidence, and the label is read from them all the same.
        if not all(roles[header] in FACTORS and has_several_tags(frame[header], 0) for header in tagged):
            roles |= dict.fromkeys(tagged, "volunteer")
            left_out = {header: why for header, why in left_out.items() if header not in tagged}
    return {header: roles[header] for header in frame}, left_out


def volunteer_tagged(frame: pd.DataFrame) -> list[str]:
    """The columns in which somebody has the tag, group or status "Volunteer"."""
    headers = [header for header in frame if re.fullmatch(TAG_HEADER, plain(header))]
    return [header for header in headers if frame[header].str.contains(VOLUNTEER_TAG).any()]


def _sample(cells: pd.Series) -> pd.Series:
    """Filled cells from all over the column; the same ones whatever the order of the rows."""
    cells = cells.dropna()
    return cells.sort_values().iloc[:: len(cells) // _SAMPLE + 1] if len(cells) else cells


def _judge(header: str, cells: pd.Series, taken: set[str]) -> str:
    """A role for a column that has no known header, or the reason why it stays out."""
    if cells.empty:
        return "it is empty"
    words = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    verdict = next((v for pattern, v in _BY_HEADER.items() if re.search(rf"\b({pattern})\b", words)), None)

    def mostly(pattern: str, share: float = 0.5) -> bool:
        return bool(cells.str.fullmatch(pattern).mean() > share)

    if mostly(EMAIL):
        return "it holds contact details" if "email" in taken or re.search("emergency|owner| by", words) else "email"
    if verdict is None and np.mean([bool(handles.recognise(cell)) or cell[0] == "@" for cell in cells]) > 0.3:
        return "website"
    if words in ("username", "screen name") and not taken & {"person_id", "name", "first_name", "email"}:
        return "website"
    if re.fullmatch(r"column \d+", words):
        return "it has no header"
    if verdict and " " in verdict:
        return verdict
    if mostly(_SENSITIVE_VALUES, 0.3):
        return SENSITIVE
    if mostly(DATE):
        return "it is record-keeping"
    if mostly(r"\+?[\d ()./-]{7,}|https?://\S+"):
        return "it holds contact details"
    if verdict is None and cells.is_unique and len(cells) > 2 and mostly(r"\S*\d\S*"):
        return "it is an identifier"
    return verdict or "personal"
