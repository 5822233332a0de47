"""Who a sheet says must not be contacted: by a column's header, by the words in a cell, or by the sheet's own name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.pool.contact import ALL, EMAIL, GONE, PHONE
from core.pool.tables import STOP_DETAILS
from core.pool.tags import SEPARATOR, TAG_WORDS
from core.readers.stop_words import (
    answer_stops,
    has_shorthand,
    header_sense,
    says_only_stop,
    spoken,
    stem,
    stop_in,
    worth_reading,
)

# For each role, the channel that it is about and whether a yes means stop.
STOP_ROLES = {
    "do_not_contact": (ALL, True),
    "do_not_email": (EMAIL, True),
    "do_not_phone": (PHONE, True),
    "deceased": (GONE, True),
    "may_contact": (ALL, False),
    "may_email": (EMAIL, False),
    "may_phone": (PHONE, False),
    "living": (GONE, False),
}
_STATUS_HEADER = re.compile(
    rf"\b({TAG_WORDS}|\w*status|state|stage|type|roles?|codes?|flags?|preferences?|prefs?|restrictions?|solicit\w*"
    r"|suppress\w*|communications?|exclusions?|outcome|disposition|statut|etat|estado|situacion|merkmale?)\b"
)
_NOTES_HEADER = re.compile(r"\b(notes?|comments?|remarks?|memo|notiz\w*|bemerkung\w*|remarques?|notas?|observa\w+)\b")
# These hold what a person wrote or is called, where "died" or "opt out" is a subject like any other.
_UNREAD_ROLES = {"person_id", "bio", "expertise", "location", "education"}
_NAME_ROLES = {"name", "first_name", "last_name"}
_LEFT_OUT = r"\b(without|excl\w*|except|minus|less|but|incl\w*|with|ohne|mit|sans|avec|sin|con)\b|\bremoved$"


@lru_cache(1 << 12)
def stop_role(header: str) -> str | None:
    """The role of a column whose header speaks of opting out, or of consent."""
    sense = header_sense(header)
    return next((role for role, meaning in STOP_ROLES.items() if meaning == sense), None)


def read_stops(
    frame: pd.DataFrame, roles: Mapping[str, str], picked: Mapping[str, Collection[str]], name: str = ""
) -> pd.DataFrame:
    """The `channel`, `source` and `value` of each stop, indexed by its row of the sheet.

    `picked` has, for some columns, the values that the user says mean stop. `name` is the sheet's or the file's,
    and says nothing if its `name_source` is in `picked`.
    """
    headers = [header for header in frame if header in picked or not _is_postal(header, roles)]
    closing = _stopping_cells({header: frame[header] for header in headers}, roles, picked)
    nothing = _rows(pd.Series(index=frame.index[:0], dtype="str"), {})
    found = {header: _rows(frame[header], channels) if channels else nothing for header, channels in closing.items()}
    parts = [nothing, *(stops for stops in found.values() if len(stops))]
    channel = _named_channel(name, frame, roles, {header: stops["channel"] for header, stops in found.items()})
    if channel and name_source(name) not in picked:
        parts.append(pd.DataFrame({"channel": channel, "source": name_source(name)}, frame.index))
    return pd.concat(parts)


def column_stops(cells: pd.Series, role: str, picked: Collection[str] | None = None) -> pd.DataFrame:
    """As `read_stops`, for one column. A cell with several stops in it gives a row for each channel."""
    return _rows(cells, _stopping_in(cells, role, picked))


def _rows(cells: pd.Series, channels: Mapping[str, set[str]]) -> pd.DataFrame:
    stopped = cells[cells.isin(list(channels))]
    closed = stopped.astype(object).map(lambda cell: sorted(channels[cell]))
    return pd.DataFrame({"channel": closed, "source": cells.name, "value": stopped}).explode("channel").astype("str")


def with_details(stops: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    """The stops with the id, name and addresses that their rows have in `people`, as `Pool.stops` holds them."""
    return stops.join(people[["person_id", *STOP_DETAILS]], how="inner").reset_index(drop=True)


def values_of(cells: pd.Series, role: str, picked: Collection[str] | None = None) -> pd.DataFrame:
    """A column's values in lower case, the commonest first: in how many `rows` each is, and whether it `stops`."""
    rows = Counter[str]()
    for cell, count in cells.value_counts().items():
        rows.update(dict.fromkeys(map(str.lower, _items_of(cell, role)), count))
    read = _reader(str(cells.name), role, picked)
    stopping = _stopping_in(cells, role, picked)
    stops = {item.lower() for cell in stopping for item in _items_of(cell, role) if read(item)}
    table = pd.DataFrame(rows.most_common(), columns=["value", "rows"]).set_index("value")
    return table.assign(stops=table.index.isin(stops))


def name_source(name: str) -> str:
    return f"{name} (the name of a file or sheet)"


def named_stop(name: str) -> str | None:
    """The channel that the name of a file or sheet closes, as "Unsubscribed" does and "All but unsubscribed" not."""
    words = spoken(name)
    # Mailchimp's word for bounced addresses is also everybody's word for a list that they have tidied.
    if re.search(r"\bcleaned\b", words) and not re.match(r"cleaned (members|email|segment)\b", words):
        return None
    if re.search(_LEFT_OUT, words) and not says_only_stop(words):
        return None
    return stop_in(words, anywhere=True, weak=True)


