import io

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook

from core.pool import Pool
from core.ranking import Ranking, Rung, shortlist
from core.ranking.export import export_table, to_csv, to_xlsx
from core.ranking.reasons import named_features

IDS = pd.Index(["007", "a", "b", "c", "d"], name="person_id")


def ranking(**more):
    parts = pd.DataFrame({"baseline": 0.1, "personal": [0.2, 0.5, 0.2, 0.0, 0.8]}, IDS)

    def explain(rows):
        return named_features((rows, "personal", "", "", "posts a lot", parts["personal"].to_numpy()[rows]))

    return Ranking(parts, IDS != "c", IDS == "d", explain, Rung.FEW, **more)


def test_best_first_ties_by_id_and_no_evidence_last():
    listed = shortlist(ranking(), top=2)
    assert listed.index.tolist() == ["a", "007", "b", "c"]
    assert listed["selected"].tolist() == [True, True, False, False]
    assert listed.loc["c", ["rank", "score"]].isna().all()
    assert shortlist(ranking(), include_known=True).index[0] == "d"


def test_gamma_is_inclusive_and_filters_drop_no_rows():
    assert shortlist(ranking(), gamma=0.3)["selected"].sum() == 3
    listed = shortlist(ranking(matches=IDS != "a"), top=1, allowed=IDS != "007")
    assert listed["selected"].tolist() == [False, False, True, False]


def table():
    own = pd.DataFrame({"=head": ["=1+1", " @SUM(A1)", "-5", "{=2}", "x"], "score": list("vwxyz")}, IDS)
    pool = Pool.of(pd.DataFrame({"name": "Zoë"}, IDS), own=own)
    return export_table(ranking(), shortlist(ranking(), top=1), pool)


def test_csv_defuses_formulas_and_keeps_a_column_with_one_of_our_names():
    content = to_csv(table())
    assert content.startswith(b"\xef\xbb\xbf")
    rows = pd.read_csv(io.BytesIO(content), dtype=str)
    assert rows["'=head"].tolist() == ["' @SUM(A1)", "'=1+1", "-5", "{=2}"]
    assert rows.loc[0, ["name", "score", "score (yours)", "why"]].tolist() == ["Zoë", "0.6", "w", "Posts a lot."]
    numbers = rows[["baseline", "personal", "score"]].astype(float)
    np.testing.assert_allclose(numbers["baseline"] + numbers["personal"], numbers["score"])


def test_xlsx_holds_text_as_text():
    header, *rows = CalamineWorkbook.from_filelike(io.BytesIO(to_xlsx(table()))).get_sheet_by_index(0).to_python()
    cells = pd.DataFrame(rows, columns=header)
    assert cells["=head"].tolist() == [" @SUM(A1)", "=1+1", "-5", "{=2}"]
    assert cells["person_id"][1] == "007"


def test_a_long_csv_reads_back_whole(monkeypatch):
    monkeypatch.setattr("core.ranking.export._CELLS_AT_ONCE", 10)
    numbers = [0.0, 100.0, 7.3, -0.00000001, np.nan] * 5
    table = pd.DataFrame({"row": range(25), "number": numbers, "text": ["a, b", None, 'a "c"', "d\ne", "f"] * 5})
    content = to_csv(table)
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(content)), table)
    assert b"1,100,\r\n" in content and b",7.3," in content and b",-0.00000001," in content
