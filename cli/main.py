"""The `whotoask` command: with no more words, it opens the dashboard."""

import gc
import io
import sys
import threading
from typing import Annotated

import typer

from cli import collect, evaluate, export, rank
from core.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(rank.app, name="rank")
app.add_typer(evaluate.app, name="evaluate")
app.command()(export.export)
app.command()(collect.collect)


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free port.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Turn a list of people into a short list of whom to ask. With no command, open the dashboard."""
    if context.invoked_subcommand:
        return
    from dashboard import server, warmup

    threading.Thread(target=warmup.load, daemon=True).start()
    server.run(port, open_browser=browser)


def _print_any_letter() -> None:
    """Escape a letter that the output's encoding lacks. A file or pipe on Windows has no γ, for one."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def main() -> None:
    _print_any_letter()
    gc.set_threshold(50_000)  # the default spends a fifth of start-up looking for garbage among new modules
    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # or Python would look through every object for garbage as it ends


if __name__ == "__main__":
    main()
