"""`whotoask evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.common import Columns, Method, PoolPath, check_output, load, say, write
from cli.volunteers import LearnerOption, Liwc, MethodOption, Nonprofits, Sensitive, paper_settings
from core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from core.evaluation.answer import Answer
    from core.evaluation.findings import Finding
    from core.pool import Pool

app = typer.Typer(help="Test the ranking on the pool's own labels.", no_args_is_help=True)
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
    method: MethodOption = Method.DEFAULT,
    learner: LearnerOption = None,
    liwc: Liwc = None,
    nonprofits: Nonprofits = None,
    sensitive: Sensitive = False,
    columns: Columns = None,
) -> None:
    """How many known volunteers the top of the ranking would have reached."""
    from core.evaluation.volunteer_studies import volunteer_studies
    from core.evaluation.volunteers import first_answer
    from core.ranking import shortlist
    from core.signals import build_signals
    from core.signals.search import search
    from core.volunteers import CAN_CONTACT, Settings, fit_volunteers, with_cause

    paper = paper_settings(method == Method.PAPER or studies, learner, sensitive, liwc, nonprofits)
    pool, groups = _open(path, out, columns, group_by, liwc, nonprofits)
    signals, settings = build_signals(pool, say), Settings(paper=paper if method == Method.PAPER else None)
    fit = fit_volunteers(pool, signals, settings, say)
    answer = first_answer(pool, signals, fit, settings, cause, say)
    if not (answer.measurable or groups or names):
        raise InputError(f"{path}: {answer.doubt()} Put yes in the volunteer column for those who have volunteered.")
    if gamma is None and top is None:
        gamma = fit.gamma
    ranking = (with_cause(fit, search(signals, cause)) if cause.strip() else fit).ranking(signals)
    listed = shortlist(ranking, top or (CAN_CONTACT if gamma is None else None), gamma, allowed=~signals.organisation)
    more = _who(pool, listed["selected"], groups, names)
    _write(
        out, path, method, answer, top, more, volunteer_studies(pool, signals, paper, say) if studies and paper else []
    )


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
) -> None:
    """How many known experts the top of each field's ranking would have reached."""
    from core.evaluation.expert_studies import expert_studies
    from core.evaluation.experts import first_answer, selected
    from core.experts import DEFAULT, PAPER, Labels, rank_topics
    from core.signals import build_signals

    pool, groups = _open(path, out, columns, group_by)
    signals, labels = build_signals(pool, say), Labels.of(pool.people["expertise"])
    settings = PAPER if method == Method.PAPER else DEFAULT
    answer, more = first_answer(signals, labels, topic or (), settings, say), []
    if groups or names:
        rankings = rank_topics(signals, labels, topic or [ask.name for ask in answer.asks], settings, say)
        more = _who(pool, selected(signals, rankings, top or 10), groups, names)
    elif not answer.measurable:
        raise InputError(f"{path}: {answer.doubt()} List people's fields in the expertise column.")
    _write(out, path, method, answer, top, more, expert_studies(signals, labels, say) if studies else [])


def _open(
    path: Path, out: Path, columns: list[str] | None, group_by: list[str] | None, *other_inputs: Path | None
) -> tuple["Pool", list[str]]:
    from core.evaluation.groups import column_named

    check_output(out, (".html", ".json"), path, *other_inputs)
    pool = load(path, columns, out).contactable()
    return pool, [column_named(pool, name) for name in group_by or ()]


def _who(pool: "Pool", selected: "pd.Series", groups: list[str], names: bool) -> list["Finding"]:
    from core.evaluation.groups import group_rates, named

    return [group_rates(pool, selected, column) for column in groups] + ([named(pool, selected)] if names else [])


def _write(
    out: Path,
    path: Path,
    method: Method,
    answer: "Answer",
    top: int | None,
    more: list["Finding"],
    studies: list["Finding"],
) -> None:
    from dashboard.report import report

    top = answer.top(top)
    figures: dict[str, object] = {"method": str(method), "auc": None, "average_precision": None}
    if answer.measurable:
        figures |= {"auc": answer.auc(), "average_precision": answer.average_precision()}
        figures["answer"] = answer.sentence(top)
        say(answer.sentence(top))
    say(answer.verdict())
    if out.suffix.lower() == ".html":
        about = path.resolve().name + ", by the paper's method" * (method == Method.PAPER)
        return write(out, report(answer, top, about, more, studies))
    figures["verdict"] = answer.verdict()
    for name, findings in (("findings", [*answer.findings(top), *more]), ("studies", studies)):
        figures[name] = [finding.figures() for finding in findings]
    return write(out, json.dumps(figures, indent=1, ensure_ascii=False).encode())