def _stopping_cells(
    columns: Mapping[str, pd.Series], roles: Mapping[str, str], picked: Mapping[str, Collection[str]]
) -> dict[str, dict[str, set[str]]]:
    """For each column, the channels that each different cell closes, for the cells that close any."""
    about_stops = {header for header in columns if header in picked or roles[header] in STOP_ROLES}
    # A column that reads as opt-outs has another role only if the user has said so.
    others = [header for header in columns if header not in about_stops and not stop_role(header)]
    to_read = _suspects({header: columns[header] for header in others if roles[header] not in _UNREAD_ROLES})
    to_read |= {header: columns[header].unique().dropna().tolist() for header in about_stops}
    return {header: _channels(to_read.get(header, []), header, roles[header], picked.get(header)) for header in columns}


def _stopping_in(cells: pd.Series, role: str, picked: Collection[str] | None) -> dict[str, set[str]]:
    header = str(cells.name)
    return _stopping_cells({header: cells}, {header: role}, {} if picked is None else {header: picked})[header]


def _suspects(columns: Mapping[str, pd.Series]) -> dict[str, list[str]]:
    """Each column's different cells that are worth reading. All are sifted at once, as the sieve is slow to set up."""
    distinct = [pc.unique(pa.array(cells.array, pa.large_string())).drop_null() for cells in columns.values()]
    texts = pd.Series(pa.chunked_array(distinct, pa.large_string()).combine_chunks(), dtype="str")
    headers = np.repeat(np.array(list(columns), object), [len(cells) for cells in distinct])
    is_suspect = worth_reading(texts)
    suspects = defaultdict(list)
    for header, cell in zip(headers[is_suspect], texts[is_suspect].tolist(), strict=True):
        suspects[header].append(cell)
    return dict(suspects)


def _channels(cells: list[str], header: str, role: str, picked: Collection[str] | None) -> dict[str, set[str]]:
    read = _reader(header, role, picked)
    found = {cell: {read(item) for item in _items_of(cell, role)} for cell in cells}
    return {cell: {*filter(None, channels)} for cell, channels in found.items() if any(channels)}


def _items_of(cell: str, role: str) -> list[str]:
    """The values in a cell. An answer under a header of opt-outs is one value."""
    items = [cell] if role in STOP_ROLES else re.split(SEPARATOR, cell)
    return [item.strip('" \t\r') for item in items if item.strip('" \t\r')]


def _reader(header: str, role: str, picked: Collection[str] | None) -> Callable[[str], str | None]:
    """A function from one value to the channel that it closes, if any."""
    read = _usual_reader(header, role)
    if picked is None:
        return read
    stopping, channel = set(picked), STOP_ROLES.get(role, (ALL,))[0]
    return lambda item: (read(item) or channel) if item.lower() in stopping else None


def _usual_reader(header: str, role: str) -> Callable[[str], str | None]:
    if role in STOP_ROLES:
        return partial(_answer_channel, *STOP_ROLES[role])
    words = spoken(header)
    is_status = bool(_STATUS_HEADER.search(words))
    is_notes = bool(_NOTES_HEADER.search(words))
    anywhere = is_status or is_notes or role in _NAME_ROLES or role == "email"
    about_phone = is_status and bool(re.search(r"phone|\bsms\b", words))

    def read(item: str) -> str | None:
        if role == "email":
            item = re.sub(r"\S+@\S+", "", item)
        said = spoken(item)
        channel = stop_in(said, anywhere, weak=is_status or (is_notes and has_shorthand(said)))
        return PHONE if about_phone and channel in (ALL, EMAIL) else channel

    return read


def _answer_channel(channel: str, yes_stops: bool, cell: str) -> str | None:
    words = spoken(cell) or ("" if re.fullmatch(r"[-–—?.\s]+", cell) else "yes")
    said = stop_in(words, anywhere=True, weak=True)
    if said == GONE or (said and channel == ALL and not yes_stops):
        return said
    return channel if said or answer_stops(words, yes_stops) else None


def _is_postal(header: str, roles: Mapping[str, str]) -> bool:
    """Beside a column for email, "Do not mail" means letters. Alone, it may mean either."""
    is_mail = re.search(r"(?<!e )\bmail(ings?)?$", spoken(header)) and roles[header] == "do_not_contact"
    return bool(is_mail) and not {"do_not_email", "may_email"}.isdisjoint(roles.values())


def _named_channel(
    name: str, frame: pd.DataFrame, roles: Mapping[str, str], found: Mapping[str, pd.Series]
) -> str | None:
    """The channel that a sheet's name closes for all its rows, unless its columns say who is meant and who is not."""
    channel = named_stop(name)
    if channel is None:
        return None
    # "Unsubscribed" is sure, and only a column with that very word can say otherwise. "Opt-outs by region" is less so.
    is_sure = says_only_stop(spoken(name)) and " by " not in spoken(name)
    for header, rows in found.items():
        about = {*rows, STOP_ROLES.get(roles[header], ("",))[0]}
        is_related = channel in about or (channel in (ALL, EMAIL) and not about.isdisjoint([ALL, EMAIL]))
        some_are_free = rows.index.nunique() < len(frame)
        if is_related and some_are_free and (not is_sure or _same_matter(name, frame[header], rows)):
            return None
    return channel


def _same_matter(name: str, cells: pd.Series, stopped: pd.Series) -> bool:
    """Whether a column's header, or a cell that it stops, has the very words that stop in a sheet's name."""
    texts = [str(cells.name), *cells[stopped.index].unique().tolist()]
    return len(stopped) > 0 and any(stem(spoken(name)) == stem(spoken(text)) for text in texts)
