"""A real `attic serve` on a free loopback port."""

import http.client
import json
import subprocess
from contextlib import contextmanager

from tests.support import ATTIC

EXTENSION = "chrome-extension://" + "a" * 32


class Caller:
    def __init__(self, port):
        self.port = port
        self.token = None

    def raw(self, method, path, body=None, **headers):
        headers = {"x-attic-token": self.token, **headers}
        headers = {name.replace("_", "-"): value for name, value in headers.items() if value}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            data = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, data, headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "null"), response.headers
        finally:
            connection.close()

    def call(self, method, path, body=None, status=200, **headers):
        actual, reply, _ = self.raw(method, path, body, **headers)
        assert actual == status, reply
        assert status == 200 or (reply["ok"], type(reply["error"])) == (False, str)
        return reply

    def pair(self, **headers):
        self.token = self.call("GET", "/ping?pair=1", **headers)["token"]
        return self


class Companion(Caller):
    def __init__(self, process):
        self.process = process
        super().__init__(self.event()["port"])

    def event(self):
        return json.loads(self.process.stdout.readline())


@contextmanager
def serving(project, *arguments, port=0, command=(ATTIC, "serve")):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    line = [*command, "--json", "--port", str(port), *map(str, arguments)]
    with subprocess.Popen(line, cwd=project.path, encoding="utf-8", **pipes) as process:
        try:
            yield Companion(process)
        finally:
            process.terminate()
        assert process.stderr.read() == ""
