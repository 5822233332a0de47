"""What do these people talk about and follow?"""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.topics import found, is_on, switched, words_off
from core.asks import Ask, Job, Workspace, switches
from core.signals import SOURCES
from core.signals.topics import tilt
from dashboard.figures import charts
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.widgets import PEOPLE_PAGE, bound, fact, heading, some_names

COLUMNS, EXAMPLES = 3, 3
LONGEST_NAME = 60


def draw_topic(ask: Ask, key: str, name: str, words: pd.Series, examples: str) -> None:
    project = state.project()

    def rename(new: str) -> None:
        project.settings.change(topic_names=project.settings.current().topic_names | {key: new.strip()})

    def switch(on: bool) -> None:
        project.asks.revise(ask, lambda stored: switched(stored, words, on))

    bound(st.text_input, "Name", f"name-{key}", name, rename, max_chars=LONGEST_NAME, label_visibility="collapsed")
    fact("Words", ", ".join(words))
    fact("For example", examples)
    if ask.job == Job.VOLUNTEERS:
        bound(st.toggle, "Counts in this ask's ranking", f"{ask.id}-on-{key}", is_on(ask, words), switch)
        if is_on(ask, words) and len(off := words_off(ask, words)):
            fact("Left out, with another topic", ", ".join(off))


def list_words_off(workspace: Workspace, ask: Ask) -> None:
    """They are listed apart from the topics, which may have changed since."""
    asks = state.project().asks
    with st.container(border=True, gap="xsmall"):
        st.caption(f"Words that do not count in this ask's ranking ({len(ask.topics_off)} off)")
        for place, words in enumerate(switches.topics_off(workspace, ask)):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(", ".join(words), width="stretch")
                back_on = partial(switched, words=pd.Series(words, ask.topics_off[place]), on=True)
                st.button("Switch back on", f"topic-off-{place}", on_click=act(asks.revise, ask, back_on))


def page() -> None:
    workspace, ask = state.workspace(), state.ask()
    signals, pool = workspace.signals(), workspace.pool
    titles = {SOURCES[name].topics_title: name for name in signals.sources if SOURCES[name].topics_title}
    source = titles[st.radio("Topics in", titles, horizontal=True, label_visibility="collapsed")] if titles else None
    if ask.topics_off:
        list_words_off(workspace, ask)
    if not source or not (topics := found(workspace, source)).words:
        st.info(
            "There is too little text here to find clear topics in. To see which skills, tags and answers matter, open "
            "**What counts** on the Volunteers or Experts page."
        )
        st.page_link(PEOPLE_PAGE, label="Add posts or bios", icon=":material/upload:")
        return
    keys = [f"{source}: {name}" for name in topics.names]
    keys = [key + "+" * keys[:place].count(key) for place, key in enumerate(keys)]
    renamed = state.project().settings.current().topic_names
    names = [renamed.get(key) or name.capitalize() for key, name in zip(keys, topics.names, strict=True)]
    reachable = ~pool.barred
    leaning = tilt(topics.shares[reachable], (pool.people["volunteer"] == "yes").to_numpy()[reachable])
    order = np.arange(len(names)) if leaning is None else np.argsort(-leaning, kind="stable")
    if leaning is None:
        st.caption("Once three volunteers are known, this page also shows which topics lean toward them.")
    else:
        axis = "Volunteers against the rest"
        figure = charts.ratios(leaning[order], [names[topic] for topic in order], axis)
        charts.show(figure, "How far each topic leans toward your volunteers")
    hint = "Switching a topic off leaves out its words, but for general ones such as “volunteer”."
    if ask.job == Job.EXPERTS:
        hint = "To switch topics off, open an ask for volunteers."
    st.caption(f"Type over a name to change it. {hint}")
    wordiness = np.log1p(np.diff(signals.sources[source].matrix.indptr)) * (reachable & ~signals.organisation)
    uses = topics.shares * wordiness[:, None]
    for start in range(0, len(order), COLUMNS):
        for column, topic in zip(st.columns(COLUMNS), order[start : start + COLUMNS], strict=False):
            best = np.argsort(-uses[:, topic], kind="stable")[:EXAMPLES]
            examples = some_names(workspace, signals.ids[best[uses[best, topic] > 0]], EXAMPLES)
            with column.container(border=True, height="stretch"):
                draw_topic(ask, keys[topic], names[topic], topics.words[topic], examples)


if heading("What do these people talk about and follow?"):
    page()
