"""The imports so far: what each changed, and taking one back."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from core.pool import Pool
from core.pool.changes import What
from core.projects import steps, upkeep
from core.wording import counted
from dashboard.frame import state, widgets
from dashboard.frame.text import plain
from dashboard.people import changes
from dashboard.people.account import account_table

_FILES_NAMED = 3


def show(pool: Pool) -> None:
    project = state.project()
    entries, undoable = project.settings.current().imports, upkeep.undoable(project)
    if not entries:
        st.write("No file has been added to this project yet.")
    for place, entry in enumerate(entries):
        step = entry.get("step")
        box = st.expander(_title(entry), place == 0, key=f"import-{step or place}", on_change="rerun")
        if not box.open:
            continue
        with box:
            if step in undoable:
                _show_step(pool, entry, is_latest=step == undoable[0])
            if entry["reports"]:
                account_table(entry["reports"])


def _title(entry: Mapping[str, Any]) -> str:
    if entry.get("kind") == steps.MERGE:
        return f"{plain(entry['date'])} · You merged {counted(int(entry['merged']), 'pair')}"
    names = [report["name"] for report in entry["reports"] if report["kind"]] or [entry["reports"][0]["name"]]
    files = ", ".join(names[:_FILES_NAMED]) + (" and others" if len(names) > _FILES_NAMED else "")
    parts = (entry["date"], files, changes.summary(entry.get("counts", {})))
    return " · ".join(plain(part) for part in parts if part)


def _show_step(pool: Pool, entry: Mapping[str, Any], is_latest: bool) -> None:
    project, step = state.project(), entry["step"]
    table = upkeep.changes_of(project, step)
    is_merge = entry["kind"] == steps.MERGE
    changes.show(table[table["what"] != What.MISSING] if is_merge else table, f"changes-{step}")
    missing = table.loc[table["what"] == What.MISSING, "person_id"].isin(pool.people.index).sum()
    with st.container(horizontal=True):
        with st.popover(
            "Split them again" if is_merge else "Undo this import", icon=":material/undo:", key=f"undo-{step}"
        ):
            _confirm_undo(step)
        if is_latest and missing:
            st.button(
                f"Remove the {widgets.people(missing)} missing from this file",
                icon=":material/person_remove:",
                help="Undoing this import brings them back.",
                on_click=state.act(upkeep.remove_missing, project, step),
            )


def _confirm_undo(step: str) -> None:
    project = state.project()
    later, held_back = upkeep.undoing(project, step)
    text = "The list goes back to how it was before this. Your decisions and notes stay."
    st.write(f"{text} **{counted(later, 'later step')} will be undone too.**" if later else text)
    lift = False
    if held_back:
        label = f"Also lift the opt-outs and deaths that came with it, for {widgets.people(held_back)}"
        lift = st.checkbox(label, key=f"lift-{step}", help="Only if the file was wrong about them.")
    st.button("Undo", key=f"confirm-undo-{step}", type="primary", on_click=state.act(_undo, step, lift))


def _undo(step: str, lift: bool) -> None:
    upkeep.undo(state.project(), step, lift)
    state.forget()
    state.tell("Undone. The list is as it was before.")
