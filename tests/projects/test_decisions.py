from dataclasses import replace
from datetime import timedelta

import pandas as pd
import pytest
from scipy.stats import binomtest

from core import projects
from core.asks import Ask, Job, Status, exports, outreach
from core.asks.teaching import not_experts
from core.errors import InputError
from core.pool import Pool

HELP = Ask(Job.VOLUNTEERS, id="help")
RIVER = Ask(Job.VOLUNTEERS, "river clean-up", id="river")
WATER = Ask(Job.EXPERTS, "WATER ", id="water")


def statuses(project, ask=HELP):
    return {person: last.status for person, last in project.decisions.current().statuses(ask).items()}


def labels(project, column):
    return project.workspace().everyone.people[column].dropna().to_dict()


def passed_over(project, ask, days_later=0):
    decisions = project.decisions.current()
    return sorted(replace(decisions, now=decisions.now + timedelta(days_later)).passed_over(ask))


def renumbered(club, **ids):
    return Pool.of(club.people.rename(index=ids))


def test_answers_become_labels_only_at_a_rerank(project):
    before = project.workspace()
    for person, status in {"007": "said no", "b": "said yes", "c": "said no", "z-991": "no reply"}.items():
        project.decisions.record(HELP, {person: 1}, status)
    assert labels(project, "volunteer") == {"007": "yes"} and project.workspace().labels_key == before.labels_key
    assert project.decisions.current().unapplied == 4 and passed_over(project, HELP) == []
    project.decisions.apply()
    after = project.workspace()
    assert labels(project, "volunteer") == {"007": "yes", "b": "yes", "c": "no"}
    assert after.evidence_key == before.evidence_key and after.labels_key != before.labels_key
    assert after.decisions.unapplied == 0


def test_undo_restores_the_status_at_once_and_the_label_at_a_rerank(project):
    project.decisions.record(HELP, {"b": 1}, "contacted")
    project.decisions.record(HELP, {"b": 1}, "said yes")
    project.decisions.apply()
    project.decisions.undo([project.decisions.current().log[-1].id])
    assert statuses(project) == {"b": "contacted"} and "b" in labels(project, "volunteer")
    assert project.decisions.current().unapplied == 1
    project.decisions.apply()
    assert "b" not in labels(project, "volunteer")


def test_a_yes_to_any_ask_makes_a_volunteer(project):
    project.decisions.record(HELP, {"b": 1}, "said yes")
    project.decisions.record(RIVER, {"b": 1, "c": 2}, "said no")
    project.decisions.apply()
    assert labels(project, "volunteer") == {"007": "yes", "b": "yes", "c": "no"}


def test_thumbs_label_one_topic(project):
    project.decisions.record(WATER, {"b": 1}, Status.KNOWS)
    project.decisions.record(WATER, {"007": 2}, Status.DOES_NOT_KNOW)
    project.decisions.record(WATER, {"b": 1, "z-991": 3}, "said no")
    project.decisions.record(Ask(Job.EXPERTS, "soil; clay"), {"c": 1}, "said yes")
    project.decisions.apply()
    assert labels(project, "expertise") == {"007": "Law", "b": "Water", "c": "soil, clay"}
    assert not_experts(project.decisions.current())["WATER"] == ["007"]
    assert labels(project, "volunteer") == {"007": "yes"} and statuses(project) == {}


def test_a_thumb_stands_in_for_a_status_and_a_thumbs_down_ends_a_shortlisting(project):
    project.decisions.record(WATER, dict.fromkeys(["007", "b", "c"]), Status.KNOWS)
    project.decisions.record(WATER, {"b": None, "z-991": None}, "shortlisted")
    project.decisions.record(WATER, {"b": None}, Status.DOES_NOT_KNOW)
    project.decisions.record(WATER, {"c": None}, "contacted")
    assert statuses(project, WATER) == {
        "007": "shortlisted",
        "b": "not a fit",
        "c": "contacted",
        "z-991": "shortlisted",
    }


def test_do_not_contact_covers_every_ask_at_once_and_outlasts_later_statuses_and_its_ask(project):
    key = project.workspace().evidence_key
    project.decisions.record(WATER, {"b": 1}, "do not contact")
    project.decisions.record(WATER, {"c": 1}, "contacted")
    project.decisions.record(HELP, {"b": 1}, "shortlisted")
    project.asks.delete(WATER)
    assert statuses(project) == {"b": "do not contact"} and labels(project, "do_not_contact") == {"b": "yes"}
    assert project.workspace().evidence_key == key and exports.statuses(project.workspace(), [HELP]).empty
    opt_out, _ = project.decisions.current().log
    project.decisions.undo([opt_out.id])
    assert labels(project, "do_not_contact") == {}


@pytest.mark.parametrize(("days", "expected"), [(0, ["007", "b", "c"]), (31, ["b", "c"]), (91, ["c"])])
def test_people_come_back_in_time(project, days, expected):
    project.decisions.record(HELP, {"007": 1}, "later")
    project.decisions.record(WATER, {"b": 1, "z-991": 2}, "contacted")
    project.decisions.record(HELP, {"c": 1}, "not a fit")
    project.decisions.record(HELP, {"z-991": 1}, "shortlisted")
    project.decisions.apply()
    assert passed_over(project, HELP, days) == expected


