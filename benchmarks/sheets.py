"""Time a plain sheet through the commands and the pages, beside another checkout.

python -m benchmarks.sheets FOLDER [--beside CHECKOUT] [--commands]

FOLDER holds a sheet with a volunteer column. CHECKOUT has its own .venv.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import run

_HERE = Path(__file__).parent
_OTHER_COLUMNS = "--use-other-columns"


def measure(checkout: Path, programs: Path, sheet: Path, with_pages: bool) -> dict[str, float]:
    """Seconds and peak memory for each command, and CPU seconds for each page. Every column counts as evidence."""
    command = str(programs / "whotoask")
    usage = subprocess.run([command, "rank", "volunteers", "--help"], capture_output=True, text=True, check=True)
    options = [_OTHER_COLUMNS] if _OTHER_COLUMNS in usage.stdout else []
    figures: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        for work, out in (("rank", "out.csv"), ("evaluate", "out.json")):
            seconds, memory = run([command, work, "volunteers", str(sheet), *options, "--out", f"{folder}/{out}"])
            figures |= {f"{work}, s": seconds, f"{work}, GB": memory}
        if with_pages:
            figures |= {
                f"{step}, CPU s": seconds for step, seconds in _pages(checkout, programs, sheet, folder).items()
            }
    return figures


def _pages(checkout: Path, programs: Path, sheet: Path, folder: str) -> dict[str, float]:
    pages = subprocess.run(
        [programs / "python", _HERE / "sheet_pages.py", sheet],
        cwd=checkout,
        env=os.environ | {"WHOTOASK_HOME": f"{folder}/home"},
        capture_output=True,
        check=checkout == _HERE.parent,  # The other is compared as far as it gets.
    )
    reports = [line for line in pages.stdout.splitlines() if line.startswith(b"{")]
    return json.loads(reports[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--commands", action="store_true", help="Leave out the pages.")
    options = parser.parse_args()
    sheet, with_pages = options.sheet.resolve(), not options.commands
    theirs = {}
    if options.beside:
        theirs = measure(options.beside, options.beside.resolve() / ".venv/bin", sheet, with_pages)
    for what, ours in measure(_HERE.parent, Path(sys.executable).parent, sheet, with_pages).items():
        line = f"{what}: {ours:.2f}"
        if what in theirs:
            line += f"; beside {theirs[what]:.2f}, which is {theirs[what] / ours:.1f} times as much"
        print(line)


if __name__ == "__main__":
    main()
