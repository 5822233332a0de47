"""Personal archives and research captures, in the shapes that the networks write."""

import json
import zipfile

import pytest

from core.errors import InputError


def script(name, records):
    return f"window.YTD.{name}.part0 = {json.dumps([{name: record} for record in records])};"


def tweet(number, text):
    return {"id_str": str(number), "full_text": text, "created_at": "Wed Feb 10 18:00:00 +0000 2021"}


LONG = "A long thought on hedges, ditches and the birds that nest in them, which runs on"
X = {
    "data/account.js": script("account", [{"accountId": "12", "username": "Wren", "accountDisplayName": "W"}]),
    "data/profile.js": script("profile", [{"description": {"bio": "Birds &amp; trees"}}]),
    "data/tweets.js": script("tweet", [tweet(1, "RT @ann: Hello"), tweet(2, LONG[:70] + "…")]),
    "data/tweets-part1.js": script("tweet", [tweet(3, "Tea &amp; cake")]),
    "data/note-tweet.js": script("noteTweet", [{"core": {"text": LONG}}]),
    "data/following.js": script("following", [{"accountId": "99"}]),
    "data/lists-member.js": script("userListInfo", [{"url": "https://twitter.com/ann/lists/bird-people-101"}]),
    "data/deleted-tweets.js": script("tweet", [tweet(4, "Regret")]),
    "data/direct-messages.js": "secret",
}
LINKEDIN = {
    "Export/Profil.csv": "First Name,Last Name,Maiden Name,Headline,Summary,Twitter Handles\nAnn,Lee,,Vet,Cats,[wren]",
    "Export/Education.csv": "School Name,Start Date,End Date,Notes,Degree Name\nMillbrook,2014,,,BSc\n",
    "Export/Positions.csv": "Company Name,Title,Description,Location,Started On\nLarch,Vet,,,Jan 2020\n",
    "Export/Volunteering.csv": "Company Name,Role,Cause,Started On\nShelter,Walker,animalRights,\n",
    "Export/Skills.csv": "Name\r\nSurgery\r\nDriving\r\n",
    "Export/Comments_17.csv": 'Date,Link,Message\n,,"Not \\"easy\\", but fun"\n',
    "Export/Connections.csv": 'Notes:\n"Hm."\n\nFirst Name,Last Name,URL,Company,Position\nBen,Ray,,Mill,Baker\n',
    "Export/Contacts.csv": "FirstName,Emails\nCy,c@example.org\n",
    "Export/messages.csv": "secret",
}
FACEBOOK = {
    "personal_information/profile_information/profile_information.json": json.dumps(
        {"profile_v2": {"name": {"full_name": "ZoÃ« Lee"}, "profile_uri": "https://www.facebook.com/zoe.lee"}}
    ),
    "your_facebook_activity/posts/your_posts__check_ins__photos_and_videos_1.json": json.dumps(
        [
            {"timestamp": 1706745600, "data": [{"post": "CafÃ© with @[1:2048:Ben]"}, {}]},
            {"timestamp": 1706745601, "attachments": [{"data": [{"media": {"uri": "1.png"}}]}]},
        ]
    ),
    "your_facebook_activity/pages/pages_you've_liked.json": json.dumps({"page_likes_v2": [{"name": "Food Bank"}]}),
    "your_facebook_activity/messages/inbox/ben/message_1.json": "secret",
}


def posts(pool):
    return pool.posts[["kind", "text"]].to_numpy().tolist()


def test_an_x_archive(read, zipped):
    pool = read(zipped(X), "twitter.zip").pool
    assert pool.people.iloc[0].dropna().to_dict() == {"name": "W", "bio": "Birds & trees", "twitter": "wren"}
    assert sorted(posts(pool)) == [["post", LONG], ["post", "Tea & cake"], ["repost", "RT @ann: Hello"]]
    assert pool.posts["created_at"].astype(str).unique().tolist() == ["2021-02-10 18:00:00"]
    assert pool.links["relation"].tolist() == ["follows", "listed_in"]
    assert pool.targets["text"].tolist() == ["bird people"]


def test_a_linkedin_export(read, zipped):
    pool = read(zipped(LINKEDIN), "Basic.zip").pool
    (person,) = pool.people.itertuples()
    assert (person.name, person.education, person.connections) == ("Ann Lee", "BSc, Millbrook", "1")
    assert person.profile_sections == "summary; education; skill"
    assert pool.people["volunteer"].isna().all()
    assert posts(pool) == [
        ["summary", "Cats"],
        ["skills", "Surgery, Driving"],
        ["position", "Vet. Larch"],
        ["volunteering", "Walker. Shelter. animal rights"],
        ["comment", 'Not "easy", but fun'],
    ]
    assert pool.targets["text"].tolist() == ["Baker. Mill"]


def test_a_facebook_export(read, zipped):
    pool = read(zipped(FACEBOOK), "facebook.zip").pool
    assert pool.people.iloc[0].dropna().to_dict() == {"name": "Zoë Lee", "facebook": "zoe.lee"}
    assert posts(pool) == [["post", "Café with Ben"], ["photo", ""]]
    assert pool.links[["relation", "target"]].to_numpy().tolist() == [["likes", "food bank"]]


