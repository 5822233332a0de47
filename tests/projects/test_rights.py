import json
from dataclasses import replace

import pytest

from core import projects
from core.asks import Ask, Condition, Job
from core.pool import Pool
from core.projects import portable, rights
from core.projects.importing import Pending
from core.readers import File, find

HELP = Ask(Job.VOLUNTEERS, id="help")
WATER = Ask(Job.EXPERTS, "Water", id="water")

ZELDA = ("z-991", "zelda", "zq@example.org", "zquill'", "zquill.", "/zquill", "axolotl", "theremin", "marsh", "shy")


def test_all_that_is_held_on_one_person(project):
    project.decisions.record(WATER, {"z-991": 3, "b": 4}, "later", "shy")
    held = json.loads(rights.person_file(project, "z-991"))
    assert held["details"][0]["email"] == "zq@example.org" and held["row_in_your_list"][0]["ward"] == "Marsh End"
    assert [post["text"] for post in held["posts"]] == ["My theremin arrived"]
    assert [(row["note"], row["rank"]) for row in held["decisions"]] == [("shy", 3)]
    assert held["links_from_others"] == [{"network": "twitter", "relation": "follows", "count": 1}]
    assert [row["bio"] for row in held["collected_accounts"]] == ["Plays the theremin"]
    assert "Bo Berg" not in str(held)


def test_nothing_stored_holds_an_erased_persons_text(project, home_folder, decoded):
    project.decisions.record(HELP, {"z-991": 1}, "said no", "shy")
    project.decisions.record(HELP, {"b": 2}, "later", "Ask Zelda Quill first")
    project.settings.change(imports=[{"notes": ["Row 4: zq@example.org was repaired"]}])
    project.asks.change(HELP, about="Help Zelda Quill", conditions=(Condition("email", ("zq@example.org",)),))
    project.cache.kept("signals", 1, lambda: project.workspace().everyone.posts["text"].tolist())
    assert all(word in decoded(home_folder) for word in ZELDA)
    rights.erase(project, "z-991")
    (home_folder / "copy.whotoask").write_bytes(portable.download(project))
    stored = decoded(home_folder)
    assert [word for word in ZELDA if word in stored] == []
    assert project.cache.kept("signals", 1, lambda: "again") == "again"
    assert project.workspace().everyone.posts["text"].tolist() == [
        "Lunch with [erased]. And @zquillon, see [erased] or [erased]",
        "Soup kitchen tonight",
    ]
    assert [decision.note for decision in project.decisions.current().log] == ["Ask [erased] first"]


def test_work_under_way_during_an_erasure_is_not_kept(project, home_folder, decoded):
    def slow():
        texts = project.workspace().everyone.posts["text"].tolist()
        rights.erase(project, "z-991")
        return texts

    project.cache.kept("signals", 1, slow)
    assert "theremin" not in decoded(home_folder)


@pytest.mark.parametrize("kept", ["id", "email", "twitter"])
def test_a_reimport_does_not_bring_them_back(project, club, kept, left_out):
    rights.erase(project, "z-991")
    people = club.people.copy()
    people.loc["z-991", [column for column in ("name", "email", "twitter") if column != kept]] = "zelda"
    people = people.rename(index={} if kept == "id" else {"z-991": "new"})
    assert left_out(project, Pool.of(people, club.posts, club.links, club.targets)) == 1
    pool = project.workspace().everyone
    assert list(pool.people.index) == ["007", "b", "c"]
    assert list(pool.links["target"]) == list(pool.targets["target"]) == ["foodbank"]
    assert not pool.posts["text"].str.contains(r"@zquill\b", case=False).any()


def test_somebody_who_inherits_their_id_stays(project, club, left_out):
    rights.erase(project, "z-991")
    assert left_out(project, Pool.of(club.people.drop("z-991").rename(index={"b": "z-991"}))) == 0


def test_somebody_who_shares_their_address_stays_and_their_duplicate_goes(club, left_out):
    people = club.people.replace("bo@example.org", "zq@example.org")
    people.loc["twin"] = people.loc["z-991"]
    project = projects.create("Shared", Pool.of(people))
    project.decisions.record(HELP, {"twin": 1}, "later")
    rights.erase(project, "z-991")
    assert (
        list(project.workspace().everyone.people.index) == ["007", "b", "c"] and project.decisions.current().log == []
    )
    assert left_out(project, Pool.of(people.rename(index={"z-991": "new"}))) == 2


def test_somebody_who_has_left_the_list_can_be_erased(project, club, left_out):
    project.decisions.record(HELP, {"z-991": 1}, "later", "shy")
    project.people.save(club.without(["z-991"]))
    rights.erase(project, "z-991")
    assert project.decisions.current().log == []
    assert left_out(project, Pool.of(club.people.rename(index={"z-991": "new"}))) == 1
    assert project.people.erased()("zquill")


def test_a_collector_can_ask_who_is_erased(project, club):
    other = projects.create("Other", replace(club, evidence={}))
    rights.erase(project, "z-991")
    for erased in (project.people.erased(), projects.erased_anywhere()):
        assert erased("@ZQuill") and erased("zq@example.org") and not erased("annaalto")
    assert not other.people.erased()("zquill")


def test_the_preview_leaves_out_whom_the_save_does(project, club, left_out):
    assert not project.people.erased_among(club)
    rights.erase(project, "b")
    assert list(project.people.erased_among(club)) == ["b"]
    assert left_out(project, club) == 1


def imported(project, text):
    return Pending(find([File.of("list.csv", text.encode())]), project, "Club").commit()


def test_their_name_does_not_come_back_in_the_notes_of_a_later_file(home_folder, decoded):
    sheet = "Name,Email,Notes\nBo Berg,bo@example.org,Drives Zelda van Quill's van {}\n"
    project = imported(None, sheet.format("in May") + "Zelda van Quill,zq@example.org,\n")
    people = project.people.current().people
    rights.erase(project, people.index[people["name"] == "Zelda van Quill"][0])
    imported(project, sheet.format("in June") + "Cy Cruz,cy@example.org,Ask Zelda Van Quill First\n")
    assert sorted(project.people.current().own["Notes"])[0] == "Ask [erased] First"
    assert "quill" not in decoded(home_folder)

    imported(project, "Name,Email\nZelda van Quill,another@example.org\n")
    assert "Zelda van Quill" in project.people.current().own["Name"].tolist()
