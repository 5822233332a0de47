"""The ranked table, and the people picked in it.

Streamlit remembers a selection by position, so it is turned into ids at once and put back from them on every run.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import charts

_KEY = "ranked"
PANEL = "picked"  # the key of the fragment that shows the picked people
_ROW_HEIGHT, _ROWS, _WHY_LENGTH = 64, 8, 135


@dataclass
class Picks:
    """The person whose row was clicked, and those who are ticked. Recording a decision clears the ticks."""

    clicked: str | None = None
    column: str = "Name"
    ticked: list[str] = field(default_factory=list)
    decided: int = 0

    @property
    def people(self) -> list[str]:
        return self.ticked or ([self.clicked] if self.clicked else [])


def picks(ask: str) -> Picks:
    held, decided = st.session_state.setdefault(f"picks-{ask}", Picks()), st.session_state.get("decided", 0)
    if held.decided != decided:
        held.clicked = held.ticked[0] if len(held.ticked) == 1 else held.clicked
        held.ticked, held.decided = [], decided
    return held


def show(rows: pd.DataFrame, ask: str) -> None:
    """`rows` has Rank, Name, Score and Why, by id."""
    ids, held = rows.index, picks(ask)
    if len(held.ticked) > 1:  # nobody out of sight is decided on with the rest
        held.ticked = [person for person in held.ticked if person in ids]
    cells = [(int(row), held.column) for row in np.flatnonzero(ids == held.clicked)]

    def pick() -> None:
        if _KEY not in st.session_state:  # the project has just been switched
            return
        (ticked, now), before = _selection(), held.people
        if now and (ids[now[0][0]], now[0][1]) != (held.clicked, held.column):
            held.clicked, held.column, held.ticked = ids[now[0][0]], now[0][1], []
        else:
            held.ticked = list(ids[ticked])
        # The browser also reports a selection that we set, along with the user's next change, which needs a full run.
        if held.people != before and len(ticked) == len(held.ticked):
            st.rerun(PANEL)

    ticks = np.flatnonzero(ids.isin(held.ticked)).tolist()
    if _selection() != (ticks, cells):  # setting it needlessly would interrupt the arrow keys
        st.session_state[_KEY] = {"selection": {"rows": ticks, "cells": cells}}
    score = st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.2f", width=80, color=charts.TEAL)
    st.dataframe(
        rows.assign(Why=rows["Why"].map(_shortened)),
        height=min(len(rows), _ROWS) * _ROW_HEIGHT + 38,
        row_height=_ROW_HEIGHT,
        hide_index=True,
        column_config={
            "Rank": st.column_config.NumberColumn(width=48),
            "Name": st.column_config.TextColumn(width=120),
            "Score": score,
            "Why": st.column_config.TextColumn(width=310),
        },
        key=_KEY,
        on_select=pick,
        selection_mode=["multi-row", "single-cell"],
        placeholder="",
        alt="People, best first",
    )


def _selection() -> tuple[list[int], list[tuple[int, str]]]:
    """The ticked rows and the clicked cell, as the browser has them."""
    selection = st.session_state.get(_KEY, {}).get("selection", {})
    return sorted(selection.get("rows", [])), [(row, column) for row, column in selection.get("cells", [])]


def _shortened(why: str) -> str:
    """The clauses that fit in a row. The card has them all."""
    return why if len(why) <= _WHY_LENGTH else why[:_WHY_LENGTH].rsplit("; ", 1)[0] + "…"
