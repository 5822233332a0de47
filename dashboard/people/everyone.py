"""Everyone on the list, with the user's own columns."""

import pandas as pd
import streamlit as st

from core.pool import Pool

ROWS_SHOWN = 1_000
_OURS = {"name": "Name", "do_not_contact": "Held back", "volunteer": "Known volunteer", "expertise": "Known expertise"}


def show(pool: Pool) -> None:
    ours = pool.people[list(_OURS)].dropna(axis=1, how="all").rename(columns=_OURS)
    own = pool.own.dropna(axis=1, how="all")
    own = own[[header for header in own if not any(own[header].equals(ours[column]) for column in ours)]]
    table = ours.join(own, rsuffix=" (yours)").join(pool.contacts(), rsuffix=" address")
    table = searched(table if len(table.columns) else pool.people.index.to_frame(name="Id"), "Search the list")
    pinned = {"Name": st.column_config.TextColumn(pinned=True)}
    st.dataframe(table.head(ROWS_SHOWN).fillna(""), hide_index=True, column_config=pinned)
    say_if_cut(table)


def searched(table: pd.DataFrame, label: str) -> pd.DataFrame:
    """The rows that hold the words typed in a box."""
    words = st.text_input(label, placeholder="A name, email or any other cell", width=320).strip()
    if not words:
        return table
    return table[table.apply(lambda cells: cells.str.contains(words, case=False, regex=False)).any(axis=1)]


def say_if_cut(table: pd.DataFrame) -> None:
    if len(table) > ROWS_SHOWN:
        st.caption(f"The first {ROWS_SHOWN:,} of {len(table):,}. Search to find the others.")
