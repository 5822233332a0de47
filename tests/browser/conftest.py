import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, dashboard, settle

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def app(browser, home):
    """A page on a dashboard with a fresh home. It must ask nothing of any other address.

    To give the server more environment variables, set them in a fixture that comes before this one.
    """
    with dashboard() as address, browser.new_context(viewport={"width": 1366, "height": 900}) as context:
        outside = []

        def refuse(route):
            outside.append(route.request.url)
            route.abort()

        context.route(lambda url: not url.startswith(address), refuse)
        page = context.new_page()
        page.set_default_timeout(90_000)
        page.goto(address)
        page.get_by_role("heading").first.wait_for()
        settle(page)
        yield page
        assert not outside
