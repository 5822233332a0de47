"""Start the dashboard and drive it in Chromium. The browser tests use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

WHOTOASK = (sys.executable, "-m", "cli.main")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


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


def settle(page: Page) -> None:
    """Wait until the page has finished running, and fail if it crashed."""
    for _ in range(2):  # a run may start just after the first look
        page.wait_for_timeout(200)
        page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]", state="attached")
    crashes = page.get_by_test_id("stException").all_inner_texts()
    if crashes:
        raise RuntimeError(crashes[0])


def visit(page: Page, name: str) -> None:
    """Go to a page by its name in the navigation."""
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    settle(page)


def upload(page: Page, file: Path) -> None:
    """Start a project from a file, taking the guessed columns."""
    visit(page, "People")
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Start a project with these people").click()
    page.get_by_text("Your list is ready").wait_for()


def type_in(page: Page, label: str, text: str) -> None:
    settle(page)
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def nudge(page: Page, slider: str, key: str) -> None:
    """Move a slider with the keyboard."""
    page.get_by_role("slider", name=slider).press(key)
    page.wait_for_timeout(300)  # Streamlit waits for more keys
    settle(page)


def table_names(page: Page) -> list[str]:
    """The names in the visible rows of the ranked table, from what it tells a screen reader."""
    page.wait_for_timeout(400)  # which lags behind what is drawn
    return page.locator(".st-key-ranked td[aria-colindex='2']").all_text_contents()


def click_row(page: Page, row: int) -> None:
    press_row(page, row)
    settle(page)


def press_row(page: Page, row: int, x: int = 130) -> None:
    """Point at a row of the ranked table and click, at a human's pace."""
    table = page.locator(".st-key-ranked .dvn-scroller")
    table.hover(position={"x": x, "y": 60 + 64 * row})
    page.wait_for_timeout(100)
    table.click(position={"x": x, "y": 60 + 64 * row}, delay=60)


def card_name(page: Page) -> str:
    return page.locator(".st-key-card-name").inner_text().strip()


def download(page: Page, button: str) -> Path:
    """Export the short list."""
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name=button).wait_for(state="hidden")
    return started.value.path()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
