import io
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import cache, projects
from core.asks import Ask, Job
from core.errors import InputError
from core.pool import Pool
from core.projects import Project, home, portable, records, rights
from core.projects.settings import Settings

HELP = Ask(Job.VOLUNTEERS, id="help")
WATER = Ask(Job.EXPERTS, "Water", id="water")


def test_a_project_reopens_as_it_was(project, club, same):
    project.settings.change(topic_names={"3": "Gardens"})
    again = Project(project.folder)
    same(again.workspace().everyone, club)
    assert (again.name, again.settings.current()) == ("Club", Settings(topic_names={"3": "Gardens"}))


def test_an_empty_project_reopens_and_travels():
    project = projects.create(" ")
    assert Project(project.folder).workspace().everyone.people.empty
    copy = portable.upload(io.BytesIO(portable.download(project)))
    assert (project.name, copy.name, len(copy.workspace().everyone.posts)) == ("My list", "My list (2)", 0)


def test_files_are_for_the_owner_only(project, home_folder):
    project.cache.kept("value", 1, lambda: 1)
    home.note_opened(project.id)
    assert {path.stat().st_mode & 0o077 for path in [home_folder, *home_folder.rglob("*")]} == {0}


def test_a_reader_sees_what_another_has_written(project, club):
    other = Project(project.folder)
    other.workspace()
    project.people.save(club.without(["b"]))
    project.decisions.record(HELP, {"c": 1}, "do not contact")
    assert other.workspace().everyone.people["do_not_contact"].dropna().to_dict() == {"c": "yes"}
    assert "b" not in other.workspace().everyone.people.index


def test_labels_and_evidence_choices_leave_the_posts_alone(project, club):
    (posts,) = project.folder.glob("posts-*")
    written, evidence, labels = (
        posts.stat().st_mtime_ns,
        project.workspace().evidence_key,
        project.workspace().labels_key,
    )
    project.people.save(club.labelled(volunteer=club.people["volunteer"].fillna("no")))
    assert project.workspace().evidence_key == evidence and project.workspace().labels_key != labels
    project.people.save(replace(club, evidence={}))
    assert project.workspace().evidence_key != evidence and posts.stat().st_mtime_ns == written
    assert len(list(project.folder.glob("*.parquet"))) == len(club.tables())


def test_one_changed_post_changes_the_evidence_key(project, club):
    before = project.workspace().evidence_key
    project.people.save(replace(club, posts=club.posts.replace("Soup kitchen tonight", "Soup kitchen today")))
    assert project.workspace().evidence_key != before


def test_a_newer_format_is_refused_and_left_alone(project):
    with closing(sqlite3.connect(project.folder / records.FILE)) as db:
        db.execute(f"PRAGMA user_version = {records.FORMAT + 1}")
    before = {file: file.read_bytes() for file in project.folder.iterdir()}
    with pytest.raises(InputError, match="newer version"):
        Project(project.folder).people.tidy()
    assert before == {file: file.read_bytes() for file in project.folder.iterdir()}


def test_a_download_opens_as_a_new_project(project, club, same):
    project.decisions.record(WATER, {"b": 2, "c": None}, "contacted", "by phone")
    project.asks.change(WATER, alpha=0.3)
    project.cache.kept("value", 1, lambda: "from the cache")
    data = portable.download(project)
    copy = portable.upload(io.BytesIO(data))
    same(copy.workspace().everyone, club)
    assert copy.id != project.id and copy.asks.all() == project.asks.all()
    assert copy.decisions.current().log == project.decisions.current().log
    assert b"from the cache" not in data


def test_deleting_leaves_nothing(project):
    projects.delete(project.id)
    assert list(home.folder().iterdir()) == []


def test_the_cache_outlives_a_restart_but_not_an_upgrade_or_damage(project, monkeypatch):
    def restarted(value):
        return Project(project.folder).cache.kept("signals", ("key", 1), lambda: np.full(1000, value))[-1]

    assert (restarted(1), restarted(2)) == (1, 1)
    (file,) = (project.folder / "cache").iterdir()
    data = bytearray(file.read_bytes())
    data[-100] ^= 1
    file.write_bytes(data)
    assert restarted(3) == 3
    monkeypatch.setattr(cache, "code_version", lambda: "later")
    assert restarted(4) == 4


def test_a_value_larger_than_the_cache_outlives_small_ones(project, monkeypatch):
    monkeypatch.setattr(cache, "DISK_BYTES", 30_000)
    monkeypatch.setattr(cache, "MEMORY_BYTES", 30_000)
    project.cache.kept("signals", 0, lambda: np.zeros(100_000))
    project.cache.kept("fit", 0, lambda: np.zeros(1000))
    assert len(Project(project.folder).cache.kept("signals", 0, lambda: "again")) == 100_000
    shutil.rmtree(project.folder / "cache")
    assert len(project.cache.kept("signals", 0, lambda: "again")) == 100_000


def test_the_cache_is_bounded(project, monkeypatch):
    monkeypatch.setattr(cache, "DISK_BYTES", 30_000)
    monkeypatch.setattr(cache, "MEMORY_BYTES", 30_000)
    for key in range(10):
        project.cache.kept("signals", key, lambda: np.zeros(1000))
    assert 0 < sum(file.stat().st_size for file in (project.folder / "cache").iterdir()) <= 30_000
    assert project.cache.kept("signals", 0, lambda: "again") == "again"
    assert len(project.cache.kept("signals", 9, lambda: "again")) == 1000


def test_anyone_on_a_long_list_without_posts_can_be_looked_up_and_erased_after_a_restart():
    ids = [f"{number:04}" for number in range(300)]
    saved = projects.create("Long", Pool.of(pd.DataFrame({"name": ids}, ids)))
    reopened = projects.Project(saved.folder)
    assert json.loads(rights.person_file(reopened, ids[-1]))["posts"] == []
    rights.erase(reopened, ids[-1])
    assert len(reopened.people.current().people) == 299
