from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, dashboard, settle

expect.set_options(timeout=60_000)


class Server:
    """The dashboard, which a test can kill and start again."""

    def __init__(self, running):
        self._running = running
        self.address = running.enter_context(dashboard())

    def restart(self, page):
        page.goto("about:blank")
        self._running.close()
        self.address = self._running.enter_context(dashboard())
        page.goto(self.address)
        settle(page)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def server(home):
    """To give it more environment variables, set them in a fixture that comes before this one."""
    with ExitStack() as running:
        yield Server(running)


@pytest.fixture
def app(browser, server):
    """A page on a dashboard with a fresh home. It must ask nothing of any other address."""
    with browser.new_context(viewport={"width": 1366, "height": 900}) as context:
        outside = []

        def refuse(route):
            outside.append(route.request.url)
            route.abort()

        context.route(lambda url: not url.startswith(server.address), refuse)
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.goto(server.address)
        settle(page)
        yield page
        assert not outside
