"""Floors under the ranking's accuracy on a generated town, so that a wrong constant fails without any outside data.

The town is not the shipped sample, and everyone in it is labelled with the truth behind their posts. A floor is
0.01 under what was measured. Lower one only if `python -m benchmarks.accuracy` shows a gain on real pools.
"""

import subprocess
import sys

import pytest

from benchmarks.measures import Subject, experts, volunteers
from sample_data.generate import Town, generate

SEED = 11
WILLING = 0.5  # the public spirit from which someone is a volunteer


def label_everyone(town):
    for person in town.people:
        person.row["volunteer"] = "yes" if person.spirit > WILLING else "no"
        person.row["expertise"] = "; ".join(name for name, topic in town.fields.items() if topic in person.fields)


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pools") / "town"
    folder.mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Town, "add_labels", label_everyone)
        for name, table in generate(SEED).items():
            table.to_parquet(folder / f"{name}.parquet", index=False)
    return Subject(folder)


@pytest.mark.parametrize(("labels", "floor"), [("full", 0.837), ("few", 0.768), ("none", 0.759)])
def test_volunteers_are_found(town, labels, floor):
    assert volunteers(town, labels) >= floor


@pytest.mark.parametrize(("labels", "floor"), [("full", 0.836), ("few", 0.799), ("none", 0.789)])
def test_experts_are_found(town, labels, floor):
    assert experts(town, labels) >= floor


@pytest.mark.parametrize(("floor", "status", "verdict"), [(0.5, 0, "ok"), (0.999, 1, "UNDER")])
def test_the_benchmark_fails_under_a_floor(town, tmp_path, floor, status, verdict):
    floors = tmp_path / "floors.toml"
    floors.write_text(f'town = [{{ measure = "volunteers", labels = "none", floor = {floor} }}]')
    words = [sys.executable, "-m", "benchmarks.accuracy", town.folder.parent, "--floors", floors]
    result = subprocess.run(words, capture_output=True, text=True)
    assert (result.returncode, result.stdout.split()[0]) == (status, verdict)
