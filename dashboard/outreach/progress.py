"""One line on how far an ask has got, and whom to try next."""

import streamlit as st

from core.asks import Ask, Status, Workspace, outreach
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.outreach import decisions


def line(workspace: Workspace, ask: Ask) -> str:
    """As Markdown."""
    tally = outreach.Tally.of(ask, workspace.decisions)
    if tally.is_met:
        return f"**{tally}.** That is all you need."
    names = ", ".join(workspace.names(outreach.next_to_try(workspace, ask).index))
    return f"**{tally}.** Try next: {plain(names)}." if names else f"**{tally}.**"


def show(workspace: Workspace, ask: Ask) -> None:
    """A long list that has changed is not ranked again until the user asks who is next."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if workspace.is_quick_to_rank:
            st.markdown(line(workspace, ask), width="content")
            _shortlist_button(workspace, ask)
        else:
            st.markdown(f"**{outreach.Tally.of(ask, workspace.decisions)}.**", width="content")
            _rank_button(workspace, ask)


def _shortlist_button(workspace: Workspace, ask: Ask) -> None:
    """For those to try next who have no status yet."""
    ranks = outreach.next_to_try(workspace, ask)
    ranks = ranks[~ranks.index.isin(workspace.decisions.statuses(ask))]
    if len(ranks):
        shortlist = act(decisions.record, state.project(), ask, ranks, Status.SHORTLISTED)
        st.button("Shortlist them", f"next-{list(ranks.index)}", icon=":material/push_pin:", on_click=shortlist)


def _rank_button(workspace: Workspace, ask: Ask) -> None:
    if not ask.closed and st.button("Show whom to try next", type="tertiary", icon=":material/leaderboard:"):
        with st.spinner("Ranking…", show_time=True):
            workspace.signals()
        st.rerun()
