import os
import shutil
from contextlib import closing, contextmanager
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from browser.chromium import Chromium
from browser.firefox import Firefox
from browser.web import Web
from product import Product
from waiting import PATIENCE

# Branded Chrome ignores --load-extension, and release Firefox takes no unsigned package.
PROGRAMS = {
    "chromium": ["chromium", "chromium-browser"],
    "firefox": ["firefox-esr", "firefox-developer-edition"],
}


@pytest.fixture(scope="module", params=PROGRAMS)
def make_browser(request):
    """Takes a profile folder, the web and an environment."""
    executable = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if not executable:
        give_up = pytest.fail if os.environ.get("WAYSIDE_REQUIRE_BROWSER") else pytest.skip
        give_up(f"{PROGRAMS[request.param][0]} is not on PATH, so its browser tests cannot run")
    if request.param == "firefox":
        yield partial(Firefox, executable)
        return
    expect.set_options(timeout=PATIENCE * 1000)
    # Playwright's event loop would get in the way of other tests' loops, so it ends with the module.
    with pytest.MonkeyPatch.context() as patch:
        # Without this, Playwright does not see the side panel or the popup.
        patch.setenv("PW_CHROMIUM_ATTACH_TO_OTHER", "1")
        with sync_playwright() as playwright:
            yield partial(Chromium, playwright, executable)


@pytest.fixture(scope="module")
def web():
    web = Web()
    yield web
    web.close()


@pytest.fixture(scope="module")
def launch(make_browser, web, tmp_path_factory):
    """Gives a running daemon and a browser, not yet paired, each on a new profile."""

    @contextmanager
    def launch(prepare=lambda daemon: None):
        folder = tmp_path_factory.mktemp("browser")
        daemon = Product(folder / "wayside")
        try:
            prepare(daemon)
            daemon.start()
            with closing(make_browser(folder / "browser", web, daemon.environment)) as browser:
                browser.start()
                yield browser, daemon
        finally:
            daemon.kill()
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
    earlier = browser.tabs()
    browser.tab = browser.open_tab()
    for page in earlier:
        page.close()
    return browser
