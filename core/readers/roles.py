"""Each column's role, guessed from its header and its cells, and which of the user's own columns may count."""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.pool import FACTORS, handles
from core.pool.tags import TAG_WORDS, has_several_tags
from core.readers.columns import alias, plain
from core.readers.kinds import CONTACT_DETAILS, UNRECOGNISED, header_kind, kind_of, share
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
    samples = {header: _sample(frame[header]) for header in frame if header not in roles}
    roles |= _by_alias(samples, set(picks.values()))
    for header in [header for header in samples if header not in roles]:
        if role := _by_cells(header, samples[header], set(roles.values())):
            roles[header] = role
            continue
        kind = _kind(header, samples[header])
        if kind == UNRECOGNISED and use_other_columns:
            kind = OTHER_FACTOR
        if kind in FACTORS:
            roles[header] = kind
        else:
            roles[header], left_out[header] = "ignore", kind
    for header in _label_columns(frame, roles, samples) if "volunteer" not in roles.values() else ():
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


def _sample(cells: pd.Series) -> pd.Series:
    """Filled cells from all over the column; the same ones whatever the order of the rows."""
    counts = cells.value_counts().sort_index()
    total = int(counts.sum())
    places = np.arange(0, total, total // _SAMPLE + 1)
    return pd.Series(counts.index[np.searchsorted(counts.cumsum().to_numpy(), places, "right")], dtype="str")


def _by_alias(samples: Mapping[str, pd.Series], picked: set[str]) -> dict[str, str]:
    """The roles that headers name. Where only one column can have a role, the best of them gets it."""
    named = defaultdict(list)
    for header, cells in samples.items():
        if found := alias(header):
            role, place = found
            named[role].append((cells.empty, place, header))
    roles: dict[str, str] = {}
    for role, offers in named.items():
        headers = [header for *_, header in sorted(offers, key=lambda offer: offer[:2])]
        single = role in _ONE_COLUMN or (role == "volunteer" and min(offers)[1] < 2)
        if role not in picked or not (single or role == "volunteer"):
            roles |= dict.fromkeys(headers[:1] if single else headers, role)
    return roles


def _by_cells(header: str, cells: pd.Series, taken: set[str]) -> str | None:
    """The role of a column of addresses under a header that we do not know."""
    words = plain(spoken(header))
    if cells.empty:
        return None
    if share(cells, EMAIL) > 0.5:
        return None if "email" in taken or re.search("emergency|owner| by", words) else "email"
    if words in ("username", "screen name") and not taken & {"person_id", "name", "first_name", "email"}:
        return "website"
    is_handle = {cell: cell[0] == "@" or bool(handles.recognise(cell)) for cell in cells.unique()}
    return "website" if header_kind(header) is None and cells.map(is_handle).mean() > 0.3 else None


def _kind(header: str, cells: pd.Series) -> str:
    if cells.empty:
        return "it is empty"
    return CONTACT_DETAILS if share(cells, EMAIL) > 0.5 else kind_of(header, cells)


def _label_columns(frame: pd.DataFrame, roles: Mapping[str, str], samples: Mapping[str, pd.Series]) -> list[str]:
    """Where no header says who has volunteered: the columns with that tag, or else those of hours or shifts served."""
    if tagged := [header for header in volunteer_tagged(frame) if header in samples]:
        # Columns of several tags each stay evidence, and the label is read from them all the same.
        stay = all(roles[header] in FACTORS and has_several_tags(frame[header], 0) for header in tagged)
        return [] if stay else tagged
    served = [header for header in samples if re.fullmatch(_SERVICE_HEADER, spoken(header))]
    return [header for header in served if share(samples[header], AMOUNT) > 0.5]
