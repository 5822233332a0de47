"""Whom have I asked, and what came of it?"""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from core.asks import Ask, Status, Workspace, exports, outreach
from core.asks.channels import has_closed
from core.asks.decisions import STATUSES
from core.asks.message import profiles
from core.asks.team import mail_merge
from core.cache import digest
from core.ranking.export import to_csv, to_xlsx
from dashboard.frame import state
from dashboard.frame.text import plain
from dashboard.frame.widgets import setting, title
from dashboard.outreach import decisions, lookup, message, progress, rates, team

NOTE_ONLY = "note only"
MOST_WAIT_DAYS = 3650


def people_table(workspace: Workspace, standings: pd.DataFrame) -> pd.DataFrame:
    """Columns that would be empty are left out."""
    ids, pool = standings.index, workspace.addressable
    names = workspace.names(ids)
    contacts = pool.people[["phone", "email"]].reindex(ids).where(standings["reachable"], axis="index")
    links = [
        next(iter(profiles(pool, each).values()), None) if ok else None for each, ok in standings["reachable"].items()
    ]
    status = standings["outreach_status"].fillna(NOTE_ONLY).str.capitalize()
    columns = {
        "Name": names.where(pool.people.index.get_indexer(ids) >= 0, names + " (no longer on the list)"),
        "Ask": standings["outreach_ask"],
        "Status": status,
        "Follow up": standings["due"].map({True: "Due", False: None}),
        "Date": standings["outreach_date"],
        "Owner": standings["outreach_owner"],
        "Rank then": standings["first_rank"],
        "Phone": contacts["phone"],
        "Email": contacts["email"],
        "Profile": links,
        "Notes": standings["outreach_note"],
    }
    table = pd.DataFrame(columns).sort_values(["Ask", "Rank then", "Name"])
    return table.dropna(axis="columns", how="all") if len(table) else table


def choose_people(table: pd.DataFrame, can_tick: bool) -> list[str]:
    """Show the table, narrowed to one status if the user likes. Returns the ids that are ticked."""
    counts = table["Status"].value_counts()
    present = [status.capitalize() for status in (*STATUSES, NOTE_ONLY) if status.capitalize() in counts]
    groups = {f"{status} · {counts[status]}": table["Status"] == status for status in present}
    if "Follow up" in table:
        groups[f"Due a follow-up · {table['Follow up'].count()}"] = table["Follow up"].notna()
    if only := st.pills("Show only", groups, label_visibility="collapsed"):
        table = table[groups[only]]
    # Ticks are positions. A new key clears them, whenever the rows change or anything is recorded or undone.
    seen = digest(state.project().id, state.ask().id, table.to_csv(), decisions.recorded())
    key = f"asked-{seen}"
    st.dataframe(
        table,
        key=key,
        on_select="rerun" if can_tick else "ignore",
        hide_index=True,
        placeholder="",
        column_config={
            "Profile": st.column_config.LinkColumn(display_text=r"https://(?:www\.)?(.*)"),
            "Notes": st.column_config.TextColumn(width="medium"),
        },
        alt="People and their statuses",
    )
    return list(table.index[st.session_state[key]["selection"]["rows"]]) if can_tick else []


def show_downloads(workspace: Workspace, asks: list[Ask]) -> None:
    """Each file is made at the click, from the project as it is then."""
    project = state.project()

    def statuses() -> pd.DataFrame:
        return exports.statuses(project.workspace(), map(project.asks.current, asks))

    def drafts() -> bytes:
        return to_csv(mail_merge(project.workspace(), project.asks.current(asks[0]), project.settings.current().source))

    files: dict[str, tuple[str, Callable[[], bytes]]] = {
        "Statuses for your CRM (CSV)": ("outreach.csv", lambda: to_csv(statuses())),
        "Statuses (Excel)": ("outreach.xlsx", lambda: to_xlsx(statuses())),
    }
    if len(asks) == 1:
        files["Drafts for a mail merge (CSV)"] = "mail-merge.csv", drafts
    with st.container(horizontal=True):
        for label, (name, make) in files.items():
            st.download_button(label, make, name, icon=":material/download:", on_click="ignore")
        offer_do_not_contact(workspace)


def offer_do_not_contact(workspace: Workspace) -> None:
    project = state.project()
    if has_closed(workspace.everyone):
        st.download_button(
            "Do-not-contact list (CSV)",
            lambda: to_csv(exports.do_not_contact(project.workspace())),
            "do-not-contact.csv",
            icon=":material/download:",
            on_click="ignore",
        )


def show_ask(workspace: Workspace, ask: Ask) -> None:
    progress.show(workspace, ask)
    table = people_table(workspace, outreach.standings(workspace, [ask])).drop(columns="Ask")
    if table.empty:
        st.info(
            f"Nobody has a status on this ask yet. On the {ask.job.title()} page, choose people and record them as "
            f"{Status.SHORTLISTED}. They then appear here, with a message ready to send."
        )
        offer_do_not_contact(workspace)
        team.show(workspace, ask)
        return
    if ticked := choose_people(table, can_tick=True):
        ranks = pd.Series(float("nan"), ticked, name="ticked")
        decisions.thumbs(ask, ranks)
        decisions.controls(ask, ranks)
    else:
        st.caption("Tick people in the table to record what happened, or to contact them.")
    decisions.undo_button(ask)
    show_downloads(workspace, [ask])
    message.show(workspace, ask, ticked or list(table.index))
    team.show(workspace, ask)
    rates.show(ask, workspace.decisions)


def show_all_asks(workspace: Workspace) -> None:
    asks = state.project().asks.by_name()
    table = people_table(workspace, outreach.standings(workspace, asks))
    if table.empty:
        st.info("Nobody has a status on any ask yet.")
        return
    tallies = (outreach.Tally.of(ask, workspace.decisions) for ask in asks)
    st.markdown("  \n".join(f"**{plain(ask.name)}:** {tally}" for ask, tally in zip(asks, tallies, strict=True)))
    choose_people(table, can_tick=False)
    show_downloads(workspace, asks)


def page() -> None:
    with title("Outreach"):  # Beside the title, it never shifts the table.
        decisions.rerank_button()
    workspace, ask = state.workspace(), state.ask()
    with st.container(horizontal=True, vertical_alignment="center"):
        views = ("This ask", "All asks")
        view = st.segmented_control("Show", views, default=views[0], required=True, label_visibility="collapsed")
        st.space("stretch")
        with st.popover(f"Wait between asks: {workspace.decisions.wait_days:,} days", icon=":material/schedule:"):
            label = "Days for which someone who was asked for anything is passed over"
            setting(st.number_input, label, "wait_days", min_value=0, max_value=MOST_WAIT_DAYS, step=10)
    if view == views[0]:
        show_ask(workspace, ask)
    else:
        show_all_asks(workspace)
    lookup.show(workspace, ask)


page()
