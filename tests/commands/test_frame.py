"""What all verbs share: opening a game, options, --each, --json, exit statuses and interruption."""

import json
import os
import pty
import signal
import subprocess
from pathlib import Path

from harness import ABG, ROOT, CommandTest, abg


class Calls(CommandTest):
    def test_list_names_every_example_in_order(self):
        games = {game["name"]: game["title"] for game in self.answer("list")["games"]}
        self.assertEqual(games["tic_tac_toe"], "Tic-tac-toe")
        self.assertEqual(list(games), sorted(path.stem for path in (ROOT / "examples").rglob("*.abg")))

    def test_a_file_named_as_standard_output_is_added_to_its_log(self):
        log = self.write("log", "earlier\n")
        with log.open("a") as output:
            self.assertEqual(abg("show", "tic_tac_toe", "--svg", "/dev/stdout", stdout=output).returncode, 0)
        self.assertRegex(log.read_text(), r"(?s)^earlier\n.*</svg>")

    def test_help(self):
        self.assertIn("perft", self.output("--help"))
        self.assertIn("--divide", self.output("perft", "--help"))
        self.assertEqual(self.output("help", "perft"), self.output("perft", "-h"))
        self.assertRegex(self.output("--version"), r"^abg \d+\.\d+\.\d+\n$")

    def test_wrong_calls(self):
        for call, cause in {
            "": "a verb is needed",
            "slove nim": "did you mean `solve`",
            "solve": "needs a game",
            "solve nim extra": "`extra`",
            "perft nim": "needs --depth",
            "perft nim --depth": "needs a value",
            "perft nim --depth --divide": "needs a value",
            "perft nim --depth two": "not a whole number",
            "perft nim --depth -1": "range",
            "perft nim --depth 1 --depth 2": "twice",
            "perft nim --detph 1": "did you mean `--depth`",
            "show nim --depth 1": "does not take --depth",
            "solve nim --all=yes": "takes no value",
            "solve nim --engine fast": "auto|interp|jit",
            "solve nim --time 0": "seconds above 0",
            "solve nim --time nan": "seconds above 0",
            "solve nim -D heaps": "NAME=VALUE",
            "solve nim --at 3": "--record",
            "solve nim --svg nim.svg": "--method construct",
        }.items():
            with self.subTest(call):
                self.assertIn(cause, self.refusal(*call.split(), status=2))

    def test_values_may_be_attached(self):
        self.assertIn("perft(1) = 8\n", self.output("perft", "--depth=1", "-Dheaps=2", "--", "nim"))

    def test_an_error_is_json_too_and_is_also_on_standard_error(self):
        for call, status in [("slove nim", 2), ("show nim --bad", 2), ("show missing", 1), ("show nim --moves x", 1)]:
            with self.subTest(call):
                done = abg(*call.split(), "--json")
                self.assertEqual(done.returncode, status)
                self.assertIn(json.loads(done.stdout)["error"], done.stderr)

    def test_a_users_text_reaches_neither_json_nor_the_terminal_raw(self):
        done = abg("show", "nim", "--json", "--position", os.fsdecode(b"\x1b[2J\xff"), errors="replace")
        self.assertIn("\ufffd", json.loads(done.stdout)["error"])
        self.assertNotIn("\x1b", done.stderr)


class Files(CommandTest):
    def test_a_compiled_file_plays_as_its_source(self):
        path = self.folder / "small.abgc"
        self.output("compile", "nim", "-D", "heaps=2", "-o", path)
        self.assertEqual(self.answer("perft", path, "--depth", 1, "-D", "heaps=2")["nodes"], 8)
        self.assertEqual(self.output("ir", path), self.output("ir", "nim", "-D", "heaps=2"))
        self.assertIn("compiled with heaps=2", self.refusal("show", path, "-D", "heaps=3", status=2))
        for verb in "check", "fmt", "test":
            self.assertIn("needs its source", self.refusal(verb, path))
        self.assertIn("cut.abgc", self.refusal("show", self.write("cut.abgc", path.read_bytes()[:-9])))

    def test_compile_spares_the_source(self):
        source = (ROOT / "examples" / "nim" / "nim.abg").read_text()
        path = self.write("mine.abg", source)
        self.refusal("compile", path, "-o", path, status=2)
        self.assertEqual(path.read_text(), source)

    def test_pictures_and_records_spare_the_source(self):
        source = (ROOT / "examples" / "lines" / "tic_tac_toe.abg").read_text()
        path = self.write("mine.abg", source)
        for option in "--svg", "--save":
            self.assertIn("another ending", self.refusal("show", path, option, path, status=2))
        self.assertEqual(path.read_text(), source)

    def test_a_wrong_source_gets_its_diagnostics(self):
        path = self.write("wrong.abg", 'game "Wrong"\nsides a, b\ntarget win when nonsense\nmove pass { }\n')
        self.assertIn("wrong.abg:3", self.refusal("show", path))
        self.assertEqual(len(self.answer("show", path, status=1)["diagnostics"]), 1)

    def test_each_goes_on_after_a_wrong_line(self):
        path = self.write("lines", "\ufeff# openings\r\nb2\r\n\r\nb2 b2\r\nx: mark a1 a2; turn o\r\n3/1X1/O2 w")
        done = abg("perft", "tic_tac_toe", "--depth", 1, "--each", path)
        self.assertEqual(done.stdout.splitlines(), ["perft(1) = 8", "error", "perft(1) = 7", "perft(1) = 7"])
        self.assertIn("lines:4: move 2", done.stderr)
        self.assertEqual(done.returncode, 1)

    def test_each_needs_positions(self):
        self.assertIn("no positions", self.refusal("show", "nim", "--each", self.write("empty", "")))
        self.assertIn("cannot read", self.refusal("show", "nim", "--each", self.folder / "missing"))


class Streams(CommandTest):
    def test_a_closed_pipe_is_reported(self):
        reading, writing = os.pipe()
        os.close(reading)
        done = abg("list", stdout=writing)
        os.close(writing)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write", done.stderr)

    def test_an_engine_whose_reader_has_gone_says_so(self):
        reading, writing = os.pipe()
        os.close(reading)
        done = abg("gtp", "hex", "-Dsize=3", input="name\nname\n", stdout=writing)
        os.close(writing)
        self.assertEqual(done.returncode, 1)
        self.assertIn("standard output is closed", done.stderr)

    def test_a_full_disk_is_reported(self):
        if not Path("/dev/full").exists():
            self.skipTest("there is no /dev/full")
        with open("/dev/full", "w", encoding="utf-8") as full:
            done = abg("list", stdout=full)
        self.assertEqual(done.returncode, 1)
        self.assertIn("No space left", done.stderr)

    def test_long_work_shows_progress_and_ctrl_c_prints_what_is_known(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen(
            [ABG, "count", "connect_four", "--json", "--engine", "interp", "--time", "60"],
            stdout=subprocess.PIPE,
            stderr=terminal,
            env=os.environ | {"TERM": "xterm"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            os.close(terminal)
            progress = os.read(screen, 1000)
            process.send_signal(signal.SIGINT)
            answer = json.loads(process.communicate()[0])
        self.assertIn(b"positions", progress)
        self.assertEqual((process.returncode, answer["stopped"]), (3, "interrupted"))
        self.assertGreater(answer["states"], 1)
