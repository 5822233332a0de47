"""The pool's own columns, such as name, email and label, from the cells of a sheet."""

import re
from collections import defaultdict

import pandas as pd

from core.errors import InputError
from core.pool import COLUMNS, FACTORS, NETWORKS, handles
from core.pool.dates import starts_with_date
from core.pool.merging import LISTS
from core.pool.tags import union
from core.readers.account import Report
from core.readers.activity import clean_ids, keywords
from core.readers.columns import plain
from core.readers.roles import AMOUNT, EMAIL, VOLUNTEER_TAG, volunteer_tagged
from core.readers.stops import STOP_ROLES

_YES = (
    r"(yes|y|yeah|yep|ja|oui|s[ií]|sim)\b.*|j|t|true|wahr|vrai|verdadero|x|on|checked|ticked|[✓✔☑✅]\W*"
    r"|(in)?active|current|former|past|lapsed|retired|volunteer(ed)?"
)
_NO = r"(no|n|nope|nein|non|não|never)([ ,.!].*)?"
_UNTICKED = r"f|false|falsch|faux|falso|0+([.,:]0+)*(e[+-]?\d+)?( ?(h|hrs?|hours?))?|off|unchecked|unticked|☐"
_UNKNOWN = r"n/?a|#n/a|null|none|nan|unknown|\\n|[-–—?]+|tbd"
_NOT_YET = r"prospect(ive)?|new sign up|interested|applicant|pending|maybe|not yet"
_DEFUSED = r"^'([\s\pZ\pC]*[=+\-@＝＋－＠]|[\t\r])"
_GENERATION = r"(?i)([js]n?r|ii|iii|iv)\.?"


def read_values(frame: pd.DataFrame, report: Report, is_pool: bool) -> pd.DataFrame:
    """The pool's own columns, from whichever of the sheet's columns have their roles."""
    blank = pd.Series(index=frame.index, dtype="str")
    found = dict.fromkeys(("person_id", "first_name", "last_name", *COLUMNS["people"]), blank)

    def fill(role: str, values: pd.Series) -> None:
        values = values.astype("str").reindex(frame.index)
        found[role] = found[role].fillna(values).mask(values == "yes", values)

    for header, role in sorted(report.roles.items(), key=lambda item: item[1] == "website"):
        cells = frame[header].dropna()
        if role in (*FACTORS, *STOP_ROLES, "ignore") or cells.empty:
            continue
        if role == "person_id":
            fill(role, _ids(cells, header, report))
            continue
        cells = undefused(cells)
        cells = cells[~cells.str.fullmatch(_UNKNOWN, case=False) | (role.endswith("name") & cells.str.istitle())]
        lower = keywords(cells)
        if role in (*NETWORKS, "website"):
            for network, accounts in _accounts(cells, role, header, report).items():
                fill(network, pd.Series(accounts))
        elif role == "volunteer":
            contract = header == "volunteer" or (plain(header) == "volunteer" and is_pool)
            fill(role, _label(lower, header, contract, report))
        elif role == "organisation":
            fill(role, _yes_where(lower.str.fullmatch("organi[sz]ation|company|business|household|yes|y|true|1|x")))
        elif role == "email":
            odd = ~lower.str.fullmatch(EMAIL)
            emails = lower.mask(odd, lower[odd].str.extract(f"({EMAIL})")[0])
            report.add("repaired", f"“{header}” is not an email address, and is left blank", cells.index[emails.isna()])
            fill(role, emails.astype("str").str.lstrip("'"))
        elif role == "connections":
            numbers = lower.str.replace(r"[,.'’ ](?=\d{3}\b)|\+$", "", regex=True).str.replace(",", ".")
            counts = pd.to_numeric(numbers, errors="coerce").astype(float).where(lambda n: n.between(0, 1e12))
            report.add("repaired", f"“{header}” is not a count, and is left blank", cells.index[counts.isna()])
            fill(role, counts.dropna().round().astype(int))
        else:
            fill(role, cells.map(lambda cell: union([cell]) or None) if role in LISTS else cells)
    for header in volunteer_tagged(frame) if "volunteer" not in report.roles.values() else ():
        if report.roles[header] in FACTORS:
            fill("volunteer", _yes_where(frame[header].str.contains(VOLUNTEER_TAG)))
            report.note(f"who has volunteered is read from the Volunteer tag in “{header}”")
    full = found.pop("first_name").fillna("") + " " + found.pop("last_name").fillna("")
    for header in [header for header in frame if plain(header) in ("suffix", "name suffix", "individual suffix")]:
        full += " " + frame[header].where(frame[header].str.fullmatch(_GENERATION)).fillna("")
    full = full.str.strip()
    found["name"] = found["name"].fillna(full.mask(full == "")).str.replace(r"\s+", " ", regex=True)
    return pd.DataFrame(found)


