"""What both ranking pages show: notes on the ranking, the ranked table, the bars and the card."""

from collections.abc import Callable, Mapping

import streamlit as st

from core.analysis.circles import circles
from core.asks import ShortList, Workspace, accuracy, switches
from dashboard.analysis import what_if, whole
from dashboard.frame.text import plain
from dashboard.frame.widgets import lazy_tabs, people, some_names
from dashboard.outreach import decisions, progress
from dashboard.ranking import browsing, card, filters, moves, table

_WIDE_TABS = ("What counts", "What if", "Scenarios")  # these take the card's place too
_NAMED_TICKED = 12


def notes(workspace: Workspace, short: ShortList, *more: str) -> None:
    """What the ranking learned from, how far to trust it, and how far the ask has got."""
    with st.container(gap="xsmall"):
        st.caption(f":blue-badge[{short.ranking.rung.capitalize()}] {plain(' '.join([*short.notes, *more]))}")
        if doubt := accuracy.doubt(workspace, short):
            st.caption(f":orange-badge[:material/warning: Take care] {plain(doubt)}")
        if off := switches.switched_off(workspace, short.ask):
            st.caption(f":gray-badge[Switched off] {plain(off)}")
        if why := short.why_this_long:
            st.caption(f":gray-badge[{people(len(short.chosen))}] {why}")
        if short.ask.target:
            st.caption(progress.line(workspace, short.ask))


def show(
    workspace: Workspace,
    short: ShortList,
    tabs: Mapping[str, Callable[[], None]],
    about: Callable[[int], None],
) -> None:
    """`tabs` are the page's own, and `about` adds to the card of a row."""
    moved = moves.follow(short)
    filters.chips(workspace, short)
    views = {
        "Short list": lambda: browsing.short_list(workspace, short, moved.joined),
        "Everyone": lambda: browsing.everyone(workspace, short, moved.joined),
        "What counts": lambda: whole.what_counts(workspace, short),
        "Circles": lambda: whole.draw_circles(workspace, short),
        "What if": lambda: what_if.what_if(workspace, short),
        "Scenarios": lambda: what_if.kept(workspace, short),
        **tabs,
    }
    is_wide = st.session_state.get("results-tab") in _WIDE_TABS
    left, *right = st.container(key="results").columns(1 if is_wide else [3, 2], gap="medium")
    with left:
        lazy_tabs(views, "results-tab")
        if is_wide:
            return
        moves.show(workspace, moved)
    with right[0].container(border=True):
        picked = [person for person in table.picks(short.ask).people if _has_card(workspace, short, person)]
        picked = picked or list(short.chosen.index[:1])
        if len(picked) == 1:
            card.show(workspace, short, picked[0], about)
        elif picked:
            _several(workspace, short, picked)
        else:
            st.write("Pick someone under **Everyone** to see what is known about them.")


def _has_card(workspace: Workspace, short: ShortList, person: str) -> bool:
    """Known people are no candidates, but can be picked in the picture of the circles."""
    if person in short.rows.index:
        return True
    drawn = circles(workspace, short) if st.session_state.get("results-tab") == "Circles" else None
    return drawn is not None and person in drawn.people.index


def _several(workspace: Workspace, short: ShortList, picked: list[str]) -> None:
    ranks = short.rows.loc[picked, "rank"]
    st.subheader(people(len(picked)), anchor=False)
    st.text(some_names(workspace, ranks.index, _NAMED_TICKED))
    decisions.thumbs(short.ask, ranks)
    decisions.controls(short.ask, ranks)
    decisions.undo_button(short.ask)
