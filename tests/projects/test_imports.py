"""An import says what it changes and can be taken back, and the list can be put right afterwards."""

import io
from dataclasses import replace

import pytest

from core import projects
from core.asks import Ask, Condition, Job, Status
from core.errors import InputError
from core.pool import doubts
from core.projects import collecting, portable, rights, upkeep
from core.projects.importing import Pending
from core.readers import Choices, File, find

HELP = Ask(Job.VOLUNTEERS, id="help")
HEADER = "ID,Name,Email,Job,Skills,Opted out\n"
MAY = HEADER + "1,Ida Roe,ida@example.org,Vet,maps; soup,\n2,Jo Fry,jo@example.org,Cook,bees,yes\n3,Kit Orr,,Nurse,,\n"
JUNE = HEADER + "1,Ida Vance,iv@example.org,,maps,yes\n2,Jo Fry,jo@example.org,Chef,bees,no\n4,Lu May,,Clerk,tax,\n"


def pending(project, sheet, name="list.csv", **choices):
    waiting = Pending(find([File.of(name, sheet.encode())]), project, "Ours")
    waiting.choices = replace(waiting.choices, **choices)
    return waiting


def add(project, sheet, **more):
    return pending(project, sheet, **more).commit()


def names(project):
    return sorted(project.people.current().people["name"])


def barred(project):
    pool = project.workspace().everyone
    return sorted(pool.people["name"][pool.barred])


def rows(table, what):
    return table[table["what"] == what].drop(columns=["what", "name"]).fillna("").to_numpy().tolist()


def undo_last(project, lift=False):
    upkeep.undo(project, upkeep.undoable(project)[0], lift)


def pairs(project):
    found = doubts.doubtful(project.people.current().people, project.settings.current().apart)
    return list(zip(found["one"], found["other"], strict=True))


@pytest.fixture
def ours():
    return add(None, MAY)


def test_the_review_is_the_same_before_and_after(ours):
    june = pending(ours, JUNE)
    table = june.changes()
    assert rows(table, "new") == [["4", "", "", ""]] and rows(table, "missing") == [["3", "", "", ""]]
    assert rows(table, "held back") == [["1", "Opted out", "", "yes"]]
    assert ["1", "Name", "Ida Roe", "Ida Vance"] in rows(table, "changed")
    assert ["2", "Job", "Cook", "Chef"] in rows(table, "changed")
    assert rows(table, "not applied") == [
        ["1", "Job", "Vet", ""],
        ["1", "Skills", "maps; soup", "maps"],
        ["2", "Opted out", "held back", "no"],
    ]
    assert names(ours) == ["Ida Roe", "Jo Fry", "Kit Orr"]
    june.commit()
    assert upkeep.changes_of(ours, upkeep.undoable(ours)[0]).equals(table)
    assert rows(pending(ours, JUNE).changes(), "changed") == []


def test_a_newer_export_may_clear_cells_but_no_stop(ours):
    add(ours, JUNE.replace(",no\n", ",\n"), overwrite=True)
    own = ours.people.current().own.fillna("")
    assert own.loc["1", ["Job", "Skills"]].tolist() == ["", "maps"] and own.at["3", "Job"] == "Nurse"
    assert own.at["2", "Opted out"] == "" and barred(ours) == ["Ida Vance", "Jo Fry"]


@pytest.mark.parametrize("when", ["before", "after"])
def test_the_missing_can_be_removed_and_their_stop_waits_for_them(ours, when):
    july = pending(ours, "ID,Name\n1,Ida Roe\n")
    july.remove_missing = when == "before"
    july.commit()
    if when == "after":
        upkeep.remove_missing(ours, upkeep.undoable(ours)[0])
    assert names(ours) == ["Ida Roe"]
    add(ours, "Name,Email\nJo Fry,jo@example.org\n")
    assert barred(ours) == ["Jo Fry"]
    upkeep.undo(ours, upkeep.undoable(ours)[1])
    assert names(ours) == ["Ida Roe", "Jo Fry", "Kit Orr"]