def undefused(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.match(_DEFUSED), cells.str.removeprefix("'"))


def _yes_where(mask: pd.Series) -> pd.Series:
    return pd.Series("yes", mask.index[mask], "str")


def _ids(cells: pd.Series, header: str, report: Report) -> pd.Series:
    rounded = cells.str.fullmatch(r"\d([.,]\d+)?[eE]\+\d\d")
    if rounded.any():
        raise InputError(
            f"{report.name}, row {rounded.idxmax()}, column “{header}”: a spreadsheet has rounded the id to "
            f"{cells[rounded].iloc[0]}. Export the file again, and keep that column as text."
        )
    return clean_ids(cells)


def _label(cells: pd.Series, header: str, contract: bool, report: Report) -> pd.Series:
    """Yes, no or unknown. A box that nobody ticked is no refusal, except in a pool's own `volunteer` column."""
    tagged = cells.str.contains(VOLUNTEER_TAG)
    if tagged.any() and "volunteer" not in header.lower():
        return _yes_where(tagged)
    unticked = cells.str.fullmatch(_UNTICKED)
    dated = cells.isin(list(filter(starts_with_date, cells.unique().tolist())))
    yes = tagged | dated | cells.str.fullmatch(rf"{_YES}|-1|{AMOUNT}") & ~unticked
    no = cells.str.fullmatch(_NO) | (unticked & contract)
    unclear = ~(yes | no | unticked | cells.str.fullmatch(_NOT_YET))
    report.add("repaired", f"“{header}” is neither yes nor no, and is taken as unknown", cells.index[unclear])
    if unticked.any() and not contract:
        report.note(f"in “{header}”, unticked or zero is taken as unknown, not as a refusal")
    return pd.Series(index=cells.index, dtype="str").mask(no, "no").mask(yes, "yes")


def _accounts(cells: pd.Series, role: str, header: str, report: Report) -> dict[str, dict[int, str]]:
    """Handles by network and row. A link goes to its own network, whichever column it stands in."""
    accounts: dict[str, dict[int, str]] = defaultdict(dict)
    unread = []
    for row, cell in cells.astype(object).to_dict().items():
        if role != "website" and (handle := handles.parse(cell, role)):
            accounts[role][row] = handle
            continue
        parts = re.split(r"[\s,;|]+", cell)
        found = [account for part in parts if (account := handles.recognise(part))]
        if not found and role == "website" and (cell[0] == "@" or re.search("handle|^user|^screen", plain(header))):
            found = [(n, handle) for n in ("twitter", "mastodon", "bluesky") if (handle := handles.parse(cell, n))][:1]
        elif not found and role != "website" and cell[0] == "@" and (handle := handles.parse(parts[0], role)):
            found = [(role, handle)]
        for network, handle in found:
            accounts[network].setdefault(row, handle)
        if not found and role != "website":
            unread.append(row)
    report.add("repaired", f"“{header}” is not a handle or profile link, and is left blank", unread)
    return accounts
