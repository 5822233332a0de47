"""What an import changes: who is new, changed, missing or held back, and what was not applied."""

from typing import Literal

import pandas as pd
import streamlit as st

from core.pool.changes import What, counts
from dashboard.people.columns import DETAILS

_ROWS_SHOWN = 1_000
_ROWS_IN_SIGHT, _TALLEST = 7, 275
_NAMES = {
    What.NEW: "New",
    What.CHANGED: "Changed",
    What.MISSING: "Missing from this file",
    What.HELD_BACK: "Newly held back",
    What.NOT_APPLIED: "Not applied",
}
_HEADINGS = {
    What.CHANGED: {"column": "Column", "before": "From", "after": "To"},
    What.HELD_BACK: {"column": "By", "after": "Which says"},
    What.NOT_APPLIED: {"column": "Column", "before": "The list keeps", "after": "The file says"},
}


def summary(people: dict[str, int]) -> str:
    """Counts of people in a line, as "3 new, 1 changed"."""
    return ", ".join(f"{people[what]:,} {name.lower()}" for what, name in _NAMES.items() if people.get(what))


def show(table: pd.DataFrame, key: str) -> None:
    people = counts(table)
    kinds = [what for what in What if what in people]
    if not kinds:
        st.write("Nothing on the list changes.")
        return
    what = st.segmented_control(
        "Show",
        kinds,
        default=kinds[0],
        required=True,
        format_func=lambda what: f"{_NAMES[what]}: {people[what]:,}",
        key=f"{key}-{kinds}",
        label_visibility="collapsed",
    )
    rows = table[table["what"] == what]
    headings = {"name": "Person", "person_id": "Id", **_HEADINGS.get(what, {})}
    shown = rows.head(_ROWS_SHOWN).replace({"column": DETAILS})[list(headings)].rename(columns=headings)
    height: int | Literal["auto"] = _TALLEST if len(shown) > _ROWS_IN_SIGHT else "auto"
    st.dataframe(shown.fillna({"Person": ""}), hide_index=True, placeholder="(blank)", height=height)
    if len(rows) > _ROWS_SHOWN:
        st.caption(f"The first {_ROWS_SHOWN:,} of {len(rows):,} rows.")
