"""What a pool written by `whotoask collect` holds beside the four tables."""

from collections.abc import Mapping

import pandas as pd

from core.errors import InputError
from core.pool.tables import ACCOUNT_COLUMNS
from core.readers.account import Report

ACCOUNTS = "collected_accounts"
# Columns of people.csv that repeat that table for the user to see. They are not read back.
STATUS_HEADERS = {network: f"{network}_collection_status" for network in ("bluesky", "mastodon")}


def read_accounts(frame: pd.DataFrame, report: Report, ids: Mapping[str, str]) -> pd.DataFrame:
    if not set(ACCOUNT_COLUMNS) <= set(frame):
        raise InputError(f"{report.name} is not as `whotoask collect` wrote it. Collect again, or leave it out.")
    table = frame.astype("str")
    table["person_id"] = table["person_id"].map(ids)
    report.add("skipped", "its person_id is not in the list of people", table.index[table["person_id"].isna()])
    table = table.dropna(subset="person_id").drop_duplicates(["person_id", "network"])
    report.used = len(table)
    return table
