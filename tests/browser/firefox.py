"""Headless Firefox with the extension's package, driven from its own interface through Marionette."""

import json
import re
import socket
import subprocess
import time
from pathlib import Path
from runpy import run_path
from urllib.parse import quote

from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette

from browser.driving import Browser
from browser.locators import Locator
from waiting import PATIENCE, until
from wayside.install.extension import firefox_id

PACKAGE = run_path(Path(__file__).parents[2] / "scripts/package_extension.py")["package"]
PREFERENCES = {
    "xpinstall.signatures.required": False,
    # Every host is the test's server, so nothing leaves the machine.
    "network.dns.forceResolve": "127.0.0.1",
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.security.https_first": False,
    "dom.security.https_first_schemeless": False,
    "dom.push.connection.enabled": False,
    "app.normandy.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.safebrowsing.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.newtab.preload": False,
    "browser.ml.enable": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.openPopupWithoutUserGesture.enabled": True,
}
# Runs in a page's process. The debugger evaluates as the page would, whatever its content security policy.
EVALUATOR = """{
    const [id, source] = ARGUMENTS;
    const send = outcome => sendAsyncMessage(id, outcome);
    try {
        const system = Services.scriptSecurityManager.getSystemPrincipal();
        const tools = Cu.Sandbox(system, {freshCompartment: true});
        ChromeUtils.importESModule("resource://gre/modules/jsdebugger.sys.mjs").addDebuggerToGlobal(tools);
        const [inspector, gesture] = [new tools.Debugger(), content.windowUtils.setHandlingUserInput(true)];
        content.document.notifyUserGestureActivation();
        const promise = inspector.addDebuggee(content).executeInGlobal(source).return.unsafeDereference();
        inspector.removeAllDebuggees();
        gesture.destruct();
        Promise.resolve(promise).then(send);
    } catch (error) {
        send(JSON.stringify({error: String(error)}));
    }
}"""
ID = json.dumps(firefox_id())
EXTENSION = f"WebExtensionPolicy.getByID({ID}).extension"


def view(kind):
    return f"[...{EXTENSION}.views].find(view => view.viewType === '{kind}')?.xulBrowser"


class Page:
    """A tab, the sidebar or the popup. `frame` is the script that finds its <browser> element."""

    def __init__(self, firefox, frame):
        self.firefox, self.frame = firefox, frame

    def __getattr__(self, name):
        return getattr(Locator(self), name)

    def evaluate(self, script, argument=None, patience=PATIENCE - 1):
        """Gives None if the page has not answered in time, as when it was replaced meanwhile."""
        source = f"""(async () => {{
            const value = ({script});
            return typeof value === "function" ? value({json.dumps(argument)}) : value;
        }})().then(value => ({{value}}), error => ({{error: String(error)}})).then(JSON.stringify)"""
        name = f"wayside:{time.monotonic_ns()}"
        code = "data:," + quote(EVALUATOR.replace("ARGUMENTS", json.dumps([name, source])))
        outcome = self.firefox.chrome(
            f"""const messages = ({self.frame}).messageManager;
            return new Promise(resolve => {{
                Services.mm.addMessageListener(args[0], message => resolve(message.data));
                messages.addMessageListener(args[0], message => resolve(message.data));
                window.setTimeout(resolve, args[2], "{{}}");
                messages.loadFrameScript(args[1], false);
            }})""",
            name,
            code,
            patience * 1000,
        )
        outcome = json.loads(outcome)
        assert "error" not in outcome, outcome
        return outcome.get("value")

    @property
    def url(self):
        return self.firefox.chrome(f"return {self.frame}.currentURI.spec")

    def title(self):
        return self.evaluate("document.title")

    def _load(self, action, *arguments):
        document = f"{self.frame}.browsingContext.currentWindowGlobal?.innerWindowId"
        before = self.firefox.chrome(f"const before = {document}; {action}; return before", *arguments)
        loaded = f"return {document} !== args[0] && !{self.frame}.webProgress.isLoadingDocument"
        until(lambda: self.firefox.chrome(loaded, before))

    def goto(self, url):
        system = "{triggeringPrincipal: Services.scriptSecurityManager.getSystemPrincipal()}"
        self._load(f"{self.frame}.fixupAndLoadURIString(args[0], {system})", url)

    def reload(self):
        self._load(f"{self.frame}.reload()")

    def wait_for_url(self, url):
        until(lambda: self.url == url)

    def bring_to_front(self):
        self.firefox.chrome(f"gBrowser.selectedTab = gBrowser.getTabForBrowser({self.frame})")

    def close(self):
        if self.frame == view("popup"):
            self.firefox.chrome(f"({self.frame})?.closest('panel').hidePopup()")
            until(lambda: self.firefox.chrome(f"return !{self.frame}"))
        else:
            self.firefox.chrome(f"gBrowser.removeTab(gBrowser.getTabForBrowser({self.frame}))")