def test_nobody_is_missing_from_a_file_of_opt_outs(ours):
    assert not pending(ours, "Email\nida@example.org\n", "unsubscribed.csv").outcome().missing


@pytest.mark.parametrize(("lift", "held"), [(False, ["Ida Roe", "Jo Fry"]), (True, ["Jo Fry"])])
def test_an_undo_keeps_decisions_and_stops(ours, lift, held):
    before = ours.people.current()
    add(ours, JUNE)
    ours.decisions.record(HELP, {"3": 1, "1": 2}, Status.CONTACTED)
    assert upkeep.undoing(ours, upkeep.undoable(ours)[0]) == (0, 1)
    undo_last(ours, lift)
    assert ours.people.current().own.equals(before.own) and barred(ours) == held
    assert [decision.person for decision in ours.decisions.current().log] == ["3", "1"]
    assert len(ours.settings.current().imports) == 1


def test_the_last_ten_imports_can_be_undone_and_older_versions_go(ours):
    first = upkeep.undoable(ours)[0]
    for number in range(10):
        add(ours, f"ID,Name\n{number + 10},Guest Number{number}\n")
    with pytest.raises(InputError, match="too old"):
        upkeep.undo(ours, first)
    upkeep.undo(ours, upkeep.undoable(ours)[-1])
    assert names(ours) == ["Ida Roe", "Jo Fry", "Kit Orr"] and upkeep.undoable(ours) == []
    assert len(list(ours.folder.glob("*.parquet"))) == len(ours.people.current().tables())


def test_the_first_import_can_be_undone_and_a_death_outlasts_that():
    project = add(None, "Name,Email,Deceased\nIda Roe,ida@example.org,yes\n")
    undo_last(project)
    assert names(project) == []
    assert barred(add(project, "ID,Name,Email\n8,Ida Roe,ida@example.org\n")) == ["Ida Roe"]


def test_a_decision_does_not_pass_to_a_stranger_with_an_undone_id(ours):
    add(ours, "ID,Name,Email\n9,Lu May,lu@example.org\n")
    ours.decisions.record(HELP, {"9": 1}, Status.DO_NOT_CONTACT)
    undo_last(ours)
    assert barred(add(ours, "ID,Name,Email\n9,Mo Ash,mo@example.org\n")) == ["Jo Fry"]
    assert barred(add(ours, "Name,Email\nLu May,lu@example.org\n")) == ["Jo Fry", "Lu May"]


def test_a_decision_waits_for_somebody_who_returns_with_a_new_address(ours):
    add(ours, "ID,Name,Email\n9,Lu May,lu@example.org\n")
    ours.decisions.record(HELP, {"9": 1}, Status.DO_NOT_CONTACT)
    undo_last(ours)
    assert barred(add(ours, "ID,Name,Email\n9,Lu Ash,ash@example.org\n")) == ["Jo Fry", "Lu Ash"]


def test_kept_versions_hold_nothing_collected_and_an_undo_keeps_it(club, decoded):
    posts = club.posts.assign(collected="2026-05-02")
    project = projects.create("Club", club.changed(posts=posts[posts["person_id"] == "c"]))
    add(project, "Name\nLu May\n")
    undo_last(project)
    assert "Soup kitchen tonight" in set(project.people.current().posts["text"])
    add(project, "Name\nLu May\n")
    collecting.delete_evidence(project)
    assert "soup kitchen" not in decoded(project.folder)


