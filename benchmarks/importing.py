"""Time the import of a large CRM export against pandas merely parsing it: python -m benchmarks.importing [POOL]."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

import sample_data
from core.readers import read_pool

ROWS = 100_000


def compare(name: str, ours: Callable[[], object], parsing: Callable[[], object]) -> None:
    seconds = []
    for work in (ours, parsing):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    print(f"{name}: {seconds[0]:.1f} s, {seconds[0] / seconds[1]:.1f} times as long as parsing alone")


def main() -> None:
    example = pd.read_csv(sample_data.FOLDER / "examples" / "crm_export.csv", dtype=str, nrows=300)
    sheet = example.sample(ROWS, replace=True, random_state=0, ignore_index=True)
    number = pd.Series(range(ROWS)).astype("str")
    sheet = sheet.assign(**{"Contact ID": number, "Email": number + sheet["Email"], "Twitter": "@user" + number})
    with tempfile.TemporaryDirectory() as folder:
        text, book = Path(folder, "sheet.csv"), Path(folder, "sheet.xlsx")
        for name, table in (("with ids", sheet), ("without ids", sheet.drop(columns="Contact ID"))):
            table.to_csv(text, index=False)
            compare(f"{ROWS:,} rows of CSV, {name}", lambda: read_pool(text), lambda: pd.read_csv(text, dtype=str))
        sheet.to_excel(book, index=False)
        compare(f"{ROWS:,} rows of XLSX", lambda: read_pool(book), lambda: pd.read_excel(book, engine="calamine"))
    if len(sys.argv) > 1:
        pool = Path(sys.argv[1])
        compare(pool.name, lambda: read_pool(pool), lambda: list(map(pd.read_parquet, pool.glob("*.parquet"))))


if __name__ == "__main__":
    main()
