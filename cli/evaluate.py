"""`whotoask evaluate`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.loading import analyse
from cli.options import Columns, HistoryParts, Method, OtherColumns, PoolPath, share
from cli.output import check_output, say, write
from cli.volunteers import (
    AsOf,
    Days,
    LearnerOption,
    Liwc,
    MethodOption,
    Nonprofits,
    Sensitive,
    Yes,
    over_history,
    paper_settings,
)
from core.errors import InputError

if TYPE_CHECKING:
    from core.asks import Workspace
    from core.evaluation.answer import Answer
    from core.evaluation.findings import Finding

_ENDINGS = (".html", ".json")
app = typer.Typer(
    help="Test the ranking on the pool's own labels, or forward in time on its history.", no_args_is_help=True
)
Out = Annotated[Path, typer.Option(help="An .html report, or .json figures.")]
Top = Annotated[int | None, typer.Option(min=1, help="How many people you would ask.")]
Studies = Annotated[bool, typer.Option("--studies", help="Also run the paper's studies, which take minutes.")]
GroupBy = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Compare who is selected, by this column.")]
Names = Annotated[bool, typer.Option("--names", help="Add the short list, with names.")]


@app.command()
def volunteers(
    path: PoolPath,
    out: Out,
    cause: Annotated[str, typer.Option(help="As for rank. Its words are also the keyword rule's.")] = "",
    top: Top = None,
    gamma: Annotated[float | None, typer.Option(min=0, max=1, help="For groups and names: the lowest score.")] = None,
    group_by: GroupBy = None,
    names: Names = False,
    studies: Studies = False,
    as_of: AsOf = None,
    days: Days = None,
    yes: Yes = "",
    method: MethodOption = Method.DEFAULT,
    learner: LearnerOption = None,
    liwc: Liwc = None,
    nonprofits: Nonprofits = None,
    sensitive: Sensitive = False,
    columns: Columns = None,
    use_other_columns: OtherColumns = False,
    history: HistoryParts = None,
) -> None:
    """How many known volunteers the top of the ranking would have reached."""
    from core import asks
    from core.asks import accuracy

    ask = asks.Ask(asks.Job.VOLUNTEERS, cause, count=top, lowest_score=share(gamma), method=asks.Method(method))
    check_output(out, _ENDINGS, path, liwc, nonprofits)
    uses_paper = method == Method.PAPER or studies
    paper = paper_settings(uses_paper, learner, sensitive, liwc, nonprofits)
    workspace = replace(analyse(path, columns, use_other_columns, out, uses_paper, history), paper=paper)
    ask = over_history(ask, workspace, as_of, days, yes)
    groups = _groups(workspace, group_by)
    short = workspace.shortlist(ask)
    answer = accuracy.answer(workspace, short)
    if not (answer.measurable or groups or names):
        raise InputError(f"{path}: {answer.doubt()} Put yes in the volunteer column for those who have volunteered.")
    more = [accuracy.settings(workspace, short), *accuracy.who(workspace, short.rows["selected"], groups, names)]
    _write(out, path, method, answer, top, more, accuracy.studies(workspace, ask.job) if studies else [])


@app.command()
def experts(
    path: PoolPath,
    out: Out,
    topic: Annotated[
        list[str] | None, typer.Option(help="A labelled field; repeat for several. Default: all with five experts.")
    ] = None,
    top: Top = None,
    group_by: GroupBy = None,
    names: Names = False,
    studies: Studies = False,
    method: MethodOption = Method.DEFAULT,
    columns: Columns = None,
    use_other_columns: OtherColumns = False,
) -> None:
    """How many known experts the top of each field's ranking would have reached."""
    from core import asks
    from core.asks import accuracy

    ask = asks.Ask(asks.Job.EXPERTS, count=top, method=asks.Method(method))
    check_output(out, _ENDINGS, path)
    workspace = analyse(path, columns, use_other_columns, out, keep_posts=False)
    groups = _groups(workspace, group_by)
    answer, selected = accuracy.across_fields(workspace, ask, topic or ())
    if not (answer.measurable or groups or names):
        raise InputError(f"{path}: {answer.doubt()} List people's fields in the expertise column.")
    more = accuracy.who(workspace, selected, groups, names)
    _write(out, path, method, answer, top, more, accuracy.studies(workspace, ask.job) if studies else [])


def _groups(workspace: "Workspace", group_by: list[str] | None) -> list[str]:
    from core.asks.conditions import column_called

    return [column_called(name, workspace.pool.own.columns) for name in group_by or ()]


def _write(
    out: Path,
    path: Path,
    method: Method,
    answer: "Answer",
    top: int | None,
    more: list["Finding"],
    studies: list["Finding"],
) -> None:
    from dashboard.figures.report import report

    answer = replace(answer, supposed=top)
    top = answer.top()
    figures: dict[str, object] = {"method": str(method), "auc": None, "average_precision": None}
    if answer.measurable:
        figures |= {"auc": answer.auc(), "average_precision": answer.average_precision()}
        figures["answer"] = answer.sentence(top)
        say(answer.sentence(top))
    say(answer.verdict())
    if out.suffix.lower() == ".html":
        about = path.resolve().name
        if method == Method.PAPER:
            about += ", by the paper's method"
        return write(out, report(answer, top, about, more, studies))
    figures["verdict"] = answer.verdict()
    for name, findings in (("findings", [*answer.findings(top), *more]), ("studies", studies)):
        figures[name] = [finding.figures() for finding in findings]
    return write(out, json.dumps(figures, indent=1, ensure_ascii=False).encode())
