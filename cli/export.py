"""`whotoask export`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.output import check_output, say, write
from core.errors import InputError


def export(
    project: Annotated[str, typer.Argument(metavar="PROJECT", help="A saved project's name, or a .whotoask file.")],
    out: Annotated[Path, typer.Option(help="A .csv or .xlsx file.")],
    ask: Annotated[str | None, typer.Option(metavar="NAME", help="Default: the ask that was last used.")] = None,
    statuses: Annotated[
        bool, typer.Option("--statuses", help="Write what Outreach exports: for every ask, unless one is named.")
    ] = False,
    everyone: Annotated[bool, typer.Option("--everyone", help="Every candidate, not only the short list.")] = False,
) -> None:
    """Write an ask's short list from a saved project, as its page does. The project is not changed."""
    from dataclasses import replace

    from core.asks import exports
    from core.progress import reporting_to
    from core.projects import portable
    from core.ranking.export import to_csv, to_xlsx

    if statuses and everyone:
        raise InputError("--statuses writes those who have a status or a note. Leave out --everyone.")
    check_output(out, (".csv", ".xlsx"))
    with portable.borrowed(project) as copy:
        named = None if ask is None else copy.asks.called(ask)
        wanted = named or copy.ask_in_hand()
        workspace = replace(copy.workspace(wanted.channel), reporter=reporting_to(say))
        settings = None
        if statuses:
            table = exports.statuses(workspace, [named] if named else copy.asks.by_name())
        else:
            short = workspace.shortlist(wanted)
            for note in filter(None, [f"Ask: {short.ask.name}", *short.notes, short.why_this_long]):
                say(note)
            table = exports.ranked(workspace, short, exports.Whom.EVERYONE if everyone else exports.Whom.SHORT_LIST)
            settings = exports.settings(workspace, short)
    write(out, to_csv(table) if out.suffix.lower() == ".csv" else to_xlsx(table, settings=settings))
