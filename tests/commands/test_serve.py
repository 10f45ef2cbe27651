"""The API of `serve`, and display hints. tests/web has the page's own tests."""

import json
import os
import socket
import time
from pathlib import Path

from harness import CommandTest, abg
from server import Server

GAME = """game "Row"
param length in 2..6 = 4
param note = "none"
board lattice(length)
sides left, right
piece mark "X/O"
move place(p in empty) { put my.mark on p }
target loss when stuck
"""


class ServeTest(CommandTest):
    def serve(self, *arguments, **options):
        server = Server(*arguments, "--engine", "interp", "--threads", 1, **options)
        self.addCleanup(server.stop)
        return server

    def events(self, server, verb, **question):
        response = server.open(f"/api/ask/{verb}", question)
        self.addCleanup(response.close)
        return (json.loads(line) for line in response if line.strip())


class Guards(ServeTest):
    def test_only_its_own_page_may_call(self):
        server = self.serve("tic_tac_toe")
        own = f"localhost:{server.port}"
        for status, headers in [
            (200, {"Host": own, "Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"}),
            (403, {"Host": "example.invalid"}),
            (403, {"Host": "localhost.example.invalid"}),
            (403, {"Host": f"{own}.example.invalid"}),
            (403, {"Host": own, "Origin": "http://example.invalid"}),
            (403, {"Host": own, "Origin": f"http://{own}0"}),
            (403, {"Origin": "null"}),
            (403, {"Sec-Fetch-Site": "cross-site"}),
        ]:
            self.assertEqual(server.call("/api/game", headers=headers)[0], status, headers)
        self.assertEqual(server.call("/api/ask/view", {}, headers={"Content-Type": "text/plain"})[0], 415)
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [each[1] for each in sockets if each[1].endswith(f":{server.port:04X}") and each[3] == "0A"]
        self.assertEqual(listening, [f"0100007F:{server.port:04X}"])

    def test_no_request_names_a_file(self):
        game = self.write("row.abg", GAME)
        server = self.serve(game)
        with server.open("/") as page:
            self.assertIn(b"main.js", page.read())
            self.assertIn("default-src 'self'", page.headers["Content-Security-Policy"])
        for path in [str(game), f"/..{game}", "/tools/../main.js", "/%2e%2e/row.abg", "/tools"]:
            self.assertEqual(server.call(path)[0], 404, path)
        for option in ["svg", "save", "record", "each", "certificate"]:
            for verb in ["show", "solve"]:
                self.assertEqual(server.call(f"/api/ask/{verb}", {option: str(self.folder / "out")})[0], 400)
        self.assertEqual(server.call("/api/ask/solve", {"via": f"any:certificate={game}"})[0], 400)
        self.assertEqual(server.call("/api/ask/learn", {})[0], 404)
        self.assertEqual(server.call("/api/params", {"note": str(game)})[0], 400)
        self.assertEqual(os.listdir(self.folder), ["row.abg"])

    def test_a_wrong_request_is_told_what_is_wrong(self):
        server = self.serve("tic_tac_toe")
        for status, words, path, body in [
            (400, "JSON object", "ask/view", b"{"),
            (400, "JSON object", "ask/view", []),
            (400, "list of strings", "ask/view", {"moves": [1]}),
            (400, "must be a string", "ask/view", {"position": 1}),
            (400, "needs `move`", "ask/why", {}),
            (400, "needs --from", "ask/reach", {}),
            (400, "seconds above 0", "ask/solve", {"time": -1}),
            (400, "no agent", "ask/best", {"agent": "mcts:threads=4000"}),
            (400, "`task`", "cancel", {}),
            (405, "POST", "ask/view", None),
            (405, "GET", "game", {}),
            (413, "8 MiB", "ask/view", b" " * (9 << 20)),
        ]:
            found, answer = server.call(f"/api/{path}", body)
            self.assertEqual(found, status, answer)
            self.assertIn(words, answer["error"])
        self.assertIn("move 2: `b2` is illegal", server.ask("solve", moves=["b2", "b2"])["error"])

    def test_what_keeps_it_from_starting(self):
        self.assertIn("no_such_game", self.refusal("serve", "no_such_game"))
        self.assertIn("--as", self.refusal("serve", "nim", "--as", "third", status=2))
        self.assertIn("--record", self.refusal("serve", "nim", "--at", 1, status=2))
        self.assertIn("illegal", self.refusal("serve", "nim", "--moves", "take(1,9)"))
        with socket.create_server(("127.0.0.1", 0)) as taken:
            self.assertIn("--port", self.refusal("serve", "nim", "--port", taken.getsockname()[1]))


