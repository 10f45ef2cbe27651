#!/usr/bin/env python3
"""Prints the time from saving a game's file until the page shows the position again, for some large games."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "commands"))

from browser import Browser  # noqa: E402
from harness import ROOT  # noqa: E402
from server import Server  # noqa: E402

GAMES = [("chess/chess.abg", "e4 e5 Nf3 Nc6"), ("territory/go.abg", "d4 q16 q4 d16")]
SAVES = 7
WATCH = """new MutationObserver(() => { window.shown = Date.now(); })
    .observe(document.getElementById("status"), {childList: true})"""


def delay_of_a_save(browser, path, text):
    browser.run("window.shown = 0")
    saved = time.time()
    path.write_text(text, encoding="utf-8")
    browser.wait(lambda: browser.run("return window.shown") > 0)
    return browser.run("return window.shown") / 1000 - saved


def measure(browser, path, moves):
    text = path.read_text(encoding="utf-8")
    server = Server(path, "--moves", moves)
    try:
        browser.visit(server.url)
        browser.wait_for("#status", " to ")
        browser.run(WATCH)
        return [delay_of_a_save(browser, path, f"{text}# {number}\n") for number in range(SAVES)]
    finally:
        server.stop()


def main():
    browser = Browser()
    try:
        with tempfile.TemporaryDirectory() as folder:
            for name, moves in GAMES:
                path = Path(folder, Path(name).name)
                path.write_bytes((ROOT / "examples" / name).read_bytes())
                delays = measure(browser, path, moves)
                print(f"{path.stem}: median {statistics.median(delays):.2f} s, longest {max(delays):.2f} s")
    finally:
        browser.close()


if __name__ == "__main__":
    main()