def test_an_answer_is_final_on_its_own_ask_and_only_starts_a_wait_on_others(project):
    project.decisions.record(HELP, {"b": 1}, "said yes")
    project.decisions.record(HELP, {"c": 1}, "said no")
    assert passed_over(project, RIVER) == ["b", "c"]
    project.decisions.apply()
    project.settings.change(wait_days=14)
    assert passed_over(project, RIVER, 13) == ["b", "c"] and passed_over(project, RIVER, 15) == []
    assert passed_over(project, HELP, 400) == ["b", "c"]


def test_marking_as_contacted_never_repeats_or_overwrites_an_answer(project):
    project.decisions.record(HELP, {"b": 1}, "said yes")
    for person in ("b", "c", "c"):
        project.decisions.mark_contacted(HELP, person)
    assert statuses(project) == {"b": "said yes", "c": "contacted"} and len(project.decisions.current().log) == 2


def test_a_decision_on_a_stranger_records_nothing(project):
    with pytest.raises(InputError, match="no longer on the list"):
        project.decisions.record(HELP, {"b": 1, "nobody": 2}, "contacted")
    assert project.decisions.current().log == []


def test_decisions_follow_people_whose_ids_are_swapped(project, club):
    project.decisions.record(HELP, {"b": 1}, "do not contact")
    project.decisions.record(HELP, {"c": 1}, "contacted")
    project.people.save(renumbered(club, b="c", c="b"))
    assert statuses(project) == {"c": "do not contact", "b": "contacted"}
    assert passed_over(project, HELP) == ["b"]


def test_decisions_wait_for_somebody_who_left_and_do_not_pass_with_their_id(project, club):
    project.decisions.record(HELP, {"b": 1}, "do not contact")
    project.people.save(renumbered(club.without(["b"]), c="b"))
    assert labels(project, "do_not_contact") == {}
    project.people.save(renumbered(club, b="new"))
    assert labels(project, "do_not_contact") == {"new": "yes"}


def test_decisions_do_not_pass_to_somebody_who_shares_the_address(club):
    couple = Pool.of(club.people.replace("bo@example.org", "ann@example.org"))
    project = projects.create("Couple", couple)
    project.decisions.record(HELP, {"b": 1}, "said no")
    project.people.save(couple.without(["b"]))
    assert statuses(project) == {"b": "said no"}


def test_the_statuses_file_names_each_ask_beside_the_users_columns(project):
    project.decisions.record(HELP, {"007": 1}, "contacted", "rang")
    project.decisions.record(HELP, {"007": None}, Status.NOTE, "rang again")
    project.decisions.record(RIVER, {"007": 1}, "said yes")
    table = exports.statuses(project.workspace(), project.asks.by_name()).fillna("")
    assert table[["person_id", "outreach_ask", "outreach_status", "outreach_note", "ward"]].to_numpy().tolist() == [
        ["007", "river clean-up", "said yes", "", "North"],
        ["007", "Volunteering", "contacted", "rang | rang again", "North"],
    ]


def test_rates_by_first_rank_and_the_tally():
    ids = pd.Index([f"p{n:02}" for n in range(30)])
    project = projects.create("Thirty", Pool.of(pd.DataFrame(index=ids)))
    record = project.decisions.record
    assert outreach.rates(HELP, project.decisions.current()).empty
    record(HELP, dict(zip(ids[:12], range(1, 13), strict=True)), "shortlisted")
    record(HELP, dict.fromkeys(ids[20:25], 20), "shortlisted", random=True)
    record(HELP, dict.fromkeys([*ids[:12], *ids[20:25]], 500), "contacted")
    record(HELP, dict.fromkeys(ids[:3]), "said yes")
    record(HELP, dict.fromkeys(ids[3:4]), "turned up")
    record(HELP, dict.fromkeys(ids[4:6]), "no reply")
    decisions = project.decisions.current()
    assert str(outreach.Tally.of(replace(HELP, target=12), decisions)) == "4 of 12 said yes, 11 waiting"
    rates = outreach.rates(HELP, decisions)
    assert rates["asked"].to_dict() == {"Ranks 1–10": 10, "Ranks 11–40": 2, "Picked at random": 5}
    for name, yes, out_of in (("yes", 4, 10), ("turn_up", 1, 4)):
        found = rates.loc["Ranks 1–10", [f"{name}_rate", f"{name}_low", f"{name}_high"]].tolist()
        assert found == pytest.approx([yes / out_of, *binomtest(yes, out_of).proportion_ci(method="wilson")])
    assert pd.isna(rates.at["Picked at random", "turn_up_rate"])


@pytest.mark.parametrize(
    ("status", "note", "barred"),
    [
        (Status.SAID_NO, "Please do not contact me again", ["b"]),
        (Status.NOTE, "Passed away in May", ["b"]),
        (Status.SAID_YES, "Don't call", []),
        (Status.CONTACTED, "Email bounced, so try the phone", []),
        (Status.SAID_NO, "Away that weekend", []),
    ],
)
def test_a_typed_note_is_read_for_an_opt_out(project, status, note, barred):
    project.decisions.record(HELP, {"b": 1}, status, note)
    assert list(project.decisions.current().barred) == barred


def test_somebody_who_is_looked_up_has_their_rank(project):
    workspace = project.workspace()
    ranks = outreach.ranks_now(workspace, HELP, ["c", "gone"])
    assert ranks["c"] == workspace.shortlist(HELP).rows.at["c", "rank"] and pd.isna(ranks["gone"])
