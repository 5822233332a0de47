import pandas as pd
import pytest

from core.asks import Condition, conditions
from core.asks.values import Values
from core.errors import InputError
from core.pool.numbers import Scale

SHEET = pd.DataFrame(
    {
        "Town": ["Millbrook", " millbrook ", "MILLBROOK", "Eastfield", None],
        "Can do": ["Driving, Cooking", "cooking", "Cooking,  driving", "Driving instructor", "driving"],
        "Employer": ["Smith, Jones & Co", "Smith, Jones & Co", "Acme; Globex", "acme", None],
        "Given": ["1,200", "$200", "35.5", None, "0"],
        "Joined": ["31/01/2026", "01/02/2026", "15/03/2025", None, "2026-02-02"],
        "a=b": ["x", "y", "x", "y", "x"],
    },
    dtype="str",
)


def passing(*texts):
    parsed = conditions.parse(texts, SHEET.columns)
    holds = pd.DataFrame([each.holds(Values(SHEET[each.column])) for each in parsed]).all()
    return list(holds.index[holds])


@pytest.mark.parametrize(
    ("texts", "rows"),
    [
        (["town=millbrook"], [0, 1, 2]),
        (["Town = Eastfield", "Town=Millbrook"], [0, 1, 2, 3]),
        (["Can do=driving"], [0, 2, 4]),
        (["Can do=driving", "Town=Millbrook"], [0, 2]),
        (["Can do~driv"], [0, 2, 3, 4]),
        (["Can do!=driving", "Can do!=cooking"], [3]),
        (["Town="], [4]),
        (["Town!="], [0, 1, 2, 3]),
        (["Employer=smith, jones & co"], [0, 1]),
        (["Given=200"], []),
        (["Given>=35.5", "Given<=200"], [1, 2]),
        (["Given<=0"], [4]),
        (["Joined>=2026-02-01"], [1, 4]),
        (["a=b=y"], [1, 3]),
    ],
)
def test_who_passes(texts, rows):
    assert passing(*texts) == rows


def test_values_are_offered_item_by_item_in_one_spelling():
    assert Values(SHEET["Town"]).counts.to_dict() == {"Millbrook": 3, "Eastfield": 1, "(blank)": 1}
    assert Values(SHEET["Can do"]).counts.to_dict() == {"driving": 3, "Cooking": 3, "Driving instructor": 1}
    assert Values(SHEET["Employer"]).counts["Smith, Jones & Co"] == 2
    assert [Values(SHEET[column]).scale for column in ("Town", "Given", "Joined")] == [None, Scale.NUMBERS, Scale.DATES]


def test_a_condition_reads_as_a_phrase():
    assert str(Condition("Town", ("A", "B"))) == "Town is A or B"
    assert str(Condition("Age", test=conditions.Test.IS_BETWEEN, low="18", high="30")) == "Age from 18 up to 30"
    assert not Condition("Town").is_complete and Condition("Town", test=conditions.Test.IS_FILLED).is_complete


@pytest.mark.parametrize(
    ("text", "message"),
    [("Town", 'has no "="'), ("City=x", 'no column "City". The columns are: Town'), ("Given>=lots", "give a number")],
)
def test_a_bad_condition_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        passing(text)


def test_one_employer_under_two_spellings_is_one_group():
    employers = ["Open Data Trust", "Open Data Trust UK", "The Acme Co.", "ACME, Inc", "Open Air Trust", None, None]
    groups = Values(pd.Series(employers, dtype="str")).groups
    one, other = (groups @ groups.T).nonzero()
    assert sorted((a, b) for a, b in zip(one, other, strict=True) if a < b) == [(0, 1), (2, 3)]
