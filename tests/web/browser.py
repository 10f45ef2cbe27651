"""Drives headless Chromium through chromedriver, by the WebDriver protocol."""

import base64
import json
import re
import subprocess
import time
import urllib.error
import urllib.request

ENTER, ESCAPE, LEFT, UP, RIGHT, DOWN = "\ue007", "\ue00c", "\ue012", "\ue013", "\ue014", "\ue015"

# As root, which CI is, Chromium starts only without its sandbox. The rest keeps it off the network.
FLAGS = ["--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server",
         "--disable-background-networking", "--disable-component-update", "--force-prefers-reduced-motion",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


class Browser:
    def __init__(self, width=1280, height=800):
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, encoding="utf-8")
        ports = (re.search(r"successfully on port (\d+)", line) for line in self.driver.stdout)
        self.url = f"http://127.0.0.1:{next(filter(None, ports))[1]}/session"
        wanted = {"goog:chromeOptions": {"args": FLAGS}, "goog:loggingPrefs": {"browser": "WARNING"},
                  "timeouts": {"script": 120000}}
        self.url += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        self.resize(width, height)

    def close(self):
        try:
            self.call("", method="DELETE")
        finally:
            self.driver.terminate()
            self.driver.communicate()

    def call(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        try:
            with self.opener.open(urllib.request.Request(self.url + path, data, method=method), timeout=180) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as error:
            raise RuntimeError(json.load(error)["value"]["message"]) from None

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("/goog/cdp/execute", {"cmd": "Emulation.setDeviceMetricsOverride", "params": size})

    def visit(self, url):
        self.call("/url", {"url": url})

    def run(self, script, *arguments):
        return self.call("/execute/sync", {"script": script, "args": arguments})

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)

    def wait(self, probe, wanted=True, seconds=60):
        deadline = time.monotonic() + seconds
        while (found := probe()) != wanted:
            if time.monotonic() > deadline:
                raise AssertionError(f"found {found!r}, and waited for {wanted!r}; the log has {self.log()}")
            time.sleep(0.03)

    def wait_for(self, selector, text=""):
        self.wait(lambda: any(text in found for found in self.texts(selector)) or self.texts(selector))

    def centre(self, selector, index=0):
        box = self.run("const e = document.querySelectorAll(arguments[0])[arguments[1]];"
                       "e.scrollIntoView({block: 'nearest'}); return e.getBoundingClientRect()", selector, index)
        return {"type": "pointerMove", "duration": 0,
                "x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}

    def press(self, *places):
        """Presses the mouse at the first place, and lets go at the last."""
        steps = [places[0], {"type": "pointerDown", "button": 0}, *places[1:], {"type": "pointerUp", "button": 0}]
        self.call("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]})

    def click(self, selector, index=0):
        self.press(self.centre(selector, index))

    def type(self, keys):
        steps = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": steps}]})

    def choose(self, selector, value):
        self.run("const e = document.querySelector(arguments[0]); e.value = arguments[1];"
                 "e.dispatchEvent(new Event('change'))", selector, value)

    def log(self):
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})]

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot"))
