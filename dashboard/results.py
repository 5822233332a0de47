"""What both ranking pages show: filters, the ranked table, who moved, the bars, the card and the export."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.ranking import Ranking
from core.ranking.export import export_table, flags, reasons_for, to_csv, to_xlsx
from dashboard import analysis, card, charts, decisions, state
from dashboard.text import plain
from dashboard.widgets import kept

_PAGE, _BARS, _CHOICES, _NAMED_MOVES = 50, 15, 200, 4


@dataclass(frozen=True)
class Filters:
    """Who may be selected, and whether labelled people are ranked: the last two arguments of `shortlist`."""

    include_known: bool
    allowed: np.ndarray


def filters(ask: str, page: str) -> Filters:
    """A menu that narrows the short list. `page` names the settings that keep the choices."""
    own, organisation = state.pool().own, analysis.signals().organisation
    column, values = state.setting(f"{page} filter column"), None
    name = f"{page} filter on {column}"
    active = column in own and bool(state.setting(name))
    with st.popover("Filter: on" if active else "Filter", icon=":material/filter_list:", key=f"{page}-filter"):
        if column not in own:
            state.remember(f"{page} filter column", None)
        column = kept(st.selectbox, "Only people whose", f"{page} filter column", None, options=own.columns, index=None)
        allowed = ~own.index.isin(decisions.skipped(ask))
        if column is not None:
            cells = own[column].fillna("(blank)")
            choices = sorted(cells.unique()) if cells.nunique() <= _CHOICES else None
            if choices:
                state.remember(name, [value for value in state.setting(name, []) if value in choices])
                if values := kept(st.multiselect, "is any of", name, [], options=choices):
                    allowed &= cells.isin(values).to_numpy()
            else:
                if not isinstance(state.setting(name, ""), str):
                    state.remember(name, "")
                allowed &= cells.str.contains(
                    kept(st.text_input, "contains", name, ""), case=False, regex=False
                ).to_numpy()
        if kept(st.toggle, f"Hide organisations and bots ({organisation.sum():,})", f"{page} people only", True):
            allowed &= ~organisation
        return Filters(kept(st.toggle, "Also rank people who are already labelled", f"{page} known", False), allowed)


def show(
    ranking: Ranking,
    listed: pd.DataFrame,
    ask: str,
    titles: Mapping[str, str],
    tabs: Mapping[str, Callable[[], None]],
    about: Callable[[int], None],
) -> None:
    """Draw a `shortlist`. `titles` name the parts, `tabs` are the page's own, and `about` adds to a row's card."""
    ranks, ranking = listed["rank"], _explaining_once(ranking)
    listed = listed.assign(selected=listed["selected"] | listed.index.isin(decisions.random_picks(ask)))
    chosen = listed[listed["selected"]]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        names = ["Short list", "Everyone", "What counts", *tabs]
        short, everyone, bars, *others = st.tabs(names, key="results-tab", on_change="rerun")
        for tab, rows in ((short, chosen), (everyone, listed)):
            if tab.open:
                with tab:
                    _browse(ranking, rows, listed, ask)
        if bars.open:
            best = listed[listed["score"].notna()].head(_BARS) if chosen.empty else chosen.head(_BARS)
            with bars:
                figure = charts.contributions(ranking.parts.loc[best.index], card.names(best.index).tolist(), titles)
                charts.show(figure, "What raises and lowers the scores of the first people on the list")
        for tab, draw in zip(others, tabs.values(), strict=True):
            if tab.open:
                with tab:
                    draw()
        _moves(chosen.index, ask)
        decisions.rerank_button(ask, ranks)
    picked = [person for person in st.session_state.get(f"picked-{ask}", []) if person in listed.index]
    picked = picked or list(chosen.index[:1])
    with right.container(border=True):
        if len(picked) == 1:
            card.show(ranking, listed.loc[picked], ask, titles, about)
        elif picked:
            st.subheader(f"{len(picked):,} people", anchor=False)
            st.text(card.some_names(pd.Index(picked), 12))
            decisions.controls(ask, ranks[picked])
        else:
            st.write("Pick someone under **Everyone** to see what is known about them.")


def _explaining_once(ranking: Ranking) -> Ranking:
    """The card's person is nearly always in the table, whose reasons have just been worked out."""
    done: list[tuple[np.ndarray, pd.DataFrame]] = []

    def explain(rows: np.ndarray) -> pd.DataFrame:
        for earlier, named in done:
            if np.isin(rows, earlier).all():
                return named[np.isin(named["row"], rows)]
        done[:] = [(rows, named := ranking.explain(rows))]
        return named

    return replace(ranking, explain=explain)


