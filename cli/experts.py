"""`whotoask rank experts`."""

from collections.abc import Iterator
from dataclasses import replace
from math import isfinite
from typing import Annotated

import typer

from cli.common import (
    Columns,
    IncludeKnown,
    IncludeOrganisations,
    Method,
    Out,
    PoolPath,
    analyse,
    check_output,
    say,
    write_list,
)
from core.errors import InputError


def experts(
    pool: PoolPath,
    out: Out,
    topic: Annotated[
        list[str] | None, typer.Option(help="Any topic; repeat for several. Default: every labelled topic.")
    ] = None,
    alpha: Annotated[float | None, typer.Option(min=0, max=1, help="How much to borrow from related topics.")] = None,
    gamma: Annotated[float | None, typer.Option(min=0, max=1, help="How much to make the sources agree.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Select at most this many people for each topic.")] = 10,
    method: Annotated[Method, typer.Option(help="paper: Xu, Zhou and Lawless (2017).")] = Method.DEFAULT,
    include_known: IncludeKnown = False,
    include_organisations: IncludeOrganisations = False,
    column: Columns = None,
) -> None:
    """Rank people by how much they know about a topic."""
    import pandas as pd

    from core.experts import DEFAULT, PAPER, Labels, rank_topics
    from core.experts.ranking import check_topic
    from core.ranking import shortlist
    from core.ranking.export import export_table, particulars

    check_output(out, (".csv", ".xlsx"), pool)
    if not isfinite((alpha or 0) + (gamma or 0)):
        raise InputError("--alpha and --gamma must be numbers from 0 to 1.")
    topics = [check_topic(name) for name in topic or ()]
    people, signals = analyse(pool, column, out, keep_posts=False)
    settings = replace(PAPER if method == Method.PAPER else DEFAULT, alpha=alpha, gamma=gamma)
    allowed, more = ~signals.organisation | include_organisations, particulars(people, signals)

    def tables() -> Iterator[pd.DataFrame]:
        said = set()
        for ranking in rank_topics(signals, Labels.of(people.people["expertise"]), topics, settings, say):
            for note in ranking.notes:
                if note not in said:
                    said.add(note)
                    say(note)
            listed = shortlist(ranking, top, include_known=include_known, allowed=allowed)
            yield export_table(ranking, listed, people, more)

    write_list(out, tables())
