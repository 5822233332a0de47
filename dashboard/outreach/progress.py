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
    """The line, with a button that shortlists those to try who have no status yet."""
    ranks = outreach.next_to_try(workspace, ask)
    ranks = ranks[~ranks.index.isin(workspace.decisions.statuses(ask))]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(line(workspace, ask), width="content")
        if len(ranks):
            shortlist = act(decisions.record, state.project(), ask, ranks, Status.SHORTLISTED)
            st.button("Shortlist them", f"next-{list(ranks.index)}", icon=":material/push_pin:", on_click=shortlist)
