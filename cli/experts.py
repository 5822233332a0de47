"""`whotoask rank experts`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cli.eligibility import By, ByOption, Distance, NearPlace, Where, narrowed, reaching
from cli.loading import analyse
from cli.options import Columns, IncludeKnown, IncludeOrganisations, Method, OtherColumns, Out, PoolPath, share
from cli.output import check_output, say, write_list


def experts(
    pool: PoolPath,
    out: Out,
    topic: Annotated[
        list[str] | None, typer.Option(help="Any topic; repeat for several. Default: every labelled topic.")
    ] = None,
    topics: Annotated[
        Path | None, typer.Option(metavar="FILE", help='A table with "topic" and, optionally, "text" and "authors".')
    ] = None,
    alpha: Annotated[float | None, typer.Option(min=0, max=1, help="How much to borrow from related topics.")] = None,
    gamma: Annotated[float | None, typer.Option(min=0, max=1, help="How much to make the sources agree.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Select at most this many people for each topic.")] = 10,
    method: Annotated[Method, typer.Option(help="paper: Xu, Zhou and Lawless (2017).")] = Method.DEFAULT,
    one_per: Annotated[
        str | None, typer.Option(metavar="COLUMN|team", help="Select one person for each value, or team of co-authors.")
    ] = None,
    most_per_person: Annotated[int | None, typer.Option(min=1, help="Select nobody for more topics than this.")] = None,
    where: Where = None,
    near: NearPlace = None,
    distance: Distance = None,
    by: ByOption = By.EMAIL,
    include_known: IncludeKnown = False,
    include_organisations: IncludeOrganisations = False,
    column: Columns = None,
    use_other_columns: OtherColumns = False,
) -> None:
    """Rank people by how much they know about a topic."""

    from core import asks
    from core.asks import sharing
    from core.asks.briefs import Brief, read_briefs
    from core.experts.ranking import check_topic

    check_output(out, (".csv", ".xlsx"), pool, topics)
    briefs = [Brief(check_topic(name)) for name in topic or ()]
    if topics:
        briefs += read_briefs(topics)
    ask = asks.Ask(
        asks.Job.EXPERTS,
        include_known=include_known,
        include_organisations=include_organisations,
        count=top,
        most_per_person=most_per_person,
        method=asks.Method(method),
        alpha=share(alpha),
        agreement=share(gamma),
    )
    ask = reaching(ask, near, distance, by)
    workspace = analyse(pool, column, use_other_columns, out, keep_posts=False, by=by)
    ask = narrowed(ask, workspace, where, one_per)
    coverage = sharing.Coverage()

    def shorts() -> Iterator[asks.ShortList]:
        said = set()
        for short in coverage.noting(sharing.shortlists(workspace, ask, briefs)):
            for note in short.notes:
                if note not in said:
                    said.add(note)
                    say(note)
            yield short

    write_list(out, workspace, shorts())
    for note in coverage.notes:
        say(note)
