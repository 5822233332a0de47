"""The tabs that try other settings: the map of α and γ, switches for the parts, and scenarios."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis import scenarios, scores, sweep
from core.analysis.scenarios import NOW, Comparison
from core.analysis.sweep import Sweep
from core.asks import Ask, Job, ShortList, Workspace, methods
from core.asks.ask import LONGEST_NAME
from dashboard.analysis import method
from dashboard.figures import charts, pictures
from dashboard.figures.colours import TEAL
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.frame.widgets import bound

_AXES = {
    Job.VOLUNTEERS: ("Shared circles (α)", "Lowest score to ask (γ)"),
    Job.EXPERTS: ("Borrowing (α)", "Agreement between sources (γ)"),
}
_MEASURES = {
    sweep.SIZE: "People on the list",
    "Precision": "Asked who are a yes (precision)",
    "Recall": "Yeses reached (recall)",
    "F1": "Both (F1)",
}
_TABLE_HEIGHT = 320
_ROWS_IN_SIGHT = 8


def what_if(workspace: Workspace, short: ShortList) -> None:
    _switches(workspace, short)
    st.subheader("Try every α and γ", anchor=False)
    if reason := sweep.why_none(workspace, short.ask):
        st.caption(reason)
        return
    swept = sweep.sweep(workspace, short)
    _map(short.ask, swept)
    stays, curves = st.columns(2, gap="large")
    with stays:
        _stays(workspace, short, swept)
    with curves:
        if short.ask.job == Job.VOLUNTEERS and len(swept.measures) > 1:
            _curves(workspace, short, swept)


def _switches(workspace: Workspace, short: ShortList) -> None:
    ask, asks = short.ask, state.project().asks
    parts = scores.parts_in_use(short.ranking) | {part: methods.part_title(part) for part in ask.parts_off}
    if len(parts) < 2 and not ask.parts_off:
        return

    def switch(part: str, on: bool) -> None:
        others = [each for each in ask.parts_off if each != part]
        asks.change(ask, parts_off=tuple(others if on else sorted([*others, part])))

    st.subheader("Switch something off", anchor=False)
    places = {part: place for place, part in enumerate(short.ranking.parts)}
    with st.container(horizontal=True):
        for part in sorted(parts, key=lambda part: places.get(part, len(places))):
            bound(st.toggle, parts[part], f"{ask.id}-counts-{part}", part not in ask.parts_off, partial(switch, part))
    if ask.parts_off:
        compared = scenarios.compare(workspace, replace(ask, parts_off=()), ask)
        _side_by_side(workspace, compared, "All on", "Now")


def _map(ask: Ask, swept: Sweep) -> None:
    asks = state.project().asks
    measure = sweep.SIZE
    measured = f"With five known {ask.job}, the map also shows precision, recall and F1."
    if len(swept.measures) > 1:
        usual = 0 if ask.job == Job.VOLUNTEERS else 1  # an expert list is as long in every cell
        measure = st.radio("Show", swept.measures, usual, _MEASURES.get, horizontal=True, label_visibility="collapsed")
        measured = "Precision, recall and F1 are measured on the people whom the Accuracy page judges."

    def choose(cell: list[float]) -> None:
        asks.revise(ask, lambda stored: sweep.at(stored, *cell))

    charts.draw(pictures.settings_map(swept, measure, *_AXES[ask.job]), "settings-map", choose)
    st.caption(f"Click a cell to set the sliders. The framed cell is nearest to where they are. {measured}")


def _stays(workspace: Workspace, short: ShortList, swept: Sweep) -> None:
    if swept.stays.empty:
        return
    verdicts = swept.stays["verdict"]
    st.subheader("Who stays on the list", anchor=False)
    st.caption(
        f"Keeping the list this long, {(verdicts == sweep.ALWAYS).sum():,} of {len(verdicts):,} are on it at every "
        f"setting tried, and {(verdicts == sweep.ONLY_HERE).sum():,} only at this one. The least sure come first."
    )
    columns = {"Rank": short.chosen["rank"], "Name": workspace.names(verdicts.index), "On the list": verdicts}
    bar = st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent", color=TEAL)
    table = pd.DataFrame({**columns, "Other settings": swept.stays["share"].round(2)})
    _table(table.sort_values(["Other settings", "Rank"]), "Who stays on the list", {"Other settings": bar})


def _curves(workspace: Workspace, short: ShortList, swept: Sweep) -> None:
    alpha, gamma = _AXES[Job.VOLUNTEERS]
    st.subheader("Along each slider", anchor=False)
    charts.show(charts.curves(swept.along_gamma, swept.now[1], gamma), "Accuracy along γ")
    if swept.is_flat:
        st.caption(sweep.flat_because(workspace, short))
    elif len(swept.along_alpha) > 1:
        axis = f"{alpha}, asking as many as now"
        charts.show(charts.curves(swept.along_alpha, swept.now[0], axis), "Accuracy along α")


def kept(workspace: Workspace, short: ShortList) -> None:
    ask, asks = short.ask, state.project().asks

    def keep() -> None:
        asks.revise(ask, lambda stored: scenarios.keep(stored, st.session_state["scenario-name"]))

    form = st.form("new-scenario", clear_on_submit=True, border=False)
    with form, st.container(horizontal=True, vertical_alignment="bottom"):
        label, hint = "Name for the present settings", methods.choice(ask).title
        st.text_input(label, max_chars=LONGEST_NAME, placeholder=hint, key="scenario-name", width=300)
        st.form_submit_button("Keep as a scenario", icon=":material/bookmark_add:", on_click=act(keep))
    if not ask.scenarios:
        st.caption("Keep these settings, then change the sliders, filter or method, and compare the two here.")
        return
    names = [*(each.name for each in ask.scenarios), NOW]
    sides = []
    for slot, label, usual in zip(st.columns(2, gap="large"), ("Compare", "With"), (-2, -1), strict=True):
        with slot.container(horizontal=True, vertical_alignment="bottom"):
            sides.append(_choose_scenario(ask, label, names, len(names) + usual))
    first, second = (scenarios.under(ask, name) for name in sides)
    if method.is_ready(workspace, first) and method.is_ready(workspace, second):
        _side_by_side(workspace, scenarios.compare(workspace, first, second), *sides)


def _choose_scenario(ask: Ask, label: str, names: list[str], usual: int) -> str:
    revise = state.project().asks.revise
    name = st.selectbox(label, names, usual)
    if name != NOW:
        use, delete = partial(scenarios.under, name=name), partial(scenarios.delete, name=name)
        st.button("Use it", f"use-{label}", "Rank this ask by these settings.", act(revise, ask, use))
        st.button("Remove", f"remove-{label}", "Delete this scenario.", act(revise, ask, delete))
    return name


def _side_by_side(workspace: Workspace, compared: Comparison, first: str, second: str) -> None:
    """The heads are set apart from the columns' names, since a scenario may be called anything."""
    heads = {"first": first, "second": second}
    st.write(plain(compared.summary))
    _table(compared.facts.rename_axis("").reset_index(), "What differs", heads)
    people = compared.people.rename(columns={"change": "Change"})
    people.insert(0, "Name", workspace.names(people.index))
    _table(people, "Who joins and who leaves", {side: f"Rank: {name}" for side, name in heads.items()})


def _table(rows: pd.DataFrame, alt: str, config: dict) -> None:
    height: Any = _TABLE_HEIGHT if len(rows) > _ROWS_IN_SIGHT else "content"
    st.dataframe(rows, height=height, hide_index=True, column_config=config, placeholder="–", alt=alt)
