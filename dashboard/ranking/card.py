"""One person: their score from the baseline up, the reasons, their own words, and what is missing."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from core.asks import ShortList, Workspace
from core.asks.explaining import explaining_once
from core.asks.methods import part_title
from core.pool import NETWORKS
from core.ranking import Ranking
from core.ranking.quotations import quotations
from core.ranking.reasons import why, wording
from core.signals import SOURCES
from core.signals.fields import WORKS
from core.wording import day_in_words, network_name
from dashboard.figures.waterfall import waterfall
from dashboard.frame.widgets import fact, lazy_tabs
from dashboard.outreach import decisions
from dashboard.outreach.person import history, their_rights

_FEATURES = 6
_LONGEST_BIO = 400
_LEAST_SHOWN = 0.0005  # anything smaller would read as 0.000


def show(workspace: Workspace, short: ShortList, person: str, about: Callable[[int], None]) -> None:
    """`about` adds the page's own facts on a row."""
    ranking = explaining_once(workspace, short)
    titles = {part: part_title(part) for part in ranking.parts if part != "baseline"}
    listed = short.line(person)
    is_scored = listed["score"].notna().all()

    def reasons() -> None:
        if is_scored:
            _reasons(workspace, ranking, listed, titles, about)
        else:
            fact("Not known, and not held against them", "Anything yet")

    def details() -> None:
        if is_scored:
            _features(ranking.explain(listed["row"].to_numpy()), ranking.parts.loc[person], titles)
        if len(own := workspace.pool.own.loc[person].dropna()):
            st.caption("On your list")
            st.dataframe({"Column": own.index, "Value": own.to_numpy()}, hide_index=True, alt="Their row of your list")

    def decide() -> None:
        decisions.controls(short.ask, listed["rank"])
        decisions.undo_button(short.ask)
        history(person)
        their_rights(person)

    _head(workspace, short, listed)
    decisions.thumbs(short.ask, listed["rank"])
    lazy_tabs({"Why": reasons, "Details": details, "Decide": decide}, "card-tab")


def _head(workspace: Workspace, short: ShortList, listed: pd.DataFrame) -> None:
    person, place = listed.index[0], listed.iloc[0]
    details = workspace.pool.people.loc[person]
    badges = []
    if pd.notna(place["rank"]):
        badges.append(f":blue-badge[Rank {place['rank']:,} of {short.rows['rank'].count():,}]")
    elif place["tier"]:
        badges.append(f":gray-badge[{place['tier']}]")
    if place["selected"]:
        badges.append(":green-badge[On the short list]")
    if workspace.signals().organisation[place["row"]]:
        badges.append(":orange-badge[Looks like an organisation or bot]")
    handles = [f"{network_name(network)}: {handle}" for network, handle in details[list(NETWORKS)].dropna().items()]
    with st.container(gap=None, key="card"):
        st.container(key="card-name").text(workspace.names([person]).iloc[0])
        st.markdown(" ".join(badges))
        address = details[str(short.ask.channel)]
        if reach := [address] if pd.notna(address) else handles:
            st.text(" · ".join(reach))
    if pd.notna(details["bio"]):
        st.text(details["bio"][:_LONGEST_BIO])
    if standing := workspace.decisions.across_asks(person):
        lines = (f"{workspace.decisions.ask_name(last)}: {last.status}, {last.date}" for last in standing)
        fact("On your asks", "\n".join(lines))


def _reasons(
    workspace: Workspace,
    ranking: Ranking,
    listed: pd.DataFrame,
    titles: Mapping[str, str],
    about: Callable[[int], None],
) -> None:
    pool, signals, rows = workspace.pool, workspace.signals(), listed["row"].to_numpy()
    named, row = ranking.explain(rows), int(rows[0])
    st.text(why(named, rows, pool)[0])
    if bars := waterfall(ranking.parts.iloc[row], titles):
        st.html(bars)
    about(row)
    for post in quotations(pool, signals, named, row).itertuples():
        date = day_in_words(post.created_at) if pd.notna(post.created_at) else "Undated"
        site = f" on {network_name(post.network)}" if post.network in NETWORKS else ""
        fact(WORKS.get(post.kind, date + site), f"“{post.text}”")
    lacking = [name for name, source in signals.sources.items() if SOURCES[name].expected and not source.present[row]]
    if lacking:
        fact("Not known, and not held against them", ", ".join(SOURCES[name].title for name in lacking).capitalize())


def _features(named: pd.DataFrame, parts: pd.Series, titles: Mapping[str, str]) -> None:
    """Each part opens into its strongest named features."""
    named = named[named["source"] != "rest"]
    for part, title in titles.items():
        if abs(parts[part]) < _LEAST_SHOWN:
            continue
        own = named[named["part"] == part]
        best = own.loc[own["amount"].abs().nlargest(_FEATURES).index].sort_values("amount", ascending=False)
        lines = [(row.amount, wording(row.source, row.term, row.label)) for row in best.itertuples()]
        lines.append((parts[part] - best["amount"].sum(), "all else"))
        with st.expander(f"{title}: {parts[part]:+.3f}"):
            st.text("\n".join(f"{amount:+.3f}  {text}" for amount, text in lines if abs(amount) >= _LEAST_SHOWN))