class Answers(ServeTest):
    def test_a_view_of_a_turn_of_several_steps(self):
        server = self.serve("amazons", "--moves", "d1-d7")
        self.assertEqual(server.site()["start"], {"position": None, "moves": ["d1-d7"]})
        view = server.ask("view", moves=["d1d7/g7", "j7-h5", "a1-a2", "h6"])
        self.assertEqual([(step["move"], step["side"], step["ends_turn"]) for step in view["line"]],
                         [("d1-d7", "white", False), ("g7", "white", True), ("j7-h5", "black", False)])
        self.assertIn("`a1-a2` is illegal", view["refusal"])
        self.assertIn({"kind": "arrow", "side": None, "point": "g7"}, view["pieces"])
        self.assertIn(["j7"], [move["points"] for move in view["moves"]])

    def test_a_move_without_points_is_tied_to_a_counter(self):
        view = self.serve("kalah").ask("view", moves=["1"])
        self.assertEqual(view["variables"][0]["values"], [0, 5, 5, 5, 5, 4] + [4] * 6)
        self.assertEqual({move["move"]: move["counter"] for move in view["moves"]},
                         {str(n): {"variable": "house", "element": 5 + n, "value": 0} for n in range(1, 7)})

    def test_verbs_answer_as_on_the_command_line(self):
        server = self.serve("air_combat_2d")
        printed = self.answer("zones", "air_combat_2d", "--moves", "88-77", "--limit", 20, "--region", 77)
        self.assertEqual(server.ask("zones", moves=["88-77"], limit=20, region="77")["zones"], printed["zones"])
        self.assertEqual(server.ask("why", move="88-66"), self.answer("why", "air_combat_2d", "88-66"))
        self.assertEqual(server.ask("reach", **{"from": "36"}), {"steps": [["37"], ["38"]], "captures": ["27", "47"]})

    def test_an_image_follows_its_source(self):
        server = self.serve("jam")
        self.assertEqual(server.site()["game"]["mappings"][0]["game"]["title"], "Tic-tac-toe")
        image = server.ask("image", moves=["r4", "r7"], via="as_tic_tac_toe")
        self.assertEqual(image["position"], "x: mark b2; o: mark a3; turn x")

    def test_a_graph_is_linked_by_its_moves(self):
        links = self.serve("mu_torere").site()["game"]["board"]["links"]
        self.assertEqual(len(set(map(frozenset, zip(links[::2], links[1::2])))), 16)

    def test_a_long_search_streams_and_can_be_cancelled(self):
        server = self.serve("go", "-D", "size=9")
        self.assertIsNotNone(server.ask("best", agent="strategic", nodes=50)["move"])
        events = self.events(server, "avoid", position="black: stone e5; white: stone e6; turn black",
                             goal="capture(e5)", time=1000)
        task = next(events)["task"]
        partial = next(event for event in events if event["event"] == "partial")
        self.assertEqual(len(partial["answer"]["candidates"]), 80)
        self.assertEqual(server.ask("moves", moves=["pass"])["moves"][0], "A1")
        self.assertEqual(server.call("/api/cancel", {"task": task})[1], {"cancelled": True})
        self.assertEqual(list(events)[-1]["answer"]["stopped"], "interrupted")

    def test_closing_the_connection_ends_a_search(self):
        server = self.serve("chess")
        threads = Path(f"/proc/{server.process.pid}/task")
        idle = len(os.listdir(threads))
        with server.open("/api/ask/solve", {}) as response:
            response.readline()
            self.assertGreater(len(os.listdir(threads)), idle)
        deadline = time.monotonic() + 60
        while len(os.listdir(threads)) > idle:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def test_stopping_the_server_ends_its_searches(self):
        server = Server("chess", "--engine", "interp", "--threads", 1)
        self.assertEqual(next(self.events(server, "solve"))["event"], "start")
        server.stop()

    def test_a_record_sets_the_board_and_the_moves(self):
        site = self.serve("go", "--record", self.write("game.sgf", "(;SZ[5];B[cc];W[bb])")).site()
        self.assertEqual((site["game"]["board"]["extent"], site["start"]["moves"]), ([5, 5], ["C3", "B4"]))


