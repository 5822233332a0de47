"""`whotoask rank`."""

import typer

app = typer.Typer(help="Rank a pool and write the list.", no_args_is_help=True)
