"""Start the dashboard and drive it in Chromium. The browser tests use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, Page, sync_playwright
from playwright.sync_api import TimeoutError as PlaywrightTimeout

WHOTOASK = (sys.executable, "-m", "cli.main")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_TRIES, _OPTION_WAIT = 6, 5000  # milliseconds
_NAME_COLUMN = 130  # pixels from the table's left edge
_WATCH_RUNS = """() => {
    window.hasRun = false;
    const watch = new MutationObserver(() => { window.hasRun = true; watch.disconnect(); });
    watch.observe(document.querySelector("[data-testid=stApp]"), {attributeFilter: ["data-test-script-state"]});
}"""
_IS_SETTLED = """() => document.querySelector("[data-test-script-state=notRunning] :is(h1, .stException)")
    && !document.querySelector("[data-stale=true], [data-testid=stSkeleton]")"""


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium or Chrome on PATH; without one, Playwright's own, which is installed if need be."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=_QUIET)


@contextmanager
def dashboard(
    env: Mapping[str, str] | None = None, command: Sequence[str] = WHOTOASK, cwd: str | None = None
) -> Iterator[str]:
    """Serve the dashboard on a free port, and give its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    words = [*command, "--port", str(port), "--no-browser"]
    with subprocess.Popen(words, env={**os.environ, **(env or {})}, cwd=cwd, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 60
            while not _listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("The dashboard did not start.")
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@contextmanager
def redrawing(page: Page) -> Iterator[None]:
    """For an action that makes the page run: wait until that run has come and gone."""
    settle(page)
    page.evaluate(_WATCH_RUNS)
    yield
    page.wait_for_function("window.hasRun")
    settle(page)


def settle(page: Page) -> None:
    """Wait until the page is not running and nothing on it is left from an earlier run. Fail if it crashed."""
    page.wait_for_function(_IS_SETTLED)
    crashes = page.get_by_test_id("stException").all_inner_texts()
    if crashes:
        raise RuntimeError(crashes[0])


def visit(page: Page, name: str) -> None:
    """Go to a page by its name in the navigation."""
    with redrawing(page):
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()


def press(page: Page, name: str | re.Pattern[str], role: Literal["button", "tab", "radio"] = "button") -> None:
    """Click something that makes the page run."""
    with redrawing(page):
        page.get_by_role(role, name=name).first.click()


def unfold(page: Page, menu: str) -> None:
    """Open a menu, by the words on its button."""
    settle(page)
    page.get_by_test_id("stPopoverButton").filter(has=page.get_by_text(menu, exact=True)).click()
    page.get_by_test_id("stPopoverBody").wait_for()


def fold(page: Page) -> None:
    page.keyboard.press("Escape")
    page.get_by_test_id("stPopoverBody").wait_for(state="hidden")


def pick(page: Page, label: str, option: str) -> None:
    """Choose from a list, by typing the start of an option."""
    box = page.get_by_role("combobox", name=re.compile(f"^{re.escape(label)}"))
    with redrawing(page):
        # Scrolling closes an open list, and so does a chart that moves the page as it loads.
        for tries_left in reversed(range(_TRIES)):
            box.scroll_into_view_if_needed()
            box.fill(option[0])
            box.fill(option)
            try:
                page.get_by_role("option", name=option).first.click(timeout=_OPTION_WAIT)
                break
            except PlaywrightTimeout:
                if not tries_left:
                    raise


def record(page: Page, status: str) -> None:
    """Record a status on whoever the page offers to."""
    settle(page)
    page.get_by_role("radio", name=status, exact=True).click()
    press(page, "Record")


def upload(page: Page, file: Path) -> None:
    """Start a project from a file, taking the guessed columns."""
    visit(page, "People")
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(file)
    press(page, "Start a project with these people")
    page.get_by_text("Your list is ready").wait_for()


def type_in(page: Page, label: str, text: str) -> None:
    """Type over what a box holds, which must be something else."""
    with redrawing(page):
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")


def nudge(page: Page, slider: str, key: str) -> None:
    """Move a slider with the keyboard."""
    with redrawing(page):
        page.get_by_role("slider", name=slider).press(key)


def table_names(page: Page) -> list[str]:
    """The names in the visible rows of the ranked table, from what it tells a screen reader."""
    cells = page.locator(".st-key-ranked td[aria-colindex='2']")
    cells.first.wait_for(state="attached")
    page.wait_for_timeout(400)  # That copy follows the drawn table after a delay, and gives no sign when it has.
    return cells.all_text_contents()


def click_row(page: Page, row: int, x: int = _NAME_COLUMN) -> None:
    with redrawing(page):
        press_row(page, row, x)


def press_row(page: Page, row: int, x: int = _NAME_COLUMN) -> None:
    """Point at a row of the ranked table and click, at a human's pace."""
    table = page.locator(".st-key-ranked .dvn-scroller")
    table.hover(position={"x": x, "y": 60 + 64 * row})
    page.evaluate("new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    table.click(position={"x": x, "y": 60 + 64 * row}, delay=60)


def card_name(page: Page) -> str:
    return page.locator(".st-key-card-name").inner_text().strip()


def save(page: Page, button: str) -> Path:
    """Press a download button, and give the file."""
    settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value.path()


def download(page: Page, button: str) -> Path:
    """Export from a ranking page."""
    unfold(page, "Export")
    file = save(page, button)
    fold(page)
    return file


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
