"""Time a ranking from history against one of the same contacts alone, and fail if it is out of bounds.

python -m benchmarks.history FOLDER

FOLDER holds contacts.csv and, beside it, files of shifts, events and gifts.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.browser import WHOTOASK
from benchmarks.speed import run

MOST_TIMES, MOST_GB = 3, 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        rank = [*WHOTOASK, "rank", "volunteers", "--out", f"{scratch}/out.csv"]
        alone, _ = run([*rank, str(folder / "contacts.csv")])
        seconds, memory = run([*rank, str(folder)])
    print(
        f"Contacts alone: {alone:.1f} s. With history: {seconds:.1f} s ({seconds / alone:.1f} times), {memory:.2f} GB."
    )
    if seconds > MOST_TIMES * alone or memory > MOST_GB:
        sys.exit(f"The bounds are {MOST_TIMES} times and {MOST_GB} GB.")


if __name__ == "__main__":
    main()
