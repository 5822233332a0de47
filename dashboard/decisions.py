"""Widgets that record decisions on people. An `ask` is "volunteering" or an expert topic.

`ranks` is always a Series of ranks by person id, with missing values for people who have none. Each button is bound
to the project and the people that it was drawn for, so a click never lands on somebody else.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.projects import VOLUNTEERING, Project, decisions, outreach, portable, tables
from core.wording import counted
from dashboard import collect_jobs, state
from dashboard.text import plain

_MOVES_SHOWN = 20


def statuses(ask: str) -> pd.Series:
    """The latest status, or else thumb, by id, for those who have one."""
    return state.project().from_log(decisions.marks, ask)


def skipped(ask: str) -> pd.Index:
    """Whom the short list passes over. Only do not contact takes effect before the next re-rank."""
    return state.project().from_log(decisions.skipped, ask)


def not_experts(topic: str) -> pd.Index:
    """Those who had a thumbs down at the last re-rank."""
    return state.project().from_log(decisions.not_experts, topic)


def export_columns(ask: str) -> pd.DataFrame:
    """`outreach_status`, `outreach_note` and `outreach_date` by id, for those who have any."""
    return state.project().from_log(decisions.summary, ask)


def confirmed(topic: str) -> pd.Index:
    """Those whom the user has given a thumbs up, and has not yet asked."""
    marks = statuses(topic)
    return marks.index[marks == decisions.THUMBS_UP]


def pinned(ask: str) -> pd.Index:
    """Those who stay on the short list whatever their rank: shortlisted, confirmed or drawn at random."""
    marks, drawn = statuses(ask), state.project().from_log(outreach.drawn, ask)
    return marks.index[marks.isin(["shortlisted", decisions.THUMBS_UP])].union(drawn).difference(skipped(ask))


def thumbs(ask: str, ranks: pd.Series, key: str = "decide") -> None:
    """Say whether the people in `ranks` know a topic."""
    if len(ranks) and ask != VOLUNTEERING:
        with st.container(horizontal=True):
            for thumb, label, way in zip(decisions.THUMBS, ("Knows it", "Does not"), ("up", "down"), strict=True):
                record = act(_decide, state.project(), ask, ranks, thumb)
                st.button(label, f"{key}-{way}", thumb.capitalize(), record, icon=f":material/thumb_{way}:")


def controls(ask: str, ranks: pd.Series, key: str = "decide") -> None:
    """Record a status or note on the people in `ranks`, or undo. Give each use on one page its own `key`."""
    project = state.project()
    if len(ranks):
        form = f"{key}-{tables.digest(project.id, ask, sorted(ranks.index))}"
        whom = "this person" if len(ranks) == 1 else f"these {len(ranks):,} people"
        with st.form(form, clear_on_submit=True, border=False):
            st.pills(f"Status of {whom}", decisions.STATUSES, format_func=str.capitalize, key=f"{form}-status")
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.text_input("Note", max_chars=2000, placeholder="Optional", key=f"{form}-note", autocomplete="off")
                st.form_submit_button("Record", type="primary", on_click=act(_record, project, ask, ranks, form))
    _undo_button(project, ask, key)


def random_control(ask: str, ranks: pd.Series) -> None:
    """Shortlist a few of the candidates in `ranks` at random. Pass every candidate, not just the best."""
    with st.popover("Mix in random people", icon=":material/casino:"):
        st.write(
            "Ask a few people who were picked by chance, in the same way as the rest. "
            "The Outreach page then shows how much better the ranking does on your own list."
        )
        count = st.number_input("How many", 1, 100, 5, key="random-count")
        project = state.project()

        def add() -> None:
            picked = outreach.draw(ranks.index, project.log(), ask, st.session_state.get("random-count", count))
            _decide(project, ask, ranks[picked], "shortlisted", random=True)

        st.button("Add to the short list", on_click=act(add))


def rerank_button(ask: str = VOLUNTEERING, ranks: pd.Series | None = None) -> None:
    """Offer to re-rank when there are new decisions. Give every candidate's rank, for `what_moved`."""
    project, key = state.project(), f"moved-{ask}"

    def rerank() -> None:
        project.apply_decisions()
        st.session_state[key] = {"before": ranks}

    if count := decisions.waiting(project.log()):
        st.button(
            f"Re-rank ({count:,})",
            help=f"Learns from your decisions on {people(count)}, and passes over those whom you have asked. "
            "Until then, nothing moves.",
            type="primary",
            icon=":material/refresh:",
            on_click=act(rerank),
        )


def what_moved(ask: str, ranks: pd.Series) -> None:
    moved = st.session_state.get(f"moved-{ask}", {})
    # Once a slider has changed the ranks again, the comparison is out of date.
    if moved.get("before") is not None and moved.setdefault("after", ranks).equals(ranks):
        _show_moves(moved["before"], ranks)


