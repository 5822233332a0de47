"""A column of tags counts, less the tags that give the label away or are sensitive."""

import io

import pandas as pd
import pytest

from core import projects
from core.projects import portable, rights
from core.readers.kinds import GIVES_AWAY
from core.signals import build_signals
from core.signals.cells import sensitive_tags


def sheet(tags, **more):
    """400 people, of whom the first 40 have volunteered."""
    return pd.DataFrame({"Tags": [tags(row, row < 40) for row in range(400)], **more}).to_csv(index_label="id")


def crm_tags(row, yes):
    tags = [["Fair", "Donor", ""][row % 3], "Volunteer" * yes, "Zelda Quill's crew" * (row < 8)]
    tags += ["Volunteers 2019" * (row == 9), "HIV_support group" * (row == 77)]
    return "; ".join(filter(None, tags))


@pytest.mark.parametrize("columns", [{}, {"Tags": "activators"}])
def test_the_label_comes_from_one_tag_and_the_others_count(read, columns):
    pool = read(sheet(crm_tags), columns=columns).pool
    assert (pool.people["volunteer"].count(), pool.evidence) == (40, {"Tags": "activators"})
    assert pool.giveaway_tags("Tags") == ["volunteer", "volunteers 2019", "zelda quill's crew"]
    assert sensitive_tags(pool, "Tags") == ["hiv_support group"]
    assert pool.own.at["1", "Tags"] == "Donor; Volunteer; Zelda Quill's crew"
    clean = read(sheet(lambda row, _: ["Fair", "Donor", ""][row % 3])).pool
    counts, expected = (build_signals(one).whole("tags") for one in (pool, clean))
    assert counts.terms.equals(expected.terms) and (counts.matrix != expected.matrix).nnz == 0


@pytest.mark.parametrize(
    "tags",
    [
        lambda row, yes: f"Volunteer; Team {row % 20}" * yes,
        lambda row, yes: "Volunteer" if yes else ["Donor", "Fair; Donor", ""][row % 3],
        lambda row, yes: "Fair; " + ("Volunteer" if yes else "Prospect"),
    ],
    ids=["only volunteers have tags", "volunteers have no other tag", "everyone else has one tag"],
)
def test_the_column_stays_out_when_the_rest_would_still_tell(read, tags):
    imported = read(sheet(tags))
    assert imported.pool.people["volunteer"].count() == 40
    assert (imported.pool.evidence, imported.reports[0].left_out) == ({}, {"Tags": GIVES_AWAY})


def test_tags_stay_out_after_a_save_a_download_and_an_erasure(read):
    project = projects.create("List", read(sheet(crm_tags, Name=["Zelda Quill", *[None] * 399])).pool)
    rights.erase(project, "0")
    pool = portable.upload(io.BytesIO(portable.download(project))).workspace().everyone
    assert pool.giveaways == {"Tags": ["volunteer", "[erased]'s crew"]}
    assert set(build_signals(pool).whole("tags").terms) == {"fair", "donor"}
