"""Measure the ranking on a folder of labelled pools, and fail if a figure is under its floor.

python -m benchmarks.accuracy FOLDER [--only POOL]... [--paper]

FOLDER has a folder for each pool that benchmarks/floors.toml names. The paper's methods are slow, so they are
measured only with --paper.
"""

import argparse
import sys
import tomllib
from pathlib import Path
from typing import Any

from benchmarks.measures import MEASURES, Subject

FLOORS = Path(__file__).with_name("floors.toml")


def check(subject: Subject, row: dict[str, Any]) -> bool:
    """Print one row's figure, and say whether it reaches its floor."""
    options = dict(row)
    measure = options.pop("measure")
    floor = options.pop("floor")
    figure = MEASURES[measure](subject, **options)
    holds = figure >= floor
    verdict = "ok" if holds else "UNDER"
    described = " ".join(f"{name}={value}" for name, value in options.items())
    print(f"{verdict:5} {figure:.3f} (floor {floor:.3f})  {subject.folder.name} {measure} {described}", flush=True)
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--floors", type=Path, default=FLOORS, help="Another file of floors, for your own pools.")
    parser.add_argument("--only", action="append", metavar="POOL")
    parser.add_argument("--paper", action="store_true")
    options = parser.parse_args()
    floors = tomllib.loads(options.floors.read_text(encoding="utf-8"))
    names = options.only or list(floors)
    for name in names:
        if name not in floors:
            parser.error(f"{options.floors} has no floors for {name}.")
        if not (options.folder / name).is_dir():
            parser.error(f"{options.folder} has no pool called {name}. Name those that it has with --only.")

    under = 0
    for name in names:
        subject = Subject(options.folder / name)
        rows = [row for row in floors[name] if options.paper or not row.get("paper")]
        under += sum(not check(subject, row) for row in rows)
    if under:
        sys.exit(f"Figures under their floor: {under}.")


if __name__ == "__main__":
    main()