def person_panel(ask: str, person_id: str) -> None:
    """One person's history on every ask, and their rights: a copy of their data, and erasure."""
    project = state.project()
    log = decisions.standing(project.log())
    history = st.container(gap=None)
    for row in log[log["person_id"] == person_id].iloc[::-1].to_dict("records"):
        about = "" if row["ask"] == decisions.ask_name(ask) else f" ({row['ask']})"
        chance = ", picked at random" if row["random"] else ""
        line = f"{decisions.local_date(row['at'])} · {row['status'].capitalize()}{about}{chance}\n{row['note']}"
        with history.container(horizontal=True, vertical_alignment="center"):
            st.text(line.strip(), width="stretch")
            st.button("Undo", f"undo-{row['batch']}", type="tertiary", on_click=act(project.undo, [row["id"]]))
    with st.container(horizontal=True):
        st.download_button(
            "Download their data",
            partial(portable.person_file, project, person_id),
            "person.json",
            "application/json",
            key=f"held-{person_id}",
            help="Everything that this project holds on them, to send if they ask.",
            icon=":material/download:",
            on_click="ignore",
        )
        with st.popover("Erase", icon=":material/person_remove:", key=f"erase-{person_id}"):
            st.write(
                "This removes their details, posts, links and history from this project, and keeps them out of "
                "later imports. **It cannot be undone.** Other projects, and files that you downloaded, keep theirs."
            )
            if st.button("Erase this person for good", f"erase-now-{project.id}-{person_id}", type="primary"):
                with st.spinner("Searching every table for them…"):
                    act(_erase, project, person_id)()


def people(count: int) -> str:
    return counted(count, "person", "people")


def act(action: Callable[..., Any], *args: Any) -> Callable[[], None]:
    """A callback that makes a change and redraws the whole page, even from a fragment, or says why it could not."""

    def callback() -> None:
        try:
            action(*args)
        except InputError as error:
            st.session_state[state.PROBLEM] = error
        st.rerun()

    return callback


def _record(project: Project, ask: str, ranks: pd.Series, form: str) -> None:
    status, note = (st.session_state.get(f"{form}-{field}") or "" for field in ("status", "note"))
    if status or note.strip():
        _decide(project, ask, ranks, status or decisions.NOTE, note)
    else:
        st.session_state[state.NEWS] = "Choose a status or write a note first."


def _decide(project: Project, ask: str, ranks: pd.Series, status: str, note: str = "", random: bool = False) -> None:
    project.decide(ask, ranks.to_dict(), status, note, random)
    st.session_state["decided"] = st.session_state.get("decided", 0) + 1  # which clears the tables' ticks
    st.session_state[state.NEWS] = f"Recorded “{status}” for {people(len(ranks))}."


def _undo_button(project: Project, ask: str, key: str) -> None:
    log = decisions.standing(project.log())
    log = log[log["ask"] == decisions.ask_name(ask)]
    if len(log):
        last = log[log["batch"] == log["batch"].iloc[-1]]
        names = project.pool().people["name"].reindex(last["person_id"]).dropna()
        whom = names.iloc[0] if len(names) == len(last) == 1 else people(len(last))
        label = plain(f"Undo “{last['status'].iloc[0]}” for {whom}")
        st.button(label, f"{key}-undo", type="tertiary", icon=":material/undo:", on_click=act(project.undo, last["id"]))


def _show_moves(before: pd.Series, after: pd.Series) -> None:
    moves = pd.DataFrame({"Name": state.pool().people["name"], "Was": before, "Now": after})
    moves = moves.astype({"Was": float, "Now": float}).fillna({"Name": moves.index.to_series()})
    moves = moves[(moves[["Was", "Now"]].min(axis="columns") <= _MOVES_SHOWN) & (moves["Was"] != moves["Now"])]
    new = int(((moves["Now"] <= _MOVES_SHOWN) & ~(moves["Was"] <= _MOVES_SHOWN)).sum())
    with st.expander(f"What moved: {people(new)} new in the top {_MOVES_SHOWN}", icon=":material/swap_vert:"):
        if moves.empty:
            st.write(f"The top {_MOVES_SHOWN} are in the same order as before.")
        else:
            st.dataframe(moves.sort_values(["Now", "Was"]), hide_index=True, placeholder="–", alt="Changes of rank")


def _erase(project: Project, person_id: str) -> None:
    collect_jobs.take_in(project)  # Results that wait in memory may hold their words.
    project.erase(person_id)
    state.forget()
    st.session_state[state.NEWS] = "That person has been erased from this project."