def test_private_messages_are_never_opened(read, zipped, monkeypatch):
    files = {f"{number}.zip": zipped(members) for number, members in enumerate([X, LINKEDIN, FACEBOOK])}
    files["part2.zip"] = zipped({"messages/inbox/ben/message_2.json": '{"name": "secret"}'})
    opened, really_open = [], zipfile.ZipFile.open
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda zip, one: opened.append(one.filename) or really_open(zip, one))
    read(files)
    assert opened and not [name for name in opened if "message" in name]


def test_archives_join_their_owners_once(read, zipped):
    files = {
        "list.csv": "id,name,twitter\n1,Ann Lee,@wren\n2,Zoë Lee,\n3,Cy,\n",
        "x.zip": zipped(X),
        "in.zip": zipped(LINKEDIN),
        "fb.zip": zipped(FACEBOOK),
    }
    assert len(read(files).pool.people) == 4, "a name alone joins nobody"
    imported = read(files, owners={"fb.zip": "2"})
    pool = imported.pool
    assert imported.owners == {"x.zip": "1", "in.zip/Export": "1", "fb.zip": "2"}
    assert pool.people["name"].tolist() == ["Ann Lee", "Zoë Lee", "Cy"]
    again = read(files, onto=pool).pool
    assert again.people.equals(pool.people) and again.posts.equals(pool.posts) and again.links.equals(pool.links)
    assert read({"3.zip": zipped(FACEBOOK)}, onto=read(files["list.csv"]).pool).owners == {"3.zip": "3"}


def test_a_damaged_archive_is_refused(read, zipped):
    for member, message in [(X["data/tweets.js"][:-9], "cut short"), ("x = [1]", "not laid out as expected")]:
        with pytest.raises(InputError, match=message):
            read(zipped(X | {"data/tweets.js": member}), "x.zip")


def test_captures_of_every_layout_make_one_pool(read, zipped):
    ann, ben = {"id": "1", "username": "Ann"}, {"id": "2", "username": "ben", "description": "Baker"}
    repost = {
        "id": "5",
        "author_id": "1",
        "text": "RT @ben: Bre…",
        "referenced_tweets": [{"type": "retweeted", "id": "4"}],
    }
    page = {
        "data": [repost],
        "includes": {"users": [ann, ben], "tweets": [{"id": "4", "author_id": "2", "text": "Bread"}]},
    }
    lines = [
        page,
        page,
        {"id": "6", "text": "Flat", "author": ann},
        {"data": [ben], "__twarc": {"url": "https://api.twitter.com/2/users/1/following?max_results=9"}},
        {
            "data": [{"id": "8", "name": "Cooks"}],
            "__twarc": {"url": "https://api.twitter.com/2/users/1/list_memberships"},
        },
    ]
    old = [tweet(7, "Old") | {"user": {"id_str": "1017819745880543238", "screen_name": "cy"}}]
    members = {"a.jsonl": "\n".join(map(json.dumps, lines)) + '\n{"data": {"auth', "b.json": json.dumps(old, indent=1)}
    imported = read(zipped(members), "study.zip")
    assert imported.pool.people["twitter"].to_dict() == {"x1": "ann", "x1017819745880543238": "cy"}
    assert posts(imported.pool) == [["repost", "RT @ben: Bread"], ["post", "Flat"], ["post", "Old"]]
    assert imported.pool.links["target"].tolist() == ["ben", "list/8"]
    assert imported.pool.targets["text"].tolist() == ["Baker", "Cooks"]
    assert any("skipped row 6: the line is cut short" in note for note in imported.notes)


def test_older_and_newer_facebook_layouts(read, zipped):
    members = {
        "profile_information/profile_information.json": {"profile_v2": {"name": {"full_name": "Ida Roe"}}},
        "friends_and_followers/friends.json": {"friends_v2": [{"name": "Jo Fry"}]},
        "likes_and_reactions/pages.json": {"page_likes": [{"name": "River Trust"}]},
        "groups/your_group_membership_activity.json": {"joined": [{"title": "You became a member of Seed Swap."}]},
        "groups/group_posts_and_comments.json": {"group_posts_v2": [{"data": [{"post": "Spare beans"}]}]},
        "comments_and_reactions/comments_1.json": {"comments_v2": [{"data": [{"comment": {"comment": "Me too"}}]}]},
    }
    files = {name: json.dumps(content) for name, content in members.items()}
    pool = read(zipped(files), "facebook.zip").pool
    assert len(pool.people) == 1 and sorted(pool.posts["text"]) == ["Me too", "Spare beans"]
    assert sorted(pool.links["target"]) == ["jo fry", "river trust", "seed swap"]
    notes = read(zipped(dict([*files.items()][:1])), "facebook.zip").notes
    assert any("no posts, friends, pages or groups were found" in note for note in notes)


def test_the_followers_of_a_list_are_people_and_the_list_is_not(read):
    page = {"data": [{"id": "3", "username": "ida"}], "__twarc": {"url": "https://api.x.com/2/lists/81/followers"}}
    assert read(json.dumps(page), "followers.jsonl").pool.people["twitter"].tolist() == ["ida"]
