"""What both ranking pages show: notes on the ranking, the ranked table, the bars and the card."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis.circles import circles
from core.asks import ShortList, Workspace, accuracy, switches
from core.asks.explaining import explaining_once
from core.asks.lookup import look_up
from core.ranking import Ranking
from core.ranking.export import reasons_for
from dashboard.analysis import what_if, whole
from dashboard.frame.text import plain
from dashboard.frame.widgets import people, some_names
from dashboard.outreach import decisions, progress
from dashboard.ranking import card, export, filters, moves, table

_PAGE = 50
_WIDE_TABS = ("What counts", "What if", "Scenarios")  # these take the card's place too
_NAMED_UNRANKED, _NAMED_TICKED = 4, 12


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
    ranking = explaining_once(workspace, short)
    moved = moves.follow(short)
    filters.chips(workspace, short)
    views = {
        "Short list": lambda: _browse(workspace, short, ranking, short.chosen, moved.joined),
        "Everyone": lambda: _browse(workspace, short, ranking, _everyone(short), moved.joined),
        "What counts": lambda: whole.what_counts(workspace, short),
        "Circles": lambda: whole.draw_circles(workspace, short),
        "What if": lambda: what_if.what_if(workspace, short),
        "Scenarios": lambda: what_if.kept(workspace, short),
        **tabs,
    }
    is_wide = st.session_state.get("results-tab") in _WIDE_TABS
    left, *right = st.container(key="results").columns(1 if is_wide else [3, 2], gap="medium")
    with left:
        for tab, draw in zip(st.tabs(list(views), key="results-tab", on_change="rerun"), views.values(), strict=True):
            if tab.open:
                with tab:
                    draw()
        if is_wide:
            return
        moves.show(workspace, moved)
    with right[0].container(border=True):
        picked = [person for person in table.picks(short.ask).people if _has_card(workspace, short, person)]
        picked = picked or list(short.chosen.index[:1])
        if len(picked) == 1:
            card.show(workspace, short, ranking, picked[0], about)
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


def _everyone(short: ShortList) -> pd.DataFrame:
    is_filtered = not short.passes.all()
    return short.passing if is_filtered and st.toggle("Only those who pass the filter") else short.rows


def _browse(workspace: Workspace, short: ShortList, ranking: Ranking, rows: pd.DataFrame, joined: pd.Index) -> None:
    aside = st.container()
    with aside.container(horizontal=True):
        hint, icon = "Search everyone", ":material/search:"
        query = st.text_input("Search", placeholder=hint, label_visibility="collapsed", icon=icon, key="search").strip()
        decisions.rerank_button()
        export.menu(short)
    if query:
        hits = look_up(workspace, query) & ranking.listed
        rows = short.rows[hits[short.rows["row"]]]
        if len(unranked := ranking.parts.index[hits].difference(rows.index)):
            who = plain(some_names(workspace, unranked, _NAMED_UNRANKED))
            aside.caption(f"Not ranked, since their answer is already known: {who}. Filter can let them in.")
    if rows.empty:
        st.info("No candidate matches that search." if query else "Nobody is on the short list with these choices.")
        return
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        has_gaps = not query and rows["rank"].fillna(0).max() > len(rows)
        gaps = " Ranks skip those passed over." if has_gaps else ""
        st.caption(f"{people(len(rows))}. Click a row, or tick several.{gaps}", width="stretch")
        pages = -(-len(rows) // _PAGE)
        page = st.pagination(pages, max_visible_pages=5, key=f"page-of-{pages}") if pages > 1 else 1
        decisions.random_control(short)
    rows = rows.iloc[(page - 1) * _PAGE : page * _PAGE]
    why = reasons_for(ranking, rows, workspace.pool)
    names = _marked_names(workspace, short, rows, joined)
    columns = {"Rank": rows["rank"], "Name": names, "Score": rows["score"], **_own_columns(workspace, short, rows)}
    with place:
        table.show(pd.DataFrame({**columns, "Why": why}), short.ask)


def _own_columns(workspace: Workspace, short: ShortList, rows: pd.DataFrame) -> dict[str, Any]:
    """The distance, if there is one, and the columns that the user chose to see."""
    ask, own = short.ask, workspace.facts(short.ask).columns
    columns: dict[str, Any] = {}
    if ask.near and short.eligibility.distance is not None:
        columns[str(ask.near.unit)] = short.eligibility.distance[rows["row"]].round(1)
    for column in ask.shown_columns:
        if column in own:
            is_taken = column in ("Rank", "Name", "Score", "Why", *columns)
            columns[f"{column} (yours)" if is_taken else column] = own.loc[rows.index, column]
    return columns


def _marked_names(workspace: Workspace, short: ShortList, rows: pd.DataFrame, joined: pd.Index) -> list[str]:
    """Each name, with the one thing that matters most about the person's place."""
    statuses, organisation = workspace.decisions.statuses(short.ask), workspace.signals().organisation
    names = []
    for (person, name), row in zip(workspace.names(rows.index).items(), rows["row"], strict=True):
        marks = (
            short.mark(row, statuses.get(person)),
            "organisation" if organisation[row] else "",
            "moved in" if person in joined else "",
        )
        mark = next(filter(None, marks), None)
        names.append(f"{name} ({_unbroken(mark)})" if mark else name)
    return names


def _unbroken(words: str) -> str:
    """A cell wraps at any plain space, so only one after a comma is left."""
    return ", ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in words.split(", "))
