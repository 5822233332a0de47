"""The tabs on the whole list: what counts in its scores, and its circles."""

import streamlit as st

from core.analysis import scores
from core.analysis.circles import circles
from core.analysis.scores import Group
from core.asks import ShortList, Workspace
from dashboard.figures import charts, pictures
from dashboard.frame.widgets import bound
from dashboard.ranking import table


def what_counts(workspace: Workspace, short: ShortList) -> None:
    spread = scores.distribution(workspace, short)
    if spread.empty or not (parts := scores.parts_in_use(short.ranking)):
        st.info("Nothing tells these people apart yet, so there is nothing to draw.")
        return
    charts.draw(pictures.distribution(spread, short.cut_off if len(short.chosen) else None))
    st.subheader("What counts, and for whom", anchor=False)
    compared = _compared(workspace, short)
    overall, opened = st.columns(2, gap="large")
    with overall:
        charts.draw(pictures.spreads(scores.what_counts(short.ranking, compared), "What each part adds to the score"))
        st.caption(pictures.SPREADS_KEY)
    with opened:
        strongest = max(parts, key=lambda part: short.ranking.parts[part].std())
        part = st.selectbox("Strongest features of", parts, list(parts).index(strongest), parts.__getitem__)
        key = short, [group.name for group in compared]
        named = workspace.quick("features", key, lambda _: scores.features(short.ranking, compared))
        if len(named := named[named["part"] == part]):
            charts.draw(pictures.spreads(named, "What its strongest features add to the score"))
        else:
            st.caption("No one feature stands out in these groups.")


def _compared(workspace: Workspace, short: ShortList) -> list[Group]:
    with st.container(horizontal=True):
        first_slot, second_slot = st.container(width=240), st.container(width=240)
        label, columns = "Groups from one of your columns", workspace.facts(short.ask).columns.columns
        column = st.selectbox(label, columns, None, placeholder="None", width=240)
    groups = scores.groups(workspace, short, column)
    by_column = list(groups)[len(scores.groups(workspace, short)) :]
    usual = by_column if len(by_column) > 1 else list(groups)
    first = first_slot.selectbox("Compare", groups, list(groups).index(usual[0]))
    second = second_slot.selectbox("With", groups, list(groups).index(usual[min(1, len(usual) - 1)]))
    return [groups[name] for name in dict.fromkeys([first, second])]


def draw_circles(workspace: Workspace, short: ShortList) -> None:
    drawn = circles(workspace, short)
    if drawn is None:
        st.info("Nobody on the short list has a follow, a tag or a word in common with anyone else here.")
        return
    ids, picks = drawn.people.index, table.picks(short.ask)
    names = workspace.names(ids)
    figure = pictures.circles(drawn, names.tolist())

    def open_card(person: str) -> None:
        picks.clicked, picks.ticked = person, []

    charts.draw(figure, "circles", lambda place: open_card(ids[int(place[0])]))
    st.caption(f"{drawn.caption} Click someone to open their card.")
    # The same by keyboard, and for a screen reader.
    places = drawn.communities["name"].to_numpy()[drawn.people["community"]]
    labels = {person: f"{name} · {place}" for (person, name), place in zip(names.items(), places, strict=True)}
    now = picks.clicked if picks.clicked in labels else None
    options = {"options": labels, "format_func": labels.get, "index": None, "placeholder": "Choose someone"}
    bound(st.selectbox, "Open the card of", "circles-person", now, open_card, **options)
