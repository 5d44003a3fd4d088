import json
import subprocess
from http.client import HTTPConnection

from browser.daemon import WAYSIDE, Daemon


class Product(Daemon):
    def attempt(self, *arguments, given=None):
        command = [*WAYSIDE, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, input=given, capture_output=True, encoding="utf-8"
        )

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def request(self, method, path, body=None, **headers):
        """The status and the decoded answer. A header of None is left out."""
        if not hasattr(self, "token"):
            self.token = self.run("token").strip()
        headers = {"Authorization": f"Bearer {self.token}"} | headers
        connection = HTTPConnection("127.0.0.1", self.port)
        try:
            data = body if isinstance(body, bytes | None) else json.dumps(body)
            connection.request(method, path, data, {name: value for name, value in headers.items() if value})
            response = connection.getresponse()
            return response.status, json.load(response)
        finally:
            connection.close()

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.home.iterdir())