def test_correcting_a_role_takes_back_what_it_did():
    sheet = "ID,Name,Helped,Archived\n1,Ida Roe,yes,\n2,Jo Fry,,yes\n"
    project = add(None, sheet, columns={"Helped": "do_not_contact"})
    assert barred(project) == ["Ida Roe", "Jo Fry"]
    upkeep.choose(project, Choices({"Helped": "volunteer"}))
    assert barred(project) == ["Jo Fry"] and project.people.current().people["volunteer"].count() == 1
    add(project, sheet, columns={"Helped": "activators", "Archived": "ignore"})
    pool = project.people.current()
    assert barred(project) == [] and pool.people["volunteer"].count() == 0 and list(pool.evidence) == ["Helped"]
    undo_last(project)
    assert barred(project) == [] and list(project.people.current().evidence) == ["Helped"]


def test_the_user_picks_the_values_that_mean_stop():
    project = add(None, "ID,Name,Code\n1,Ida Roe,Z9\n2,Jo Fry,A1; On hold\n3,Kit Orr,A1\n")
    assert barred(project) == ["Jo Fry"]
    upkeep.choose(project, Choices(stop_values={"Code": ["z9"]}))
    assert barred(project) == ["Ida Roe"]
    add(project, "ID,Name,Code\n1,Ida Roe,A1\n4,Lu May,z9\n")
    upkeep.choose(project, Choices({"Code": "activators"}, {"Code": ["z9", "on hold"]}))
    assert barred(project) == ["Ida Roe", "Jo Fry", "Lu May"]


def test_a_lift_frees_those_chosen_and_nobody_else_at_their_address():
    sheet = "Name,Email,Unsubscribed\nIda Roe,roe@example.org,x\nJo Roe,roe@example.org,\nKit Roe,roe@example.org,\n"
    for freed in ("Ida Roe", "Jo Roe"):
        project = add(None, sheet)
        people = project.people.current().people
        upkeep.lift(project, people.index[people["name"] == freed])
        add(project, "Name\nLu May\n")
        undo_last(project)
        assert barred(project) == sorted({"Ida Roe", "Jo Roe", "Kit Roe"} - {freed})


def test_a_merge_is_remembered_and_can_be_split():
    sheet = "ID,Name,Email,Skills\n1,Al Roe,al@example.org,maps\n2,Al Roe,al@example.org,soup\n"
    project = add(None, sheet)
    project.decisions.record(HELP, {"2": 1}, Status.DO_NOT_CONTACT)
    upkeep.merge_people(project, pairs(project))
    assert list(project.decisions.current().barred) == ["1"]
    assert pending(project, sheet).changes().empty
    assert add(project, sheet).people.current().own["Skills"].to_dict() == {"1": "maps; soup"}
    upkeep.undo(project, upkeep.undoable(project)[1])
    assert list(project.decisions.current().barred) == ["2"]
    assert add(project, sheet).people.current().own["Skills"].tolist() == ["maps", "soup"]


def test_a_namesake_is_held_back_until_the_user_says_two_people(ours):
    ours.decisions.record(HELP, {"3": 1}, Status.DO_NOT_CONTACT)
    sheet = "Name,Job\nJo Fry,Pilot\nKit Orr,Judge\n"
    assert barred(add(ours, sheet)) == ["Jo Fry", "Jo Fry", "Kit Orr", "Kit Orr"]
    upkeep.keep_apart(ours, pairs(ours))
    assert barred(add(ours, sheet)) == ["Jo Fry", "Kit Orr"] and pairs(ours) == []


@pytest.mark.parametrize("short", ["J. Lee", "Lee", ""])
def test_a_short_name_does_not_join_two_people_at_one_address(short):
    rows = "".join(f"{name},lee@example.org\n" for name in (short, "Jo Lee", "Jim Lee"))
    project = add(None, "Name,Email\n" + rows)
    assert len(names(project)) == 2 and "Jim Lee" in names(project)
    assert len(names(add(project, "Name,Email\n" + rows))) == 2


def test_a_join_under_another_name_can_be_split(ours):
    sheet = "ID,Name,Email\n1,Ida Vance,iv@example.org\n"
    assert pending(ours, sheet).renamed() == {"1": ("Ida Roe", "Ida Vance")}
    add(ours, sheet, apart=["1"])
    assert names(add(ours, sheet)) == ["Ida Roe", "Ida Vance", "Jo Fry", "Kit Orr"]


