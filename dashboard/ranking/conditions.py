"""Put together an ask's conditions on columns."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.asks import Ask, Condition
from core.asks.conditions import Test, first_test, tests_for
from core.asks.eligibility import Facts
from core.asks.values import Values
from core.pool.numbers import Scale
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.frame.widgets import bound

_FIRST_DAY, _LAST_DAY = date(1901, 1, 1), date(2199, 12, 31)
Save = Callable[..., object]


def editor(facts: Facts, ask: Ask) -> None:
    asks = state.project().asks

    def add(column: str) -> None:
        condition = Condition(column, test=first_test(facts.values(column)))
        asks.revise(ask, lambda stored: replace(stored, conditions=(*stored.conditions, condition)))

    def put(place: int, *new: Condition) -> None:
        asks.change(ask, conditions=(*ask.conditions[:place], *new, *ask.conditions[place + 1 :]))

    for place, condition in enumerate(ask.conditions):
        if condition.column in facts.columns:
            with st.container(border=True, gap="xsmall"):
                _one(
                    condition,
                    facts.values(condition.column),
                    f"{ask.id}-{place}-{condition.column}",
                    partial(put, place),
                )
    choose = partial(st.selectbox, options=facts.columns.columns, index=None, placeholder="Choose a column")
    bound(choose, "And whose" if ask.conditions else "Only people whose", f"{ask.id}-add-condition", None, add)


def _one(condition: Condition, values: Values, key: str, put: Callable[..., None]) -> None:
    def save(**fields: Any) -> None:
        put(replace(condition, **fields))

    name = plain(condition.column)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{name}**", width="stretch")
        tests = list(dict.fromkeys([*tests_for(values), condition.test]))
        box = partial(st.selectbox, options=tests, width=150, label_visibility="collapsed")
        bound(box, f"Test of {name}", f"{key}-test", condition.test, lambda test: save(test=test))
        st.button("Remove", f"{key}-remove", type="tertiary", on_click=act(put))
    if condition.test == Test.IS_BETWEEN:
        _range(condition, values, key, save)
    elif condition.test != Test.IS_FILLED:
        counts = {} if condition.test == Test.CONTAINS else values.counts.to_dict()
        bound(
            st.multiselect,
            f"{name} {condition.test}",
            f"{key}-{condition.test}",
            list(condition.values),
            lambda new: save(values=tuple(new)),
            options=list(dict.fromkeys([*counts, *condition.values])),
            format_func=lambda value: f"{value} · {counts[value]:,}" if value in counts else value,
            accept_new_options=True,
            placeholder="Choose, or type" if counts else "Type a word, and press Enter",
            label_visibility="collapsed",
        )


def _range(condition: Condition, values: Values, key: str, save: Save) -> None:
    is_dates = values.scale == Scale.DATES

    def end_box(label: str, end: str, text: str) -> None:
        def write(new: float | date | None) -> None:
            save(**{end: "" if new is None else str(new).removesuffix(".0")})

        if is_dates:
            day = pd.to_datetime(text, format="%Y-%m-%d", errors="coerce")
            limits = {"value": None, "min_value": _FIRST_DAY, "max_value": _LAST_DAY, "format": "YYYY-MM-DD"}
            bound(st.date_input, label, f"{key}-{end}-day", None if pd.isna(day) else day.date(), write, **limits)
        else:
            number = pd.to_numeric(text, errors="coerce")
            shown = None if pd.isna(number) else float(number)
            bound(st.number_input, label, f"{key}-{end}", shown, write, value=None, step=1.0, format="%g")

    low, high = st.columns(2)
    with low:
        end_box("From", "low", condition.low)
    with high:
        end_box("Up to", "high", condition.high)
    if is_dates and values.dates.doubtful:
        st.caption(f"Dates such as {plain(values.dates.doubtful)} are read with the day first.")
