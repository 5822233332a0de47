"""Time a plain sheet through the commands and the pages, beside another checkout.

python -m benchmarks.sheets FOLDER [--beside CHECKOUT]

FOLDER holds a sheet with a volunteer column. CHECKOUT has its own .venv.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

_HERE = Path(__file__).parent
_OTHER_COLUMNS = "--use-other-columns"


def cpu_seconds(command: list[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(checkout: Path, programs: Path, sheet: Path) -> dict[str, float]:
    """CPU seconds for each piece of work, with every column of the sheet counting as evidence."""
    command = programs / "whotoask"
    usage = subprocess.run([command, "rank", "volunteers", "--help"], capture_output=True, text=True, check=True)
    options = [_OTHER_COLUMNS] if _OTHER_COLUMNS in usage.stdout else []
    with tempfile.TemporaryDirectory() as folder:
        seconds = {
            "rank": cpu_seconds([command, "rank", "volunteers", sheet, *options, "--out", f"{folder}/out.csv"]),
            "evaluate": cpu_seconds([command, "evaluate", "volunteers", sheet, *options, "--out", f"{folder}/a.json"]),
        }
        pages = subprocess.run(
            [programs / "python", _HERE / "sheet_pages.py", sheet],
            cwd=checkout,
            env=os.environ | {"WHOTOASK_HOME": f"{folder}/home"},
            capture_output=True,
            check=checkout == _HERE.parent,  # The other is compared as far as it gets.
        )
    reports = [line for line in pages.stdout.splitlines() if line.startswith(b"{")]
    return seconds | json.loads(reports[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--beside", type=Path)
    options = parser.parse_args()
    sheet = options.sheet.resolve()
    theirs = measure(options.beside, options.beside.resolve() / ".venv/bin", sheet) if options.beside else {}
    for work, seconds in measure(_HERE.parent, Path(sys.executable).parent, sheet).items():
        line = f"{work}: {seconds:.2f} s"
        if work in theirs:
            line += f"; beside {theirs[work]:.2f} s: {theirs[work] / seconds:.1f} times as fast"
        print(line)


if __name__ == "__main__":
    main()
