"""Who joined and left the short list at its last change, and how a re-rank moved the top."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from core.asks import ShortList, Workspace
from dashboard.frame.text import plain
from dashboard.frame.widgets import people, some_names

_TOP, _NAMED = 20, 4


@dataclass
class Moves:
    """`ranks` are those last drawn. `ranks_before` are from before a re-rank, until the ranks change again."""

    chosen: pd.Index
    chosen_before: pd.Index
    ranks: pd.Series
    ranks_before: pd.Series | None = None

    @property
    def joined(self) -> pd.Index:
        return self.chosen.difference(self.chosen_before, sort=False)


def follow(short: ShortList) -> Moves:
    """Compare the short list with what this tab last showed of the same ask."""
    chosen, ranks = short.chosen.index, short.rows["rank"]
    key = f"moves-{short.ask.id}-{short.ask.about}"
    moves = st.session_state.setdefault(key, Moves(chosen, chosen, ranks))
    if set(chosen) != set(moves.chosen):
        moves.chosen_before, moves.chosen = moves.chosen, chosen
    if st.session_state.pop("reranked", False):
        moves.ranks_before = moves.ranks
    elif not ranks.equals(moves.ranks):
        moves.ranks_before = None
    moves.ranks = ranks
    return moves


def show(workspace: Workspace, moves: Moves) -> None:
    """Somebody who has since been barred or erased is not named."""
    pool = workspace.pool
    nameable = pool.people.index[~pool.barred]
    dropped = moves.chosen_before.difference(moves.chosen, sort=False).intersection(nameable)
    for verb, colour, ids in (("Moved in", "green", moves.joined), ("Moved out", "gray", dropped)):
        if len(ids):
            st.markdown(f":{colour}-badge[{verb}: {len(ids):,}] :small[{plain(some_names(workspace, ids, _NAMED))}]")
    if moves.ranks_before is not None:
        _what_moved(workspace, moves.ranks_before[moves.ranks_before.index.isin(nameable)], moves.ranks)


def _what_moved(workspace: Workspace, before: pd.Series, after: pd.Series) -> None:
    table = pd.DataFrame({"Was": before, "Now": after}).astype(float)
    table = table[(table.min(axis="columns") <= _TOP) & (table["Was"] != table["Now"])]
    table.insert(0, "Name", workspace.names(table.index))
    new = int(((table["Now"] <= _TOP) & ~(table["Was"] <= _TOP)).sum())
    with st.expander(f"What moved: {people(new)} new in the top {_TOP}", icon=":material/swap_vert:"):
        if table.empty:
            st.write(f"The top {_TOP} are in the same order as before.")
        else:
            st.dataframe(table.sort_values(["Now", "Was"]), hide_index=True, placeholder="–", alt="Changes of rank")
