"""Both ways of starting the dashboard are safe, from any folder and whatever the user's own Streamlit settings say."""

import os
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest
from streamlit import config
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import dashboard
from dashboard import server as launcher

APP = Path(dashboard.__file__).with_name("app.py")
SETTINGS = APP.parent / ".streamlit/config.toml"
ROUTES = {
    "whotoask": ["cli.main", "--no-browser", "--port"],
    "streamlit run": ["streamlit", "run", str(APP), "--server.headless=true", "--server.port"],
}
# The address is another of loopback's, so that even a failing test opens nothing to the network.
CARELESS_FILE = """
[server]
address = "127.0.0.2"
enableCORS = false
enableXsrfProtection = false
corsAllowedOrigins = ["http://other.test"]
allowedHosts = ["*"]
enableAgentApi = true
scriptHealthCheckEnabled = true
[browser]
serverAddress = "other.test"
"""
CARELESS_VARIABLES = {
    "STREAMLIT_SERVER_ADDRESS": "127.0.0.2",
    "STREAMLIT_SERVER_ENABLE_CORS": "false",
    "STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS": "http://other.test",
    "STREAMLIT_SERVER_ALLOWED_HOSTS": "*",
}
# Runs a module with the network replaced: a look-up or connection is written down and refused.
WITHOUT_NETWORK = """
import runpy, sys

def refuse(event, details):
    if event == "socket.connect":
        details = details[1]
    if event in ("socket.connect", "socket.getaddrinfo") and not details[0].startswith("127."):
        open("reached-out", "w").close()
        raise OSError("There is no network.")

sys.addaudithook(refuse)
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


def listening(address, port):
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((address, port)) == 0


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """For each route, a home folder and a working folder inside it, both with careless settings."""
    homes = {route: tmp_path_factory.mktemp("home") for route in ROUTES}
    for home in homes.values():
        for folder in (home, home / "work"):
            (folder / ".streamlit").mkdir(parents=True)
            (folder / ".streamlit/config.toml").write_text(CARELESS_FILE)
    return homes


@pytest.fixture(scope="module", params=ROUTES)
def route(request):
    return request.param


@contextmanager
def serving(route, home, variables):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        free = probe.getsockname()[1]
    environment = os.environ | dict.fromkeys(["HOME", "USERPROFILE", "WHOTOASK_HOME"], str(home)) | {"no_proxy": "*"}
    words = [sys.executable, "-c", WITHOUT_NETWORK, *ROUTES[route], str(free)]
    with subprocess.Popen(words, env=environment | variables, cwd=home / "work") as server:
        try:
            deadline = time.monotonic() + 60
            while not listening("127.0.0.1", free):
                assert server.poll() is None and time.monotonic() < deadline, "Nothing listens on 127.0.0.1."
                time.sleep(0.05)
            yield free
        finally:
            server.kill()


@pytest.fixture(scope="module")
def port(route, folders):
    with serving(route, folders[route], CARELESS_VARIABLES if route == "whotoask" else {}) as free:
        yield free


def get(port, path, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def may_connect(port, **headers):
    """Whether the server opens the WebSocket that carries every page."""
    handshake = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    handshake["Sec-WebSocket-Key"] = "A" * 22 + "=="
    return get(port, "/_stcore/stream", **handshake, **headers).status == 101


def test_it_listens_on_one_loopback_address(port):
    assert not listening("127.0.0.2", port)


def test_only_its_own_page_may_connect(port):
    assert may_connect(port, Origin=f"http://127.0.0.1:{port}")
    assert may_connect(port, Origin=f"http://localhost:{port}", Host=f"localhost:{port}")
    assert not may_connect(port, Origin="http://other.test")
    assert not may_connect(port, Origin=f"http://other.test:{port}", Host=f"other.test:{port}")


def test_other_sites_may_not_read_replies(port):
    reply = get(port, "/_stcore/health", Origin="http://other.test")
    assert reply.status == 200
    assert reply.getheader("Access-Control-Allow-Origin") is None


def test_uploads_need_a_token(port):
    assert "xsrf" in get(port, "/_stcore/health").getheader("Set-Cookie", "")


@pytest.mark.parametrize("route", ["whotoask"], indirect=True)
def test_a_knock_from_another_site_makes_no_request(port, route, folders):
    assert not may_connect(port, Origin="http://other.test")
    assert not (folders[route] / "work/reached-out").exists()


def first_page(port, origin):
    """All that the server sends for one run of the page."""
    request = BackMsg()
    request.rerun_script.SetInParent()
    sent = []
    with connect(f"ws://127.0.0.1:{port}/_stcore/stream", origin=origin, proxy=None) as stream:
        stream.send(request.SerializeToString())
        while not sent or not sent[-1].HasField("script_finished"):
            sent.append(ForwardMsg.FromString(stream.recv(60)))
    return str(sent)


def test_a_site_that_a_variable_lets_in_is_shown_nothing(folders):
    variables = {"STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS": "http://other.test"}
    with serving("streamlit run", folders["streamlit run"], variables) as port:
        assert "Sample (fictional)" in first_page(port, f"http://127.0.0.1:{port}")
        refusal = first_page(port, "http://other.test")
    assert "serves only the computer" in refusal and "Sample" not in refusal


def test_the_settings_are_a_plain_file():
    assert not SETTINGS.is_symlink()
    assert not SETTINGS.parent.is_symlink()


def test_streamlit_knows_each_setting_and_the_command_ignores_its_variable(monkeypatch):
    sections = tomllib.loads(SETTINGS.read_text(encoding="utf-8"))
    names = [f"{section}.{option}" for section in sections.keys() - {"theme"} for option in sections[section]]
    variables = {config.get_config_options()[name].env_var for name in names}
    for variable in variables:
        monkeypatch.setenv(variable, "1")
    assert set(launcher._overruling_variables()) == variables
