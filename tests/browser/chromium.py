"""Headless Chromium with the extension, driven by Playwright."""

import json
import time

from browser.driving import Browser
from waiting import PATIENCE, until

FROM_COMMAND_LINE, UNPACKED = 8, 4
STALLED = 8  # seconds
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
]


class Chromium(Browser):
    def __init__(self, playwright, *arguments):
        super().__init__(*arguments)
        self.playwright, self.context, self.installed = playwright, None, False

    def open_tab(self):
        return self.context.new_page()

    def open_behind(self, link):
        self.tab.get_by_role("link", name=link).click(modifiers=["ControlOrMeta"])

    def close_panel(self):
        with self.panel.expect_event("close"):
            self.panel.evaluate("setTimeout(() => window.close())")

    def open_private(self, url):
        """Gives a function that closes the window."""
        private = self.context.browser.new_context()
        private.new_page().goto(url)
        return private.close

    def pin(self):
        settings = self.context.new_page()
        settings.goto("chrome://extensions")
        change = {"extensionId": self.origin.rpartition("/")[2], "pinnedToToolbar": True}
        settings.evaluate("change => chrome.developerPrivate.updateExtensionConfiguration(change)", change)
        settings.close()

    def tabs(self):
        return [page for page in self.context.pages if not page.url.startswith(self.origin)]

    def start_and_restore(self):
        self.start("--restore-last-session")

    def in_background(self, script):
        return self.context.service_workers[0].evaluate(script)

    def flags(self):
        sites = f"MAP *.example 127.0.0.1:{self.web.port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        return [
            *OFFLINE,
            *[f"--load-extension={self.extension}"] * (not self.installed),
            f"--host-resolver-rules={sites}",
        ]

    def start(self, *arguments):
        self.context = self.playwright.chromium.launch_persistent_context(
            self.profile,
            executable_path=self.executable,
            headless=True,
            env=self.environment,
            no_viewport=True,
            ignore_default_args=["--disable-extensions", "--disable-back-forward-cache"],
            args=[*self.flags(), "--window-size=1280,900", *arguments],
        )
        self.context.set_default_timeout(PATIENCE * 1000)
        self.tab = self.context.pages[0]
        worker = self.until(lambda: self.context.service_workers)[0]
        self.origin = worker.url.removesuffix("/background/main.js")
        self.panel = self._open_panel()
        self._await_worker()

    def _await_worker(self):
        """Playwright can attach to a worker that is starting and leave it stalled before its first line."""
        deadline = time.monotonic() + STALLED
        self.until(lambda: self.stored("startedAt") or time.monotonic() > deadline)
        if not self.stored("startedAt"):
            self.stop_worker()
            self.until(lambda: self.view() and self.stored("startedAt"))

    def _open_panel(self):
        """The panel opens only from a gesture in a page of the extension."""
        opener = self.context.new_page()
        opener.goto(f"{self.origin}/manifest.json")
        opener.evaluate("chrome.windows.getCurrent().then(({id}) => chrome.sidePanel.open({windowId: id}))")
        panel = self.extension_page("panel/panel.html")
        opener.close()
        return panel

    def extension_page(self, path):
        page = self.until(lambda: [page for page in self.context.pages if page.url.endswith(path)])[0]
        page.on("pageerror", self.errors.append)
        return page

    def close(self):
        if self.context:
            self.context.close()
            self.context = None
            self._keep_installed()

    def _keep_installed(self):
        """As after "Load unpacked". With --load-extension, Chromium can stall on the pages it starts with."""
        file = self.profile / "Default" / "Preferences"
        preferences = json.loads(file.read_bytes())
        extensions = preferences.setdefault("extensions", {})
        extensions.setdefault("ui", {})["developer_mode"] = True
        for settings in extensions.get("settings", {}).values():
            if settings.get("location") == FROM_COMMAND_LINE:
                settings["location"] = UNPACKED
                self.installed = True
        file.write_text(json.dumps(preferences))

    def until(self, probe):
        # Playwright hears of new pages only while it is being called.
        return until(probe, lambda seconds: self.context.pages[0].wait_for_timeout(seconds * 1000))

    def popup(self):
        self.panel.evaluate("chrome.action.openPopup()")
        return self.extension_page("popup/popup.html")

    def stop_worker(self):
        session = self.context.new_cdp_session(self.tab)
        stopped = []
        session.on(
            "ServiceWorker.workerVersionUpdated",
            lambda event: stopped.extend(v for v in event["versions"] if v["runningStatus"] == "stopped"),
        )
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        self.until(lambda: stopped)
        session.detach()
