"""The sample pool is what its generator gives, and has something for every part of the product."""

import pandas as pd
import pytest

from core.pool.tables import RELATIONS
from sample_data import FOLDER, HISTORY
from sample_data.generate import generate, generate_history


@pytest.fixture(scope="module")
def tables():
    people = pd.read_csv(FOLDER / "people.csv", dtype="str", keep_default_na=False)
    return {"people": people} | {
        name: pd.read_parquet(FOLDER / f"{name}.parquet") for name in ("posts", "links", "targets")
    }


def test_files_are_what_the_generator_gives(tables):
    generated = generate()
    assert generated.keys() == tables.keys()
    for name, table in generated.items():
        pd.testing.assert_frame_equal(tables[name], table, obj=f"{name} (run python -m sample_data.generate)")
    for name, table in generate_history().items():
        pd.testing.assert_frame_equal(pd.read_csv(HISTORY / f"{name}.csv", dtype="str"), table)


def test_folder_is_small():
    assert sum(path.stat().st_size for path in FOLDER.rglob("*") if path.is_file()) < 3_000_000


def test_every_column_relation_and_network_is_covered(tables):
    people, posts, links = tables["people"], tables["posts"], tables["links"]
    assert len(people) == people["person_id"].nunique() == people["name"].nunique() == 600
    # An invented handle on an open network could be a real person's, and would be looked up.
    assert list(people.columns[(people == "").all()]) == ["bluesky", "mastodon"]
    assert set(links["relation"]) == set(RELATIONS)
    assert set(posts["network"]) == {"twitter", "facebook", "linkedin"}
    assert posts.notna().all(axis=None)
    assert set(posts["created_at"].dt.year) == {2025, 2026}


def test_links_lead_somewhere(tables):
    people, links, targets = tables["people"], tables["links"], tables["targets"]
    assert {*links["person_id"], *tables["posts"]["person_id"]} <= set(people["person_id"])
    assert not targets.duplicated(["network", "target"]).any()
    described = links.merge(targets, how="left", on=["network", "target"])["text"].notna()
    assert described.groupby(links["relation"]).mean().drop("hashtag").min() > 0.8
    volunteers = people.loc[people["volunteer"] == "yes", "person_id"]
    followed = links.loc[links["person_id"].isin(volunteers) & (links["relation"] == "follows"), "target"]
    assert people.loc[people["volunteer"] == "", "twitter"].isin(followed).sum() > 40


def test_labels_are_few_and_evidence_has_gaps(tables):
    people = tables["people"]
    assert people["volunteer"].value_counts().to_dict() == {"": 515, "yes": 70, "no": 15}
    experts = people.loc[people["expertise"] != "", "expertise"].str.split("; ")
    assert (experts.str.len() > 1).any()
    assert experts.explode().nunique() == 10
    assert experts.explode().value_counts().between(5, 12).all()
    seen = people["person_id"].isin([*tables["posts"]["person_id"], *tables["links"]["person_id"]])
    assert 3 <= (~seen & (people["bio"] == "")).sum() <= 40


def test_text_is_finished_and_points_nowhere_real(tables):
    people, posts = tables["people"], tables["posts"]
    text = pd.concat([posts["text"], posts["url"], people["bio"], tables["targets"]["text"]])
    assert not text.str.contains(r"[\[\]{}]").any()
    assert set(text.str.extractall(r"https?://([^/]+)")[0]) == {"example.org"}
    assert set(people["email"].str.split("@").str[-1]) == {"", "example.org"}
    assert not posts.duplicated(["person_id", "text"]).any()
