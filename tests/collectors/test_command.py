"""The command uses the real transport, so these lists hold only Bluesky handles, served from the loopback server."""

import signal
import subprocess
import sys
import threading

import pandas as pd
import pytest

from cli.main import main
from core import projects
from core.collectors import evidence
from core.projects import rights
from core.readers import Choices, assemble, find, read_pool

SHEET = """Contact ID,Full name,City,Job title,Bsky handle,Volunteer,Do Not Email
007,Ida Marsh,Leeds,Nurse,@Ida.test,yes,
008,,York,Cook,https://bsky.app/profile/jo.test,,
009,Shy Lee,York,Clerk,shy.test,,
010,Max Roe,Hull,Driver,marked.test,,yes
011,No Handle,Hull,Baker,,,
"""


@pytest.fixture
def sheet(networks, tmp_path):
    networks.add("ida.test", "=1+1 is my  bio", ["Hello"], follows=["jo.test"])
    networks.add("jo.test", "Soup robot", ["Soup"], more={"labels": [{"val": "bot"}]})
    networks.add("shy.test", more={"labels": [{"val": "!no-unauthenticated"}]})
    (tmp_path / "list.csv").write_text(SHEET)
    return tmp_path / "list.csv"


@pytest.fixture
def command(monkeypatch, capsys):
    def run(people, out, *options):
        monkeypatch.setattr(sys, "argv", ["whotoask", "collect", str(people), "--out", str(out), *options])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().err

    return run


def test_the_written_pool_reads_back_with_the_users_columns_and_no_new_evidence_column(sheet, command, status):
    out = sheet.parent / "pool"
    code, said = command(sheet, out)
    assert code == 0
    assert "This fetches the public profile" in said
    assert "shy.test: opted out" in said
    before, after = read_pool(sheet).pool, read_pool(out).pool
    assert after.evidence == before.evidence
    assert after.own[["City", "Job title"]].equals(before.own[["City", "Job title"]])
    kept = ["location", "bluesky", "volunteer", "do_not_contact"]
    assert after.people[kept].equals(before.people[kept])
    assert after.people.loc["008", ["name", "organisation"]].tolist() == ["Jo", "yes"]
    assert list(status(after).values()) == ["collected", "collected", "opted out", "opted out"]
    assert sorted(after.posts["text"]) == ["Hello", "Soup"]
    sheet_text = (out / "people.csv").read_text()
    assert all(words in sheet_text for words in ("'@Ida.test", ",collected", ",opted out (the account asks"))
    assert after.own["Bsky handle"].equals(before.own["Bsky handle"])
    assert not [header for header in after.own if "collect" in header]
    assert after.people.at["007", "bio"].startswith("=1+1 is my bio")
    assert {file.name: file.stat().st_mode & 0o777 for file in out.iterdir()} == dict.fromkeys(
        ["people.csv", "collected_accounts.parquet", "posts.parquet", "links.parquet", "targets.parquet"], 0o600
    )
    deleted = evidence.delete(after)
    assert deleted.posts.empty
    assert "my bio" not in deleted.people.to_csv() + deleted.own.to_csv()


def test_a_pool_is_refreshed_in_place(sheet, command, networks):
    out = sheet.parent / "pool"
    command(sheet, out)
    networks.add("ida.test", "New bio", ["Newer", "Older"])
    networks.requests.clear()
    assert command(out, out, "--only-missing")[0] == 0
    assert not networks.requests
    assert command(out, out, "--posts", "1")[0] == 0
    pool = read_pool(out).pool
    assert sorted(pool.posts["text"]) == ["Newer", "Soup"]
    assert pool.people.at["007", "bio"] == "New bio"


