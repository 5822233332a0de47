"""The ranked table, and the people picked in it.

Streamlit remembers a selection by position, so it is turned into ids at once and put back from them on every run.
A click redraws the whole page: a callback that redirects a run to a fragment voids every download button.
"""

import textwrap
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import streamlit as st

from core.asks import Ask
from dashboard.figures.colours import TEAL
from dashboard.outreach import decisions

_KEY = "ranked"
_ROW_HEIGHT, _HEADER_HEIGHT, _ROWS = 64, 38, 8
_WHY_WIDTH, _WHY_LETTERS, _WHY_LINES = 262, 39, 3  # what fits beside the card on a screen of 1,280 pixels


@dataclass
class Picks:
    """The person whose row was clicked, and those who are ticked. Recording a decision clears the ticks."""

    clicked: str | None = None
    column: str = "Name"
    ticked: list[str] = field(default_factory=list)
    recorded: int = 0

    @property
    def people(self) -> list[str]:
        return self.ticked or ([self.clicked] if self.clicked else [])


def picks(ask: Ask) -> Picks:
    held = st.session_state.setdefault(f"picks-{ask.id}-{ask.about}", Picks())
    if held.recorded != decisions.recorded():
        if len(held.ticked) == 1:
            held.clicked = held.ticked[0]
        held.ticked = []
        held.recorded = decisions.recorded()
    return held


def show(rows: pd.DataFrame, ask: Ask) -> None:
    """`rows` has Rank, Name, Score and Why, by id."""
    ids, held = rows.index, picks(ask)
    if len(held.ticked) > 1:  # nobody out of sight is decided on with the rest
        held.ticked = [person for person in held.ticked if person in ids]

    def pick() -> None:
        ticked, cells = _selection()
        clicks = [(ids[row], column) for row, column in cells]
        if clicks and clicks[0] != (held.clicked, held.column):
            held.clicked, held.column = clicks[0]
            held.ticked = []
        else:
            held.ticked = list(ids[ticked])

    ticks = np.flatnonzero(ids.isin(held.ticked)).tolist()
    cells = [(int(row), held.column) for row in np.flatnonzero(ids == held.clicked)]
    if _selection() != (ticks, cells):  # setting it needlessly would interrupt the arrow keys
        st.session_state[_KEY] = {"selection": {"rows": ticks, "cells": cells}}
    score = st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.2f", width=76, color=TEAL)
    st.dataframe(
        rows.assign(Why=rows["Why"].map(_shortened)),
        height=min(len(rows), _ROWS) * _ROW_HEIGHT + _HEADER_HEIGHT,
        row_height=_ROW_HEIGHT,
        hide_index=True,
        column_config={
            "Rank": st.column_config.NumberColumn(width=46),
            "Name": st.column_config.TextColumn(width=126),
            "Score": score,
            "Why": st.column_config.TextColumn(width=_WHY_WIDTH),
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
    lines = textwrap.wrap(why, _WHY_LETTERS)
    return why if len(lines) <= _WHY_LINES else " ".join(lines[:_WHY_LINES]).rsplit("; ", 1)[0].rstrip(";,") + "…"
