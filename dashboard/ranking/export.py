"""The Export menu. A file is made at the click, from the project as it is then: another tab may have changed it."""

import re
from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core.asks import Ask, ShortList, exports
from core.asks.exports import Whom
from core.projects import Project
from core.ranking.export import to_csv, to_xlsx
from dashboard.frame import state
from dashboard.frame.widgets import people

_FORMATS = (("Excel", "xlsx", to_xlsx), ("CSV", "csv", to_csv))
_LONGEST_FILE_NAME = 80


def menu(short: ShortList) -> None:
    with st.popover("Export", icon=":material/download:"):
        options = [whom for whom in Whom if whom != Whom.PASSING or not short.passes.all()]
        whom = st.radio("Whom to export", options, key="export-whom", label_visibility="collapsed")
        name = "-".join(["who-to-ask", *re.findall(r"\w+", short.ask.name)])[:_LONGEST_FILE_NAME]
        for title, ending, write in _FORMATS:
            make = partial(_file, state.project(), short.ask, whom, write)
            label = f"{people(len(whom.rows(short)))} as {title}"
            st.download_button(label, make, f"{name}.{ending}", on_click="ignore", width="stretch")


def _file(project: Project, ask: Ask, whom: Whom, write: Callable[[pd.DataFrame], bytes]) -> bytes:
    return write(exports.ranked(*project.shortlist(ask), whom))
