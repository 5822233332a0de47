"""Find one person, to record their answer, see their history or act on their rights."""

from typing import Any

import pandas as pd
import streamlit as st

from core.asks import Ask, Workspace
from core.asks.lookup import anyone_called, closed_in_words
from core.asks.outreach import ranks_now
from dashboard.frame import state
from dashboard.frame.widgets import people
from dashboard.outreach import decisions, message, person

_LONGEST_MENU = 2_000
_HINT = "Type a name, email address or number"


def show(workspace: Workspace, ask: Ask) -> None:
    listed = workspace.stored.people.index
    if listed.empty and not workspace.decisions.standing:
        return
    st.subheader("Look up one person", anchor=False)
    if who := _pick(workspace):
        with st.container(border=True):
            if who in listed:
                if closed := closed_in_words(workspace, who):
                    st.warning(closed, icon=":material/block:")
                ranks = ranks_now(workspace, ask, [who]).rename("looked up")
                decisions.thumbs(ask, ranks)
                decisions.controls(ask, ranks)
            person.history(who)
            person.their_rights(who)


def _pick(workspace: Workspace) -> str | None:
    """A long list is searched first, since a menu of all of it would slow every click on the page."""
    key = f"lookup-{state.project().id}"
    if len(everyone := anyone_called(workspace, "")) <= _LONGEST_MENU:
        return _menu(workspace, everyone, placeholder=_HINT, index=None, key=key)
    search, menu = st.columns([1, 2], vertical_alignment="bottom")
    query = search.text_input("Search the list", placeholder=_HINT, icon=":material/search:", key=f"find-{key}")
    if not query.strip():
        return None
    found = anyone_called(workspace, query)
    if found.empty:
        menu.write("Nobody on the list matches that.")
        return None
    shown = found[:_LONGEST_MENU]
    hint = f"Choose among {'the first ' if len(shown) < len(found) else ''}{people(len(shown))}"
    with menu:
        return _menu(workspace, shown, placeholder=hint, index=0 if len(found) == 1 else None, key=f"{key}-{query}")


def _menu(workspace: Workspace, ids: pd.Index, **options: Any) -> str | None:
    names = workspace.names(ids).to_dict()
    listed = workspace.stored.people
    emails, phones = (listed[column].reindex(ids).dropna().to_dict() for column in ("email", "phone"))
    return st.selectbox(
        "Record an answer or an opt-out, see their history, give them their data, or erase them",
        names,
        format_func=lambda each: message.with_id(names[each], each, emails.get(each), phones.get(each)),
        **options,
    )
