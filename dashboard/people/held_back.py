"""Who is held back and by what, and the ways to put that right."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from core.pool import Pool, contact
from core.projects import upkeep
from core.readers.account import held_back_lines
from core.readers.choices import Choices
from core.readers.stops import values_of
from dashboard.frame import state, widgets
from dashboard.frame.text import plain
from dashboard.people.everyone import ROWS_SHOWN, say_if_cut, searched

_VALUES_OFFERED = 500
_CHANNELS = {contact.ALL: "Any contact", contact.GONE: "Any contact", contact.EMAIL: "Email", contact.PHONE: "Phone"}


def show_sources(pool: Pool) -> None:
    lines = held_back_lines(pool)
    is_nobody = contact.held_back(pool).empty
    text = "  \n".join(map(plain, lines))
    (st.warning if is_nobody else st.info)(text, icon=":material/do_not_disturb_on:")


def pick_values(
    frame: pd.DataFrame, roles: Mapping[str, str], choices: Choices, key: str, on_choice: Callable[[Choices], object]
) -> None:
    """Any column, and which of its values mean stop."""
    left, right = st.columns([1, 2])
    headers = [header for header in roles if header in frame]
    header = left.selectbox("Say which values mean stop, in", headers, None, key=key, placeholder="Choose a column")
    if header is None:
        return
    values = values_of(frame[header], roles[header], choices.stop_values.get(header))
    stopping = values.index[values["stops"]].tolist()
    widgets.bound(
        right.multiselect,
        "Values that mean stop",
        f"{key}-{header}",
        stopping,
        lambda picked: on_choice(Choices(stop_values={header: picked})),
        options=list(dict.fromkeys([*values.index[:_VALUES_OFFERED], *stopping])),
        format_func=lambda value: f"{value} ({values.at[value, 'rows']:,})",
        placeholder="None of them",
        select_all=False,
    )


def show_people(pool: Pool) -> None:
    """Everyone whom a file holds back, and the way to lift that."""
    reasons = contact.reasons(pool.people, pool.stops)
    if reasons.empty:
        return
    reasons = reasons.sort_values("channel", key=lambda channels: channels == contact.PHONE, kind="stable")
    table = pool.people.loc[reasons["person_id"], ["name", "email"]].set_axis(["Person", "Email"], axis=1)
    table = table.assign(Against=reasons["channel"].map(_CHANNELS).array, By=reasons["source"].array)
    table = table.assign(**{"Which says": reasons["value"].array})
    table = searched(table, "Search those held back")
    shown = table.head(ROWS_SHOWN)
    # Rows are picked by their place, so a table with other rows must not inherit the picks.
    key = f"held-back-{hash(tuple(shown.index))}"
    picked = st.dataframe(shown.fillna(""), hide_index=True, on_select="rerun", key=key).selection.rows
    say_if_cut(table)
    ids = shown.index[picked].unique()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            f"Allow contact with {widgets.people(len(ids))}" if len(ids) else "Allow contact",
            icon=":material/lock_open:",
            disabled=not len(ids),
            on_click=state.act(upkeep.lift, state.project(), ids),
        )
        st.caption("Tick only those who agreed, or were marked by mistake. A file that marks them bars them again.")
