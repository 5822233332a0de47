import errno
import io

import pandas as pd
import pytest

from core import projects
from core.asks import Ask, Job
from core.collectors import evidence
from core.collectors.accounts import Depth
from core.collectors.run import Collection
from core.errors import InputError
from core.pool import Pool
from core.projects import collecting as jobs
from core.projects import portable, rights

HELP = Ask(Job.VOLUNTEERS, id="help")


def test_someone_erased_during_a_collection_leaves_no_trace(networks, client, everything, monkeypatch):
    networks.add("a.test", "Secret bio", ["Secret post"]), networks.add("b.test"), networks.add("z.test")
    networks.add("c.test", follows=["a.test"])
    project = projects.create("List", Pool.of(pd.DataFrame({"bluesky": sorted(networks.people)}, list("abcz"))))
    journal, seen = jobs.journal(project), []

    def erase(request):
        if request.query.get("actor") in ("b.test", "z.test"):
            seen.append(journal.read_text())
        if request.query.get("actor") == "b.test":
            rights.erase(project, "a")

    networks.fault = erase
    accounts = evidence.accounts(evidence.statuses(project.workspace().everyone))
    job = jobs.Job(Collection(accounts, Depth(), journal, lambda: jobs.barred(project), client(at_once=1)))
    monkeypatch.setitem(jobs._jobs, project.folder, job)
    job.work()
    jobs.take_in(project)
    assert "Secret" in seen[0]
    assert "c.test" in seen[1]
    assert not any(words in seen[1] + everything(project.workspace().everyone) for words in ("Secret", "a.test"))
    assert evidence.statuses(project.workspace().everyone)["status"].tolist() == ["collected"] * 3
    assert not journal.exists()


def test_results_wait_through_a_failed_save_and_honour_a_later_do_not_contact(networks, client, monkeypatch):
    networks.add("a.test", posts=["From A"]), networks.add("b.test", posts=["From B"])
    project = projects.create("List", Pool.of(pd.DataFrame({"bluesky": ["a.test", "b.test"]}, list("ab"))))
    accounts, key = evidence.accounts(evidence.statuses(project.workspace().everyone)), project.workspace().evidence_key
    job = jobs.Job(Collection(accounts, Depth(), jobs.journal(project), lambda: jobs.barred(project), client()))
    monkeypatch.setitem(jobs._jobs, project.folder, job)
    job.work()

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="disk is full"):
        patch.setattr(projects.tables, "write", full)
        jobs.take_in(project)
    assert project.workspace().evidence_key == key and "From A" in jobs.journal(project).read_text()
    project.decisions.record(HELP, {"b": None}, "do not contact")
    jobs.take_in(project)
    assert project.workspace().everyone.posts["text"].tolist() == ["From A"]


def test_a_project_file_holds_a_collection_that_has_finished_but_is_not_yet_added(networks, client, monkeypatch):
    networks.add("a.test", posts=["From A"])
    project = projects.create("List", Pool.of(pd.DataFrame({"bluesky": ["a.test"]}, ["a"])))
    accounts = evidence.accounts(evidence.statuses(project.people.current()))
    job = jobs.Job(Collection(accounts, Depth(), jobs.journal(project), lambda: jobs.barred(project), client()))
    monkeypatch.setitem(jobs._jobs, project.folder, job)
    job.work()
    copy = portable.upload(io.BytesIO(portable.download(project)))
    assert copy.people.current().posts["text"].tolist() == ["From A"]
