"""Any sheet of people as a pool: one reader for every system's export."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import takewhile

import pandas as pd

from core.errors import InputError
from core.pool import COLUMNS, FACTORS, IDENTIFIERS, NETWORKS, Pool, handles
from core.pool.merging import LISTS, derived_id, name_words, union
from core.readers.account import Imported, Report
from core.readers.activity import clean_ids, keywords
from core.readers.collected import STATUS_HEADERS
from core.readers.columns import plain
from core.readers.files import MAX_PEOPLE, within
from core.readers.roles import DATE, EMAIL, TAG_HEADER, VOLUNTEER_TAG, guess_roles, volunteer_tagged

_YES = (
    r"(yes|y|yeah|yep|ja|oui|s[ií]|sim)\b.*|j|t|true|wahr|vrai|verdadero|x|on|checked|ticked|[✓✔☑✅]\W*"
    r"|(in)?active|current|former|past|lapsed|retired|volunteer(ed)?"
)
_NO = r"(no|n|nope|nein|non|não|never)([ ,.!].*)?"
_UNTICKED = r"f|false|falsch|faux|falso|0([.,]0+)?|off|unchecked|unticked|☐"
_UNKNOWN = r"n/?a|#n/a|null|none|nan|unknown|\\n|[-–—?]+|tbd"
_NOT_YET = r"prospect(ive)?|new sign up|interested|applicant|pending|maybe|not yet"
_GONE = r'(?i)(?:^|[;,|:"])\s*(?:deceased|do[ _-]not[ _-]contact|unsubscribed|opted[ _-]out)\s*(?:$|[;,|:"])'
_DEFUSED = r"^'([\s\pZ\pC]*[=+\-@＝＋－＠]|[\t\r])"


def read_people(frame: pd.DataFrame, report: Report, chosen: Mapping[str, str]) -> tuple[Imported, dict[str, str]]:
    """The sheet as a pool, and the id in that pool for each id that the sheet used."""
    exported = {"person_id", "rank", "score", "selected", "baseline"} <= set(frame)
    frame = _without_results(frame, report) if exported else frame
    if statuses := [header for header in STATUS_HEADERS.values() if header in frame]:
        frame = frame.drop(columns=statuses).apply(_undefused)
    report.roles, report.left_out = guess_roles(frame, chosen)
    if not set(report.roles.values()) & {"person_id", "name", "first_name", "last_name", "website", *IDENTIFIERS}:
        raise InputError(
            f"{report.name} has no column that says who each row is; its columns are {', '.join(frame.columns[:12])}. "
            "Call one of them Name, Email or person_id, or give it that role."
        )
    people = _values(frame, report, is_pool="person_id" in frame and not exported)
    nobody = people[["person_id", "name", *IDENTIFIERS]].isna().all(axis=1)
    report.add("skipped", "it has no id, name, email or usable handle", frame.index[nobody])
    people, own = people[~nobody], frame[~nobody]
    if people.empty:
        raise InputError(f"{report.name} has no row with an id, name, email or handle. Add people under its header.")
    ids = _identify(people, own, report)
    report.used = ids.nunique()
    within(report.used, MAX_PEOPLE, "people", report.name)
    # Other tables may call someone by their id or, where they have none, by their email or handle.
    called = pd.concat([people["person_id"], *(people[c][people["person_id"].isna()] for c in IDENTIFIERS)]).dropna()
    aliases = dict(zip(called[::-1].tolist(), ids[called.index][::-1].tolist(), strict=True))
    report.add("merged", "the same person as an earlier row", ids.index[ids.duplicated()])
    people, conflicts = _collapse(people.drop(columns="person_id").set_axis(pd.Index(ids)))
    own = own.set_axis(pd.Index(ids))
    evidence = {header: role for header, role in report.roles.items() if role in FACTORS}
    conflicts += _collapse(own[list(evidence)])[1]
    pool = Pool.of(people, own=own if ids.is_unique else _first(own), evidence=evidence)
    return Imported(pool, [report], conflicts), aliases


def _without_results(frame: pd.DataFrame, report: Report) -> pd.DataFrame:
    """An export of ours, less the columns that the ranking wrote and the apostrophes that defused formulas."""
    headers = list(frame)
    cut = headers.index("why") if "why" in headers else len(headers)
    ours = {"rank", "score", "selected", "baseline", "why"}
    ours |= {header for header in headers[:cut] if re.fullmatch("topic|tier|matches_cause|from_.+", header)}
    ours |= {*FACTORS, "social_pressure"} if "social_pressure" in headers[:cut] or "topic" not in frame else set()
    ours |= set(takewhile(re.compile("flagged|outreach_(status|note|date)").fullmatch, headers[cut + 1 :]))
    report.note("this is an earlier export, so its ranks, scores and reasons are left behind")
    frame = frame.drop(columns=list(ours), errors="ignore")
    frame = frame.apply(_undefused)
    restored = {f"{header} (yours)": header for header in ours}
    return frame.set_axis(_undefused(pd.Series(frame.columns, dtype="str")).replace(restored), axis=1)


def _values(frame: pd.DataFrame, report: Report, is_pool: bool) -> pd.DataFrame:
    """The pool's own columns, from whichever of the sheet's columns have their roles."""
    blank = pd.Series(index=frame.index, dtype="str")
    found = dict.fromkeys(("person_id", "first_name", "last_name", *COLUMNS["people"]), blank)

    def fill(role: str, values: pd.Series) -> None:
        values = values.astype("str").reindex(frame.index)
        found[role] = found[role].fillna(values).mask(values == "yes", values)

    for header, role in sorted(report.roles.items(), key=lambda item: item[1] == "website"):
        cells = frame[header].dropna()
        if re.fullmatch(TAG_HEADER, plain(header)) and report.left_out.get(header) != "you chose so":
            fill("do_not_contact", _yes_where(cells.str.contains(_GONE)))
        if role in (*FACTORS, "ignore") or cells.empty:
            continue
        if role == "person_id":
            fill(role, _ids(cells, header, report))
            continue
        cells = _undefused(cells)
        cells = cells[~cells.str.fullmatch(_UNKNOWN, case=False) | (role.endswith("name") & cells.str.istitle())]
        lower = keywords(cells)
        if role in (*NETWORKS, "website"):
            for network, accounts in _accounts(cells, role, header, report).items():
                fill(network, pd.Series(accounts))
        elif role == "volunteer":
            contract = header == "volunteer" or (plain(header) == "volunteer" and is_pool)
            fill(role, _label(lower, header, contract, report))
        elif role == "do_not_contact":  # Whatever is not plainly "no" is honoured: a date, a reason, a tick.
            fill(role, _yes_where(~lower.str.fullmatch(f"no|n|nein|non|não|{_UNTICKED}")))
        elif role == "may_contact":
            fill("do_not_contact", _yes_where(lower.str.fullmatch(f"{_NO}|{_UNTICKED}")))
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
    full = (found.pop("first_name").fillna("") + " " + found.pop("last_name").fillna("")).str.strip()
    found["name"] = found["name"].fillna(full.mask(full == "")).str.replace(r"\s+", " ", regex=True)
    return pd.DataFrame(found)


def _undefused(cells: pd.Series) -> pd.Series:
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
    yes = tagged | cells.str.fullmatch(rf"{_YES}|{DATE}|-1|\d[\d.,]*") & ~unticked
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


def _identify(people: pd.DataFrame, own: pd.DataFrame, report: Report) -> pd.Series:
    """An id for each row: the sheet's, or one derived from email or handle. Rows of one person get the same."""
    keys = {column: people[column].dropna() for column in ("person_id", *IDENTIFIERS)}
    given, names = (cells.dropna().astype(object).to_dict() for cells in (people["person_id"], people["name"]))
    basis = pd.Series(index=people.index, dtype="str")
    for column in IDENTIFIERS:
        basis = basis.fillna(column + ":" + people[column])
    if len(bare := own[basis.isna() & people["person_id"].isna()]):
        # With only a name to go on, a row is known by all of its cells; a bare name, only within its own list.
        cells = bare[[h for h in bare if report.roles[h] not in ("volunteer", "expertise", "do_not_contact")]]
        rows = pd.Series(
            ["|".join(sorted(filter(None, row))) for row in cells.fillna("").to_numpy().tolist()], bare.index
        )
        just_name = cells[[h for h in cells if not report.roles[h].endswith("name")]].isna().all(axis=1)
        copy = rows[just_name].groupby(rows).cumcount().astype("str")
        basis = basis.fillna(rows.mask(just_name, rows + copy + derived_id("".join(sorted(rows)))))
        keys["row"] = basis[bare.index]
    leader = {row: row for row in people.index.tolist()}

    def root(row: int) -> int:
        while leader[row] != row:
            row = leader[row]
        return row

    apart = set()
    for column, values in keys.items():
        seen: dict[str, list[int]] = defaultdict(list)
        for row, value in values[values.duplicated(keep=False)].to_dict().items():
            for other in seen[value][:20]:
                first, second = sorted((root(other), root(row)))
                a, b = name_words(names.get(first)), name_words(names.get(second))
                two_ids = first in given and second in given and given[first] != given[second]
                if (a and a == b) if two_ids else (a <= b or b <= a or (column == "person_id" and a & b)):
                    leader[second] = first
                    for known in (given, names):
                        known |= {first: known[second]} if second in known and first not in known else {}
                    break
            else:
                apart |= {row} if seen[value] else set()
                seen[value].append(row)
    reason = "shares an id, email or handle with an earlier row, but seems to be someone else, and is kept apart"
    report.add("checked", reason, sorted(apart))
    bases = basis.astype(object).to_dict()
    ids = pd.Series(
        {row: given.get(row) or derived_id(bases[row]) for row in leader if leader[row] == row}, dtype="str"
    )
    for row in ids.index[ids.duplicated(keep=False)].difference([r for r in ids.drop_duplicates().index if r in given]):
        ids[row] += "-" + derived_id(" ".join(sorted(name_words(names.get(row)))))[1:7]
    return pd.Series(ids[[root(row) for row in leader]].array, people.index)


def _collapse(people: pd.DataFrame) -> tuple[pd.DataFrame, list[tuple[str, str, str, str]]]:
    """One row a person. The first value is kept, except that a yes beats a no and lists are put together."""
    again = people[people.index.duplicated(keep=False)]
    if again.empty:
        return people, []
    kept, conflicts = _first(people), list[tuple[str, str, str, str]]()
    if "volunteer" in people:
        kept.loc[again.index[again["volunteer"] == "yes"].unique(), "volunteer"] = "yes"
    for column in people:
        values = again[column].dropna()
        others = values[values.str.lower().array != kept.loc[values.index, column].str.lower().array]
        if column in LISTS and len(others):
            kept.update(values[others.index.unique()].groupby(level=0).agg(union))
        else:
            conflicts += zip(others.index, [column] * len(others), kept.loc[others.index, column], others, strict=True)
    return kept, list(dict.fromkeys(conflicts))


def _first(table: pd.DataFrame) -> pd.DataFrame:
    """The first filled cell of each column, for each id."""
    twice = table.index.duplicated(keep=False)
    return pd.concat([table[~twice], table[twice].groupby(level=0).first()])
