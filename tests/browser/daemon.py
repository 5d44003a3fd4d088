"""The real daemon and command line, on a profile of their own."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from browser.waiting import PATIENCE, until

WAYSIDE = [str(Path(sys.executable).with_name("wayside"))]


class Daemon:
    def __init__(self, home):
        self.home = home
        home.mkdir(mode=0o700)
        (home / "settings.toml").write_text('model = ""\n')
        self.environment = os.environ | {"WAYSIDE_HOME": str(home)}
        self.process = None
        # The port must outlast a restart, because the extension has it from the pairing code.
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self):
        self.process = subprocess.Popen([*WAYSIDE, "serve", "--port", str(self.port)], env=self.environment)
        until(self._listens)

    def _listens(self):
        assert self.process.poll() is None, "the daemon has exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def run(self, *arguments):
        command = [*WAYSIDE, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.environment,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
            timeout=PATIENCE,
        ).stdout

    def log(self):
        """Every entry that has been acknowledged."""
        until(lambda: json.loads(self.run("status", "--json"))["pending"] == 0)
        return [json.loads(line) for line in self.run("export").splitlines()]

    def visits(self, prefix=""):
        return [entry for entry in self.log() if "url" in entry and entry["url"].startswith(prefix)]

    def learn(self, entries):
        log = self.home.with_name("history.jsonl")
        log.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
        self.run("import", log)
