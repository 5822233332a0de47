"""The account of an import: rows read, repaired, merged and skipped."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from core.readers.account import row_list


def account_table(reports: Sequence[Mapping[str, Any]]) -> None:
    rows = []
    for report in reports:
        if report["kind"]:
            used = f"As {report['kind']}; {report['used']:,} used"
            rows.append((report["name"], "Read", f"{report['read']:,}", used, ""))
        for action, reason, count, numbers in report["events"]:
            why = reason[0].upper() + reason[1:]
            rows.append(
                (report["name"], action.capitalize(), f"{count:,}" if count else "", why, row_list(count, numbers))
            )
    st.dataframe(pd.DataFrame(rows, columns=["File", "What", "Rows", "Why", "Row numbers"]), hide_index=True)
