import pandas as pd

from core import projects
from core.collectors import evidence
from core.collectors.accounts import Depth
from core.collectors.run import Collection
from core.pool import Pool
from dashboard import collect


def test_someone_erased_during_a_collection_leaves_no_trace(networks, client, everything):
    networks.add("a.test", "Secret bio", ["Secret post"]), networks.add("b.test"), networks.add("z.test")
    networks.add("c.test", follows=["a.test"])
    project = projects.create("List", Pool.of(pd.DataFrame({"bluesky": sorted(networks.people)}, list("abcz"))))
    journal, seen = collect._journal(project), []

    def erase(request):
        if request.query.get("actor") in ("b.test", "z.test"):
            seen.append(journal.read_text())
        if request.query.get("actor") == "b.test":
            project.erase("a")

    networks.fault = erase
    accounts = evidence.accounts(evidence.statuses(project.pool()))
    job = collect._Job(Collection(accounts, Depth(), journal, lambda: collect._barred(project), client(at_once=1)))
    collect._work(project, job)
    assert "Secret" in seen[0]
    assert "c.test" in seen[1]
    assert not any(words in seen[1] + everything(project.pool()) for words in ("Secret", "a.test"))
    assert evidence.statuses(project.pool())["status"].tolist() == ["collected"] * 3
    assert not journal.exists()
