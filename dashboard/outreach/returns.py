"""Bring filled sheets back: see what they would record, settle what they dispute, and record it."""

import secrets
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.asks import Ask, Status, Workspace, returns
from core.readers import File
from core.readers.grid import Sheet
from core.readers.sheets import read_sheets
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.frame.widgets import people

_SHEETS, _ROUND = "returned-sheets", "returned-round"
_PROBLEMS_SHOWN = 20


def uploader() -> None:
    key = f"returned-{st.session_state.setdefault(_ROUND, secrets.token_hex(4))}"

    def read() -> None:
        st.session_state.pop(_SHEETS, None)
        files = (File.of(upload.name, upload.getvalue()) for upload in st.session_state[key])
        if sheets := [sheet for file in files for sheet in read_sheets(file)]:
            returns.check(sheets)
            st.session_state[_SHEETS] = sheets

    hint = "A colleague's workbook, or any export of ours whose outreach_status has been filled in."
    st.file_uploader("Bring filled sheets back", accept_multiple_files=True, key=key, help=hint, on_change=act(read))


def hold_if_news(sheets: Sequence[Sheet]) -> None:
    """For sheets that came in as a list of people: statuses in them must not go by without a word."""
    if any(map(returns.has_statuses, sheets)) and _reviewed(sheets, state.workspace(), state.ask()).changes:
        st.session_state[_SHEETS] = sheets


def is_holding() -> bool:
    return _SHEETS in st.session_state


def _reviewed(sheets: Sequence[Sheet], workspace: Workspace, ask: Ask) -> returns.Review:
    return returns.review(sheets, workspace.everyone, workspace.decisions, [ask, *state.project().asks.all()])


def review(workspace: Workspace, ask: Ask) -> None:
    if not is_holding():
        return
    project, found = state.project(), _reviewed(st.session_state[_SHEETS], workspace, ask)
    with st.container(border=True):
        if found.agreed:
            st.markdown(f"**The sheets bring news of {_whom(found.agreed)}.**")
            st.dataframe(_table(workspace, found.agreed), hide_index=True, alt="What the sheets would record")
        elif not found.disputed:
            st.markdown("**There is nothing new in these sheets.**")
        taken = [*_settle(workspace, found.disputed), *_opt_outs(workspace, found.doubtful)]
        if problems := found.problems:
            more = [f"And {len(problems) - _PROBLEMS_SHOWN:,} more."] if len(problems) > _PROBLEMS_SHOWN else []
            st.warning("  \n".join(map(plain, [*problems[:_PROBLEMS_SHOWN], *more])), icon=":material/warning:")

        def record(changes: list[returns.Change]) -> None:
            project.decisions.bring_in(changes)
            _close()
            state.tell(f"Recorded the news of {_whom(changes)}.")

        with st.container(horizontal=True):
            if changes := [*found.agreed, *taken]:
                st.button(f"Record for {_whom(changes)}", type="primary", on_click=act(record, changes))
            st.button("Cancel" if found.changes else "Close", key="returned-close", on_click=_close)


def _settle(workspace: Workspace, disputed: list[returns.Change]) -> list[returns.Change]:
    """The later decision stands, unless the user takes the sheet's."""
    if disputed:
        st.markdown("**These disagree with what you recorded after the sheet went out.** Yours stands unless you tick.")
    taken = []
    for change, name in zip(disputed, workspace.names([change.person for change in disputed]), strict=True):
        assert change.against
        label = f"{name}: take “{change.status}” in place of your “{change.against.status}” of {change.against.date}"
        if st.checkbox(plain(label), key=f"take-{change.ask.id}-{change.person}-{change.status}"):
            taken.append(change)
    return taken


def _opt_outs(workspace: Workspace, doubtful: dict[returns.Change, str]) -> list[returns.Change]:
    if doubtful:
        st.markdown("**These notes seem to say how or when to get in touch.** Tick any that means never.")
    taken = []
    for (change, note), name in zip(doubtful.items(), workspace.names([each.person for each in doubtful]), strict=True):
        if st.checkbox(plain(f"Do not contact {name}: “{note}”"), key=f"opt-out-{change.ask.id}-{change.person}"):
            taken.append(change)
    return taken


def _whom(changes: list[returns.Change]) -> str:
    return people(len({change.person for change in changes}))


def _table(workspace: Workspace, changes: list[returns.Change]) -> pd.DataFrame:
    """One row for each person on each ask, with those who are to be barred first."""
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for change in sorted(changes, key=lambda change: change.status != Status.DO_NOT_CONTACT):
        row = rows.setdefault((change.person, change.ask.id), {"Ask": change.ask.name, "Status": "", "Note": ""})
        if change.status == Status.NOTE:
            row["Note"] = change.note
        else:
            row["Status"] = row["Status"] or change.status.capitalize()
    table = pd.DataFrame(list(rows.values()))
    table.insert(0, "Name", workspace.names([person for person, _ in rows]).to_numpy())
    return table


def _close() -> None:
    """Dropping the uploader's key empties it."""
    st.session_state.pop(_SHEETS, None)
    st.session_state.pop(_ROUND, None)
