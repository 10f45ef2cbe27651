"""Starts `abg serve` on a free port, and calls it."""

import http.client
import json
import signal
import subprocess
from urllib.parse import urlsplit

from harness import ABG


class Server:
    def __init__(self, *arguments, program=ABG):
        call = [str(program), "serve", *map(str, arguments), "--port", "0", "--json"]
        self.process = subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
        line = self.process.stdout.readline()
        if '"url"' not in line:
            raise RuntimeError(line + self.process.communicate()[1])
        self.url = json.loads(line)["url"]
        self.port = urlsplit(self.url).port

    def stop(self):
        """Ends it as a user would, and fails unless it then ends cleanly."""
        self.process.send_signal(signal.SIGTERM)
        try:
            rest, errors = self.process.communicate(timeout=120)
        finally:
            self.process.kill()
        assert (self.process.returncode, rest) == (0, ""), errors

    def open(self, path, body=None, method=None, headers=None):
        """Returns the response, unread. A body that is not bytes is sent as JSON."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        sent = {"Content-Type": "application/json", "Connection": "close"} | (headers or {})
        connection.request(method or ("GET" if body is None else "POST"), path, data, sent)
        return connection.getresponse()

    def call(self, path, body=None, **options):
        """Returns the status and the last line of JSON."""
        with self.open(path, body, **options) as response:
            return response.status, json.loads(response.read().splitlines()[-1])

    def site(self):
        return self.call("/api/game")[1]

    def ask(self, verb, **question):
        status, event = self.call(f"/api/ask/{verb}", question)
        assert status == 200, event
        return event["answer"]
