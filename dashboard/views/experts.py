"""Who knows about this?"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.experts import Labels, Settings, rank_topic
from core.experts.labels import topic_key
from core.experts.ranking import LONGEST_TOPIC, check_sources
from core.experts.settings import DEFAULT_ALPHA, DEFAULT_GAMMA
from core.progress import Progress
from core.projects import VOLUNTEERING
from core.ranking import Ranking, Rung, shortlist
from core.signals import SOURCES
from core.signals.search import Match, search
from dashboard import analysis, card, decisions, results, state, trust
from dashboard.text import plain
from dashboard.widgets import heading, kept

ALPHA, GAMMA = "Borrow from related topics (α)", "Make the sources agree (γ)"
TERMS_SHOWN, PEOPLE_SUMMED, WORDS_SHOWN = 10, 25, 8


def pick_topic() -> None:
    state.remember("topic", st.session_state["listed"])
    st.session_state["listed"] = None


def edited_search(topic: str, menu: DeltaGenerator) -> tuple[Match, str]:
    """The search with the user's changes, which `menu` lets them make, and a key for it."""
    name = f"terms for {topic_key(topic)}"
    struck, added = state.setting(name, [[], []])
    key = repr((topic_key(topic), struck, added))
    match = analysis.staged("topic search", key, lambda say: search_with(say, topic, struck, added), disk=False)
    shown = list(dict.fromkeys([*added, *match.terms]))

    def edit() -> None:
        now = st.session_state["terms"]
        gone = [term for term in [*struck, *shown] if term not in now and term not in added]
        state.remember(name, [gone, [term for term in now if term in added or term not in [*shown, *struck]]])

    st.session_state["terms"] = shown
    with menu.popover("Related terms", icon=":material/edit_note:"):
        label = "Strike out what does not belong, or type a word, @account or #hashtag to add"
        st.multiselect(label, [*shown, *struck], key="terms", on_change=edit, accept_new_options=True, width=520)
        st.button("Undo my changes", on_click=state.remember, args=(name, [[], []]), disabled=not (struck or added))
    if shown:
        more = f" and {len(shown) - TERMS_SHOWN} more" * (len(shown) > TERMS_SHOWN)
        st.caption(f"**Also looking for:** {plain(', '.join(shown[:TERMS_SHOWN]))}{more}")
    return match, key


def search_with(say: Progress, topic: str, struck: list[str], added: list[str]) -> Match:
    say("Looking for the topic")
    return search(analysis.signals(), topic, struck, added)


def sliders(labels: Labels, topic: str) -> Settings:
    """α and γ. A slider that could change nothing is off, and says why."""
    column = labels.column(topic)
    unlabelled = "Off until someone is marked as an expert on this topic, or as not one." * (column is None)
    lonely = column is not None and not labels.related(column).any()
    controls = (
        (ALPHA, DEFAULT_ALPHA, "Off: no other topic shares enough experts with this one." * lonely),
        (GAMMA, DEFAULT_GAMMA, "Off: your list has only one source." * (len(analysis.signals().sources) < 2)),
    )
    hints = (
        "Higher, and experts on topics that go with this one count as partial examples.",
        "Higher, and evidence that shows in only one source counts for less.",
    )
    values = []
    for slot, (label, default, off), hint in zip(st.columns(2, gap="large"), controls, hints, strict=True):
        with slot.container(gap=None):
            slider = partial(st.slider, min_value=0.0, max_value=1.0, step=0.05, help=hint)
            values.append(kept(slider, label, f"experts {label}", default, disabled=bool(unlabelled or off)))
            if unlabelled or off:
                st.caption(unlabelled or off)
    return Settings(alpha=values[0], gamma=values[1])


def strongest_words(ranking: Ranking, best: np.ndarray) -> None:
    named = ranking.explain(best)
    totals = named[named["source"] != "rest"].groupby(["source", "label"])["amount"].sum()
    totals = totals[totals > 0].sort_values(ascending=False)
    if totals.empty:
        st.info("No word or account on your list points to this topic.")
    for source in totals.groupby("source").sum().sort_values(ascending=False).index:
        terms = [SOURCES[source].term.format(label).strip("“”") for label in totals[source].index[:WORDS_SHOWN]]
        card.fact(SOURCES[source].title, ", ".join(terms))


