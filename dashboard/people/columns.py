"""What each of the user's columns is used as."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.pool import COLUMNS, NETWORKS, Pool
from core.readers import Choices, Report
from core.readers.columns import ROLES
from core.readers.roles import OTHER_FACTOR, guess_roles, on_offer
from core.signals.cells import sensitive_tags
from core.volunteers.result import FACTORS
from core.wording import network_name
from dashboard.frame.text import plain
from dashboard.frame.widgets import bound

_LABELS = {role: role.replace("_", " ").capitalize() for role in ROLES} | {
    "person_id": "Id",
    "name": "Full name",
    **{network: f"{network_name(network)} handle" for network in NETWORKS},
    "website": "Links to any network",
    "volunteer": "Has volunteered",
    "expertise": "Known expertise",
    "deceased": "Deceased or deleted",
    "may_contact": "May be contacted",
    "may_email": "May be emailed",
    "may_phone": "May be phoned",
    "living": "Is living",
    "organisation": "Is an organisation",
    **{factor: f"Counts as {name.partition(' (')[0].lower()}" for factor, name in FACTORS.items()},
    "ignore": "Not scored",
}
DETAILS = {column: _LABELS[column] for column in COLUMNS["people"]}
_TAGS_SHOWN = 12
_CELLS_SAMPLED, _SAMPLES_SHOWN = 50, 3
_CAUTION = "Leave off any that shows religion, politics, health, origin or the like."


def choose_roles(
    frame: pd.DataFrame,
    report: Report | None,
    chosen: Mapping[str, str],
    key: str,
    on_choice: Callable[[Choices], object],
    options: Sequence[str] = ROLES,
    pool: Pool | None = None,
) -> None:
    """A row for each column that is not empty, with its first values and a role to correct.

    With the `pool` that it went into, a column of tags also shows which of them do not count.
    """
    roles, left_out = (report.roles, report.left_out) if report else guess_roles(frame, chosen)
    headers = [header for header in roles if header in frame and frame[header].notna().any()]
    offered = on_offer(frame[headers], roles, left_out, chosen)
    if offered:
        st.caption("**These are not recognised, so they count only if you switch them on.** " + _CAUTION)
        with st.container(border=True, gap="xsmall"):
            for header in offered:
                _switch(frame[header], roles[header] != "ignore", key, on_choice)
    st.caption("Change any guess that is wrong. That takes back what it did, and is remembered for the next file.")
    with st.container(border=True, gap="xsmall"):
        for header in headers:
            notes = [f"**Left out: {left_out[header]}.**"] if header in left_out else []
            notes += _tag_notes(pool, header) if pool and header in pool.evidence else []
            name, use, values = st.columns([3, 4, 5], vertical_alignment="center")
            name.markdown(f"**{plain(header[:200])}**")
            values.caption("  \n".join([*notes, _samples(frame[header])]))
            is_settled = roles[header] not in options
            bound(
                use.selectbox,
                f"Use {plain(header[:200])} as",
                f"{key}-{header}",
                roles[header],
                partial(_choose, on_choice, header),
                options=[roles[header]] if is_settled else options,
                format_func=_LABELS.__getitem__,
                disabled=is_settled,
                label_visibility="collapsed",
            )
    if empty := len(roles) - len(headers):
        st.caption(f"Empty columns, kept but not shown: {empty}.")


def _switch(cells: pd.Series, is_on: bool, key: str, on_choice: Callable[[Choices], object]) -> None:
    header = str(cells.name)
    name, values = st.columns([7, 5], vertical_alignment="center")

    def switched(on: bool) -> None:
        _choose(on_choice, header, OTHER_FACTOR if on else "ignore")

    bound(name.toggle, plain(header[:200]), f"{key}-switch-{header}", is_on, switched)
    values.caption(_samples(cells))


def _choose(on_choice: Callable[[Choices], object], header: str, role: str) -> None:
    on_choice(Choices({header: role}))


def _samples(cells: pd.Series) -> str:
    filled = np.flatnonzero(cells.notna())[:_CELLS_SAMPLED]
    distinct = list(dict.fromkeys(cells.array[filled]))
    first = " · ".join(distinct[:_SAMPLES_SHOWN])
    return plain(first if len(first) < 70 else f"{first[:65]}…")


def _tag_notes(pool: Pool, header: str) -> list[str]:
    reasons = {
        "give away who has volunteered": pool.giveaway_tags(header),
        "are sensitive": sensitive_tags(pool, header),
    }
    notes = []
    for reason, tags in reasons.items():
        if tags:
            more = f" and {len(tags) - _TAGS_SHOWN:,} more" if len(tags) > _TAGS_SHOWN else ""
            named = ", ".join(f"“{plain(tag[:60])}”" for tag in tags[:_TAGS_SHOWN])
            notes.append(f"**Tags left out, as they {reason}:** {named}{more}.")
    return notes
