import io
import sqlite3
import zipfile
from contextlib import closing

import pandas as pd
import pyarrow.parquet as pq
import pytest

from core import projects
from core.pool import Pool


@pytest.fixture
def home_folder(home):
    """The data folder, under a name that does not hide the `home` module."""
    return home


@pytest.fixture
def club():
    """Four fictional people. The others follow, mention and repost Zelda."""
    sheet = pd.DataFrame(
        [
            ("007", "Ann Aalto", "ann@example.org", "annaalto", "Sings with Zelda Quill", "yes", "Water; Law"),
            ("b", "Bo Berg", "bo@example.org", None, None, None, None),
            ("c", "Cy Cruz", "cy@example.org", "cycruz", "Cook", None, None),
            ("z-991", "Zelda Quill", "zq@example.org", "zquill", "Breeds axolotls", None, None),
        ],
        columns=["person_id", "name", "email", "twitter", "bio", "volunteer", "expertise"],
    ).set_index("person_id", drop=False)
    posts = pd.DataFrame(
        [
            ("z-991", "post", "My theremin arrived", None),
            ("007", "post", "Lunch with @ZQuill. And @zquillon, see twitter.com/zquill or zq@example.org", None),
            ("007", "repost", "RT @zquill: My theremin arrived", None),
            ("c", "repost", "My theremin arrived", None),
            ("c", "repost", "An older theremin post", "https://twitter.com/zquill/status/1"),
            ("c", "post", "Soup kitchen tonight", None),
        ],
        columns=["person_id", "kind", "text", "url"],
    ).assign(network="twitter", created_at=pd.Timestamp("2026-05-01"))
    links = pd.DataFrame({"person_id": ["007", "c", "z-991"], "target": ["zquill", "foodbank", "annaalto"]})
    targets = pd.DataFrame({"target": ["zquill", "foodbank"], "text": ["Breeds axolotls", "Run by @zquill"]})
    accounts = pd.DataFrame(
        [("c", "cycruz", "Chef to Zelda Quill and @zquill"), ("z-991", "zquill", "Plays the theremin")],
        columns=["person_id", "handle", "bio"],
    )
    return Pool.of(
        sheet,
        posts,
        links.assign(network="twitter", relation="follows"),
        targets.assign(network="twitter"),
        own=sheet.assign(ward=["North", "=1+1", None, "Marsh End"]),
        evidence={"ward": "demographics"},
        accounts=accounts.assign(network="twitter", status="collected", date="2026-05-02"),
    )


@pytest.fixture
def project(club):
    return projects.create("Club", club)


@pytest.fixture
def left_out():
    """Save a pool, and count those who are not on the list afterwards."""

    def save(project, pool):
        project.people.save(pool)
        return len(pool.people) - len(project.people.current().people)

    return save


@pytest.fixture
def same():
    def check(one, other):
        for name in ("people", "own", "posts", "links", "targets", "accounts"):
            pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), check_categorical=False)
        assert (one.evidence, one.giveaways) == (other.evidence, other.giveaways)

    return check


@pytest.fixture
def decoded():
    """Everything in a folder as lower-case text: raw bytes, and what zip, Parquet and SQLite files decode to."""

    def text(name, data):
        if name.endswith(".parquet"):
            return str(pq.read_table(io.BytesIO(data)).to_pydict())
        if name.endswith(".whotoask"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            return " ".join(text(member, archive.read(member)) for member in archive.namelist())
        if name.endswith(".sqlite"):
            with closing(sqlite3.connect(":memory:")) as db:
                db.deserialize(data)
                return data.decode("latin-1") + " ".join(db.iterdump())
        return data.decode("latin-1")

    return lambda folder: " ".join(text(f.name, f.read_bytes()) for f in folder.rglob("*") if f.is_file()).lower()
