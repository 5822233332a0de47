from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from scipy.stats import binomtest

from core import projects
from core.errors import InputError
from core.pool import Pool
from core.projects import VOLUNTEERING, decisions, outreach


def statuses(project, ask=VOLUNTEERING):
    return decisions.summary(project.log(), ask)["outreach_status"].dropna().to_dict()


def labels(project, column):
    return project.pool().people[column].dropna().to_dict()


def renumbered(club, **ids):
    return Pool.of(club.people.rename(index=ids))


def test_answers_become_labels_only_at_a_rerank(project):
    keys = project.evidence_key(), project.labels_key()
    for person, status in {"007": "said no", "b": "said yes", "c": "said no", "z-991": "no reply"}.items():
        project.decide(VOLUNTEERING, {person: 1}, status)
    assert labels(project, "volunteer") == {"007": "yes"} and project.labels_key() == keys[1]
    assert decisions.waiting(project.log()) == 4 and decisions.skipped(project.log(), VOLUNTEERING).empty
    project.apply_decisions()
    assert labels(project, "volunteer") == {"007": "yes", "b": "yes", "c": "no"}
    assert project.evidence_key() == keys[0] and project.labels_key() != keys[1]
    assert decisions.waiting(project.log()) == 0


def test_undo_restores_the_status_at_once_and_the_label_at_a_rerank(project):
    project.decide(VOLUNTEERING, {"b": 1}, "contacted")
    project.decide(VOLUNTEERING, {"b": 1}, "said yes")
    project.apply_decisions()
    project.undo(project.log()["id"].tail(1))
    assert statuses(project) == {"b": "contacted"} and "b" in labels(project, "volunteer")
    assert decisions.waiting(project.log()) == 1
    project.apply_decisions()
    assert "b" not in labels(project, "volunteer")


def test_thumbs_label_one_topic(project):
    project.decide("WATER ", {"b": 1}, decisions.THUMBS_UP)
    project.decide("water", {"007": 2}, decisions.THUMBS_DOWN)
    project.decide("water", {"b": 1, "z-991": 3}, "said no")
    project.decide("soil", {"c": 1}, "said yes")
    project.apply_decisions()
    assert labels(project, "expertise") == {"007": "Law", "b": "Water", "c": "soil"}
    assert list(decisions.not_experts(project.log(), "Water")) == ["007"]
    assert labels(project, "volunteer") == {"007": "yes"} and statuses(project) == {}


def test_do_not_contact_covers_every_ask_at_once_and_outlasts_later_statuses(project):
    key = project.evidence_key()
    project.decide("water", {"b": 1}, "do not contact")
    project.decide(VOLUNTEERING, {"b": 1}, "shortlisted")
    assert statuses(project) == {"b": "do not contact"} and labels(project, "do_not_contact") == {"b": "yes"}
    assert list(decisions.skipped(project.log(), "law")) == ["b"] and project.evidence_key() == key
    assert outreach.sheet(project.pool(), project.log(), VOLUNTEERING).empty
    project.undo(project.log()["id"].head(1))
    assert labels(project, "do_not_contact") == {}


@pytest.mark.parametrize(("days", "expected"), [(0, ["007", "b", "c"]), (31, ["b", "c"]), (91, ["c"])])
def test_people_come_back_in_time(project, days, expected):
    project.decide(VOLUNTEERING, {"007": 1}, "later")
    project.decide("water", {"b": 1, "z-991": 2}, "contacted")
    project.decide(VOLUNTEERING, {"c": 1}, "not a fit")
    project.decide(VOLUNTEERING, {"z-991": 1}, "shortlisted")
    project.apply_decisions()
    assert sorted(decisions.skipped(project.log(), VOLUNTEERING, datetime.now(UTC) + timedelta(days))) == expected


def test_a_decision_on_a_stranger_records_nothing(project):
    with pytest.raises(InputError, match="no longer on the list"):
        project.decide(VOLUNTEERING, {"b": 1, "nobody": 2}, "contacted")
    assert project.log().empty


