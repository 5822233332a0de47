"""The four tables of a pool."""

import io

import pandas as pd
import pytest

import sample_data
from core.errors import InputError
from core.readers import read_pool

PEOPLE = "person_id,name\n01,Ann\n02,Ben\n"
POSTS = "person_id,network,text,created_at\n01,X,Hello,2024-01-31T12:00:00+02:00\n99,X,Lost,\n02, Twitter.,Hi,\n"
LINKS = (
    "person_id,relation,target\n01,Followed by,@Ben\n02,hashtag,#Trees\n02,blocks,ann\n02,follows,https://x.com/Cy\n"
)


@pytest.mark.parametrize("parquet", [False, True])
def test_tables_are_cleaned_and_strays_are_reported(read, zipped, parquet):
    tables = {"people": PEOPLE, "posts": POSTS, "links": LINKS, "targets": "target,text\nCY,Cook\n@cy,Again\n"}
    members = {
        f"pool/{name}.{'parquet' if parquet else 'csv'}": (
            pd.read_csv(io.StringIO(text), dtype=str).to_parquet(row_group_size=2) if parquet else text
        )
        for name, text in tables.items()
    }
    imported = read(zipped(members | {"__MACOSX/pool/._posts.csv": b"\0", "pool/ranked.csv": "id\n5"}), "a.zip")
    pool = imported.pool
    assert pool.people.index.tolist() == ["01", "02"]
    assert pool.posts[["person_id", "network"]].to_numpy().tolist() == [["01", "twitter"], ["02", "twitter"]]
    assert pool.posts["created_at"][0] == pd.Timestamp("2024-01-31 10:00")
    assert pool.links["relation"].tolist() == ["followed_by", "hashtag", "follows"]
    assert pool.links["target"].tolist() == ["ben", "trees", "cy"]
    assert pool.targets["text"].tolist() == ["Cook"]
    notes = "\n".join(imported.notes)
    assert f"skipped row {2 if parquet else 3}: its person_id is not in the list" in notes
    assert "its relation is not one of" in notes and "ranked.csv: left unread" in notes


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["01/02/2024", "25/02/2024"], ["2024-02-01", "2024-02-25"]),
        (["01/02/2024", "02/25/2024"], ["2024-01-02", "2024-02-25"]),
        (["01.02.2024", "02.25.2024"], ["2024-01-02", "2024-02-25"]),
        (["Thu 01/02/2024", "Sun 25/02/2024"], ["2024-02-01", "2024-02-25"]),
        (["01/02/2024", "25/02/2024", "02/26/2024"], ["", "2024-02-25", "2024-02-26"]),
        (["45323", "1706745600", "1 Feb 2024"], ["2024-02-01"] * 3),
        (["01/02/2024", "soon"], ["", ""]),
    ],
)
def test_dates_are_read_only_where_they_are_certain(read, cells, days):
    posts = pd.DataFrame({"person_id": "01", "text": "Hi", "created_at": cells}).to_csv(index=False)
    imported = read({"people.csv": PEOPLE, "posts.csv": posts})
    assert imported.pool.posts["created_at"].dt.strftime("%Y-%m-%d").fillna("").tolist() == days
    assert sum(count for _, _, count, _ in imported.reports[1].events) == days.count("")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"people.csv": PEOPLE, "posts.csv": "person_id,words\n01,Hi\n"}, "posts.csv has no “text” column"),
        ({"people.csv": PEOPLE, "posts.csv": "person_id,text\n1,Hi\n"}, "no usable rows.*not in the list of people"),
        ({"posts.csv": POSTS}, "holds posts, but no people"),
    ],
)
def test_tables_that_cannot_be_used(read, files, message):
    with pytest.raises(InputError, match=message):
        read(files)


@pytest.mark.parametrize("people", ["", "person_id,name\n"])
@pytest.mark.parametrize("posts", [None, POSTS])
def test_an_empty_list_in_a_folder_is_named(tmp_path, people, posts):
    (tmp_path / "people.csv").write_text(people)
    if posts:
        (tmp_path / "posts.csv").write_text(posts)
    with pytest.raises(InputError, match=r"people\.csv, in .*, is empty"):
        read_pool(tmp_path)


def test_an_empty_table_is_no_error(read):
    empty = pd.DataFrame({"person_id": [], "relation": [], "target": []}, dtype="str").to_parquet()
    pool = read({"people.csv": PEOPLE, "posts.csv": "person_id,text\n", "links.parquet": empty}).pool
    assert pool.posts.empty and pool.links.empty


def test_posts_follow_a_person_who_was_joined_under_another_id(read):
    pool = read("id,email\n7,a@example.org\n").pool
    files = {"people.csv": "person_id,email\nann,a@example.org\n", "posts.csv": "person_id,text\nann,Hi\n"}
    assert read(files, onto=pool).pool.posts["person_id"].tolist() == ["7"]


def test_adding_the_sample_to_itself_changes_nothing(read):
    pool = read_pool(sample_data.FOLDER).pool
    files = {file.name: file.read_bytes() for file in sample_data.FOLDER.glob("*.*") if file.suffix in ".csv.parquet"}
    again = read(files, onto=pool)
    for table in ("people", "own", "posts", "links", "targets"):
        assert getattr(again.pool, table).equals(getattr(pool, table)), table
    assert not again.conflicts
