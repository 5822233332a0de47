import pandas as pd

from core import projects
from core.pool import Pool
from core.projects import decisions, outreach


def mixed():
    """Somebody from a sheet, somebody from saved posts, somebody from both, and somebody found by a search."""
    people = pd.DataFrame(
        {"twitter": ["ann", "bo", "cy", None], "bluesky": [None, None, None, "di.test"]}, list("abcd")
    )
    posts = pd.DataFrame({"person_id": ["b", "c"], "network": "twitter", "text": "Wells"})
    return Pool.of(people, posts, own=pd.DataFrame({"ward": "North"}, ["a", "c"]))


def test_the_message_names_only_what_is_held():
    assert [outreach.source(mixed(), person) for person in "abcd"] == [
        "our own contact list",
        "your posts on X (Twitter)",
        "our own contact list and your posts on X (Twitter)",
        "your profile on Bluesky",
    ]


def test_a_thumbs_up_is_shortlisted_until_it_has_a_status_and_is_exported_with_its_handle():
    project = projects.create("Wells", mixed())
    assert outreach.progress(project.log(), "wells").empty
    project.decide("wells", dict.fromkeys("abcd"), decisions.THUMBS_UP)
    project.decide("wells", {"a": None}, decisions.THUMBS_DOWN)
    project.decide("wells", {"c": None}, "contacted")
    sheet = outreach.sheet(project.pool(), project.log(), "wells").set_index("person_id")
    assert sheet["outreach_status"].to_dict() == {"b": "shortlisted", "c": "contacted", "d": "shortlisted"}
    assert (sheet.at["b", "twitter"], sheet.at["d", "bluesky"]) == ("bo", "di.test")
    assert sheet["outreach_date"].notna().all()
    assert outreach.progress(project.log(), decisions.VOLUNTEERING).empty


def test_the_preview_leaves_out_whom_the_save_does(project, club):
    assert project.erased_among(club).empty
    project.erase("b")
    assert list(project.erased_among(club)) == ["b"]
    assert project.save_pool(club) == 1
