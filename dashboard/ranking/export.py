"""The Export menu. A file is made at the click, from the project as it is then: another tab may have changed it."""

import re
from functools import partial

import streamlit as st

from core.asks import Ask, ShortList, exports
from core.asks.exports import Whom
from core.projects import Project
from core.ranking.export import to_csv, to_xlsx
from dashboard.analysis import board
from dashboard.frame import state
from dashboard.frame.widgets import people

_FORMATS = {"Excel": "xlsx", "CSV": "csv"}
_LONGEST_FILE_NAME = 80


def menu(short: ShortList) -> None:
    with st.popover("Export", icon=":material/download:"):
        options = [whom for whom in Whom if whom != Whom.PASSING or not short.passes.all()]
        whom = st.radio("Whom to export", options, key="export-whom", label_visibility="collapsed")
        name = "-".join(["who-to-ask", *re.findall(r"\w+", short.ask.name)])[:_LONGEST_FILE_NAME]
        for title, ending in _FORMATS.items():
            make = partial(_file, state.project(), short.ask, whom, ending)
            label = f"{people(len(whom.rows(short)))} as {title}"
            st.download_button(label, make, f"{name}.{ending}", on_click="ignore", width="stretch")
        board.controls(short.ask)


def _file(project: Project, ask: Ask, whom: Whom, ending: str) -> bytes:
    workspace, short = project.shortlist(ask)
    table = exports.ranked(workspace, short, whom)
    return to_csv(table) if ending == "csv" else to_xlsx(table, settings=exports.settings(workspace, short))
