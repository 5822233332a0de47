"""On a long list, Outreach neither ranks unasked nor puts everyone in a menu."""

import pytest

from core import projects
from core.asks import workspace
from tests.dashboard.tab import Tab

SHEET = "ID,Name,Email,Job,Volunteer,Opted out\n" + "".join(
    f"{n},Pat N{n},p{n}@example.org,{'Nurse' if n % 3 else 'Clerk'},{'' if n % 2 else 'yes' if n % 3 else 'no'},\n"
    for n in range(2_100)
)


@pytest.fixture
def tab(monkeypatch):
    monkeypatch.setattr(workspace, "_QUICK_PEOPLE", 2_000)
    projects.create("Ours")
    tab = Tab()
    tab.add_file("contacts.csv", (SHEET + "z,Zoë Quill,zq@example.org,Vet,,yes\n").encode())
    tab.visit("outreach")
    return tab


def test_it_is_ranked_when_the_user_asks_who_is_next(tab):
    assert "Try next" not in tab.text and not tab.project.workspace().is_quick_to_rank
    tab.press("Show whom to try next")
    assert "Try next: Pat" in tab.text
    tab.run()
    assert "Try next: Pat" in tab.text and not tab.find("button", "Show whom to try next")


def test_a_search_finds_even_somebody_who_opted_out(tab):
    tab.set("text_input", "Search the list", "nobody at all")
    assert "Nobody on the list matches" in tab.text
    tab.set("text_input", "Search the list", "zoe")
    tab.press("Erase this person")
    assert "z" not in tab.project.people.current().people.index
