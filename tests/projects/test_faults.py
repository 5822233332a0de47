import errno
import io
import json
import os
import pickle
import resource
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from core import projects
from core.asks import Ask, Job
from core.errors import InputError
from core.projects import Project, home, portable, records

HELP = Ask(Job.VOLUNTEERS, id="help")

# In a fresh process: copy the data folder, fork, and kill the child at its n-th step, for every n until it finishes.
# A step is a line of the functions that write to the disk.
KILLER = """
import itertools, os, shutil, signal, sys
from core.projects import Project, home, rights
original, project_id, job = sys.argv[1:]
watched = {"save": ["revise", "write", "sweep"], "erase": ["erase"], "create": ["drafting", "start"]}[job]
for step in itertools.count():
    os.environ["WHOTOASK_HOME"] = shutil.copytree(original, f"{original}-{step}")
    if os.fork() == 0:
        project = Project(home.folder() / project_id)
        pool, seen = project.people.current().without(["c"]), set()
        def trace(frame, event, arg):
            code = frame.f_code
            if "projects" not in code.co_filename or code.co_name not in watched:
                return None
            seen.add((code.co_name, frame.f_lineno))
            if len(seen) > step:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace
        sys.settrace(trace)
        {"save": lambda: project.people.save(pool), "erase": lambda: rights.erase(project, "c"),
         "create": lambda: home.create("New", pool)}[job]()
        os._exit(0)
    status = os.wait()[1]
    if not os.WIFSIGNALED(status):
        sys.exit(os.waitstatus_to_exitcode(status))
"""


@pytest.mark.parametrize("job", ["save", "erase", "create"])
def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(project, home_folder, monkeypatch, job):
    project.decisions.record(HELP, {"c": 1}, "contacted")
    command = [sys.executable, "-c", KILLER, home_folder, project.id, job]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2], timeout=300)
    outcomes = set()
    for copy in home_folder.parent.glob("home-*"):
        monkeypatch.setenv("WHOTOASK_HOME", str(copy))
        found = [projects.open_project(entry.id) for entry in projects.listing()]
        outcomes.add(
            tuple(
                (len(p.workspace().everyone.people), len(p.workspace().everyone.posts), len(p.decisions.current().log))
                for p in found
            )
        )
        assert all(len(list(p.folder.glob("*.parquet"))) == len(p.people.current().tables()) for p in found)
    old = (4, 6, 1)
    assert outcomes == {(old,), {"save": ((3, 3, 1),), "erase": ((3, 3, 0),), "create": (old, (3, 3, 0))}[job]}


def test_a_full_disk_gives_a_clear_error_and_loses_nothing(project, club, same, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    before = set(home.folder().rglob("*"))
    for save in (lambda: project.people.save(club.without(["c"])), lambda: projects.create("New", club)):
        with pytest.raises(InputError, match="disk is full"):
            save()
    same(Project(project.folder).workspace().everyone, club)
    assert set(home.folder().rglob("*")) == before


def test_when_no_file_can_grow_writes_are_refused_and_reads_go_on(project, club, same):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(InputError, match="disk is full"):
            project.decisions.record(HELP, {"b": 1}, "contacted")
        with pytest.raises(InputError, match="disk is full"):
            project.people.save(club.without(["c"]))
        assert project.cache.kept("signals", 1, lambda: "x" * 1000) == "x" * 1000
        Project(project.folder).people.tidy()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert project.decisions.current().log == []
    same(Project(project.folder).workspace().everyone, club)


def test_tabs_that_write_at_once_lose_no_decision(project, club):
    def tab(number):
        mine = Project(project.folder)
        for turn in range(8):
            mine.decisions.record(HELP, {"b": 1}, "contacted", f"{number}-{turn}")
            if number == 0:
                mine.people.save(replace(club, posts=club.posts.head(turn % 3 + 1)))
            assert len(mine.workspace().everyone.people) == 4

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(tab, range(3)))
    assert len({decision.note for decision in project.decisions.current().log}) == 24


@pytest.mark.parametrize("pattern", [records.FILE, "posts-*"])
@pytest.mark.parametrize(
    "damage", [lambda file: file.write_bytes(b"junk" * 99), lambda f: f.write_text(""), Path.unlink]
)
def test_a_damaged_project_does_not_stop_the_others(project, club, pattern, damage):
    broken = projects.create("Broken", club).folder
    damage(next(broken.glob(pattern)))
    with pytest.raises(InputError, match="damaged"):
        Project(broken).workspace()
    assert len(projects.listing()) == 2 and len(Project(project.folder).workspace().everyone.people) == 4
    projects.delete(broken.name)
    assert [entry.name for entry in projects.listing()] == ["Club"]


def repacked(project, members=None, **changes):
    with zipfile.ZipFile(io.BytesIO(portable.download(project))) as source:
        contents = {name: source.read(name) for name in source.namelist()}
    contents["project.json"] = json.dumps(json.loads(contents["project.json"]) | changes)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in (contents | (members or {})).items():
            archive.writestr(name, data)
    return file


def test_an_upload_gives_nothing_but_its_tables_and_records(project, tmp_path):
    extras = dict.fromkeys(["../../stray", str(tmp_path / "stray"), "cache/stray", records.FILE], pickle.dumps("stray"))
    copy = portable.upload(repacked(project, extras, name="../stray", tables={"posts": "../stray"}))
    assert copy.folder.parent == home.folder() and not list(tmp_path.rglob("*stray*"))
    assert sorted(file.name.split("-")[0] for file in copy.folder.iterdir()) == sorted(
        [*project.people.current().tables(), records.FILE]
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": records.FORMAT + 1}, "newer version"),
        ({"members": {"posts.parquet": pickle.dumps([])}}, "not a whole"),
        ({"members": {"project.json": "[]"}}, "not a whole"),
        ({"decisions": [[1, "x", "no date", "b", "water", "later", "", 1, 0, 0, 0]]}, "not a whole"),
        ({"decisions": [[1]]}, "not a whole"),
        ({"asks": [["a", '{"job": "experts", "alpha": 7}', 1]]}, "not a whole"),
        ({"settings": {"wait_days": "soon"}}, "not a whole"),
        ({"choices": {"evidence": {"ward": "other"}}}, "not a whole"),
    ],
)
def test_a_bad_upload_is_refused_and_leaves_nothing(project, changes, message):
    with pytest.raises(InputError, match=message):
        portable.upload(repacked(project, **changes))
    assert list(home.folder().iterdir()) == [project.folder]


def test_a_cut_or_oversized_upload_is_refused(project, monkeypatch):
    data = portable.download(project)
    with pytest.raises(InputError, match="not a whole"):
        portable.upload(io.BytesIO(data[:-50]))
    monkeypatch.setattr(portable, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="The most that can be opened is 1,000"):
        portable.upload(io.BytesIO(data))
