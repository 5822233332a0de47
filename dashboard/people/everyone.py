"""Everyone on the list, with the user's own columns."""

import pandas as pd
import streamlit as st

from core.asks.channels import Channel, closed
from core.pool import Pool

ROWS_SHOWN = 1_000
_OURS = {
    "name": "Name",
    "held_back": "Do not contact by",
    "volunteer": "Known volunteer",
    "expertise": "Known expertise",
}


def show(pool: Pool) -> None:
    people = pool.people.assign(held_back=_closed_channels(pool))
    ours = people[list(_OURS)].dropna(axis=1, how="all").rename(columns=_OURS)
    own = pool.own.dropna(axis=1, how="all")
    own = own[[header for header in own if not any(own[header].equals(ours[column]) for column in ours)]]
    table = ours.join(own, rsuffix=" (yours)").join(pool.contacts(), rsuffix=" address")
    table = searched(table if len(table.columns) else pool.people.index.to_frame(name="Id"), "Search the list")
    # Pinned, so that no number or address is seen without the word that it is closed.
    pinned = {_OURS[column]: st.column_config.TextColumn(pinned=True) for column in ("name", "held_back")}
    st.dataframe(table.head(ROWS_SHOWN).fillna(""), hide_index=True, column_config=pinned)
    say_if_cut(table)


def _closed_channels(pool: Pool) -> pd.Series:
    email, phone = closed(pool, Channel.EMAIL), closed(pool, Channel.PHONE)
    words = pd.Series(None, pool.people.index, "str")
    return words.mask(email, "Email").mask(phone, "Phone").mask(email & phone, "Email or phone")


def searched(table: pd.DataFrame, label: str) -> pd.DataFrame:
    """The rows that hold the words typed in a box."""
    words = st.text_input(label, placeholder="A name, email or any other cell", width=320).strip()
    if not words:
        return table
    return table[table.apply(lambda cells: cells.str.contains(words, case=False, regex=False)).any(axis=1)]


def say_if_cut(table: pd.DataFrame) -> None:
    if len(table) > ROWS_SHOWN:
        st.caption(f"The first {ROWS_SHOWN:,} of {len(table):,}. Search to find the others.")
