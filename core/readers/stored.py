"""The columns of a saved list, read again: under other choices of the user's, or under today's rules."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from core.pool import FACTORS, Pool, contact
from core.pool.collected import up_to_date
from core.readers.account import Report
from core.readers.choices import Choices
from core.readers.giveaways import mirrors, telling_tags
from core.readers.kinds import GIVES_AWAY, UNRECOGNISED
from core.readers.roles import guess_roles
from core.readers.stop_words import is_welcome, spoken
from core.readers.stops import STOP_ROLES, column_stops, read_stops, with_details
from core.readers.values import read_values

# A column's role, and the values that the user has picked to mean stop.
Reading = tuple[str, Collection[str] | None]
_EARLIER = "an earlier file"


def columns_of(pool: Pool, choices: Choices) -> Report:
    """The role that each of the list's own columns has now, and why those that do not count stay out."""
    roles, left_out = guess_roles(pool.own, choices.columns)
    waiting = []
    for header, role in roles.items():
        if header in pool.evidence:
            roles[header] = pool.evidence[header]
            left_out.pop(header, None)
        elif role in FACTORS or left_out.get(header) == UNRECOGNISED:
            waiting.append(header)
    roles |= dict.fromkeys(waiting, "ignore")
    left_out |= dict.fromkeys(waiting, UNRECOGNISED) | dict.fromkeys(mirrors(pool, waiting), GIVES_AWAY)
    return Report("", roles=roles, left_out=left_out)


def reread(pool: Pool, before: Choices, after: Choices) -> Pool:
    """The pool as if the choices `after` had been made in place of those `before`, whose work is taken back."""
    if (before.columns, before.stop_values) == (after.columns, after.stop_values):
        return pool
    old, _ = guess_roles(pool.own, before.columns)
    new, _ = guess_roles(pool.own, after.columns)
    rechosen = [header for header in new if before.columns.get(header) != after.columns.get(header)]
    evidence = {**pool.evidence, **{header: new[header] for header in rechosen}}
    pool = replace(pool, evidence={header: role for header, role in evidence.items() if role in FACTORS})
    if any(not {old[header], new[header]} <= {*FACTORS, *STOP_ROLES, "ignore"} for header in _differing(old, new)):
        was, now = _values(pool, old), _values(pool, new)
        pool = up_to_date(pool.changed(people=pool.listed.mask(was.fillna("") != now.fillna(""), now)))
        pool = replace(pool, giveaways=telling_tags(pool))
    for header in {*_differing(old, new), *_differing(before.stop_values, after.stop_values)} & {*pool.own}:
        readings = (old[header], before.stop_values.get(header)), (new[header], after.stop_values.get(header))
        pool = contact.with_stops(pool, _restopped(pool, header, *readings))
    return pool


def under_todays_rules(pool: Pool, choices: Choices) -> tuple[Pool, list[str]]:
    """A list from before there was a record of stops, and in words what that changes. The user's choices stay."""
    roles, left_out = guess_roles(pool.own, choices.columns)
    waiting = [header for header in pool.evidence if header in left_out or roles[header] in STOP_ROLES]
    found = _values(pool, roles)
    people = pool.listed.fillna({"phone": found["phone"]})
    if people["volunteer"].isna().all():
        people["volunteer"] = found["volunteer"]
    stops = with_details(read_stops(pool.own, roles, {}), people.assign(person_id=people.index))
    # Such a list barred whoever had anything but a no under Deceased or Opt-out, even "Living" or "Opted in".
    marks = [header for header, role in roles.items() if role in STOP_ROLES and STOP_ROLES[role][1]]
    welcomed = pd.DataFrame({header: _welcomes(pool.own[header]) for header in marks}, people.index).any(axis=1)
    earlier = people[pool.barred & ~contact.covered(people, stops, contact.EMAIL) & ~welcomed]
    unexplained = pd.DataFrame({"channel": contact.ALL, "source": _EARLIER}, earlier.index)
    stops = pd.concat([stops, with_details(unexplained, earlier.assign(person_id=earlier.index))])
    evidence = {header: factor for header, factor in pool.evidence.items() if header not in waiting}
    today = contact.honoured(pool.changed(people=people.assign(do_not_contact=None), evidence=evidence, stops=stops))
    return today, _differences(pool, today, [header for header in waiting if header in left_out])


def _differences(before: Pool, after: Pool, waiting: list[str]) -> list[str]:
    lines = []
    if barred := (after.barred & ~before.barred).sum():
        lines.append(f"More people are held back, as their cells read as an opt-out, bounce or death: {barred:,}")
    if freed := (before.barred & ~after.barred).sum():
        lines.append(f"No longer held back, as their cells say “Living”, “Opted in” or the like: {freed:,}")
    if labelled := after.people["volunteer"].count() - before.people["volunteer"].count():
        lines.append(f"Now known as volunteers, by their hours or shifts: {labelled:,}")
    if waiting:
        lines.append("These columns no longer count until you switch them on: " + ", ".join(f"“{h}”" for h in waiting))
    return lines


def _differing(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    return [header for header in {**old, **new} if old.get(header) != new.get(header)]


def _values(pool: Pool, roles: Mapping[str, str]) -> pd.DataFrame:
    """What these roles make of the stored cells. Ids are settled, and are not read again."""
    report = Report("", roles={header: "ignore" if role == "person_id" else role for header, role in roles.items()})
    values = read_values(pool.own.reset_index(drop=True), report, is_pool="person_id" in pool.own)
    return values.set_axis(pool.own.index)[pool.people.columns]


def _restopped(pool: Pool, header: str, old: Reading, new: Reading) -> pd.DataFrame:
    """The stops, with one column's judged anew: those on record by the cell that they came from, which may be gone."""
    stops = pool.stops
    theirs = contact.origins(stops) == header
    recorded = stops[theirs].drop(columns="channel")
    kept = recorded.join(column_stops(recorded["value"].rename(header), *new)["channel"], how="inner")
    # Whoever the old reading stopped and is not on record has been lifted on purpose.
    known = column_stops(pool.own[header], *old).index
    added = column_stops(pool.own[header].drop(known), *new)
    return pd.concat([stops[~theirs], kept, with_details(added, pool.listed.assign(person_id=pool.people.index))])


def _welcomes(cells: pd.Series) -> pd.Series:
    return cells.isin([cell for cell in cells.dropna().unique().tolist() if is_welcome(spoken(cell))])
