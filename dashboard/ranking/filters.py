"""The menu that says who is eligible for an ask, and the chips that show what is in force."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.asks import Ask, ShortList, Workspace
from core.asks.channels import Channel
from core.asks.eligibility import Facts
from core.asks.panels import TEAM
from core.places import Near, Unit
from core.wording import shortened
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.frame.widgets import ask_field, bound, people
from dashboard.ranking import conditions

_MENU_WIDTH = 560
_LONGEST_CHIP = 70
_UNITS = {Unit.MILES: "miles", Unit.KILOMETRES: "km"}


def menu(workspace: Workspace, ask: Ask) -> None:
    facts = workspace.facts(ask)
    with st.popover("Filter", icon=":material/filter_list:", key=f"{ask.job}-filter"):
        columns, distance, panel, more = st.tabs(["Columns", "Distance", "Panel", "More"], width=_MENU_WIDTH)
        with columns:
            conditions.editor(facts, ask)
        with distance:
            _distance(facts, ask)
        with panel:
            _panel(facts, ask)
        with more:
            _more(workspace, ask)


def chips(workspace: Workspace, short: ShortList) -> None:
    """Each part of the filter, which a click takes away, and how many people pass them all."""
    ask, eligibility = short.ask, short.eligibility
    undoing = eligibility.described(ask)
    if not undoing:
        return
    listed = short.ranking.listed
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="chips"):
        for text, change in undoing.items():
            label = plain(shortened(text, _LONGEST_CHIP))
            remove = act(state.project().asks.change, ask, **change)
            st.button(label, f"chip-{text}", on_click=remove, icon=":material/close:", icon_position="right")
        st.caption(f"{(short.passes & listed).sum():,} of {people(listed.sum())} pass", width="content")
        ids = short.ranking.parts.index
        if len(unplaced := ids[eligibility.unplaced[listed[eligibility.unplaced]]]):
            with st.popover(f"{len(unplaced):,} cannot be placed", type="tertiary"):
                st.caption("They have no coordinates, US ZIP code or town that is known, so they are not selected.")
                towns = workspace.pool.people.loc[unplaced, "location"]
                _names_table({"Name": workspace.names(unplaced), "Town on your list": towns}, "Who cannot be placed")
        if short.gave_way:
            with st.popover(f"{len(short.gave_way):,} gave way", type="tertiary"):
                losers = workspace.names(ids[list(short.gave_way)])
                winners = workspace.names(ids[list(short.gave_way.values())])
                _names_table({"Name": losers.to_numpy(), "Gave way to": winners.to_numpy()}, "Who gave way to whom")


def _names_table(columns: dict[str, Any], alt: str) -> None:
    st.dataframe(pd.DataFrame(columns), hide_index=True, placeholder="", width=_MENU_WIDTH - 100, alt=alt)


def _distance(facts: Facts, ask: Ask) -> None:
    asks, near = state.project().asks, ask.near or Near("")

    def place_at(text: str) -> None:
        if text.strip():
            facts.locations.find(text)  # An unknown place is refused, and not saved.
        asks.change(ask, near=replace(near, place=text.strip()) if text.strip() else None)

    def saving(part: str) -> Callable[[Any], object]:
        return lambda new: asks.change(ask, near=replace(near, **{part: new}))

    hint = "A town, a US ZIP code, or latitude and longitude"
    bound(st.text_input, "Near", f"{ask.id}-near", near.place, place_at, placeholder=hint)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        within = partial(st.number_input, min_value=0.1, step=5.0, format="%g", width=160, disabled=not ask.near)
        bound(within, "Within", f"{ask.id}-within", float(near.distance), saving("distance"))
        unit = partial(
            st.segmented_control, options=_UNITS, format_func=_UNITS.get, required=True, disabled=not ask.near
        )
        bound(unit, "Unit", f"{ask.id}-unit", near.unit, saving("unit"), label_visibility="collapsed")
    st.caption("As the crow flies, from each person's coordinates, ZIP code or town. Nothing is looked up online.")


def _panel(facts: Facts, ask: Ask) -> None:
    asks, columns = state.project().asks, list(facts.columns)

    def column_box(label: str, field: str, options: list[str], placeholder: str) -> None:
        chosen = getattr(ask, field)
        box = partial(st.selectbox, options=options, index=None, placeholder=placeholder)
        shown = chosen if chosen in options else None
        bound(box, label, f"{ask.id}-{field}", shown, lambda new: asks.change(ask, **{field: new or ""}))

    def leave_out(text: str) -> None:
        asks.change(ask, without=tuple(filter(None, map(str.strip, text.split(";")))))

    teams = [TEAM] if facts.coauthors.nnz and TEAM not in columns else []
    example = "Such as an employer, or a team of co-authors" if teams else "Such as an employer or a household"
    column_box("At most one person for each", "one_per", [*teams, *columns], example)
    label, hint = "Leave out these people and their co-authors", "Names, with ; between them"
    bound(st.text_input, label, f"{ask.id}-without", "; ".join(ask.without), leave_out, placeholder=hint)
    column_box("And their colleagues, who have the same", "colleagues_by", columns, "Such as an employer")


def _more(workspace: Workspace, ask: Ask) -> None:
    asks, columns = state.project().asks, workspace.facts(ask).columns.columns
    by = partial(st.segmented_control, options=list(Channel), format_func=str.capitalize, required=True)
    hint = "Those who opted out of that way are left out. By phone, those with no number are not selected."
    ask_field(by, "Contact them by", ask, "channel", help=hint)
    bound(
        partial(st.multiselect, options=columns, placeholder="None of your columns"),
        "Also show in the table",
        f"{ask.id}-shown",
        [column for column in ask.shown_columns if column in columns],
        lambda new: asks.change(ask, shown_columns=tuple(new)),
    )
    bound(
        st.toggle,
        f"Hide organisations and bots ({workspace.signals().organisation.sum():,})",
        f"{ask.id}-hide-organisations",
        not ask.include_organisations,
        lambda hide: asks.change(ask, include_organisations=not hide),
    )
    ask_field(st.toggle, "Also rank people whose answer is already known", ask, "include_known")