def _browse(ranking: Ranking, rows: pd.DataFrame, listed: pd.DataFrame, ask: str) -> None:
    with st.container(horizontal=True):
        query = st.text_input(
            "Search",
            placeholder="Search everyone",
            label_visibility="collapsed",
            icon=":material/search:",
            key="search",
        )
        _export(ranking, listed, ask)
    if query.strip():
        text = state.cached("searchable", state.evidence_key(), _searchable, disk=False)
        rows = listed[text.str.contains(query.strip().lower(), regex=False).to_numpy()[listed["row"]]]
    if rows.empty:
        st.info("Nobody matches that search." if query.strip() else "Nobody is on the short list with these choices.")
        return
    table = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"{decisions.people(len(rows))}. Click a row for details; tick several to decide on all.", width="stretch"
        )
        pages = -(-len(rows) // _PAGE)
        page = st.pagination(pages, max_visible_pages=5, key=f"page-of-{pages}") if pages > 1 else 1
        decisions.random_control(ask, listed["rank"].dropna())
    with table:
        _table(ranking, rows.iloc[(page - 1) * _PAGE : page * _PAGE], ask)


def _table(ranking: Ranking, rows: pd.DataFrame, ask: str) -> None:
    """Streamlit remembers a selection by position, so it is turned into ids at once and put back from them."""
    ids, memory, key = rows.index, f"picked-{ask}", "ranked"

    def pick() -> None:
        selection = st.session_state[key]["selection"]
        positions = [row for row, _ in selection.get("cells", [])] or selection["rows"]
        st.session_state[memory] = list(ids[positions])

    picked = np.flatnonzero(ids.isin(st.session_state.get(memory, [])))
    st.session_state[key] = {"selection": {"rows": picked.tolist(), "cells": []}}
    status = decisions.statuses(ask).reindex(ids).str.capitalize()
    status = status.fillna(pd.Series("Organisation", ids)[analysis.signals().organisation[rows["row"]]])
    table = pd.DataFrame({"Rank": rows["rank"], "Name": card.names(ids), "Status": status, "Score": rows["score"]})
    st.dataframe(
        table.assign(Why=reasons_for(ranking, rows)).drop(columns=[] if status.notna().any() else "Status"),
        height=min(len(rows), 8) * 64 + 38,
        row_height=64,
        hide_index=True,
        column_config={
            "Rank": st.column_config.NumberColumn(width=48),
            "Name": st.column_config.TextColumn(width=110),
            "Score": st.column_config.ProgressColumn(
                min_value=0, max_value=1, format="%.2f", width=80, color=charts.TEAL
            ),
            "Why": st.column_config.TextColumn(width=330),
        },
        key=key,
        on_select=pick,
        selection_mode=["multi-row", "single-cell"],
        placeholder="",
        alt="People, best first",
    )


def _export(ranking: Ranking, listed: pd.DataFrame, ask: str) -> None:
    pool, more = state.pool(), flags(analysis.signals()).join(decisions.export_columns(ask))
    with st.popover("Export", icon=":material/download:"):
        rows = listed if st.toggle("Everyone, not only the short list") else listed[listed["selected"]]
        name = "-".join(["who-to-ask", *re.findall(r"\w+", ask)])[:80]
        for title, ending, write in (("Excel", "xlsx", to_xlsx), ("CSV", "csv", to_csv)):
            st.download_button(
                f"{decisions.people(len(rows))} as {title}",
                partial(lambda write: write(export_table(ranking, rows, pool, more)), write),
                f"{name}.{ending}",
                on_click="ignore",
                width="stretch",
            )


def _moves(chosen: pd.Index, ask: str) -> None:
    """Say who entered and left the short list when it last changed."""
    before, now = st.session_state.get(f"chosen-{ask}", (chosen, chosen))
    if set(now) != set(chosen):
        before, now = now, chosen
    st.session_state[f"chosen-{ask}"] = before, now
    for verb, colour, ids in (("Joined", "green", now[~now.isin(before)]), ("Left", "gray", before[~before.isin(now)])):
        if len(ids):
            st.markdown(f":{colour}-badge[{verb}: {len(ids):,}] :small[{plain(card.some_names(ids, _NAMED_MOVES))}]")


def _searchable() -> pd.Series:
    pool = state.pool()
    columns = [pool.people[name] for name in ("name", "email", "bio")] + [pool.own[name] for name in pool.own]
    return sum(("\n" + column.fillna("") for column in columns), pool.people.index.to_series()).str.lower()
