"""Widgets that record decisions on people.

`ranks` is always a Series of ranks by person id, with missing values for people who have none. Each button is bound
to the project, the ask and the people that it was drawn for, so a click never lands on somebody else.
"""

import pandas as pd
import streamlit as st

from core.asks import Ask, Job, ShortList, Status
from core.asks.decisions import STATUSES
from core.cache import digest
from core.projects import Project
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.frame.widgets import people

_LONGEST_NOTE = 2000
_THUMBS = {Status.KNOWS: ("Knows it", "up"), Status.DOES_NOT_KNOW: ("Does not", "down")}
_MOST_RANDOM, _USUAL_RANDOM = 100, 5


def recorded() -> int:
    """How many times this tab has recorded something. A table clears its ticks when this changes."""
    return st.session_state.get("recorded", 0)


def record(project: Project, ask: Ask, ranks: pd.Series, status: Status, note: str = "", random: bool = False) -> None:
    statuses = project.decisions.record(ask, ranks.to_dict(), status, note, random)
    st.session_state["recorded"] = recorded() + 1
    state.tell(f"Recorded “{'” and “'.join(statuses)}” for {people(len(ranks))}.")


def thumbs(ask: Ask, ranks: pd.Series) -> None:
    """Say whether the people in `ranks` know a topic."""
    if len(ranks) and ask.job == Job.EXPERTS:
        with st.container(horizontal=True):
            for thumb, (label, way) in _THUMBS.items():
                on_click = act(record, state.project(), ask, ranks, thumb)
                st.button(
                    label, f"{_key(ask, ranks)}-{way}", thumb.capitalize(), on_click, icon=f":material/thumb_{way}:"
                )


def controls(ask: Ask, ranks: pd.Series) -> None:
    """Record a status or a note on the people in `ranks`."""
    project, form = state.project(), _key(ask, ranks)

    def submit() -> None:
        status, note = st.session_state[f"{form}-status"], st.session_state[f"{form}-note"]
        if status or note.strip():
            record(project, ask, ranks, status or Status.NOTE, note)
        else:
            state.tell("Choose a status or write a note first.")

    whom = "this person" if len(ranks) == 1 else f"these {len(ranks):,} people"
    with st.form(form, clear_on_submit=True, border=False):
        st.pills(f"Status of {whom}", STATUSES, format_func=str.capitalize, key=f"{form}-status")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input(
                "Note", max_chars=_LONGEST_NOTE, placeholder="Optional", key=f"{form}-note", autocomplete="off"
            )
            st.form_submit_button("Record", type="primary", on_click=act(submit))


def undo_button(ask: Ask) -> None:
    """Take back the last thing that was recorded on this ask."""
    project, workspace = state.project(), state.workspace()
    if made := workspace.decisions.on(ask):
        last = [decision for decision in made if decision.batch == made[-1].batch]
        ids, kinds = list({each.person for each in last}), {each.status for each in last}
        whom = workspace.names(ids).iloc[0] if len(ids) == 1 else people(len(ids))
        what = f"“{last[0].status}”" if len(kinds) == 1 and Status.HANDED not in kinds else "what was last recorded"
        undo = act(project.decisions.undo, [decision.id for decision in last])
        label = plain(f"Undo {what} for {whom}")
        st.button(label, f"undo-last-{last[0].batch}", type="tertiary", icon=":material/undo:", on_click=undo)


def random_control(short: ShortList) -> None:
    project = state.project()

    def add() -> None:
        picked = short.draw(st.session_state["random-count"], project.decisions.current())
        record(project, short.ask, picked, Status.SHORTLISTED, random=True)

    with st.popover("Mix in random people", icon=":material/casino:"):
        st.write(
            "Ask a few people who were picked by chance, in the same way as the rest. "
            "The Outreach page then shows how much better the ranking does on your own list."
        )
        st.number_input("How many", 1, _MOST_RANDOM, _USUAL_RANDOM, key="random-count")
        st.button("Add to the short list", on_click=act(add))


def rerank_button() -> None:
    """Offer to re-rank when there are new decisions."""
    project = state.project()

    def rerank() -> None:
        project.decisions.apply()
        st.session_state["reranked"] = True

    if count := project.decisions.current().unapplied:
        st.button(
            f"Re-rank ({count:,})",
            help=f"Learns from your decisions on {people(count)}, and passes over those whom you have asked. "
            "Until then, nothing moves.",
            type="primary",
            icon=":material/refresh:",
            on_click=act(rerank),
        )


def _key(ask: Ask, ranks: pd.Series) -> str:
    """`ranks` has a name of its own for each place on a page that may hold the same people."""
    return f"decide-{digest(state.project().id, ask.id, ranks.name, sorted(ranks.index))}"
