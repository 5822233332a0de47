"""`whotoask rank`."""

import typer

from cli.experts import experts
from cli.volunteers import volunteers

app = typer.Typer(help="Rank a pool and write the list.", no_args_is_help=True)
app.command()(volunteers)
app.command()(experts)
