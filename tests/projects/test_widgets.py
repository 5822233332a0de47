import pytest
from streamlit.testing.v1 import AppTest

from core import projects
from core.projects import home, records


def page():
    import streamlit as st

    from dashboard import decisions, sidebar, state

    sidebar.show()
    st.title(state.project().name)
    people = state.pool().people
    ranks = people.index.difference(decisions.skipped("water")).to_series().rank()
    decisions.rerank_button("water", ranks)
    decisions.thumbs("water", ranks.head(1))
    decisions.what_moved("water", ranks)
    decisions.controls("water", ranks.head(1))
    decisions.random_control("water", ranks)
    st.session_state["random"] = list(decisions.pinned("water"))


def tab():
    return AppTest.from_function(page, default_timeout=60).run()


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def test_two_tabs_hold_two_projects_and_a_new_one_opens_the_last(project):
    first, second = tab(), tab()
    second.text_input("new-name").set_value("Spring")
    press(second, "Start an empty project")
    assert [app.title[0].value for app in (first.run(), second, tab())] == ["Club", "Spring", "Spring"]
    first.sidebar.text_input[1].set_value("Choir").run()
    assert project.name == "Choir"


@pytest.mark.parametrize("pattern", [records.FILE, "people-*"])
def test_when_the_last_project_is_damaged_another_opens_and_says_so(project, club, pattern):
    broken = projects.create("Broken", club)
    home.note_opened(broken.id)
    next(broken.folder.glob(pattern)).write_bytes(b"junk" * 99)
    app = tab()
    assert app.title[0].value == "Club" and "damaged" in app.error[0].value
    app.selectbox("project-choice").set_value(broken.id).run()
    assert app.title[0].value == "Club" and "damaged" in app.error[0].value


def test_the_first_launch_opens_the_sample_which_can_be_reset():
    app = tab()
    press(app, "Knows it")
    assert len(projects.open_project("sample").log()) == 1
    press(app, "Reset the sample")
    assert app.title[0].value.startswith("Sample") and projects.open_project("sample").log().empty


def test_a_rerank_shows_what_moved(project):
    project.decide("water", {"007": 1}, "contacted")
    app = tab()
    assert not app.dataframe
    press(app, "Re-rank (1)")
    moves = app.dataframe[0].value
    assert moves.loc["b"].tolist() == ["Bo Berg", 2, 1] and moves["Now"].isna()["007"]
    app.number_input("random-count").set_value(2)
    press(app, "Add to the short list")
    assert len(app.session_state["random"]) == 2 and "007" not in app.session_state["random"]
