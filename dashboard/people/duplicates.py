"""Pairs on the list who may be one person."""

import pandas as pd
import streamlit as st

from core.pool import Pool, doubts
from core.projects import upkeep
from core.wording import counted
from dashboard.frame import state

_PAIRS_SHOWN = 5
_CELLS_SHOWN = 6


def show(pool: Pool, pairs: pd.DataFrame) -> None:
    if pairs.empty:
        st.write("Nobody seems to be on the list twice.")
        return
    project = state.project()
    st.caption("Each stays two people until you say. A merge can be undone under “Files you added”.")
    for one, other, why in pairs.head(_PAIRS_SHOWN).itertuples(index=False):
        with st.container(border=True):
            st.caption(why)
            *sides, buttons = st.columns([4, 4, 2])
            for side, lines in zip(sides, _descriptions(pool, [one, other]), strict=True):
                side.text("\n".join(lines))
            for label, action in (("One person", upkeep.merge_people), ("Two people", upkeep.keep_apart)):
                answer = state.act(action, project, [(one, other)])
                buttons.button(label, key=f"{label}-{one}-{other}", on_click=answer, width="stretch")
    if len(pairs) <= _PAIRS_SHOWN:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"And {counted(len(pairs) - _PAIRS_SHOWN, 'more pair')}.", width="content")
        namesakes = list(pairs.loc[pairs["why"] == doubts.SAME_NAME, ["one", "other"]].itertuples(False, None))
        if len(namesakes) > 1:
            label = f"Merge all {len(namesakes):,} pairs that only share a name"
            st.button(label, on_click=state.act(upkeep.merge_people, project, namesakes))


def _descriptions(pool: Pool, ids: list[str]) -> list[list[str]]:
    """For each of the two: the name and addresses, then the cells in which they differ."""
    details = pool.people.loc[ids, ["name", "email", "phone"]]
    own = pool.own.loc[ids]
    differing = own.loc[:, own.nunique(dropna=False) > 1]
    described = []
    for person in ids:
        lines = details.loc[person].dropna().tolist()
        cells = [
            f"{header}: {cell[:80]}" for header, cell in differing.loc[person].dropna().items() if cell not in lines
        ]
        described.append([*lines, *cells[:_CELLS_SHOWN]])
    return described
