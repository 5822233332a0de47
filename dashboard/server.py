"""Start Streamlit's server, and keep it to this computer. The settings are in `.streamlit/config.toml`."""

import os
import re
import tomllib
from pathlib import Path

from streamlit import net_util
from streamlit.web import cli as streamlit

_APP = Path(__file__).with_name("app.py")
_SETTINGS = _APP.parent / ".streamlit" / "config.toml"


def run(port: int | None, open_browser: bool) -> None:
    """Serve the dashboard until stopped. Without a port, Streamlit picks one."""
    _ignore_environment()
    stay_offline()
    flags = [f"--server.headless={not open_browser}"]
    if port:
        flags.append(f"--server.port={port}")
    streamlit.main(["run", str(_APP), *flags], prog_name="whotoask")


def stay_offline() -> None:
    """When another site's page knocks, Streamlit asks the internet for this computer's addresses, to trust them.

    No setting turns that off.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    net_util.get_internal_ip = lambda: None


def _ignore_environment() -> None:
    """Streamlit lets a variable, perhaps set for another app, overrule any setting in our file."""
    for section, options in tomllib.loads(_SETTINGS.read_text(encoding="utf-8")).items():
        for option in options:
            words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", option)
            os.environ.pop(f"STREAMLIT_{section}_{words}".upper(), None)
