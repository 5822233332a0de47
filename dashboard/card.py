"""One person: their score from the baseline up, the reasons, their own words, and what is missing."""

from collections.abc import Callable, Mapping
from functools import reduce

import pandas as pd
import streamlit as st

from core.pool import NETWORKS
from core.ranking import Ranking
from core.ranking.reasons import phrase, quotations, why
from core.signals import SOURCES
from core.wording import network_name
from dashboard import analysis, charts, decisions, state

_FEATURES = 6
_ALWAYS_WANTED = ("posts", "bio", "follows", "lists", "answers", "background")


def names(ids: pd.Index) -> pd.Series:
    """What to call each person: their name, or else a handle, email or id."""

    def everyone() -> dict[str, str]:
        people = state.pool().people
        columns = (people[column] for column in (*NETWORKS, "email"))
        return reduce(pd.Series.fillna, columns, people["name"]).dropna().to_dict()

    called = state.cached("names", state.evidence_key(), everyone, disk=False)
    return pd.Series([called.get(person, person) for person in ids.tolist()], ids, "str")


def some_names(ids: pd.Index, most: int) -> str:
    return ", ".join(names(ids[:most])) + (f" and {len(ids) - most:,} more" if len(ids) > most else "")


def show(
    ranking: Ranking, listed: pd.DataFrame, ask: str, titles: Mapping[str, str], about: Callable[[int], None]
) -> None:
    """`listed` is the person's one row of a `shortlist`."""
    pool, signals = state.pool(), analysis.signals()
    person, place = pool.people.loc[listed.index[0]], listed.iloc[0]
    row, scored = int(place["row"]), pd.notna(place["rank"])
    with st.container(gap=None, key="card"):
        st.container(key="card-name").text(names(listed.index).iloc[0])
        badges = [f":blue-badge[Rank {place['rank']:,}]"] if scored else []
        badges.append(f":gray-badge[{place['tier']}]")
        badges += [":green-badge[On the short list]"] * bool(place["selected"])
        badges += [":orange-badge[Looks like an organisation or bot]"] * bool(signals.organisation[row])
        st.markdown(" ".join(badges))
        handles = person[list(NETWORKS)].dropna()
        reach = [f"{network_name(network)}: {handle}" for network, handle in handles.items()]
        if reach := [person["email"]] if pd.notna(person["email"]) else reach:
            st.text(" · ".join(reach))
    if pd.notna(person["bio"]):
        st.text(person["bio"][:400])
    decisions.thumbs(ask, listed["rank"])
    reasons, details, decide = st.tabs(["Why", "Details", "Decide"], key="card-tab", on_change="rerun")
    named = ranking.explain(listed["row"].to_numpy())
    if reasons.open:
        with reasons:
            if scored:
                st.text(why(named, listed["row"].to_numpy(), pool)[0])
                charts.show(
                    charts.waterfall(ranking.parts.iloc[row], titles), "From the starting score to theirs", "waterfall"
                )
                about(row)
                _quote(quotations(pool, signals, named, row))
            missing = [
                SOURCES[name].title
                for name in _ALWAYS_WANTED
                if name in signals.sources and not signals.sources[name].present[row]
            ]
            if missing or not scored:
                fact(
                    "Not known, and not held against them",
                    ", ".join(missing).capitalize() if scored else "Anything yet",
                )
    if details.open:
        with details:
            if scored:
                _features(named, ranking.parts.iloc[row], titles)
            own = pool.own.loc[listed.index[0]].dropna()
            if len(own):
                st.caption("On your list")
                cells = {"Column": own.index, "Value": own.to_numpy()}
                st.dataframe(cells, hide_index=True, alt="Their row of your list")
    if decide.open:
        with decide:
            decisions.controls(ask, listed["rank"])
            decisions.person_panel(ask, listed.index[0])


def fact(title: str, text: str) -> None:
    """A small heading of ours over a line of anybody's text."""
    with st.container(gap=None):
        st.caption(title)
        st.text(text)


def _quote(posts: pd.DataFrame) -> None:
    for post in posts.itertuples():
        date = f"{post.created_at.day} {post.created_at:%B %Y}" if pd.notna(post.created_at) else "Undated"
        site = f" on {network_name(post.network)}" if post.network in NETWORKS else ""
        fact(date + site, f"“{post.text}”")


def _features(named: pd.DataFrame, parts: pd.Series, titles: Mapping[str, str]) -> None:
    """Each part opens into its strongest named features."""
    named = named[named["source"] != "rest"]
    for part, title in titles.items():
        if abs(parts[part]) < 0.0005:
            continue
        own = named[named["part"] == part]
        best = own.loc[own["amount"].abs().nlargest(_FEATURES).index].sort_values("amount", ascending=False)
        lines = [(row.amount, phrase(row.source, [row.label])) for row in best.itertuples()]
        lines.append((parts[part] - best["amount"].sum(), "all else"))
        with st.expander(f"{title}: {parts[part]:+.3f}"):
            st.text("\n".join(f"{amount:+.3f}  {text}" for amount, text in lines if abs(amount) >= 0.0005))
