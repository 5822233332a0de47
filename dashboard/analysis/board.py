"""The report of an ask for a board or committee: its settings, pictures, short list, and how far to trust it."""

from functools import partial

import pandas as pd
import streamlit as st

from core.analysis import scores
from core.analysis.circles import circles
from core.asks import Ask, ShortList, Workspace, accuracy
from core.evaluation.findings import Finding
from core.projects import Project
from core.ranking.export import reasons_for
from dashboard.figures import pictures
from dashboard.figures.report import Plate, document
from dashboard.frame import state
from dashboard.frame.widgets import setting


def controls(ask: Ask) -> None:
    setting(st.toggle, "Names and reasons in the report", "report_names")
    st.download_button(
        "Download the report",
        partial(_file, state.project(), ask),
        f"report-{ask.job}.html",
        "text/html",
        help="One file for a board or committee: the settings, pictures of the list, and how far to trust it.",
        on_click="ignore",
        icon=":material/download:",
    )


def group_columns(project: Project, workspace: Workspace) -> list[str]:
    """The column that the user chose to compare by, if the list still has it."""
    column = project.settings.current().group_by
    return [column] if column is not None and column in workspace.pool.own else []


def _file(project: Project, ask: Ask) -> bytes:
    """Made at the click, from the project as it is then."""
    workspace, short = project.shortlist(ask)
    answer = accuracy.answer(workspace, short)
    top = accuracy.supposed(answer, short)
    groups = accuracy.who(workspace, short.rows["selected"], group_columns(project, workspace), names=False)
    chapters: dict[str, list] = {
        "": [accuracy.settings(workspace, short)],
        "The whole list": _plates(workspace, short),
        "How far to trust it": [*answer.findings(top), *groups],
    }
    if project.settings.current().report_names:
        chapters["The people"] = [_short_list(workspace, short)]
    studies = accuracy.studies(workspace, ask.job) if accuracy.has_studies(workspace, ask.job) else []
    return document(f"Whom to ask: {short.ask.name}", project.name, answer, top, chapters, studies)


def _short_list(workspace: Workspace, short: ShortList) -> Finding:
    chosen = short.chosen
    columns = {
        "Name": workspace.names(chosen.index),
        "Score": chosen["score"].map("{:.2f}".format).astype("str").where(chosen["score"].notna(), ""),
        "Why": reasons_for(short.ranking, chosen, workspace.pool),
    }
    return Finding(
        "The short list", table=pd.DataFrame(columns).set_axis(pd.RangeIndex(1, len(chosen) + 1, name="No."))
    )


def _plates(workspace: Workspace, short: ShortList) -> list[Plate]:
    if not scores.parts_in_use(short.ranking):
        return []
    spread = pictures.distribution(scores.distribution(workspace, short), short.cut_off if len(short.chosen) else None)
    compared = list(scores.groups(workspace, short).values())[:2]
    counts = pictures.spreads(scores.what_counts(short.ranking, compared), "What each part adds to the score")
    plates = [
        Plate("How the scores are spread", " ".join(short.notes), spread),
        Plate("What counts", pictures.SPREADS_KEY, counts),
    ]
    if drawn := circles(workspace, short):
        plates.append(Plate("Circles", drawn.caption, pictures.circles(drawn)))
    return plates