def test_decisions_follow_people_whose_ids_are_swapped(project, club):
    project.decide(VOLUNTEERING, {"b": 1}, "do not contact")
    project.decide(VOLUNTEERING, {"c": 1}, "contacted")
    project.save_pool(renumbered(club, b="c", c="b"))
    assert statuses(project) == {"c": "do not contact", "b": "contacted"}
    assert sorted(decisions.skipped(project.log(), VOLUNTEERING)) == ["b", "c"]


def test_decisions_wait_for_somebody_who_left_and_do_not_pass_with_their_id(project, club):
    project.decide(VOLUNTEERING, {"b": 1}, "do not contact")
    project.save_pool(renumbered(club.without(["b"]), c="b"))
    assert labels(project, "do_not_contact") == {}
    project.save_pool(renumbered(club, b="new"))
    assert labels(project, "do_not_contact") == {"new": "yes"}


def test_decisions_do_not_pass_to_somebody_who_shares_the_address(club):
    couple = Pool.of(club.people.replace("bo@example.org", "ann@example.org"))
    project = projects.create("Couple", couple)
    project.decide(VOLUNTEERING, {"b": 1}, "said no")
    project.save_pool(couple.without(["b"]))
    assert statuses(project) == {"b": "said no"}


def test_the_sheet_has_statuses_and_notes_beside_the_users_columns(project):
    project.decide(VOLUNTEERING, {"007": 1}, "contacted", "rang")
    project.decide(VOLUNTEERING, {"007": None}, decisions.NOTE, "rang again")
    (row,) = outreach.sheet(project.pool(), project.log(), VOLUNTEERING).to_dict("records")
    expected = {"person_id": "007", "outreach_status": "contacted", "outreach_note": "rang | rang again"}
    assert row.items() >= (expected | {"ward": "North"}).items()


def test_rates_by_first_rank_agree_with_scipy():
    ids = pd.Index([f"p{n:02}" for n in range(30)])
    project = projects.create("Thirty", Pool.of(pd.DataFrame(index=ids)))
    assert outreach.rates(project.log(), VOLUNTEERING).empty
    project.decide(VOLUNTEERING, dict(zip(ids[:12], range(1, 13), strict=True)), "shortlisted")
    picked = outreach.draw(ids, project.log(), VOLUNTEERING, 5, seed=1)
    assert len(picked.difference(ids[:12])) == 5
    project.decide(VOLUNTEERING, dict.fromkeys(picked, 20), "shortlisted", random=True)
    project.decide(VOLUNTEERING, dict.fromkeys([*ids[:12], *picked], 500), "contacted")
    project.decide(VOLUNTEERING, dict.fromkeys(ids[:3]), "said yes")
    project.decide(VOLUNTEERING, dict.fromkeys(ids[3:4]), "turned up")
    rates = outreach.rates(project.log(), VOLUNTEERING)
    assert rates["asked"].to_dict() == {"Ranks 1–10": 10, "Ranks 11–40": 2, "Picked at random": 5}
    for name, yes, out_of in (("yes", 4, 10), ("turn_up", 1, 4)):
        found = rates.loc["Ranks 1–10", [f"{name}_rate", f"{name}_low", f"{name}_high"]].tolist()
        assert found == pytest.approx([yes / out_of, *binomtest(yes, out_of).proportion_ci(method="wilson")])
    assert pd.isna(rates.at["Picked at random", "turn_up_rate"])


@pytest.mark.parametrize(
    ("name", "first"),
    [("Ann Aalto", "Ann"), ("Aalto, Ann", "Ann"), ("Dr. Ann Aalto", "Ann"), ("Ann Aalto, PhD", "Ann"), ("", "there")],
)
def test_first_names(name, first):
    assert outreach.fill("Hi {First name}", name, "", "") == f"Hi {first}"


def test_names_and_addresses_stay_text_in_a_message():
    body = outreach.fill("{name}: {cause} {other} {", "{cause}&cc=x", "soup", "")
    assert body == "{cause}&cc=x: soup {other} {"
    link = urlsplit(outreach.mail_link("a+b@example.org", "Two\nlines", f"{body}\nBye"))
    assert parse_qs(link.query) == {"subject": ["Two lines"], "body": [f"{body}\r\nBye"]}
    assert outreach.mail_link("a@example.org?bcc=b@example.org", "", "") is None
