"""Fixtures for testing pages in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="module")  # Playwright's event loop must not outlive these tests
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip(f"No Chromium: none of {', '.join(BROWSERS)} is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*OFFLINE, "--disable-gpu"])


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens a page's bytes. The test fails on a script error, a dialog or a second request."""
    path, page, trouble = tmp_path / "page.html", browser.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent.url))

    def open_bytes(html):
        path.write_bytes(html)
        page.goto(path.as_uri())
        return page

    yield open_bytes
    page.close()
    assert trouble == []
