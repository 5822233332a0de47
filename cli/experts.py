"""`whotoask rank experts`."""

from collections.abc import Iterator
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Annotated

import typer

from cli.common import Columns, Method, PoolPath, check_output, load, say, write_list
from core.errors import InputError


def experts(
    pool: PoolPath,
    out: Annotated[Path, typer.Option(help="The file to write: .csv for everyone, .xlsx for the selected.")],
    topic: Annotated[
        list[str] | None, typer.Option(help="Any topic; repeat for several. Default: every labelled topic.")
    ] = None,
    alpha: Annotated[float | None, typer.Option(min=0, max=1, help="How much to borrow from related topics.")] = None,
    gamma: Annotated[float | None, typer.Option(min=0, max=1, help="How much to make the sources agree.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Select at most this many people for each topic.")] = 10,
    method: Annotated[Method, typer.Option(help="paper: Xu, Zhou and Lawless (2017).")] = Method.DEFAULT,
    include_known: Annotated[bool, typer.Option("--include-known", help="Also rank the known experts.")] = False,
    include_organisations: Annotated[
        bool, typer.Option("--include-organisations", help="Let organisations, feeds and bots be selected.")
    ] = False,
    column: Columns = None,
) -> None:
    """Rank people by how much they know about a topic."""
    import numpy as np
    import pandas as pd
    import pyarrow as pa

    from core.experts import DEFAULT, PAPER, Labels, rank_topics
    from core.experts.ranking import check_topic
    from core.pool import Pool
    from core.ranking import shortlist
    from core.ranking.export import export_table
    from core.signals import build_signals

    check_output(out, (".csv", ".xlsx"), pool)
    if not isfinite((alpha or 0) + (gamma or 0)):
        raise InputError("--alpha and --gamma must be numbers from 0 to 1.")
    topics = [check_topic(name) for name in topic or ()]
    people = load(pool, column).contactable()
    signals = build_signals(people, say)
    people = Pool.of(people.people, own=people.own)  # the posts and links are most of the memory
    pa.default_memory_pool().release_unused()
    settings = replace(PAPER if method == Method.PAPER else DEFAULT, alpha=alpha, gamma=gamma)
    allowed = ~signals.organisation | include_organisations
    flags = pd.DataFrame({"flagged": np.where(signals.organisation, "organisation or bot", "")}, signals.ids)

    def tables() -> Iterator[pd.DataFrame]:
        said = set()
        for ranking in rank_topics(signals, Labels.of(people.people["expertise"]), topics, settings, say):
            for note in ranking.notes:
                if note not in said:
                    said.add(note)
                    say(note)
            listed = shortlist(ranking, top, include_known=include_known, allowed=allowed)
            yield export_table(ranking, listed, people, flags)

    write_list(out, tables())
