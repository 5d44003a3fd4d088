"""What a person does with either browser, and ways to see inside the extension."""

from pathlib import Path

from browser.locators import expect

EXTENSION = Path(__file__).parents[2] / "extension"


class Browser:
    """Each kind has a `tab`, a `panel`, and the few actions that it does in its own way."""

    def __init__(self, executable, profile, web, environment):
        self.executable, self.profile, self.web, self.environment = executable, profile, web, environment
        self.extension = EXTENSION
        self.errors = []

    def new_tab(self, url):
        self.tab = self.open_tab()
        self.read(url)
        return self.tab

    def spy(self):
        """Gives a function that lists the background's requests from now on: address, body and status."""
        self.in_background(
            """() => {
                const real = (self.realFetch ??= fetch);
                self.spied = [];
                self.fetch = async (url, options) => {
                    const response = await real(url, options);
                    self.spied.push([url, options.body ?? "", response.status]);
                    return response;
                };
            }"""
        )
        return lambda: self.in_background("self.spied")

    def pair(self, daemon):
        self.panel.get_by_label("wayside pair").fill(daemon.run("pair").strip())
        self.panel.get_by_label("wayside pair").press("Enter")
        expect(self.panel.get_by_label("wayside pair")).to_have_count(0)

    def read(self, url):
        """Goes to a page, and stays until the extension has done with it."""
        self.tab.goto(url)
        self.settle(url)

    def settle(self, url):
        def is_done():
            visit = self.stored("visit")
            if not visit or visit["page"]["url"] != url:
                return False
            if "read" in visit:
                return True
            view = self.view()
            is_this_page = view["site"] in url and bool(view["site"]) == url.startswith("http")
            return is_this_page and (view["verdict"] or {}).get("keep") == "nothing"

        self.until(is_done)

    def attention(self):
        """Milliseconds counted for the visit in progress."""
        self.call("connect")
        return self.stored("visit")["attention"]["total"]

    def stay(self, url):
        """Reads a page for long enough that it is no hop."""
        self.read(url)
        self.until(lambda: self.stored("visit")["queued"]["dwell"] >= 3)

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
