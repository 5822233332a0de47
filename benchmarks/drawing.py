"""Time each picture of the whole list, from a short list to the JSON that the browser is sent.

python -m benchmarks.drawing POOL [TOPIC]
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median

from core.analysis import scenarios, scores, sweep
from core.analysis.circles import circles
from core.asks import Ask, Job, ShortList, Workspace
from core.readers import read_pool
from core.signals import build_signals
from dashboard.figures import charts, pictures
from dashboard.figures.svg import Picture

_ALPHAS = (0.1, 0.2, 0.3)  # a new short list for each turn, so that no picture comes from the cache


def drawings(workspace: Workspace, short: ShortList) -> dict[str, Callable[[], object]]:
    compared = list(scores.groups(workspace, short).values())[:2]
    off = replace(short.ask, parts_off=tuple(scores.parts_in_use(short.ranking))[:1])
    return {
        "distribution": lambda: pictures.distribution(scores.distribution(workspace, short), short.cut_off),
        "what counts": lambda: pictures.spreads(scores.what_counts(short.ranking, compared), ""),
        "features": lambda: pictures.spreads(scores.features(short.ranking, compared), ""),
        "circles": lambda: (drawn := circles(workspace, short)) and pictures.circles(drawn),
        "who moves": lambda: scenarios.compare(workspace, short.ask, off),
        "map": lambda: pictures.settings_map(sweep.sweep(workspace, short), sweep.SIZE, "α", "γ"),
    }


def main(path: Path, topic: str) -> None:
    pool = read_pool(path).pool.contactable()
    workspace = Workspace.unsaved(pool, build_signals(pool))
    seconds: dict[str, list[float]] = {}
    for alpha in _ALPHAS:
        short = workspace.shortlist(Ask(Job.EXPERTS if topic else Job.VOLUNTEERS, topic, alpha=alpha))
        for name, draw in drawings(workspace, short).items():
            started = time.process_time()
            if isinstance(picture := draw(), Picture):
                charts.figure(picture.traces, **picture.layout).to_json()
            seconds.setdefault(name, []).append(time.process_time() - started)
    for name, turns in seconds.items():
        print(f"{name:<13}{median(turns):6.2f} CPU s (first time {turns[0]:.2f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]), " ".join(sys.argv[2:]))