def test_an_old_copy_added_again_brings_back_nothing_stale(sheet, command, networks, status, everything):
    old, new = sheet.parent / "old", sheet.parent / "new"
    command(sheet, old)
    for file in old.glob("*.parquet"):
        table = pd.read_parquet(file)
        table.assign(**{"date" if "date" in table else "collected": "2020-01-01"}).to_parquet(file)
    networks.add("ida.test", "New bio", ["Newer"])
    networks.people["jo.test"].more = {"labels": [{"val": "!no-unauthenticated"}]}
    command(sheet, new)
    for first, second in ((old, new), (new, old)):
        pool = assemble(find([second]), Choices(), read_pool(first).pool).pool
        assert (pool.posts["text"].tolist(), status(pool)["jo.test"]) == (["Newer"], "opted out")
        assert not any(words in everything(pool) for words in ("Soup", "my bio"))


def test_a_corrected_handle_in_a_later_list_removes_the_strangers_evidence(sheet, command, status, everything):
    out = sheet.parent / "pool"
    command(sheet, out)
    sheet.write_text(SHEET.replace("@Ida.test", "@marsh.test"))
    pool = assemble(find([sheet]), Choices(), read_pool(out).pool).pool
    assert status(pool)["marsh.test"] == evidence.WAITING
    assert pool.posts["text"].tolist() == ["Soup"]
    # That the stranger follows Jo was collected from Jo's account, so it stays.
    assert pool.links[["person_id", "relation", "target"]].to_numpy().tolist() == [["008", "followed_by", "ida.test"]]
    assert "ida.test" not in pool.accounts["handle"].tolist()
    assert "my bio" not in everything(pool.changed(targets=None))


@pytest.mark.parametrize("handle", ["marsh.test", ""])
def test_a_handle_changed_in_the_written_pool_removes_the_strangers_evidence(sheet, command, handle):
    out = sheet.parent / "pool"
    command(sheet, out)
    people = out / "people.csv"
    people.write_text(people.read_text().replace("'@Ida.test", handle).replace("ida.test", handle))
    assert command(out, out, "--only-missing")[0] == 0
    assert pd.read_parquet(out / "posts.parquet")["text"].tolist() == ["Soup"]
    assert "ida.test" not in pd.read_parquet(out / "collected_accounts.parquet")["handle"].tolist()


def test_a_users_own_column_called_collected_does_not_mark_their_rows(sheet):
    (sheet.parent / "posts.csv").write_text("person_id,text,collected\n007,Mine,2020-01-01\n")
    assert evidence.delete(read_pool(sheet.parent).pool).posts["text"].tolist() == ["Mine"]


def test_someone_erased_in_a_project_is_not_looked_up(sheet, command, networks):
    rights.erase(projects.create("List", read_pool(sheet).pool), "008")
    command(sheet, sheet.parent / "pool")
    assert not [request for request in networks.requests if "jo.test" in str(request.query)]


def test_bad_input_writes_nothing(sheet, command, networks):
    assert command(sheet, sheet.parent) == (2, f"Error: {sheet.parent} already holds other files, which could be "
                                            "overwritten. Give --out a new folder.\n")  # fmt: skip
    sheet.write_text("name,email\nIda,ida@example.org\n")
    code, said = command(sheet, sheet.parent / "pool")
    assert code == 2
    assert "no Bluesky or Mastodon handle" in said
    assert not networks.requests
    assert not (sheet.parent / "pool").exists()


def test_a_killed_command_goes_on_where_it_was(networks, command, tmp_path):
    handles = [networks.add(f"p{n}.test", posts=["Hello"]).handle for n in range(30)]
    sheet, out = tmp_path / "list.csv", tmp_path / "pool"
    sheet.write_text("person_id,bluesky\n" + "".join(f"{n:02},{handle}\n" for n, handle in enumerate(handles)))
    reached, killed = threading.Event(), threading.Event()

    def hold(request):
        if request.query.get("actor") == handles[-1]:
            reached.set()
            killed.wait(60)

    networks.fault = hold
    with subprocess.Popen([sys.executable, "-m", "cli.main", "collect", sheet, "--out", out]) as process:
        assert reached.wait(60)
        process.send_signal(signal.SIGKILL)
    killed.set()
    networks.requests = []
    assert command(sheet, out)[0] == 0
    assert len([request for request in networks.requests if "getProfile" in request.path]) <= 10
    assert len(read_pool(out).pool.posts) == 30
