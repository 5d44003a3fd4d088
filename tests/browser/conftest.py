import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from browser.chromium import Chromium
from browser.web import Web
from product import Product
from waiting import PATIENCE


@pytest.fixture(scope="session")
def executable():
    # Branded Chrome ignores --load-extension.
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found:
        give_up = pytest.fail if os.environ.get("WAYSIDE_REQUIRE_BROWSER") else pytest.skip
        give_up("Chromium is not on PATH, so the browser tests cannot run")
    return found


@pytest.fixture(scope="module")
def web():
    web = Web()
    yield web
    web.close()


@pytest.fixture(scope="module")
def playwright():
    """Its event loop would get in the way of other tests' loops, so it ends with the module."""
    expect.set_options(timeout=PATIENCE * 1000)
    with pytest.MonkeyPatch.context() as patch:
        # Without this, Playwright does not see the side panel or the popup.
        patch.setenv("PW_CHROMIUM_ATTACH_TO_OTHER", "1")
        with sync_playwright() as playwright:
            yield playwright


@pytest.fixture(scope="module")
def launch(playwright, executable, web, tmp_path_factory):
    """Gives a running daemon and a browser, not yet paired, each on a new profile."""

    @contextmanager
    def launch():
        folder = tmp_path_factory.mktemp("browser")
        daemon = Product(folder / "wayside")
        browser = Chromium(playwright, executable, folder / "chromium", web, daemon.environment)
        try:
            daemon.start()
            browser.start()
            yield browser, daemon
        finally:
            daemon.kill()
            browser.close()
        assert browser.errors == []

    return launch


@pytest.fixture(scope="module")
def paired(launch):
    """One pair for a whole module, since starting is slow. Each test keeps to sites of its own."""
    with launch() as (browser, daemon):
        browser.pair(daemon)
        yield browser, daemon


@pytest.fixture
def daemon(paired):
    return paired[1]


@pytest.fixture
def browser(paired):
    """The paired browser, on a blank tab."""
    browser = paired[0]
    earlier = [page for page in browser.context.pages if page is not browser.panel]
    browser.tab = browser.context.new_page()
    for page in earlier:
        page.close()
    return browser
