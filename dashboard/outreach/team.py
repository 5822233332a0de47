"""Share the calling: deal the short list among colleagues, and give each a workbook and a page to print."""

import re
from collections import Counter
from functools import partial

import pandas as pd
import streamlit as st

from core.asks import Ask, Workspace, team
from core.asks.decisions import STATUSES
from core.projects import Project
from core.ranking.export import to_xlsx
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.frame.widgets import bound, people
from dashboard.outreach import returns
from dashboard.outreach.printing import call_page


def show(workspace: Workspace, ask: Ask) -> None:
    project = state.project()

    def name_colleagues(text: str) -> None:
        names = dict.fromkeys(filter(None, map(str.strip, re.split("[,;]", text))))
        project.asks.change(ask, colleagues=tuple(names))

    st.subheader("Share the calling", anchor=False)
    out, back = st.columns(2, gap="large")
    with out:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            hint = "First names, with commas between"
            bound(
                st.text_input,
                "Colleagues",
                f"{ask.id}-colleagues",
                ", ".join(ask.colleagues),
                name_colleagues,
                placeholder=hint,
            )
            can_deal = ask.colleagues and ask.can_rank and workspace.is_quick_to_rank
            dealt = team.deal(workspace.shortlist(ask), workspace.decisions) if can_deal else {}
            does = "Shortlists those on the short list who are yet to be asked, and shares them out evenly."
            st.button(
                f"Deal {people(len(dealt))}" if dealt else "Deal",
                help=does if workspace.is_quick_to_rank else "First press “Show whom to try next”, to rank the list.",
                icon=":material/group_add:",
                disabled=not dealt,
                on_click=act(_deal, project, ask, dealt),
            )
        for owner, count in sorted(Counter(workspace.decisions.owners(ask).values()).items()):
            _downloads(project, ask, owner, count)
    with back:
        returns.uploader()
    returns.review(workspace, ask)


def _deal(project: Project, ask: Ask, owners: dict[str, str]) -> None:
    _, short = project.shortlist(ask)
    project.decisions.hand_out(ask, owners, short.rows["rank"].reindex(list(owners)).to_dict())
    state.tell(f"Dealt {people(len(owners))}. Download each colleague's sheet.")


def _downloads(project: Project, ask: Ask, owner: str, count: int) -> None:
    name = "-".join(re.findall(r"\w+", f"calls {owner}"))
    files = (
        ("Workbook", "table", f"{name}.xlsx", partial(_workbook, project, ask, owner)),
        ("Page to print", "print", f"{name}.html", partial(_page, project, ask, owner)),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(owner)}** · {people(count)}", width="stretch")
        for label, icon, file, make in files:
            st.download_button(label, make, file, key=f"{label}-{owner}", icon=f":material/{icon}:", on_click="ignore")


def _sheet(project: Project, ask: Ask, owner: str) -> pd.DataFrame:
    """Made at the click, from the project as it is then."""
    workspace, short = project.shortlist(ask)
    return team.call_sheet(workspace, short, owner, project.settings.current().source)


def _workbook(project: Project, ask: Ask, owner: str) -> bytes:
    return to_xlsx(_sheet(project, ask, owner), choices={"outreach_status": STATUSES}, hidden=[team.AS_OF])


def _page(project: Project, ask: Ask, owner: str) -> bytes:
    return call_page(_sheet(project, ask, owner), project.asks.current(ask), owner)