class Firefox(Browser):
    process = None
    until = staticmethod(until)

    def start(self, **preferences):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        ports = {
            "marionette.port": port,
            "network.socket.forcePort": f"80={self.web.port};443={self.web.port}",
        }
        chosen = PREFERENCES | ports | {"browser.startup.page": 0} | preferences
        self.profile.mkdir(parents=True, exist_ok=True)
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in chosen.items())
        (self.profile / "user.js").write_text("".join(lines))
        flags = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote"]
        self.process = subprocess.Popen(
            [self.executable, *flags, "--profile", self.profile],
            env=self.environment | {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.session = Marionette("127.0.0.1", port=port)
        self.session.start_session(timeout=PATIENCE)
        self.session.timeout.script = PATIENCE
        self.session.set_context("chrome")
        # A headless Firefox has no keyboard, and would call its user idle.
        self.chrome("""const idle = Cc["@mozilla.org/widget/useridleservice;1"]
                .getService(Ci.nsIUserIdleServiceInternal);
            idle.resetIdleTimeOut(0);
            window.setInterval(() => idle.resetIdleTimeOut(0), 1000)""")
        if not (self.profile / "extensions" / f"{firefox_id()}.xpi").exists():
            Addons(self.session).install(str(PACKAGE("firefox", self.profile)))
        self.tab = self.tabs()[-1]
        self.panel = self._open_panel()
        self.until(lambda: self.stored("startedAt"))

    def start_and_restore(self):
        self.start(**{"browser.startup.page": 3})

    def chrome(self, script, *arguments):
        """Runs the body of an async function in the browser's window."""
        wrapped = f"const args = arguments; return (async () => {{ {script} }})()"
        return self.session.execute_script(wrapped, arguments, sandbox=None)

    def _open_panel(self):
        name = f"[...SidebarController.sidebars].find(([, each]) => each.extensionId === {ID})?.[0]"
        until(lambda: self.chrome(f"return {name}"))
        self.chrome(f"await SidebarController.show({name})")
        return self.extension_page("panel/panel.html")

    def extension_page(self, path):
        page = Page(self, view("popup" if "popup" in path else "sidebar"))
        until(lambda: self.chrome(f"return Boolean({page.frame})"))
        until(lambda: page.evaluate("Boolean(document.querySelector('main')?.children.length)", patience=2))
        return page

    def popup(self):
        self.panel.evaluate("chrome.action.openPopup()")
        return self.extension_page("popup/popup.html")

    def tabs(self):
        numbers = self.chrome("return gBrowser.browsers.map(each => each.browserId)")
        return [Page(self, f"gBrowser.browsers.find(each => each.browserId === {n})") for n in numbers]

    def open_tab(self):
        self.chrome("gBrowser.selectedTab = gBrowser.addTrustedTab('about:blank')")
        # No person could navigate before the blank page has loaded.
        until(lambda: self.chrome("return !gBrowser.selectedBrowser.webProgress.isLoadingDocument"))
        self.view()
        return self.tabs()[-1]

    def open_behind(self, link):
        self.chrome("Services.prefs.setBoolPref('browser.tabs.loadDivertedInBackground', true)")
        self.tab.get_by_role("link", name=link).each("{ it.target = '_blank'; it.click() }")

    def pin(self):
        widget = re.sub(r"[^a-z0-9_-]", "_", firefox_id()) + "-browser-action"
        self.chrome("CustomizableUI.addWidgetToArea(args[0], 'nav-bar')", widget)

    def close_panel(self):
        self.chrome("SidebarController.hide()")
        until(lambda: self.chrome(f"return !{self.panel.frame}"))

    def open_private(self, url):
        """Gives a function that closes the window."""
        self.chrome("openTrustedLinkIn(args[0], 'window', {private: true})", url)
        until(lambda: url in self.web.requested)
        private = "[...Services.wm.getEnumerator('navigator:browser')].find(each => each !== window)"
        return lambda: self.chrome(f"{private}.close(); window.focus()")

    def in_background(self, script):
        self.chrome(f"await {EXTENSION}.wakeupBackground()")
        return Page(self, view("background")).evaluate(script)

    def stop_worker(self):
        self.chrome(f"await {EXTENSION}.terminateBackground({{disableResetIdleForTest: true}})")

    def close(self):
        if self.process:
            try:
                self.session._send_message("Marionette:Quit", {"flags": ["eAttemptQuit"]})
                self.process.wait(PATIENCE)
            finally:
                self.process.kill()
                self.process = None
                self.session.client.close()
                self.session.session = None
