"""The People page's tables: the roles of columns, the account of an import, and its conflicts."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from core.pool import NETWORKS, Pool
from core.readers import Report
from core.readers.account import row_list
from core.readers.columns import ROLES
from core.readers.roles import guess_roles
from core.signals.columns import sensitive_tags
from core.volunteers.result import FACTORS
from core.wording import network_name
from dashboard.frame.state import act
from dashboard.frame.text import plain

_LABELS = {role: role.replace("_", " ").capitalize() for role in ROLES} | {
    "person_id": "Id",
    "name": "Full name",
    **{network: f"{network_name(network)} handle" for network in NETWORKS},
    "website": "Links to any network",
    "volunteer": "Has volunteered",
    "expertise": "Known expertise",
    "may_contact": "May be contacted",
    "organisation": "Is an organisation",
    **{factor: f"Counts as {name.partition(' (')[0].lower()}" for factor, name in FACTORS.items()},
    "ignore": "Not scored",
}
_TAGS_SHOWN = 12


def choose_roles(
    frame: pd.DataFrame,
    report: Report | None,
    chosen: Mapping[str, str],
    key: str,
    on_choice: Callable[[dict[str, str]], object],
    options: Sequence[str] = ROLES,
    pool: Pool | None = None,
) -> None:
    """A row for each column that is not empty, with its first values and a role to correct.

    With the `pool` that it went into, a column of tags also shows which of them do not count.
    """
    roles, left_out = (report.roles, report.left_out) if report else guess_roles(frame, chosen)
    headers = [header for header in roles if header in frame and frame[header].notna().any()]

    def changed(header: str, widget: str) -> None:
        on_choice({header: st.session_state[widget]})

    with st.container(border=True, gap="xsmall"):
        for header in headers:
            name, use, values = st.columns([3, 4, 5], vertical_alignment="center")
            name.markdown(f"**{plain(header[:200])}**")
            widget = f"{key}-{header}"
            st.session_state[widget] = roles[header]
            use.selectbox(
                f"Use {plain(header[:200])} as",
                options,
                format_func=_LABELS.__getitem__,
                key=widget,
                on_change=act(changed, header, widget),
                label_visibility="collapsed",
            )
            first = " · ".join(frame[header].dropna().head(50).drop_duplicates().head(3))
            shown = plain(first if len(first) < 70 else f"{first[:65]}…")
            notes = [f"**Left out: {left_out[header]}.**"] if header in left_out else []
            notes += _tag_notes(pool, header) if pool and header in pool.evidence else []
            values.caption("  \n".join([*notes, shown]))
    if empty := len(roles) - len(headers):
        st.caption(f"Empty columns, kept but not shown: {empty}.")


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


def account_table(reports: Sequence[Mapping[str, Any]]) -> None:
    rows = []
    for report in reports:
        if report["kind"]:
            used = f"As {report['kind']}; {report['used']:,} used"
            rows.append((report["name"], "Read", f"{report['read']:,}", used, ""))
        for action, reason, count, numbers in report["events"]:
            why = reason[0].upper() + reason[1:]
            rows.append(
                (report["name"], action.capitalize(), f"{count:,}" if count else "", why, row_list(count, numbers))
            )
    st.dataframe(pd.DataFrame(rows, columns=["File", "What", "Rows", "Why", "Row numbers"]), hide_index=True)


def conflicts_table(conflicts: Sequence[tuple[str, str, str, str]], pool: Pool) -> None:
    table = pd.DataFrame(conflicts, columns=["Id", "Column", "Kept", "Not kept"])
    table = table[table["Id"].isin(pool.people.index)]
    if len(table):
        st.markdown(f"**Conflicts: {len(table):,}**")
        st.caption("Two rows or files disagree. Within a sheet the first row wins; between sheets, the newer.")
        table.insert(0, "Person", pool.people["name"].reindex(table["Id"]).fillna("").array)
        st.dataframe(table.assign(Column=table["Column"].replace(_LABELS)), hide_index=True)
