"""History on the Volunteers page: whom and what the ask is after, and one person's timeline."""

import datetime as dt
from functools import partial

import streamlit as st

from core.asks import Ask, Workspace
from core.asks.ask import MOST_DAYS
from core.asks.past import STANDING, standings_wanted, with_standings
from core.pool.history import ACTIVE_DAYS, Standing
from core.volunteers.history.facts import doing
from core.volunteers.history.record import ANY_SHIFT, Goal
from core.wording import counted, shortened
from dashboard.figures.timeline import timeline
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.frame.widgets import ask_field, bound

_EARLIEST, _LATEST = dt.date(1950, 1, 1), dt.date(2100, 1, 1)
_LONGEST_GOAL = 28


def offer_the_samples(workspace: Workspace, ask: Ask) -> None:
    if state.is_sample() and workspace.past(ask).rows.empty:
        label, icon = "Add the town's shifts, events and gifts, and rank from those", ":material/history:"
        st.button(label, on_click=act(state.add_sample_history), type="tertiary", icon=icon)


def controls(workspace: Workspace, ask: Ask) -> None:
    """For a row that they share with the sliders. On a list without history there are none."""
    past, asks = workspace.past(ask), state.project().asks
    if past.rows.empty:
        return
    if past.has_shifts or standings_wanted(ask):
        _standings(ask)
    aim = f"{shortened(_in_words(ask.goal), _LONGEST_GOAL)} within {counted(ask.days, 'day')}"
    with st.popover(plain(aim), icon=":material/calendar_month:", key="when"):
        goals = {_in_words(goal): goal for goal in (*past.goals, ask.goal)}
        bound(
            partial(st.selectbox, options=list(goals), width=320),
            "What counts as a yes",
            f"{ask.id}-goal",
            _in_words(ask.goal),
            lambda words: asks.change(ask, goal=goals[words]),
        )
        ask_field(st.number_input, "Within how many days?", ask, "days", min_value=1, max_value=MOST_DAYS, step=30)
        dates = partial(st.date_input, min_value=_EARLIEST, max_value=_LATEST, format="YYYY-MM-DD")
        ask_field(dates, "Counting from", ask, "as_of", past.date, help="Only what came before this day is used.")
        if ask.as_of:
            st.button("Keep the date up with my history", on_click=act(asks.change, ask, as_of=None))


def _standings(ask: Ask) -> None:
    asks = state.project().asks
    bound(
        partial(
            st.multiselect, options=[each.value for each in Standing], placeholder="New, active or lapsed", width=210
        ),
        "Only people who are",
        f"{ask.id}-standing",
        list(standings_wanted(ask)),
        lambda wanted: asks.change(ask, conditions=with_standings(asks.current(ask), wanted)),
        format_func=str.capitalize,
        help=f"New people have done no shift. Active ones have done one in the last {ACTIVE_DAYS} days.",
    )


def show_timeline(workspace: Workspace, ask: Ask, person: str) -> None:
    past = workspace.past(ask)
    if len(rows := past.of_person(person)):
        with st.container(gap=None):
            standing = f" · {past.standing.at[person, STANDING]}" if past.has_shifts else ""
            st.caption(f"What they did{standing}")
            st.html(timeline(rows, past.date))


def _in_words(goal: Goal) -> str:
    if goal == ANY_SHIFT:
        return "Any shift"
    return f"A shift at {goal.detail}" if goal.detail else doing(goal).capitalize()