def test_a_list_of_names_alone_takes_a_changed_cell_and_keeps_an_erasure():
    sheet = "Name,Job\nIda Roe,Vet\nJo Fry,Cook\nKit Orr,Nurse\nLu May,Clerk\nMo Ash,Judge\n"
    project = add(None, sheet)
    people = project.people.current().people
    rights.erase(project, people.index[people["name"] == "Jo Fry"][0])
    add(project, sheet.replace("Vet", "Pilot").replace("Cook", "Chef"))
    assert names(project) == ["Ida Roe", "Kit Orr", "Lu May", "Mo Ash"]


def test_an_erased_id_bars_no_stranger_and_a_name_and_number_stay_out(ours):
    rights.erase(ours, "1")
    assert "Mo Ash" in names(add(ours, "ID,Name\n1,Mo Ash\n"))
    project = add(None, "Name,Phone,Job\nIda Roe,020 7946 0001,Vet\n")
    rights.erase(project, project.people.current().people.index[0])
    assert names(add(project, 'Name,Phone,Job\n"Roe, Ida",+44 20 7946 0001,Cook\nJo Fry,,\n')) == ["Jo Fry"]


def test_an_erasure_reaches_every_version_and_no_undo_brings_them_back(home_folder, decoded):
    header = "ID,Name,Email,Phone,Ward,Notes\n"
    project = add(None, header + '2,Jo Fry,,,North,"Ring Quill, Zelda on +44 (20) 7946-0001"\n')
    add(project, header + "1,Zelda Quill,zq@example.org,020 7946 0001,Marsh End,Unsubscribed\n")
    add(project, header + "1,Zelda Tarn,zt@example.org,,Marsh End,\n")
    project.asks.change(
        HELP, conditions=(Condition("Name", ("tarn",), "contains"), Condition("Ward", ("Marsh End", "North")))
    )
    (draft := project.folder.parent / ".draft-killed").mkdir()
    (draft / "people").write_text("Zelda Quill")
    rights.erase(project, "1")
    stored = decoded(home_folder)
    assert [word for word in ("zelda", "quill", "tarn", "zq@", "zt@", "7946", "marsh") if word in stored] == []
    undo_last(project)
    assert names(add(project, "Name,Email\nZ Quill,zq@example.org\n")) == ["Jo Fry"]
    assert project.people.current().own["Notes"].tolist() == ["Ring [erased] on [erased]"]


def test_an_erasure_spares_whoever_has_since_come_to_have_their_address_or_name():
    header = "ID,Name,Email,Notes\n"
    project = add(None, header + "1,Ida Roe,chair@example.org,\n2,Jo Fry,jo@example.org,\n")
    later = "2,Jo Fry,chair@example.org,\n3,Ida Roe,other@example.org,\n"
    add(project, header + "1,Ida Roe,ida@example.org,\n" + later)
    rights.erase(project, "1")
    add(project, header + later)
    kept = project.people.current().own[["Name", "Email"]].to_numpy().tolist()
    assert kept == [["Jo Fry", "chair@example.org"], ["Ida Roe", "other@example.org"]]


def test_a_duplicate_row_does_not_keep_an_erased_name_in_others_cells():
    rows = "1,Ida Roe,ida@example.org,\n2,Ida Roe,ida@example.org,\n3,Jo Fry,,Ask Ida\u00a0Roe\n"
    project = add(None, "ID,Name,Email,Notes\n" + rows)
    rights.erase(project, "1")
    assert project.people.current().own["Notes"].tolist() == ["Ask [erased]"]


def test_a_project_file_carries_stops_but_no_versions(ours):
    copy = portable.upload(io.BytesIO(portable.download(ours)))
    assert copy.people.current().stops.equals(ours.people.current().stops) and upkeep.undoable(copy) == []
