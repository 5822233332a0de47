import pandas as pd

from core.signals.fields import Field
from core.signals.passages import Passages, cut


def test_a_person_has_each_passage_once_under_the_first_field_that_holds_it():
    fields = [
        Field("bio", "Bio", pd.Series(["Nurse, cook", "123"], [2, 3])),
        Field("answers", "Skills", pd.Series(["cook; driver", "cook", "cook; driver"], [0, 1, 2], "category")),
        Field("posts", "Paper", pd.Series(["On soup, and salt", "On bread"], [1, 1]), whole=True),
    ]
    passages = Passages.of(fields, 4)
    assert list(zip(passages.person, passages.texts[passages.passage], passages.field, strict=True)) == [
        (0, "cook", 1),
        (0, "driver", 1),
        (1, "On bread", 2),
        (1, "On soup, and salt", 2),
        (1, "cook", 1),
        (2, "Nurse", 0),
        (2, "cook", 0),
        (2, "driver", 1),
    ]


def test_knowing_nothing_of_a_thing_is_no_evidence_of_it():
    assert "sanitation" not in " ".join(cut("I know nothing about sanitation, but love opera"))
    assert cut("Loves nothing more than gardening") == ["Loves nothing more than gardening"]
