"""Many briefs in one go: a file in, and a short list for each out."""

from functools import partial

import streamlit as st

from core.asks import Ask, Workspace, exports
from core.asks.briefs import Brief, read_briefs
from core.projects import Project
from core.ranking.export import to_csv, to_xlsx
from core.readers.files import File
from core.signals.encoder import load_encoder
from core.wording import counted, shortened
from dashboard.frame import state
from dashboard.frame.text import plain
from dashboard.frame.widgets import ask_field, bound, type_over

_TURN = "briefs-turn"
_SHOWN = {"topic": "Topic", "rank": "Rank", "name": "Name", "score": "Score", "why": "Why"}


def menu() -> File | None:
    with st.popover("Many briefs", icon=":material/library_books:"):
        upload = st.file_uploader(
            "A spreadsheet with a column “topic” and, if you like, “text”: a paragraph on each",
            key=f"briefs-{st.session_state.get(_TURN, 0)}",
            width=420,
        )
    return File.of(upload.name, upload.getvalue()) if upload else None


def show(workspace: Workspace, ask: Ask, file: File) -> None:
    project = state.project()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.button("Back to one topic", icon=":material/arrow_back:", on_click=_put_away)
    briefs = tuple(read_briefs(file))
    key = ask, briefs, workspace.decisions, workspace.labels_key
    table, coverage = workspace.quick("briefs", key, lambda _: exports.for_briefs(workspace, ask, briefs))
    with row:
        choose = partial(st.selectbox, options=briefs, index=None, format_func=lambda brief: shortened(brief.topic))
        label = "Work on one, to decide and write to people"
        bound(choose, label, "brief", None, partial(_open, project, ask), placeholder="Choose", width=340)
        limit = partial(st.number_input, min_value=1, value=None, placeholder="No limit", width=170)
        ask_field(limit, "Most briefs a person", ask, "most_per_person")
        for title, ending in (("Excel", "xlsx"), ("CSV", "csv")):
            make = partial(_file, project, ask, briefs, ending)
            name = f"who-to-ask-briefs.{ending}"
            st.download_button(f"All as {title}", make, name, on_click="ignore", icon=":material/download:")

    lines = [f"The short lists for {counted(len(briefs), 'brief')}. The file is not kept.", *load_encoder().notes]
    lines += coverage.notes
    st.caption(plain(" ".join(lines)))
    shown = table.assign(name=workspace.names(table["person_id"].tolist()).to_numpy())[list(_SHOWN)]
    st.dataframe(
        shown.rename(columns=_SHOWN),
        hide_index=True,
        height=560 if len(shown) > 15 else "content",
        column_config={
            "Topic": st.column_config.TextColumn(width=150),
            "Rank": st.column_config.NumberColumn(width=50),
            "Score": st.column_config.NumberColumn(format="%.2f", width=60),
            "Why": st.column_config.TextColumn(width=620),
        },
        alt="The short list for each brief",
    )


def _file(project: Project, ask: Ask, briefs: tuple[Brief, ...], ending: str) -> bytes:
    ask = project.asks.current(ask)
    workspace = project.workspace(ask.channel)
    table, _ = exports.for_briefs(workspace, ask, briefs)
    if ending == "csv":
        return to_csv(table)
    return to_xlsx(table, settings=exports.settings_for_briefs(workspace, ask, briefs))


def _open(project: Project, ask: Ask, brief: Brief) -> None:
    type_over(project, ask, brief.text or brief.topic)
    if brief.text and not state.ask().named:
        state.open_ask(project.asks.change(state.ask(), name=brief.topic, named=True))
    if brief.author_names:
        state.open_ask(project.asks.change(state.ask(), without=tuple(brief.author_names)))
    _put_away()


def _put_away() -> None:
    """An uploader cannot be emptied, only replaced."""
    st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1
