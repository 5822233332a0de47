"""The options that say who may be selected."""

from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from cli.output import say
from core.errors import InputError

if TYPE_CHECKING:
    from core.asks import Ask, Workspace


class By(StrEnum):
    EMAIL = "email"
    PHONE = "phone"


Where = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN=VALUE", help="Select only these people. Repeat it; also !=, ~ (contains), >= and <=."),
]
NearPlace = Annotated[str | None, typer.Option(metavar="PLACE", help="A town, a US ZIP code, or latitude,longitude.")]
Distance = Annotated[str | None, typer.Option(metavar="10mi|15km", help="Select only people this near to --near.")]
ByOption = Annotated[By, typer.Option(help="How you will contact them. Those who opted out of it are left out.")]


def reaching(ask: "Ask", near: str | None, distance: str | None, by: By) -> "Ask":
    """The ask with its place and channel, which can be checked before any file is read."""
    from core.asks.channels import Channel
    from core.places import Near

    if (near is None) != (distance is None):
        raise InputError("--near and --distance go together, as in --near Leeds --distance 15km.")
    within = None if near is None or distance is None else Near.parse(near, distance)
    return replace(ask, near=within, channel=Channel(by))


def narrowed(ask: "Ask", workspace: "Workspace", where: list[str] | None, one_per: str | None = None) -> "Ask":
    """The ask with the options that name the pool's columns."""
    from core.asks import conditions

    facts = workspace.facts(ask)
    ask = replace(ask, conditions=conditions.parse(where or (), facts.columns.columns))
    if one_per:
        ask = replace(ask, one_per=facts.grouping_called(one_per))
    if ask.near:
        eligibility = facts.eligibility(ask)
        say(f"Distances are from {eligibility.place}. People who cannot be placed: {len(eligibility.unplaced):,}.")
    return ask
