"""The tabs that list people: the search, the pages, and what goes into each row of the table."""

import math
from typing import Any

import pandas as pd
import streamlit as st

from core.asks import ShortList, Workspace
from core.asks.explaining import explaining_once
from core.asks.lookup import look_up
from core.ranking.export import reasons_for
from dashboard.frame.text import plain
from dashboard.frame.widgets import people, some_names
from dashboard.outreach import decisions
from dashboard.ranking import export, table

_PAGE = 50
_NAMED_UNRANKED = 4


def short_list(workspace: Workspace, short: ShortList, joined: pd.Index) -> None:
    """Those who have just `joined` the short list are marked."""
    _browse(workspace, short, short.chosen, joined)


def everyone(workspace: Workspace, short: ShortList, joined: pd.Index) -> None:
    only_passing = not short.passes.all() and st.toggle("Only those who pass the filter")
    _browse(workspace, short, short.passing if only_passing else short.rows, joined)


def _browse(workspace: Workspace, short: ShortList, rows: pd.DataFrame, joined: pd.Index) -> None:
    above = st.container()
    with above.container(horizontal=True):
        hint, icon = "Search everyone", ":material/search:"
        query = st.text_input("Search", placeholder=hint, label_visibility="collapsed", icon=icon, key="search").strip()
        decisions.rerank_button()
        export.menu(short)
    if query:
        with above:
            rows = _search(workspace, short, query)
    if rows.empty:
        st.info("No candidate matches that search." if query else "Nobody is on the short list with these choices.")
        return
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        has_gaps = not query and rows["rank"].fillna(0).max() > len(rows)
        gaps = " Ranks skip those passed over." if has_gaps else ""
        st.caption(f"{people(len(rows))}. Click a row, or tick several.{gaps}", width="stretch")
        rows = _one_page(rows)
        decisions.random_control(short)
    columns = {
        "Rank": rows["rank"],
        "Name": _marked_names(workspace, short, rows, joined),
        "Score": rows["score"],
        **_own_columns(workspace, short, rows),
        "Why": reasons_for(explaining_once(workspace, short), rows, workspace.pool),
    }
    with place:
        table.show(pd.DataFrame(columns), short.ask)


def _search(workspace: Workspace, short: ShortList, query: str) -> pd.DataFrame:
    """The candidates who match. Anyone else who does is named."""
    hits = look_up(workspace, query) & short.ranking.listed
    rows = short.rows[hits[short.rows["row"]]]
    if len(unranked := short.ranking.parts.index[hits].difference(rows.index)):
        who = plain(some_names(workspace, unranked, _NAMED_UNRANKED))
        st.caption(f"Not ranked, since their answer is already known: {who}. Filter can let them in.")
    return rows


def _one_page(rows: pd.DataFrame) -> pd.DataFrame:
    pages = math.ceil(len(rows) / _PAGE)
    page = st.pagination(pages, max_visible_pages=5, key=f"page-of-{pages}") if pages > 1 else 1
    return rows.iloc[(page - 1) * _PAGE : page * _PAGE]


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