def related_topics(labels: Labels, topic: str, best: np.ndarray) -> None:
    column = labels.column(topic)
    table = pd.DataFrame({"Topic": labels.topics, "Among the best here": labels.yes[best].sum(axis=0)})
    table["Known experts"] = labels.yes.sum(axis=0)
    table["Borrowed from"] = column is not None and labels.related(column) > 0
    table = table[((table["Among the best here"] > 0) | table["Borrowed from"]) & (table.index != column)]
    if table.empty:
        st.info("None of the best matches is marked as an expert on another topic.")
        return
    table = table.sort_values(["Borrowed from", "Among the best here"], ascending=False)
    st.dataframe(table, hide_index=True, alt="Other topics that the best matches are known for")
    st.caption("Other topics that the best matches are known for. α borrows from the ticked ones.")


def other_fields(labels: Labels, topic: str, row: int) -> None:
    fields = [name for name, known in zip(labels.topics, labels.yes[row], strict=True) if known]
    if fields := [name for name in fields if topic_key(name) != topic_key(topic)]:
        card.fact("Also known for", ", ".join(fields))


def page() -> None:
    signals, expertise = analysis.signals(), state.pool().people["expertise"]
    check_sources(signals, Settings())
    keys = state.evidence_key(), state.labels_key()
    known = state.cached("expert topics", keys, lambda: Labels.of(expertise), disk=False)
    commonest = known.topics[known.yes.sum(axis=0).argmax()] if known.topics else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "Anything. For example: water sanitation"
        topic = kept(st.text_input, "Topic", "topic", commonest, placeholder=hint, max_chars=LONGEST_TOPIC).strip()
        if known.topics:
            label = "Or one on your list"
            st.selectbox(label, known.topics, None, key="listed", on_change=pick_topic, placeholder="Choose", width=190)
        top = kept(partial(st.number_input, min_value=1, step=5, width=130), "I need", "experts needed", 10)
        menu = st.container(width="content")
        # Decisions are filed by their ask, so the topic “volunteering” needs a name of its own.
        topic = topic.replace(";", ",") + "." * (topic_key(topic) == VOLUNTEERING)
        filters = results.filters(topic, "experts")
    if not topic:
        st.info("Type a topic above. Nobody needs to be marked as an expert first.", icon=":material/search:")
        return

    match, searched = edited_search(topic, menu)
    noes = {topic: decisions.not_experts(topic)}
    labels = state.cached("expert labels", (keys, topic), lambda: Labels.of(expertise, noes), disk=False)
    settings = sliders(labels, topic)
    key = keys, topic, searched, repr(settings)
    ranking = state.cached("experts", key, lambda: rank_topic(signals, labels, topic, settings, match), disk=False)
    # An expert whom the user has just confirmed is still someone to ask.
    ranking = replace(ranking, known=ranking.known & ~signals.ids.isin(decisions.confirmed(topic)))
    listed = shortlist(ranking, top, None, filters.include_known, filters.allowed)

    matches = ranking.matches & ranking.listed
    if not matches.any():
        st.warning(plain(" ".join(ranking.notes)), icon=":material/search_off:")
        return
    notes = ranking.notes or [how_it_learned(ranking, labels, topic)]
    with st.container(gap="xsmall"):
        st.caption(f":blue-badge[{ranking.rung.capitalize()}] {plain(' '.join(notes))}")
        if ranking.rung != Rung.NONE:
            trust.experts_note(labels, ranking)
        if (count := listed["selected"].sum()) < top:
            st.caption(f"Only {count:,} of the {top:,} you need show evidence. For more, add to the related terms.")
    best = np.flatnonzero(matches & ~signals.organisation)
    best = best[np.argsort(-ranking.scores[best], kind="stable")[:PEOPLE_SUMMED]]
    titles = {f"from_{name}": SOURCES[name].title for name in signals.sources}
    tabs = {
        "Words": partial(strongest_words, ranking, best),
        "Related topics": partial(related_topics, labels, topic, best),
    }
    results.show(ranking, listed, topic, titles, tabs, partial(other_fields, labels, topic))


def how_it_learned(ranking: Ranking, labels: Labels, topic: str) -> str:
    yes, no = (marks[:, labels.column(topic)].sum() for marks in (labels.yes, labels.no))
    marked = [
        f"{decisions.people(n)} marked as {what}" for n, what in ((yes, "knowing it"), (no, "not knowing it")) if n
    ]
    meaning = "the chance of being one too" if ranking.rung == Rung.FULL else "a ranking, not a probability"
    return f"Learned from the topic's name and from {' and '.join(marked)}. The score is {meaning}."


if heading("Who knows about this?"):
    page()
