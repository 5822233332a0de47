"""Any sheet of people as a pool: one reader for every system's export."""

import re
from itertools import takewhile

import pandas as pd

from core.errors import InputError
from core.pool import FACTORS, IDENTIFIERS, Pool, contact, identity
from core.pool.merging import LISTS, collapsed
from core.pool.tags import holds_items
from core.readers.account import Imported, Report
from core.readers.choices import Choices
from core.readers.collected import STATUS_HEADERS
from core.readers.files import MAX_PEOPLE, within
from core.readers.roles import guess_roles
from core.readers.stops import STOP_ROLES, read_stops, with_details
from core.readers.values import read_values, undefused

_SAY_WHO = {"person_id", "name", "first_name", "last_name", "website", *IDENTIFIERS}


def read_people(frame: pd.DataFrame, report: Report, choices: Choices) -> tuple[Imported, dict[str, str]]:
    """The sheet as a pool, and the id in that pool for each id that the sheet used."""
    exported = {"person_id", "rank", "score", "selected", "baseline"} <= set(frame)
    frame = _without_results(frame, report) if exported else frame
    if statuses := [header for header in STATUS_HEADERS.values() if header in frame]:
        frame = frame.drop(columns=statuses).apply(undefused)
    report.roles, report.left_out = guess_roles(frame, choices.columns, choices.use_other_columns)
    if _SAY_WHO.isdisjoint(report.roles.values()):
        raise InputError(
            f"{report.name} has no column that says who each row is; its columns are {', '.join(frame.columns[:12])}. "
            "Call one of them Name, Email or person_id, or give it that role."
        )
    people = read_values(frame, report, is_pool="person_id" in frame and not exported)
    stops = read_stops(frame, report.roles, choices.stop_values, report.title)
    ids = _ids(people, frame, report, stops)
    is_kept = frame.index.isin(ids.index)
    people, own = people[is_kept], frame[is_kept]
    # Other tables may call someone by their id or, where they have none, by their email or handle.
    called = pd.concat([people["person_id"], *(people[c][people["person_id"].isna()] for c in IDENTIFIERS)]).dropna()
    aliases = dict(zip(called[::-1].tolist(), ids[called.index][::-1].tolist(), strict=True))
    stops = with_details(stops, people.assign(person_id=ids))
    evidence = {header: role for header, role in report.roles.items() if role in FACTORS}
    people, conflicts = collapsed(people.drop(columns="person_id").set_axis(pd.Index(ids)), LISTS)
    own, own_conflicts = collapsed(own.set_axis(pd.Index(ids)), list(filter(holds_items, own)))
    conflicts += [conflict for conflict in own_conflicts if conflict[1] in evidence]
    pool = contact.honoured(Pool.of(people, own=own, evidence=evidence, stops=stops))
    return Imported(pool, [report], conflicts), aliases


def _without_results(frame: pd.DataFrame, report: Report) -> pd.DataFrame:
    """An export of ours, less the columns that the ranking wrote and the apostrophes that defused formulas."""
    headers = list(frame)
    cut = headers.index("why") if "why" in headers else len(headers)
    ours = {"rank", "score", "selected", "baseline", "why"}
    ours |= {header for header in headers[:cut] if re.fullmatch("topic|tier|matches_cause|from_.+", header)}
    ours |= {*FACTORS, "social_pressure"} if "social_pressure" in headers[:cut] or "topic" not in frame else set()
    ours |= set(takewhile(re.compile("standing|distance|flagged").fullmatch, headers[cut + 1 :]))
    ours |= {header for header in headers[cut:] if re.fullmatch("outreach_(ask|status|note|date|owner)", header)}
    report.note("this is an earlier export, so its ranks, scores and reasons are left behind")
    frame = frame.drop(columns=list(ours), errors="ignore")
    frame = frame.apply(undefused)
    restored = {f"{header} (yours)": header for header in ours}
    return frame.set_axis(undefused(pd.Series(frame.columns, dtype="str")).replace(restored), axis=1)


def _ids(people: pd.DataFrame, frame: pd.DataFrame, report: Report, stops: pd.DataFrame) -> pd.Series:
    """The id of each row that is somebody's."""
    has_key = people[["person_id", *IDENTIFIERS]].notna().any(axis=1)
    somebody = has_key | people["name"].notna()
    if not somebody.any():
        raise InputError(f"{report.name} has no row with an id, name, email or handle. Add people under its header.")
    ids, apart = identity.identify(people[somebody], _all_cells(frame[somebody & ~has_key], report))
    report.used = ids.nunique()
    within(report.used, MAX_PEOPLE, "people", report.name)
    continues = _continuation_rows(frame, report, somebody, stops)
    report.add("skipped", "it has no id, name, email or usable handle", frame.index[~somebody & ~continues])
    reason = "shares an id, email or handle with an earlier row, but seems to be someone else, and is kept apart"
    report.add("checked", reason, apart)
    report.add("merged", "the same person as an earlier row", ids.index[ids.duplicated()])
    report.add("merged", "it names nobody, and continues the row above", frame.index[continues])
    return ids.reindex(frame.index[somebody | continues]).ffill()


def _all_cells(bare: pd.DataFrame, report: Report) -> pd.Series:
    """With only a name to go on, a row is known by all of its cells; a name and no more, only within its own list."""
    cells = bare[[header for header in bare if report.roles[header] not in ("volunteer", "expertise", *STOP_ROLES)]]
    texts = ["|".join(sorted(filter(None, row))) for row in cells.fillna("").to_numpy().tolist()]
    rows = pd.Series(texts, bare.index, "str")
    just_name = cells[[header for header in cells if not report.roles[header].endswith("name")]].isna().all(axis=1)
    copy = rows[just_name].groupby(rows).cumcount().astype("str")
    return rows.mask(just_name, rows + copy + identity.derived_id("".join(sorted(texts))))


def _continuation_rows(frame: pd.DataFrame, report: Report, somebody: pd.Series, stops: pd.DataFrame) -> pd.Series:
    """Some systems give a person's second tag a row of its own, right under theirs, with every other cell blank."""
    rest = frame[~somebody]
    single = [header for header in frame if not holds_items(header)]
    naming = [header for header in frame if report.roles[header] in _SAY_WHO]
    # An unticked box of consent fills the unused rows of many a sheet, and is nobody's refusal.
    refusals = stops.index[~stops["source"].map(report.roles).isin(["may_contact", "may_email", "may_phone", "living"])]
    adds = rest[single].isna().all(axis=1) | (rest.index.isin(refusals) & rest[naming].isna().all(axis=1))
    adds = adds.reindex(frame.index, fill_value=False)
    follows = frame.index.to_series().diff() == 1
    # A run of such rows belongs to the row that it starts under, if that is somebody's.
    return adds & follows & somebody.mask(adds & follows).ffill().astype(bool)
