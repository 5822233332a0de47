import json

import pytest

from core.errors import InputError
from core.pool.doubts import doubtful
from core.readers import read_pool
from core.readers.author_names import split_authors
from core.readers.choices import Choices
from core.readers.finding import find
from core.readers.reading import assemble
from core.signals import build_signals

ONE, TWO = "0000-0001-0000-0001", "0000-0002-0000-000X"
WELLS = "Wells & 50% of pumps. Why they fail."
SAME_WORKS = {
    "papers.csv": 'Title,Authors,Abstract,Year\nWells & 50% of pumps,"Müller, Zoë; Roy, Ben",Why they fail.,2021\n'
    "Opera?,Zoë Müller,,\n",
    "papers.bib": r"""@Article{a, Author = {M{\"u}ller, Zo{\"e} and Ben Roy and others}, year = 2021,
        title = {{W}ells \& 50% of pumps}, abstract = "Why they
        fail."}
        @misc{a, author = {Zoë Müller}, title = {Opera?}}""",
    "papers.ris": "\ufeffTY  - JOUR\r\nTI  - Wells & 50% of pumps\r\nAU  - Müller, Zoë\r\nAU  - Roy, Ben\r\n"
    "AB  - Why they fail.\r\nPY  - 2021\r\nER  - \r\n\r\nTY  - CONF\r\nT1  - Opera?\r\nA1  - Müller, Zoë\r\nER  -\r\n",
    "openalex.csv": "id,display_name,publication_year,is_retracted,open_access.oa_status,"
    "authorships.author.display_name,authorships.author.orcid,abstract\n"
    f"W1,Wells & 50% of pumps,2021,False,closed,Zoë Müller|Ben Roy,https://orcid.org/{ONE}|None,Why they fail.\n"
    f"W2,Opera?,,False,gold,Z. Müller,https://orcid.org/{ONE},\n",
    "openalex.json": json.dumps(
        {
            "meta": {},
            "results": [
                {
                    "title": "Wells & 50% of pumps",
                    "publication_year": 2021,
                    "abstract_inverted_index": {"they": [1], "Why": [0], "fail.": [2]},
                    "authorships": [{"author": {"display_name": name}} for name in ("Zoë Müller", "Ben Roy")],
                },
                {"title": "Opera?", "authorships": [{"author": {"display_name": "Zoë Müller", "orcid": None}}]},
            ],
        }
    ),
}


def read(folder, name, content):
    (folder / name).write_bytes(content.encode())
    return read_pool(folder / name)


def works_by_name(pool):
    return sorted(zip(pool.people["name"][pool.posts["person_id"]], pool.posts["text"], strict=True))


@pytest.mark.parametrize("name", SAME_WORKS)
def test_each_format_gives_the_same_people_and_works(tmp_path, name):
    pool = read(tmp_path, name, SAME_WORKS[name]).pool
    assert works_by_name(pool) == [("Ben Roy", WELLS), ("Zoë Müller", "Opera?"), ("Zoë Müller", WELLS)]
    assert set(pool.posts["created_at"].dt.year.dropna()) == {2021}
    assert not pool.barred.any() and not pool.evidence
    assert build_signals(pool).coauthors.toarray().tolist() == [[0, 1], [1, 0]]
    again = assemble(find([tmp_path / name]), Choices(), pool).pool
    assert works_by_name(again) == works_by_name(pool)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Ann Lee, Ben Roy", ["Ann Lee", "Ben Roy"]),
        ("Ann Lee, Ben Roy, and Cy Dunn et al.", ["Ann Lee", "Ben Roy", "Cy Dunn"]),
        ("Lee, Ann", ["Ann Lee"]),
        ("Lee, A. M., Roy, B., & Dunn, C.", ["A. M. Lee", "B. Roy", "C. Dunn"]),
        ("van der Berg, Jan Piet; Roy, Ben (57190000000)", ["Jan Piet van der Berg", "Ben Roy"]),
        ("Ann Lee (Acme, Inc.) & Al Roy, Jr.", ["Ann Lee", "Al Roy Jr."]),
        ("Ann Lee, PhD", ["Ann Lee"]),
        ("王伟|李娜", ["王伟", "李娜"]),
        ("TBC", []),
    ],
)
def test_a_cell_of_authors(cell, expected):
    assert [author.name for author in split_authors(cell)] == expected


def test_authors_are_joined_by_orcid_email_or_name_and_the_doubtful_are_shown(tmp_path):
    rows = [f"Ann Lee ({ONE})", f"Ann Lee ({TWO})", "Ann Lee", "Ben Roy <b@example.org>", "B. Roy <b@example.org>"]
    rows += ["Roy Ben", "Cy Dunn", "C. Dunn"]
    imported = read(tmp_path, "w.csv", "title,authors\n" + "".join(f"Work {n},{row}\n" for n, row in enumerate(rows)))
    people = imported.pool.people
    assert people["name"].str[-3:].value_counts().to_dict() == {"Lee": 3, "unn": 2, people["name"].max()[-3:]: 1}
    assert any("checked rows 2, 3, 4, 8, 9: an author's name" in note for note in imported.notes)
    assert {"Cy Dunn", "C. Dunn", "Ann Lee"} == set(people["name"][doubtful(people)[["one", "other"]].stack()])


def test_works_beside_a_list_join_it_by_email(tmp_path):
    (tmp_path / "people.csv").write_text("person_id,name,email\n7,Ann Lee,a@example.org\n")
    (tmp_path / "talks.csv").write_text("Session title,Speakers,Emails\nBees,Ann Lee; Ben Roy,a@example.org;\n")
    pool = read_pool(tmp_path).pool
    assert len(pool.people) == 2 and "7" in set(pool.posts["person_id"]) and set(pool.posts["kind"]) == {"talk"}


def test_a_speakers_own_columns_and_any_opt_out_are_kept(tmp_path):
    table = "Speaker,Talk title,Job title,Do not contact\nAnn Lee,Bees,Vet,\nBen Roy,Wasps,,\nBen Roy,Ants,,yes\n"
    pool = read(tmp_path, "talks.csv", table).pool.contactable()
    assert pool.own[["Name", "Job title"]].to_numpy().tolist() == [["Ann Lee", "Vet"]] and "Job title" in pool.evidence
    shared = read(tmp_path, "talks.csv", table.replace("Ben Roy,Ants", "Ben Roy|Cy Dunn,Ants")).pool.contactable()
    assert shared.people["name"].tolist() == ["Ann Lee"]


@pytest.mark.parametrize(
    "table", ["Name,Title,Author\nAnn Lee,Dr,yes\n", "Speaker,Title,Email\nAnn Lee,Head of Sales,a@example.org\n"]
)
def test_a_list_of_people_is_not_taken_for_works(tmp_path, table):
    assert read(tmp_path, "list.csv", table).pool.posts.empty


def test_what_is_broken_is_named(tmp_path):
    bib = "@misc{a, author={Ann Lee}, title={Bees}}\n@misc{b, title={Alone}}\n@misc{c, title={Cut"
    notes = " ".join(read(tmp_path, "w.bib", bib).notes)
    assert (
        "row 3: the reference that starts on this line is cut short" in notes and "row 2: it names no author" in notes
    )
    for name in ("w.bib", "w.ris"):
        with pytest.raises(InputError, match="holds no whole reference"):
            read(tmp_path, name, "Just some words")
