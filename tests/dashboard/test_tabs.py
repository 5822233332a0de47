import errno

import pytest

from core import projects
from core.asks import Job
from core.projects import asks, home, records, rights
from core.readers import Choices, File, assemble, find
from tests.dashboard.tab import Tab, read_csv, restart
from tests.lists import crm_export

HOSTILE = "![x](//example.invalid/x.png)"


def make(name, size=300):
    return projects.create(name, assemble(find([File.of("list.csv", crm_export(size))]), Choices()).pool)


@pytest.fixture
def project():
    return make("Club")


def shortlist_first(tab):
    tab.click_row(person := tab.ranked.index[0])
    tab.record("shortlisted")
    return person


def test_a_reload_keeps_its_own_project_and_a_new_tab_opens_the_last(project):
    first, second = Tab(), Tab()
    second.find("text_input", "Name of the new project").set_value("Spring")
    second.press("Start an empty project")
    reloaded = Tab(**first.app.query_params)
    assert [tab.project.name for tab in (first, reloaded, second)] == ["Club", "Club", "Spring"]
    assert Tab(project="../elsewhere").project.name == "Club"


@pytest.mark.parametrize("pattern", [records.FILE, "people-*"])
def test_when_the_last_project_is_damaged_another_opens_and_says_so(project, pattern):
    broken = make("Broken", 5)
    home.note_opened(broken.id)
    next(broken.folder.glob(pattern)).write_bytes(b"junk" * 99)
    tab = restart()
    assert tab.project.name == "Club" and "damaged" in tab.app.error[0].value
    tab.set("selectbox", "Project", broken.id)
    assert tab.project.name == "Club" and "damaged" in tab.app.error[0].value


def test_the_first_launch_opens_the_sample_which_can_be_reset():
    tab = Tab()
    shortlist_first(tab)
    assert len(tab.project.decisions.current().log) == 1
    tab.press("Reset the sample")
    assert tab.project.id == "sample" and tab.project.decisions.current().log == []


def test_an_upload_names_its_project_and_does_not_follow_a_switch(project):
    other = make("Other", 5)
    tab = Tab(project=project.id)
    tab.upload("more.csv", crm_export(310))
    assert tab.find("button", "Add to my list “Club”")
    tab.set("selectbox", "Project", other.id)
    assert not tab.find("button", "Add to my list")


def test_a_header_stays_text_in_the_account_of_an_import():
    tab = Tab()
    for skill in ("Cooking", "Driving"):
        tab.add_file("list.csv", f"Name,Email,Skills {HOSTILE}\nAnn,ann@example.org,{skill}\n".encode())
    tab.project.settings.change(imports=[{"date": "2027-01-01", "reports": [], "conflicts": {HOSTILE: 1}}])
    tab.run()
    assert HOSTILE in tab.text.replace("\u2060", "")
    assert not [each.value for each in (*tab.app.caption, *tab.app.markdown) if "![" in each.value]


def test_with_a_full_disk_a_change_is_refused_in_plain_words(project, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    tab = Tab()
    monkeypatch.setattr(asks, "write", full)
    for kind, label, value in (("text_input", "Your cause", "cooking"), ("number_input", "I can contact", 5)):
        tab.set(kind, label, value)
        assert "disk is full" in tab.app.error[0].value and len(tab.ranked) == 40


def test_an_export_from_a_tab_that_was_already_open_lacks_whoever_was_erased(project):
    tab = Tab()
    person = shortlist_first(tab)
    outreach = Tab()
    outreach.visit("outreach")
    rights.erase(project, person)
    assert person not in set(tab.export()["person_id"]) and read_csv(outreach.downloads["outreach.csv"]()).empty


def test_each_cause_keeps_its_own_pins_and_draft(project):
    tab = Tab()
    tab.set("text_input", "Your cause", "cooking")
    cook = shortlist_first(tab)
    tab.set("text_input", "Your cause", "driving")
    driver = shortlist_first(tab)
    assert cook not in tab.ranked.index
    tab.visit("outreach")
    assert "help with driving" in tab.text
    tab.set("button_group", "Show", "All asks")
    statuses = read_csv(tab.downloads["outreach.csv"]())
    assert statuses[["person_id", "outreach_ask"]].to_numpy().tolist() == [[cook, "cooking"], [driver, "driving"]]


def test_a_second_click_marks_nobody_else_as_contacted(project):
    tab = Tab()
    tab.set("number_input", "Yeses needed", 12)
    tab.visit("outreach")
    tab.press("Shortlist them")
    tab.press("Mark as contacted")
    assert not tab.find("button", "Mark as contacted") and "0 of 12 said yes, 1 waiting" in tab.text
    tab.press("Next person")
    tab.press("Mark as contacted")
    assert "2 waiting" in tab.text


def test_a_rerank_shows_what_moved(project):
    tab = Tab()
    first, second = tab.ranked.index[:2]
    tab.click_row(first)
    tab.record("said no")
    tab.press("Re-rank (1)")
    moves = next(table.value for table in tab.app.dataframe if "Was" in table.value)
    assert moves.at[first, "Was"] == 1 and moves["Now"].isna()[first] and second in tab.ranked.index


def test_a_restart_opens_the_ask_that_was_last_used_on_its_own_page(project):
    tab = Tab()
    tab.visit("experts")
    tab.set("text_input", "Topic", "bookkeeping")
    tab = restart()
    assert (tab.ask.job, tab.ask.about) == (Job.EXPERTS, "bookkeeping") and "Who knows" in tab.text


def test_statuses_in_a_file_that_is_added_as_people_are_offered_first(project):
    tab = Tab()
    filled = tab.export().head(3).assign(outreach_status=["said yes", "no reply", "do not contact"])
    tab.upload("filled.csv", filled.to_csv(index=False).encode())
    assert not tab.find("button", "Add to my list")
    tab.press("Record for 3 people")
    assert list(project.decisions.current().barred) == [filled.at[2, "person_id"]]
    assert tab.find("button", "Add to my list")
