"""A study is rows of settings. One routine runs them all."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from core.evaluation.findings import Finding
from core.evaluation.metrics import p_value
from core.progress import Progress


class Missing(Exception):
    """The pool cannot support a row. The message names what it needs."""


@dataclass(frozen=True, eq=False)
class Study:
    """Named rows of settings.

    Attributes:
        heads: What names a row: one heading, or two if the names are pairs.
        curve: Whether the names are numbers to draw along.
        test_share: If given, each row's F1 is tested against the first row's. It is the share that a split holds out.
    """

    title: str
    text: str
    heads: tuple[str, ...]
    rows: Mapping[Any, Hashable]
    curve: bool = False
    test_share: float | None = None


def run(studies: Sequence[Study], trial: Callable[[Any], pd.DataFrame], progress: Progress) -> list[Finding]:
    """`trial` gives one row's measures, split by split, and is asked only once for the same settings."""
    done: dict[Hashable, pd.DataFrame] = {}
    findings = []
    for number, study in enumerate(studies, 1):
        lacks = []
        for place, settings in enumerate(study.rows.values(), 1):
            try:
                if settings not in done:
                    progress(f"Study {number} of {len(studies)}, row {place} of {len(study.rows)}: {study.title}")
                    done[settings] = trial(settings)
            except Missing as lack:
                lacks.append(str(lack))
        results = {name: done[settings] for name, settings in study.rows.items() if settings in done}
        needs = "Some rows need" if results else "This study needs"
        missing = f"{needs} {'; '.join(dict.fromkeys(lacks))}." if lacks else ""
        findings.append(_summary(study, results, missing))
    return findings


def _summary(study: Study, results: dict[Any, pd.DataFrame], missing: str) -> Finding:
    if not results:
        return Finding(study.title, missing=missing)
    table = pd.concat(results.values(), keys=range(len(results))).groupby(level=0).mean()
    table = table.set_axis(pd.Index(list(results))).rename_axis(list(study.heads))
    if study.test_share:
        first, *others = (splits["F1"].to_numpy() for splits in results.values())
        table["p"] = [float("nan"), *(p_value(first - other, study.test_share) for other in others)]
    lines = pd.DataFrame()
    if study.curve:
        lines = table["F1"].unstack() if len(study.heads) == 2 else table[["F1", "Precision", "Recall", "Accuracy"]]
    return Finding(study.title, study.text, table, lines, "F1" if len(study.heads) == 2 else "", missing=missing)
