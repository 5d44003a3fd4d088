"""Headless Chromium with the extension, driven as a person would, with ways to see inside it."""

import json
from pathlib import Path

from playwright.sync_api import expect

from waiting import PATIENCE, until

EXTENSION = Path(__file__).parents[2] / "extension"
FROM_COMMAND_LINE, UNPACKED = 8, 4
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
]


class Chromium:
    def __init__(self, playwright, executable, profile, web, environment):
        self.environment = environment
        self.playwright, self.executable, self.profile, self.web = playwright, executable, profile, web
        self.errors = []
        self.loading = [f"--load-extension={EXTENSION}"]
        self.context = None

    def flags(self):
        sites = f"MAP *.example 127.0.0.1:{self.web.port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        return [*OFFLINE, *self.loading, f"--host-resolver-rules={sites}"]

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
        self.until(lambda: self.stored("startedAt"))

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
                self.loading = []
        file.write_text(json.dumps(preferences))

    def until(self, probe):
        # Playwright hears of new pages only while it is being called.
        return until(probe, lambda seconds: self.context.pages[0].wait_for_timeout(seconds * 1000))

    def pair(self, daemon):
        self.panel.get_by_label("wayside pair").fill(daemon.run("pair").strip())
        self.panel.keyboard.press("Enter")
        expect(self.panel.get_by_label("wayside pair")).to_have_count(0)

    def popup(self):
        self.panel.evaluate("chrome.action.openPopup()")
        return self.extension_page("popup/popup.html")

    def read(self, url):
        """Goes to a page, and stays until the extension has done with it."""
        self.tab.goto(url)
        self.settle(url)

    def settle(self, url):
        def is_done():
            visit = self.stored("visit")
            if not visit or visit["page"]["url"] != url:
                return False
            return "read" in visit or (self.view()["verdict"] or {}).get("keep") == "nothing"

        self.until(is_done)

    def attention(self):
        """Milliseconds counted for the visit in progress."""
        self.call("connect")
        return self.stored("visit")["attention"]["total"]

    def stay(self, url):
        """Reads a page for long enough that it is no hop."""
        self.read(url)
        self.until(lambda: self.stored("visit")["queued"]["dwell"] >= 3)

    def new_tab(self, url):
        self.tab = self.context.new_page()
        self.read(url)
        return self.tab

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

    def call(self, command, **request):
        return self.panel.evaluate(
            """async ([command, request]) => {
                const {call, windowId} = await import("/ui/client.js");
                return call(command, {windowId, ...request});
            }""",
            [command, request],
        )

    def view(self):
        return self.call("view")

    def stored(self, key):
        return self.panel.evaluate("async key => (await chrome.storage.session.get(key))[key]", key)

    def queue(self):
        batch = self.panel.evaluate("import('/background/queue.js').then(queue => queue.nextBatch())")
        return [queued["entry"] for queued in batch]

    def delivered(self):
        self.until(lambda: not self.queue())

    def badge(self):
        return self.panel.evaluate(
            """async () => {
                const [tab] = await chrome.tabs.query({active: true, currentWindow: true});
                return chrome.action.getBadgeText({tabId: tab.id});
            }"""
        )
