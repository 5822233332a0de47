"""Causes, skills and their related terms on a sheet, from the page and from the command."""

import pytest
from typer.testing import CliRunner

from cli.main import app
from core import projects
from core.errors import InputError
from core.projects import rights
from core.signals.encoder import Encoder
from tests.dashboard.tab import Tab, read_csv, restart

ROWS = ["Food pantry,Van driver", "Food pantry,Knitting", "Hunger relief,Van driver", "Golf,Bank clerk"]
SHEET = "Name,Email,Interests,Skills,Volunteer\n" + "".join(
    f"Pat {number},p{number}@example.org,{ROWS[number % 4]},{'' if number < 8 else 'yes' if number % 3 else 'no'}\n"
    for number in range(60)
)


@pytest.fixture
def tab():
    projects.create("Ours")
    tab = Tab()
    tab.add_file("contacts.csv", SHEET.encode())
    tab.visit("volunteers")
    tab.set("text_input", "Your cause", "food bank")
    return tab


def chosen(tab):
    return sorted(int(name.split()[1]) for name in tab.export()["name"])


def rank(tmp_path, *words):
    (tmp_path / "list.csv").write_text(SHEET)
    result = CliRunner().invoke(
        app, ["rank", words[0], str(tmp_path / "list.csv"), "--out", str(tmp_path / "out.csv"), *words[1:]]
    )
    if result.exception:
        raise result.exception
    return read_csv((tmp_path / "out.csv").read_bytes()).query("selected == 'yes'")


def test_values_are_counted_added_and_struck_and_skills_narrow_the_list(tab):
    assert "Food pantry (30)" in tab.text and chosen(tab) == [0, 1, 4, 5]
    assert tab.export()["why"].str.startswith("Interests: “Food pantry”").all()  # though the labels give the score
    tab.press(":small[Hunger relief (15)")
    assert chosen(tab) == [0, 1, 2, 4, 5, 6]
    tab.set("text_input", "Skills needed", "driving")
    assert chosen(tab) == [0, 2, 4, 6]
    assert tab.export()["why"].str.contains("Interests: .*Van driver|Van driver.*Interests: ").all()
    tab.set("multiselect", "Strike out", ["Hunger relief"])
    assert chosen(restart()) == [2, 6]
    tab.set("text_input", "Skills needed", "falconry")
    assert "Nobody matched “falconry”" in tab.text


def test_vectors_outlive_a_restart_and_an_import_but_not_an_erasure(tab, monkeypatch):
    encoded, meanings = [], Encoder.meanings
    monkeypatch.setattr(Encoder, "meanings", lambda self, texts: encoded.extend(texts) or meanings(self, texts))
    tab = restart()
    tab.add_file("contacts.csv", f"{SHEET}New,new@example.org,Chess,Knitting,\n".encode())
    tab.visit("volunteers")
    assert encoded == ["Chess"]
    rights.erase(tab.project, tab.ranked.index[0])
    tab.visit("volunteers")
    assert "Golf" in encoded


def test_the_command_takes_skills(tmp_path):
    selected = rank(tmp_path, "volunteers", "--cause", "food bank", "--skills", "driving")
    assert sorted(selected["name"]) == ["Pat 0", "Pat 4"]


def test_the_command_ranks_a_file_of_briefs(tmp_path):
    (tmp_path / "topics.csv").write_text("Topic;Text\nGolf;knitting\nbanking;\n")
    selected = rank(tmp_path, "experts", "--topics", str(tmp_path / "topics.csv"), "--top", "1")
    assert selected[["topic", "why"]].to_numpy().tolist() == [
        ["Golf", "Skills: “Knitting”."],
        ["banking", "Skills: “Bank clerk”."],
    ]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("title,abstract\na,b\n", 'needs a column "topic"'),
        ("topic,text\na,b\nA,c\n", "Row 3 of topics.csv has the topic of an earlier row"),
        ("topic,text\na,b\n,c\n", "Row 3 of topics.csv has no topic"),
        (f"topic,text\na,{'word ' * 2100}\n", "Row 2 of topics.csv has 10,499 characters"),
        (None, "Cannot open topics.csv"),
    ],
    ids=["headers", "twice", "nameless", "long", "absent"],
)
def test_a_bad_file_of_briefs_is_refused(tmp_path, content, said):
    if content:
        (tmp_path / "topics.csv").write_text(content)
    with pytest.raises(InputError, match=said):
        rank(tmp_path, "experts", "--topics", str(tmp_path / "topics.csv"))
