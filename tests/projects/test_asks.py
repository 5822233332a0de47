import pytest

from core.asks import Ask, Condition, Job, Message
from core.errors import InputError


@pytest.fixture
def food(project):
    """An ask with a filter, a count and a decision."""
    ask = project.asks.type_over(project.ask_in_hand(Job.VOLUNTEERS), "food bank")
    ask = project.asks.change(ask, count=12, target=5, conditions=(Condition("ward", ("North",)),))
    project.decisions.record(ask, {"b": 1}, "shortlisted")
    return ask


def names(project):
    return [ask.name for ask in project.asks.by_name()]


def test_looking_saves_nothing_and_typing_rewords_an_ask_with_nothing_to_lose(project):
    ask = project.ask_in_hand(Job.VOLUNTEERS)
    assert ask == project.ask_in_hand(Job.VOLUNTEERS) and names(project) == []
    for text in ("food", "food bank", "NHS"):
        ask = project.asks.type_over(ask, text)
    assert names(project) == ["NHS"]


def test_other_words_start_another_ask_and_the_first_words_lead_back(project, food):
    river = project.asks.type_over(food, "river clean-up")
    assert (river.name, river.count, river.conditions, river.target) == ("river clean-up", 12, food.conditions, None)
    assert not project.decisions.current().pinned(river)
    back = project.asks.type_over(river, " Food  Bank.")
    assert back.id == food.id and list(project.decisions.current().pinned(back)) == ["b"]


@pytest.mark.parametrize("work", [{"added": ("wells",)}, {"message": Message(subject="Wells?")}, {"closed": True}])
def test_what_was_written_for_one_topic_stays_with_it(project, work):
    water = project.asks.change(Ask(Job.EXPERTS, "water"), **work)
    soil = project.asks.type_over(water, "soil")
    assert project.asks.current(water) == water
    assert (soil.added, soil.message, soil.closed) == ((), Message(), False)


def test_a_named_ask_keeps_its_name(project):
    trustees = project.asks.change(Ask(Job.VOLUNTEERS, name="Trustees", named=True))
    assert project.asks.type_over(trustees, "finance").name == "Trustees"


def test_a_copy_has_the_settings_and_no_decisions(project, food):
    copy = project.asks.change(food.copy())
    assert (copy.name, copy.about, copy.count) == ("food bank (2)", "food bank", 12)
    assert not project.decisions.current().on(copy)


def test_the_ask_in_hand_is_the_open_one_last_used(project, food):
    water = project.asks.change(Ask(Job.EXPERTS, "water"))
    assert (project.ask_in_hand(), project.ask_in_hand(Job.VOLUNTEERS)) == (water, food)
    project.asks.change(food, closed=True)
    fresh = project.ask_in_hand(Job.VOLUNTEERS)
    assert project.ask_in_hand() == water and (fresh.about, fresh.id != food.id) == ("", True)
    assert project.ask_in_hand(Job.VOLUNTEERS, food.id).closed


def test_two_tabs_change_different_fields_of_one_ask(project, food):
    project.asks.change(food, alpha=0.5)
    assert project.asks.change(food, count=3).alpha == 0.5


def test_an_unknown_name_lists_the_asks(project, food):
    assert project.asks.called("FOOD  bank") == food
    with pytest.raises(InputError, match=r"no ask called “soup”\. Its asks are: “food bank”"):
        project.asks.called("soup")
