"""The arguments and options that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


PoolPath = Annotated[
    Path, typer.Argument(metavar="POOL", help="A spreadsheet of people, or a folder or zip of tables.")
]
Columns = Annotated[
    list[str] | None, typer.Option("--column", metavar="HEADER=ROLE", help="Correct what a column is taken to be.")
]
HistoryParts = Annotated[
    list[str] | None,
    typer.Option(
        "--history",
        metavar="FILE:PART=VALUE",
        help="Correct how a history file is read: its kind, who, date, order, detail, amount, status or kind_column.",
    ),
]
OtherColumns = Annotated[
    bool,
    typer.Option(
        "--use-other-columns",
        help="Count the columns that are not recognised, other than those that look sensitive or give the label away.",
    ),
]
Out = Annotated[Path, typer.Option(help="A .csv of every candidate, or an .xlsx of the selected.")]
IncludeKnown = Annotated[bool, typer.Option("--include-known", help="Also rank people who are already labelled.")]
IncludeOrganisations = Annotated[
    bool, typer.Option("--include-organisations", help="Let organisations and bots be selected.")
]


def share(value: float | None) -> float | None:
    """The check on an option from 0 to 1. Typer's own lets NaN through."""
    if value is not None and not 0 <= value <= 1:
        raise InputError("--alpha and --gamma take a number from 0 to 1.")
    return value
