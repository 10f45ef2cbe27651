"""The language server, as an editor sees it."""

import json
import re
import subprocess
import threading
from pathlib import Path
from urllib.parse import unquote, urlparse

from harness import ABG, ROOT, CommandTest

ABLE = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {}},
    }
}
GAME = """\
game "G"
import grid

board square(3)
sides black, white
# Placed, and never moved.
piece stone
fn twice(x) = x + x # doubles

move place(p in empty) {
    let near = orthogonal(p)
    require all(q in near: q in empty) or twice(1) == 3
    for p in near { remove p }
    put my.stone on p
}
target loss when not can(place)
"""


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0"} | message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position(text, marked):
    """Returns the place of the `|` in an excerpt of the text."""
    before = text[: text.index(marked.replace("|", "")) + marked.index("|")]
    lines = re.split("\r\n|\r|\n", before)
    return {"line": len(lines) - 1, "character": units(lines[-1])}


def edited(text, edit):
    lines = text.splitlines(keepends=True) + [""]
    start, end = (
        2 * (units("".join(lines[: place["line"]])) + place["character"])
        for place in (edit["range"]["start"], edit["range"]["end"])
    )
    wide = text.encode("utf-16-le")
    return wide[:start].decode("utf-16-le") + edit["newText"] + wide[end:].decode("utf-16-le")


