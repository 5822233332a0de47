import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from core.pool import Pool, merge
from core.pool.coverage import coverage


def sheet(people, posts=()):
    table = pd.DataFrame(list(people.values()), list(people))
    return Pool.of(table, pd.DataFrame(posts, columns=["person_id", "text"]), own=table)


def test_people_join_by_id_email_or_handle_but_not_by_name():
    old = sheet({"1": {"name": "Ann"}, "2": {"email": "b@example.org"}, "3": {"twitter": "cy"}, "4": {"name": "Dee"}})
    new = sheet({"1": {"bio": "Vet"}, "b": {"email": "b@example.org"}, "c": {"twitter": "cy"}, "d": {"name": "Dee"}})
    merged = merge(old, new)
    assert (merged.ids, merged.joined) == ({"1": "1", "b": "2", "c": "3", "d": "d"}, 3)


def test_the_same_number_in_another_system_is_someone_else():
    merged = merge(sheet({"1": {"name": "Ann Lee"}}), sheet({"1": {"name": "Ben Ray"}}, [("1", "Hi")]))
    assert merged.pool.people["name"].tolist() == ["Ann Lee", "Ben Ray"]
    assert merged.pool.posts["person_id"].tolist() == [merged.ids["1"]] != ["1"]


def test_a_household_is_told_apart_by_name():
    home = {"email": "home@example.org"}
    new = sheet({"a": home | {"name": "Ben Lee"}, "b": home | {"name": "Ann Lee"}})
    assert merge(sheet({"1": home | {"name": "Ann Lee"}}), new).ids == {"a": "a", "b": "1"}


def test_a_newer_sheet_wins_but_a_network_does_not():
    old = sheet({"1": {"location": "Rome", "bio": "Vet", "expertise": "law", "do_not_contact": "yes"}})
    new = sheet({"1": {"location": "Oslo", "bio": "Cats", "expertise": "tax; Law"}})
    merged = merge(old, new)
    assert merged.pool.people.iloc[0].dropna().tolist() == ["Oslo", "Cats", "tax; Law", "yes"]
    assert merged.conflicts.iloc[0].tolist() == ["1", "location", "Oslo", "Rome"]
    assert merge(old, Pool.of(new.people)).pool.people.iloc[0].dropna().tolist()[:2] == ["Rome", "Vet\nCats"]


PEOPLE = st.dictionaries(
    st.sampled_from("1234"),
    st.fixed_dictionaries(
        {"name": st.sampled_from([None, "Ann Lee", "Ben Lee", "Cy Ray"]), "email": st.sampled_from([None, "a", "b"])}
    ),
    min_size=1,
)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(PEOPLE, PEOPLE)
def test_merging_loses_nobody_and_is_done_once(first, second):
    old, new = (sheet(people, [(p, f"{side}{p}") for p in people]) for side, people in enumerate([first, second]))
    merged = merge(old, new)
    again = merge(merged.pool, new).pool
    assert len(merged.pool.people) == len(first) + len(second) - merged.joined
    assert len(merged.pool.posts) == len(first) + len(second)
    assert again.people.equals(merged.pool.people) and again.posts.equals(merged.pool.posts)


def test_coverage_tells_a_handle_from_evidence():
    people = pd.DataFrame({"twitter": ["a", "b", None], "bio": [None, None, "Vet"]}, ["1", "2", "3"])
    posts = pd.DataFrame({"person_id": ["1", "1"], "network": "twitter", "text": "Hi"})
    sources, unknown = coverage(Pool.of(people, posts))
    assert sources.T.to_dict("list") == {"Bio": [1, 0, 0, 0], "X (Twitter)": [1, 1, 2, 0]}
    assert unknown == 1
