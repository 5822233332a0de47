"""Each column's role, guessed from its header and its cells, and which of the user's own columns may count."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.pool import FACTORS, handles
from core.pool.tags import TAG_WORDS, has_several_tags
from core.readers.columns import WHO_IS_LISTED, alias, plain
from core.readers.kinds import CONTACT_DETAILS, MANY, MOST, UNRECOGNISED, header_kind, kind_of, share
from core.readers.stop_words import spoken

EMAIL = r"[\w.%+'-]+@(?:[\w-]+\.)+\w\w+"
VOLUNTEER_TAG = r'(?i)(?:^|[;,|:"])\s*(?:(?:past|former|current|active) )?volunteers?\s*(?:$|[;,|:"])'
AMOUNT = r"\d[\d.,' ]*([eE][+-]?\d+)?( ?(h|hrs?|hours?))?|\d+:\d\d(:\d\d)?"
OTHER_FACTOR = "personal"  # under which a column counts that is not recognised
_TAG_HEADER = rf".*\b({TAG_WORDS}|roles?|type|status)\b.*"
_SERVICE_HEADER = (
    r"((total|life ?time|life|ytd|all time|service|logged|completed|number of|no of|num) )*(hours|hrs|shifts)"
    r"( (served|worked|logged|completed|done|given|total|count|ytd|to date|(this|last) year|(in )?\d{4}))*"
    r"|(geleistete )?stunden|einsatze|heures( effectuees)?|horas( realizadas)?"
)
_ONE_COLUMN = {"person_id", "name", "first_name", "last_name", "location", "education", "connections", "gender"}
_SAMPLE = 500


def guess_roles(
    frame: pd.DataFrame, chosen: Mapping[str, str], use_other_columns: bool = False
) -> tuple[dict[str, str], dict[str, str]]:
    """Each header's role, and why those with the role "ignore" stay out. What the user has `chosen` comes first.

    With `use_other_columns`, those count which would stay out only because they are not recognised.
    """
    picks = {plain(header): role for header, role in chosen.items()}
    roles = {header: chosen.get(header, picks[plain(header)]) for header in frame if plain(header) in picks}
    left_out = {header: "you chose so" for header, role in roles.items() if role == "ignore"}
    open_columns = {header: cells for header, cells in frame.items() if header not in roles}
    roles |= _by_alias(open_columns, set(picks.values()))
    taken = set(roles.values())
    for header in [header for header in open_columns if header not in roles]:
        sample = _sample(open_columns[header])
        if role := _by_cells(header, sample, taken):
            roles[header] = role
            taken.add(role)
            continue
        kind = _kind(header, sample)
        if kind == UNRECOGNISED and use_other_columns:
            kind = OTHER_FACTOR
        if kind in FACTORS:
            roles[header] = kind
        else:
            roles[header], left_out[header] = "ignore", kind
    for header in _label_columns(frame, roles, open_columns) if "volunteer" not in roles.values() else ():
        roles[header] = "volunteer"
        left_out.pop(header, None)
    return {header: roles[header] for header in frame}, left_out


def on_offer(
    frame: pd.DataFrame, roles: Mapping[str, str], left_out: Mapping[str, str], chosen: Mapping[str, str]
) -> list[str]:
    """The columns that are not recognised: those that wait for the user, and those already switched on or off."""
    decided = [header for header in frame if header in chosen and roles[header] in (*FACTORS, "ignore")]
    reasons = {**left_out, **dict.fromkeys(decided), **guess_roles(frame[decided], {})[1]}
    return [header for header in frame if reasons.get(header) == UNRECOGNISED]


def volunteer_tagged(frame: pd.DataFrame) -> list[str]:
    """The columns in which somebody has the tag, group or status "Volunteer"."""
    headers = [header for header in frame if re.fullmatch(_TAG_HEADER, plain(header))]
    return [header for header in headers if frame[header].str.contains(VOLUNTEER_TAG).any()]


def _sample(cells: pd.Series) -> Counter[str]:
    """Filled cells from all over the column; the same ones whatever the order of the rows."""
    tally = pc.value_counts(pa.array(cells.array))
    tally = tally.filter(tally.field("values").is_valid()).sort(by="values")
    ends = tally.field("counts").to_numpy().cumsum()
    total = ends.max(initial=0)
    places = np.arange(0, total, total // _SAMPLE + 1)
    drawn, times = np.unique(np.searchsorted(ends, places, "right"), return_counts=True)
    return Counter(dict(zip(tally.field("values").take(drawn).to_pylist(), times.tolist(), strict=True)))


def _by_alias(columns: Mapping[str, pd.Series], picked: set[str]) -> dict[str, str]:
    """The roles that headers name. Where only one column can have a role, the best of them gets it."""
    named = defaultdict(list)
    for header, cells in columns.items():
        if found := alias(header):
            role, place = found
            named[role].append((cells.count() == 0, place, header))
    roles: dict[str, str] = {}
    for role, offers in named.items():
        headers = [header for *_, header in sorted(offers, key=lambda offer: offer[:2])]
        single = role in _ONE_COLUMN or (role == "volunteer" and min(offers)[1] < 2)
        if role not in picked or not (single or role == "volunteer"):
            roles |= dict.fromkeys(headers[:1] if single else headers, role)
    return roles


def _by_cells(header: str, sample: Counter[str], taken: set[str]) -> str | None:
    """The role of a column of addresses or names under a header that does not say so."""
    words = plain(spoken(header))
    if not sample:
        return None
    if _holds_emails(sample):
        return None if "email" in taken or re.search("emergency|owner| by", words) else "email"
    if re.fullmatch(f"{WHO_IS_LISTED}( (full )?name)?", words) and not taken & {"name", "first_name", "last_name"}:
        return "name" if share(sample, lambda cell: " " in cell) > MOST else None
    if words in ("username", "screen name") and not taken & {"person_id", "name", "first_name", "email"}:
        return "website"
    if header_kind(header) is not None:
        return None
    return "website" if share(sample, lambda cell: cell[0] == "@" or handles.recognise(cell)) > MANY else None


def _holds_emails(sample: Counter[str]) -> bool:
    return share(sample, re.compile(EMAIL).fullmatch) > MOST


def _kind(header: str, sample: Counter[str]) -> str:
    if not sample:
        return "it is empty"
    return CONTACT_DETAILS if _holds_emails(sample) else kind_of(header, sample)


def _label_columns(frame: pd.DataFrame, roles: Mapping[str, str], open_headers: Collection[str]) -> list[str]:
    """Where no header says who has volunteered: the columns with that tag, or else those of hours or shifts served."""
    if tagged := [header for header in volunteer_tagged(frame) if header in open_headers]:
        # Columns of several tags each stay evidence, and the label is read from them all the same.
        stay = all(roles[header] in FACTORS and has_several_tags(frame[header], 0) for header in tagged)
        return [] if stay else tagged
    served = [header for header in open_headers if re.fullmatch(_SERVICE_HEADER, spoken(header))]
    return [header for header in served if share(_sample(frame[header]), re.compile(AMOUNT).fullmatch) > MOST]