class EditorTest(CommandTest):
    def setUp(self):
        self.server = subprocess.Popen(
            [ABG, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        watchdog = threading.Timer(120, self.server.kill)
        watchdog.start()
        self.addCleanup(self.server.__exit__, None, None, None)
        self.addCleanup(watchdog.cancel)
        self.notices = []

    def send(self, data):
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def receive(self):
        length = int(re.fullmatch(rb"Content-Length: (\d+)\r\n", self.server.stdout.readline())[1])
        self.assertEqual(self.server.stdout.readline(), b"\r\n")
        return json.loads(self.server.stdout.read(length))

    def request(self, method, **params):
        self.send(framed({"id": "r", "method": method, "params": params}))
        while "id" not in (message := self.receive()):
            self.notices.append(message)
        return message["result"] if "result" in message else message["error"]["code"]

    def notify(self, method, **params):
        self.send(framed({"method": method, "params": params}))

    def open(self, text, name="my gäme.abg"):
        self.text = text
        self.uri = (self.folder.resolve() / name).as_uri()
        self.notices = []
        self.notify("textDocument/didOpen", textDocument={"uri": self.uri, "version": 1, "text": text})
        return self.uri

    def diagnostics(self, uri=None):
        while True:
            notice = (self.notices.pop(0) if self.notices else self.receive())["params"]
            if notice["uri"] == (uri or self.uri):
                return notice["diagnostics"]

    def ask(self, feature, marked, **params):
        place = {"position": position(self.text, marked)} if marked else {}
        return self.request(f"textDocument/{feature}", textDocument={"uri": self.uri}, **place, **params)


class Lifecycle(EditorTest):
    def test_the_order_of_messages(self):
        self.assertEqual(self.request("textDocument/hover"), -32002)
        self.assertTrue(self.request("initialize", capabilities={})["capabilities"]["hoverProvider"])
        self.assertEqual(self.request("initialize"), -32600)
        self.notify("$/cancelRequest", id=1)
        self.assertEqual(self.request("dance"), -32601)
        self.assertEqual(self.request("textDocument/hover"), -32602)
        self.open(GAME)
        self.assertEqual(self.ask("hover", "|twice(1)")["contents"]["kind"], "plaintext")
        self.assertIsNone(self.request("shutdown"))
        self.assertEqual(self.request("textDocument/hover"), -32600)
        self.notify("exit")
        self.assertEqual(self.server.wait(), 0)

    def test_malformed_messages(self):
        for byte in framed(b"{\xff").replace(b"Content-L", b"Content-Type: x\r\ncontent-l"):
            self.send(bytes([byte]))
        self.assertEqual(self.receive()["error"]["code"], -32700)
        self.send(framed(b"[1]") + framed({"id": 4, "result": None}) + framed({"method": "exit"}))
        self.assertEqual(self.receive()["error"]["code"], -32600)
        self.assertEqual(self.server.wait(), 1)

    def test_a_header_without_a_length_ends_it(self):
        self.send(b"Content-Length: -1\r\n\r\n")
        self.assertEqual(self.server.wait(), 1)


class Features(EditorTest):
    def setUp(self):
        super().setUp()
        self.request("initialize", capabilities=ABLE)

    def test_diagnostics_follow_edits_in_utf16_and_can_be_fixed(self):
        text = GAME.replace('"G"\n', '"😀é"; const c = nort\n').replace("\n", "\r\n")
        self.open(text)
        [problem] = self.diagnostics()
        self.assertEqual(problem["range"], {"start": position(text, "|nort"), "end": position(text, "nort|")})
        self.assertEqual((problem["code"], problem["severity"]), ("E0201", 1))
        [action] = self.ask("codeAction", None, range=problem["range"])
        [edit] = action["edit"]["changes"][self.uri]
        self.assertIn("c = north\r\n", edited(text, edit))
        changes = [{"range": edit["range"], "text": edit["newText"]}]
        self.notify("textDocument/didChange", textDocument={"uri": self.uri, "version": 2}, contentChanges=changes)
        self.assertEqual([found["severity"] for found in self.diagnostics()], [2])
        self.notify("textDocument/didClose", textDocument={"uri": self.uri})
        self.assertEqual(self.diagnostics(), [])

    def test_an_unsaved_library_counts_until_it_is_closed(self):
        self.write("mine.abg", "const size = 3")
        game = self.open(GAME.replace("grid", "grid, mine").replace("(3)", "(size)"))
        self.assertEqual(self.diagnostics(), [])
        self.assertEqual(self.ask("definition", "(s|ize)")["uri"], (self.folder.resolve() / "mine.abg").as_uri())
        library = self.open("\nconst size = tree", "mine.abg")
        self.assertEqual(self.diagnostics(), [])
        [problem] = self.diagnostics(game)
        self.assertIn("mine.abg:2: nothing is named `tree`", problem["message"])
        self.assertEqual(problem["relatedInformation"][0]["location"]["uri"], library)
        self.notify("textDocument/didClose", textDocument={"uri": library})
        self.assertEqual(self.diagnostics(game), [])

    def test_hover(self):
        self.open(GAME)
        expected = {
            "tw|ice(1)": "```abg\nfn twice(x) = x + x\n```\n\nIt gives a number.\n\ndoubles",
            "x + x|": "```abg\nx\n```\n\nIt is a number.",
            "in |near:": "```abg\nnear\n```\n\nIt is a set of points.",
        }
        for marked, value in expected.items():
            self.assertEqual(self.ask("hover", marked)["contents"]["value"], value)
        parts = {
            "|orthogonal": ("list of relations", "directions of a rook", "stdlib/grid.abg"), "my.|stone": ("Placed",),
            "p in |empty": ("a set", "neither piece"), "|target": ("Ends the game",), "gr|id": ("Boards of squares",),
        }
        for marked, words in parts.items():
            for word in words:
                self.assertIn(word, self.ask("hover", marked)["contents"]["value"])
        for marked in ("Pla|ced", "stone |on", '"|G"'):
            self.assertIsNone(self.ask("hover", marked))

    def test_definitions(self):
        self.open(GAME + "let place = 1\n")
        uses = {
            "remove |p": "for |p", "on |p": "place(|p", "orthogonal(|p": "place(|p", ": |q in": "all(|q",
            "my.sto|ne": "piece |stone", "can(|place": "move |place", "|twice(1)": "fn |twice",
        }
        for use, declaration in uses.items():
            location = self.ask("definition", use)
            self.assertEqual((location["uri"], location["range"]["start"]), (self.uri, position(GAME, declaration)))
        location = self.ask("definition", "|square")
        library = (ROOT / "stdlib/grid.abg").read_text()
        self.assertEqual(Path(unquote(urlparse(location["uri"]).path)).read_text(), library)
        self.assertEqual(location["range"]["start"], position(library, "fn |square"))
        self.assertEqual(self.ask("definition", "import |grid")["uri"], location["uri"])

    def labels(self, marked_text):
        self.open(marked_text.replace("|", ""))
        return {item["label"] for item in self.ask("completion", marked_text)}

    def test_completion_in_text_that_does_not_parse(self):
        unclosed = GAME.replace("    put my.stone on p\n}", "    if any(r in near: co|")
        self.assertLessEqual({"p", "near", "r", "count", "corners", "twice", "stone"}, self.labels(unclosed))
        self.assertFalse({"q", "x", "board"} & self.labels(unclosed))
        self.assertEqual(self.labels(GAME.replace("my.stone on p", "my.|")), {"stone", "pieces"})
        self.assertEqual(self.labels(GAME.replace("can(place)", "can(|")), {"place", "stone"})
        self.assertIn("hexagons", self.labels("import grid, |"))
        self.assertIn("in_check", self.labels('game "V" extends chess\nforbid in_|'))
        self.assertNotIn("bishop", self.labels('game "V" extends los_alamos\nstart { put my.|'))

    def test_completion_knows_what_may_begin_where(self):
        self.assertEqual({"target", "piece", "put", "empty"} & self.labels(GAME + "|"), {"target", "piece"})
        self.assertEqual({"captures", "put"} & self.labels(GAME + "piece rook {\n    ca|"), {"captures"})
        self.assertEqual({"perft", "put"} & self.labels(GAME + 'test "t" {\n    |\n}'), {"perft"})
        for text in ("# a comment|", 'game "a |b"', "const c = 1..|"):
            self.assertEqual(self.labels(text), set())

    def test_formatting(self):
        for end in ("\n", "\r\n"):
            tidy = GAME.replace('"G"', '"😀"').replace("\n", end)
            self.open(tidy.replace("import grid", "import   grid").replace("    put", "put").rstrip())
            [edit] = self.ask("formatting", None)
            self.assertEqual(edited(self.text, edit), tidy)
        self.open(GAME)
        self.assertEqual(self.ask("formatting", None), [])
        self.open("move (")
        self.assertIsNone(self.ask("formatting", None))

    def test_outline(self):
        self.open(GAME)
        names = [symbol["name"] for symbol in self.ask("documentSymbol", None)]
        self.assertEqual(names, ["black", "white", "stone", "twice", "place"])
