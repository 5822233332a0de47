"""What do these people talk about and follow?"""

import numpy as np
import pandas as pd
import streamlit as st

from core.progress import Progress
from core.signals import SOURCES
from core.signals.topics import Topics, fit_topics, tilt
from dashboard import analysis, card, charts, state
from dashboard.widgets import PEOPLE_PAGE, heading

TEXTS = {
    "posts": "What they write",
    "friends": "Whom they follow",
    "pages": "Pages they like",
    "bio": "Their bios",
    "answers": "Skills and answers",
    "background": "Their work",
}
COLUMNS = 3


def find(source: str) -> Topics:
    counts = analysis.signals().sources[source]

    def compute(progress: Progress) -> Topics:
        progress("Finding topics, which takes a few seconds the first time")
        return fit_topics(counts, int(np.clip(np.sqrt(counts.present.sum()), 3, 24)))

    return analysis.staged("topics", source, compute)


def rename(key: str) -> None:
    state.remember("topic names", state.setting("topic names", {}) | {key: st.session_state[f"name-{key}"].strip()})


def switch(terms: list[str]) -> None:
    off = state.setting("topics off", [])
    state.remember("topics off", [other for other in off if other != terms] if terms in off else [*off, terms])


def draw_topic(key: str, name: str, words: pd.Series, people: pd.Index) -> None:
    terms = sorted(words.index)
    st.text_input("Name", name, 60, f"name-{key}", label_visibility="collapsed", on_change=rename, args=(key,))
    card.fact("Words", ", ".join(words))
    card.fact("For example", card.some_names(people, 3))
    on = terms not in state.setting("topics off", [])
    st.toggle("Counts in the volunteer ranking", on, f"on-{key}-{on}", on_change=switch, args=(terms,))


def page() -> None:
    signals, people = analysis.signals(), state.pool().people
    titles = {title: name for name, title in TEXTS.items() if name in signals.sources}
    source = (
        titles.get(st.radio("Topics in", titles, horizontal=True, label_visibility="collapsed")) if titles else None
    )
    if off := state.setting("topics off", []):
        st.button(f"Switch all topics back on ({len(off)} off)", on_click=state.remember, args=("topics off", []))
    if not source or not (topics := find(source)).words:
        st.info(f"There is too little text to find topics in{f': {SOURCES[source].title.lower()}' if source else ''}.")
        st.page_link(PEOPLE_PAGE, label="Add posts or bios", icon=":material/upload:")
        return
    keys = [f"{source}: {name}" for name in topics.names]
    renamed = state.setting("topic names", {})
    names = [renamed.get(key) or name.capitalize() for key, name in zip(keys, topics.names, strict=True)]
    reachable = (people["do_not_contact"] != "yes").to_numpy()
    leaning = tilt(topics.shares[reachable], (people["volunteer"] == "yes").to_numpy()[reachable])
    order = np.arange(len(names)) if leaning is None else np.argsort(-leaning, kind="stable")
    if leaning is None:
        st.caption("Once three volunteers are known, this page also shows which topics lean toward them.")
    else:
        figure = charts.ratios(
            leaning[order], [names[topic] for topic in order], "Volunteers' share of the topic, against everyone else's"
        )
        charts.show(figure, "How far each topic leans toward your volunteers")
    st.caption("Type over a name to change it. Switching a topic off stops the ranking from learning from its words.")
    uses = (
        topics.shares
        * (np.log1p(np.diff(signals.sources[source].matrix.indptr)) * (reachable & ~signals.organisation))[:, None]
    )
    for start in range(0, len(order), COLUMNS):
        for column, topic in zip(st.columns(COLUMNS), order[start : start + COLUMNS], strict=False):
            best = np.argsort(-uses[:, topic], kind="stable")[:3]
            with column.container(border=True, height="stretch"):
                draw_topic(
                    f"{keys[topic]}{'+' * keys[:topic].count(keys[topic])}",
                    names[topic],
                    topics.words[topic],
                    signals.ids[best[uses[best, topic] > 0]],
                )


if heading("What do these people talk about and follow?"):
    page()
