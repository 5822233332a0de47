"""What both ranking pages show: filters, the ranked table, who moved, the bars, the card and the export."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.pool import NETWORKS
from core.ranking import Ranking
from core.ranking.export import export_table, particulars, reasons_for, to_csv, to_xlsx
from core.wording import folded
from dashboard import analysis, card, charts, decisions, state, table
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
        return Filters(
            kept(st.toggle, "Also rank people whose answer is already known", f"{page} known", False), allowed
        )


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
    listed = listed.assign(selected=listed["selected"] | listed.index.isin(decisions.pinned(ask)))
    chosen = listed[listed["selected"]]
    joined, dropped = _moves(chosen.index, ask)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        names = ["Short list", "Everyone", "What counts", *tabs]
        short, everyone, bars, *others = st.tabs(names, key="results-tab", on_change="rerun")
        for tab, rows in ((short, chosen), (everyone, listed)):
            if tab.open:
                with tab:
                    _browse(ranking, rows, listed, ask, joined)
        if bars.open:
            best = listed[listed["score"].notna()].head(_BARS) if chosen.empty else chosen.head(_BARS)
            with bars:
                figure = charts.contributions(ranking.parts.loc[best.index], card.names(best.index).tolist(), titles)
                charts.show(figure, "What raises and lowers the scores of the first people on the list")
        for tab, draw in zip(others, tabs.values(), strict=True):
            if tab.open:
                with tab:
                    draw()
        for verb, colour, ids in (("Joined", "green", joined), ("Dropped out", "gray", dropped)):
            if len(ids):
                who = plain(card.some_names(ids, _NAMED_MOVES))
                st.markdown(f":{colour}-badge[{verb}: {len(ids):,}] :small[{who}]")
        decisions.what_moved(ask, ranks)
    with right.container(border=True):
        _panel(ranking, listed, ask, titles, about)


@st.fragment(key=table.PANEL)
def _panel(
    ranking: Ranking, listed: pd.DataFrame, ask: str, titles: Mapping[str, str], about: Callable[[int], None]
) -> None:
    """The card of the picked person, at first the best; or what can be decided on several at once."""
    picked = [person for person in table.picks(ask).people if person in listed.index]
    picked = picked or list(listed.index[listed["selected"]][:1])
    if len(picked) == 1:
        card.show(ranking, listed.loc[picked], ask, titles, about)
    elif picked:
        st.subheader(f"{len(picked):,} people", anchor=False)
        st.text(card.some_names(pd.Index(picked), 12))
        decisions.thumbs(ask, listed.loc[picked, "rank"])
        decisions.controls(ask, listed.loc[picked, "rank"])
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


def _browse(ranking: Ranking, rows: pd.DataFrame, listed: pd.DataFrame, ask: str, joined: pd.Index) -> None:
    aside = st.container()
    with aside.container(horizontal=True):
        query = st.text_input(
            "Search",
            placeholder="Search everyone",
            label_visibility="collapsed",
            icon=":material/search:",
            key="search",
        )
        decisions.rerank_button(ask, listed["rank"])
        _export(ranking, listed, ask)
    if query.strip():
        text = state.cached("searchable", (state.evidence_key(), state.labels_key()), _searchable, disk=False)
        hits = text.str.contains(folded(pd.Series([query.strip()]))[0], regex=False).to_numpy()
        rows = listed[hits[listed["row"]]]
        if len(known := text.index[hits & ranking.listed].difference(rows.index)):
            who = plain(card.some_names(known, _NAMED_MOVES))
            aside.caption(f"Not ranked, since their answer is already known: {who}. Filter can let them in.")
    if rows.empty:
        st.info(
            "No candidate matches that search." if query.strip() else "Nobody is on the short list with these choices."
        )
        return
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        gaps = " Ranks skip those passed over." * int(not query and rows["rank"].fillna(0).max() > len(rows))
        st.caption(f"{decisions.people(len(rows))}. Click a row, or tick several.{gaps}", width="stretch")
        pages = -(-len(rows) // _PAGE)
        page = st.pagination(pages, max_visible_pages=5, key=f"page-of-{pages}") if pages > 1 else 1
        decisions.random_control(ask, listed["rank"].dropna())
    rows = rows.iloc[(page - 1) * _PAGE : page * _PAGE]
    marks = dict.fromkeys(joined.tolist(), "just joined")
    marks |= dict.fromkeys(rows.index[analysis.signals().organisation[rows["row"]]], "organisation")
    marks |= decisions.statuses(ask).to_dict()
    names = [f"{name}\n({marks[who]})" if who in marks else name for who, name in card.names(rows.index).items()]
    with place:
        why = reasons_for(ranking, rows, state.pool())
        table.show(pd.DataFrame({"Rank": rows["rank"], "Name": names, "Score": rows["score"], "Why": why}), ask)


def _export(ranking: Ranking, listed: pd.DataFrame, ask: str) -> None:
    pool, signals, outreach = state.pool(), analysis.signals(), decisions.export_columns(ask)

    def file(write: Callable[[pd.DataFrame], bytes], rows: pd.DataFrame) -> bytes:
        return write(export_table(ranking, rows, pool, particulars(pool, signals).join(outreach)))

    with st.popover("Export", icon=":material/download:"):
        rows = listed if st.toggle("Everyone, not only the short list") else listed[listed["selected"]]
        name = "-".join(["who-to-ask", *re.findall(r"\w+", ask)])[:80]
        for title, ending, write in (("Excel", "xlsx", to_xlsx), ("CSV", "csv", to_csv)):
            st.download_button(
                f"{decisions.people(len(rows))} as {title}",
                partial(file, write, rows),
                f"{name}.{ending}",
                on_click="ignore",
                width="stretch",
            )


def _moves(chosen: pd.Index, ask: str) -> tuple[pd.Index, pd.Index]:
    """Who entered and who left the short list when it last changed."""
    before, now = st.session_state.get(f"chosen-{ask}", (chosen, chosen))
    if len(now) != len(chosen) or not now.isin(chosen).all():
        before, now = now, chosen
    st.session_state[f"chosen-{ask}"] = before, now
    return now[~now.isin(before)], before[~before.isin(now)]


def _searchable() -> pd.Series:
    pool = state.pool()
    columns = [pool.people[name] for name in ("name", "email", "bio", *NETWORKS)] + [
        pool.own[name] for name in pool.own
    ]
    return folded(sum(("\n" + column.fillna("") for column in columns), pool.people.index.to_series()))
