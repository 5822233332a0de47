"""`whotoask rank volunteers`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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

if TYPE_CHECKING:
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


def paper_settings(
    used: bool, learner: Learner | None, sensitive: bool, liwc: Path | None, nonprofits: Path | None
) -> "PaperSettings | None":
    """The paper's options, with their files checked before the slow work starts."""
    from core.volunteers.paper import PaperSettings

    given = {"--learner": learner, "--sensitive": sensitive, "--liwc": liwc, "--nonprofits": nonprofits}
    if not used:
        if option := next(filter(given.get, given), None):
            raise InputError(f"{option} belongs to the paper's method. Add --method paper, or leave it out.")
        return None
    return PaperSettings.read(str(learner or Learner.BOOSTING), sensitive, liwc, nonprofits)


def volunteers(
    path: PoolPath,
    out: Out,
    cause: Annotated[str, typer.Option(help="Select only people who care about this. Commas separate causes.")] = "",
    alpha: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Weight on circles shared with your volunteers. Default: learned."),
    ] = None,
    gamma: Annotated[float | None, typer.Option(min=0, max=1, help="Select everyone with at least this score.")] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="Select this many people. Default: 40; for the paper's method, γ = 0.43.")
    ] = None,
    base_rate: Annotated[float | None, typer.Option(help="The true share who would volunteer, such as 0.04.")] = None,
    method: MethodOption = Method.DEFAULT,
    learner: LearnerOption = None,
    liwc: Liwc = None,
    nonprofits: Nonprofits = None,
    sensitive: Sensitive = False,
    include_known: IncludeKnown = False,
    include_organisations: IncludeOrganisations = False,
    columns: Columns = None,
) -> None:
    """Rank people by how likely they are to volunteer."""
    from core.ranking import shortlist
    from core.ranking.export import export_table, particulars
    from core.signals.search import search
    from core.volunteers import CAN_CONTACT, Settings, fit_volunteers, with_cause
    from core.volunteers.cause import NOBODY

    if gamma is not None and top is not None:
        raise InputError("--gamma and --top both say where the short list ends. Give only one.")
    if any(value != value for value in (alpha, gamma)):  # Not every Typer refuses NaN.
        raise InputError("--alpha and --gamma take a number from 0 to 1.")
    check_output(out, (".csv", ".xlsx"), path, liwc, nonprofits)
    paper = paper_settings(method == Method.PAPER, learner, sensitive, liwc, nonprofits)
    pool, signals = analyse(path, columns, out, keep_posts=paper is not None)
    fit = fit_volunteers(pool, signals, Settings(base_rate, paper=paper), say)
    if cause.strip():
        match = search(signals, cause)
        fit = with_cause(fit, match)
        if not match.found.any():
            say(NOBODY)
    ranking = fit.ranking(signals, alpha)
    for note in ranking.notes:
        say(note)
    if not fit.alpha_off:
        say(f"Weight on shared circles (α): {fit.alpha if alpha is None else alpha:g}")
    elif alpha:
        say(f"--alpha has no effect. {fit.alpha_off}")
    if ranking.everyone_known:
        say("Everyone is labelled, so everyone is ranked, each by a model that did not see their own label.")
    if gamma is None and top is None:
        gamma, top = fit.gamma, CAN_CONTACT if fit.gamma is None else None
    listed = shortlist(ranking, top, gamma, include_known, ~signals.organisation | include_organisations)
    write_list(out, [export_table(ranking, listed, pool, particulars(pool, signals))])