class Reloading(ServeTest):
    def test_an_edit_is_taken_up_and_a_mistake_keeps_the_last_game(self):
        game = self.write("row.abg", "import extra\n" + GAME.replace("in empty", "in empty - barred"))
        self.write("extra.abg", "const barred = nonsense")
        server = self.serve(game)
        self.assertEqual((server.site()["game"], server.call("/api/ask/view", {})[0]), (None, 400))
        self.write("extra.abg", "const barred = {}")
        self.assertEqual(server.call("/api/revision")[1], {"revision": 2})
        self.assertEqual(len(server.ask("view", moves=["1", "2", "3"])["line"]), 3)
        self.write("extra.abg", "const barred = point(2)")
        self.assertIsNone(server.site()["error"])
        self.assertEqual(len(server.ask("view", moves=["1", "2", "3"])["line"]), 1)
        game.write_text(GAME.replace("in empty", "in emty"))
        site = server.site()
        self.assertIn("7 | move place(p in emty)", site["report"])
        self.assertEqual((site["revision"], site["game"]["title"]), (4, "Row"))
        game.unlink()
        self.assertIn("row.abg", server.site()["error"])
        game.write_text(GAME.replace("Row", "Mended"))
        self.assertEqual(server.site()["game"]["title"], "Mended")

    def test_params(self):
        game = self.write("row.abg", GAME)
        server = self.serve(game, "-D", "length=3")
        self.assertEqual(server.site()["game"]["params"][0], {
            "name": "length", "value": "3", "type": "number", "choices": [], "range": [2, 6], "settable": True})
        self.assertEqual(server.call("/api/params", {"length": "6"})[1]["game"]["board"]["cells"], "......")
        self.assertIn("2..6", server.call("/api/params", {"length": "7"})[1]["error"])
        self.assertEqual(server.ask("view")["move_count"], 6)
        game.write_text(GAME.replace("2..6", "2..5"))
        self.assertEqual(server.site()["game"]["board"]["cells"], "....")


class Built(ServeTest):
    def test_it_serves_and_needs_the_library_for_nothing_else(self):
        built = self.folder / "row"
        source = self.write("row.abg", GAME + "display { style intersections }\n")
        self.output("build", source, "--engine", "interp", "-o", built)
        server = self.serve(program=built)
        self.assertEqual(server.site()["game"]["display"][0]["texts"], ["intersections"])
        self.assertEqual(server.ask("solve")["value"], "loss")
        self.assertIn("fixed", server.call("/api/params", {"length": "5"})[1]["error"])

        self.write("libmicrohttpd.so.12", "no library")
        without = {"executable": built, "env": os.environ | {"LD_LIBRARY_PATH": str(self.folder)}}
        self.assertEqual(abg("moves", **without).returncode, 0)
        self.assertIn("package libmicrohttpd12", abg("serve", "--port", 0, **without).stderr)


class Hints(ServeTest):
    def test_they_are_worked_out(self):
        hints = 'display { edges offset(2); shade {point(1), point(length)}, "#fc0"; place point(2), -1, length }'
        self.assertEqual(self.serve(self.write("row.abg", GAME + hints)).site()["game"]["display"], [
            {"hint": "edges", "texts": [], "numbers": [], "points": ["1", "3", "2", "4"]},
            {"hint": "shade", "texts": ["#fc0"], "numbers": [], "points": ["1", "4"]},
            {"hint": "place", "texts": [], "numbers": [-1, 4], "points": ["2"]}])

    def test_a_variant_drops_those_that_no_longer_fit(self):
        self.write("row.abg", GAME + 'piece spare\ndisplay { symbol spare, "s"; shade point(4), "red"; style nodes }')
        variant = self.write("short.abg", 'game "Short" extends row\nwithout spare\nboard lattice(2)')
        self.assertEqual([hint["hint"] for hint in self.serve(variant).site()["game"]["display"]], ["style"])

    def test_mistakes(self):
        for hint, words in [("stile nodes", "did you mean `style`"), ("style round", "`checkered`"),
                            ('colours "url(x)", "red"', "one for each side"), ('symbol mork, "m"', "no piece named"),
                            ('shade empty, "red"', "cannot depend"), ("pits mark", "arrays of numbers"),
                            ("place point(1), 2", "POINT, X, Y"), ("style nodes, nodes", "not how `style`")]:
            self.assertIn(words, self.refusal("check", self.write("row.abg", f"{GAME}display {{ {hint} }}")))

    def test_they_are_laid_out(self):
        game = self.write("row.abg", GAME + "display{\nstyle   nodes\n place point(1),-1 ,2}\n")
        self.assertIn("display {\n    style nodes\n    place point(1), -1, 2", self.output("fmt", game))
