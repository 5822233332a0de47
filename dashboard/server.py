"""Start Streamlit's server, and keep it to this computer. The settings are in `.streamlit/config.toml`."""

import os
import re
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from streamlit import net_util
from streamlit.web import cli as streamlit

from core.errors import InputError

_APP = Path(__file__).with_name("app.py")
_SETTINGS = _APP.parent / ".streamlit" / "config.toml"
_THIS_COMPUTER = ("localhost", "127.0.0.1")


def run(port: int | None, open_browser: bool) -> None:
    """Serve the dashboard until stopped. Without a port, Streamlit picks one."""
    for variable in _overruling_variables():
        del os.environ[variable]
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


def refuse_strangers() -> None:
    """A bare `streamlit run` obeys the user's variables before any of our code runs, and so may have let anybody in."""
    if _overruling_variables():
        site = urlsplit(st.context.headers.get("Origin", "//localhost")).hostname
        if st.context.ip_address or site not in _THIS_COMPUTER:
            raise InputError("Who to Ask serves only the computer that it runs on.")


def _overruling_variables() -> list[str]:
    """Streamlit lets a variable, perhaps set for another app, overrule any setting in our file. These are set."""
    variables = []
    for section, options in tomllib.loads(_SETTINGS.read_text(encoding="utf-8")).items():
        for option in options:
            words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", option)
            variables.append(f"STREAMLIT_{section}_{words}".upper())
    return [variable for variable in variables if variable in os.environ]
