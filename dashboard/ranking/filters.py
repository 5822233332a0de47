"""The menu that says who is eligible for an ask."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from core.asks import Ask, Condition, Workspace, conditions
from dashboard.frame import state
from dashboard.frame.widgets import ask_field, bound


def menu(workspace: Workspace, ask: Ask) -> None:
    own, asks = workspace.pool.own, state.project().asks
    condition = next((each for each in ask.conditions if each.column in own), None)

    def save(new: Condition | None) -> None:
        asks.change(ask, conditions=(new,) if new else ())

    label = "Filter: on" if conditions.in_force(ask.conditions, own) else "Filter"
    with st.popover(label, icon=":material/filter_list:", key=f"{ask.job}-filter"):
        bound(
            st.selectbox,
            "Only people whose",
            f"{ask.id}-filter-column",
            condition and condition.column,
            lambda column: save(column and Condition(column)),
            options=own.columns,
            index=None,
        )
        if condition:
            _values(condition, own[condition.column], f"{ask.id}-filter-on-{condition.column}", save)
        bound(
            st.toggle,
            f"Hide organisations and bots ({workspace.signals().organisation.sum():,})",
            f"{ask.id}-hide-organisations",
            not ask.include_organisations,
            lambda hide: asks.change(ask, include_organisations=not hide),
        )
        ask_field(st.toggle, "Also rank people whose answer is already known", ask, "include_known")


def _values(condition: Condition, cells: pd.Series, key: str, save: Callable[[Condition], None]) -> None:
    """A list to pick from where a column has few values, and otherwise a box to type in."""
    choices = conditions.choices(cells)
    if condition.values or (choices and not condition.contains):
        pick = partial(st.multiselect, options=list(dict.fromkeys([*choices, *condition.values])))
        bound(pick, "is any of", key, list(condition.values), lambda new: save(replace(condition, values=tuple(new))))
    else:
        bound(
            st.text_input,
            "contains",
            f"{key}-text",
            condition.contains,
            lambda new: save(replace(condition, contains=new)),
        )
