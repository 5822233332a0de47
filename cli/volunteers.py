"""`whotoask rank volunteers`."""

import datetime as dt
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.eligibility import By, ByOption, Distance, NearPlace, Where, narrowed, reaching
from cli.loading import analyse
from cli.options import (
    Columns,
    HistoryParts,
    IncludeKnown,
    IncludeOrganisations,
    Method,
    OtherColumns,
    Out,
    PoolPath,
    share,
)
from cli.output import check_output, say, write_list
from core.errors import InputError

if TYPE_CHECKING:
    from core.asks import Ask, Workspace
    from core.volunteers.paper import PaperSettings


class Learner(StrEnum):
    BOOSTING = "boosting"
    FOREST = "forest"
    SVM = "svm"


MethodOption = Annotated[Method, typer.Option(help="The default, or the published method.")]
LearnerOption = Annotated[Learner | None, typer.Option(help="For the paper's method. Default: boosting.")]
Liwc = Annotated[Path | None, typer.Option(metavar="FILE.dic", help="For the paper's method: your LIWC dictionary.")]
Nonprofits = Annotated[
    Path | None, typer.Option(metavar="FILE", help="For the paper's method: nonprofits' handles, one a line.")
]
Sensitive = Annotated[
    bool,
    typer.Option(
        "--sensitive",
        help="For the paper's method: let gender, relationship status, and words on religion, politics, health, "
        "ethnicity and sexuality count.",
    ),
]
AsOf = Annotated[
    dt.datetime | None,
    typer.Option(
        formats=["%Y-%m-%d"],
        metavar="YYYY-MM-DD",
        help="With history: use only earlier rows. Default: today, or the day after the last row if that is stale.",
    ),
]
Days = Annotated[int | None, typer.Option(help="With history: score the chance within this many days. Default: 90.")]
Yes = Annotated[
    str,
    typer.Option(metavar="JOB|KIND", help="With history: what counts as a yes, such as one job, or attended."),
]


def over_history(ask: "Ask", workspace: "Workspace", as_of: dt.datetime | None, days: int | None, yes: str) -> "Ask":
    """The ask with the options that bear on history."""
    from core.asks.ask import MOST_DAYS

    if days is not None and not 1 <= days <= MOST_DAYS:
        raise InputError(f"--days takes a number from 1 to {MOST_DAYS}.")
    ask = replace(ask, as_of=as_of.date() if as_of else None, days=days or ask.days)
    if (as_of or days) and workspace.dated(ask).history is None:
        say("--as-of and --days have no effect, as there is no history before that date.")
    return replace(ask, goal=workspace.past(ask).goal_called(yes)) if yes else ask


def paper_settings(
    used: bool, learner: Learner | None, sensitive: bool, liwc: Path | None, nonprofits: Path | None
) -> "PaperSettings":
    """The paper's options, with their files checked before the slow work starts."""
    from core.volunteers.paper import PaperSettings

    given = {"--learner": learner, "--sensitive": sensitive, "--liwc": liwc, "--nonprofits": nonprofits}
    if not used and (option := next(filter(given.get, given), None)):
        raise InputError(f"{option} belongs to the paper's method. Add --method paper, or leave it out.")
    return PaperSettings.read(str(learner or Learner.BOOSTING), sensitive, liwc, nonprofits)


def volunteers(
    path: PoolPath,
    out: Out,
    cause: Annotated[str, typer.Option(help="Select only people who care about this. Commas separate causes.")] = "",
    skills: Annotated[str, typer.Option(help="Select only people who can do this. Commas separate choices.")] = "",
    alpha: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Weight on circles shared with your volunteers. Default: learned."),
    ] = None,
    gamma: Annotated[float | None, typer.Option(min=0, max=1, help="Select everyone with at least this score.")] = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, help="Select this many people. Default: 40; for the paper's method, gamma 0.43."),
    ] = None,
    base_rate: Annotated[float | None, typer.Option(help="The true share who would volunteer, such as 0.04.")] = None,
    as_of: AsOf = None,
    days: Days = None,
    yes: Yes = "",
    method: MethodOption = Method.DEFAULT,
    learner: LearnerOption = None,
    liwc: Liwc = None,
    nonprofits: Nonprofits = None,
    sensitive: Sensitive = False,
    where: Where = None,
    near: NearPlace = None,
    distance: Distance = None,
    by: ByOption = By.EMAIL,
    include_known: IncludeKnown = False,
    include_organisations: IncludeOrganisations = False,
    columns: Columns = None,
    use_other_columns: OtherColumns = False,
    history: HistoryParts = None,
) -> None:
    """Rank people by how likely they are to volunteer."""
    from core import asks
    from core.signals.phrases import check_length

    if gamma is not None and top is not None:
        raise InputError("--gamma and --top both say where the short list ends. Give only one.")
    ask = asks.Ask(
        asks.Job.VOLUNTEERS,
        cause,
        skills=skills.strip(),
        include_known=include_known,
        include_organisations=include_organisations,
        count=top,
        lowest_score=share(gamma),
        method=asks.Method(method),
        alpha=share(alpha),
        base_rate=base_rate,
    )
    check_length(cause, "--cause")
    check_length(skills, "--skills")
    ask = reaching(ask, near, distance, by)
    check_output(out, (".csv", ".xlsx"), path, liwc, nonprofits)
    paper = paper_settings(method == Method.PAPER, learner, sensitive, liwc, nonprofits)
    workspace = replace(
        analyse(path, columns, use_other_columns, out, method == Method.PAPER, history, by), paper=paper
    )
    ask = narrowed(over_history(ask, workspace, as_of, days, yes), workspace, where)
    short = workspace.shortlist(ask)
    for note in filter(None, [*short.notes, short.why_this_long]):
        say(note)
    if not (alpha_off := workspace.fit(ask).alpha_off):
        say(f"Weight on shared circles (α): {workspace.alpha(ask):g}")
    elif alpha:
        say(f"--alpha has no effect. {alpha_off}")
    write_list(out, workspace, [short])
