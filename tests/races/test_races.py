"""Each verb that uses threads, under ThreadSanitizer. `make race-test` builds that abg and names it in ABG."""

import os
import shlex
import subprocess

from harness import ABG, CommandTest

FOUR = "connect_four -D width=4 -D height=4"


class RaceTest(CommandTest):
    def check(self, text, engine="interp"):
        """Returns the output of a call on three threads. Some kernels spread addresses too widely for the sanitizer."""
        call = ["setarch", os.uname().machine, "-R", ABG, *shlex.split(text), "--threads", "3", "--engine", engine]
        if subprocess.run([*call[:3], "true"], stderr=subprocess.DEVNULL, check=False).returncode:
            del call[:3]
        done = subprocess.run(call, cwd=self.folder, capture_output=True, text=True, timeout=600, check=False)
        self.assertNotIn("ThreadSanitizer", done.stderr, done.stderr)
        self.assertIn(done.returncode, [0, 3], done.stderr)
        return done.stdout


class Graph(RaceTest):
    def test_the_sanitizer_is_there(self):
        done = subprocess.run([ABG, "version"], env=os.environ | {"TSAN_OPTIONS": "help=1"}, capture_output=True,
                              text=True, check=False)
        self.assertIn("ThreadSanitizer", done.stderr)

    def test_retrograde_analysis(self):
        self.assertIn("161029 states", self.check(f"solve {FOUR} --method retrograde"))

    def test_spilling_and_checkpoints(self):
        call = f"solve {FOUR} --method retrograde --memory 2 --checkpoint saved"
        self.assertIn("unknown", self.check(f"{call} --nodes 100000"))
        self.assertIn("161029 states", self.check(call))

    def test_a_budget_that_stops_the_threads(self):
        self.assertIn("at least", self.check("count connect_four --nodes 20000"))
        self.assertIn("at least", self.check("count connect_four --memory 1"))


class Others(RaceTest):
    def test_tables(self):
        self.check("solve los_alamos --position 'white: king a1, rook c3; black: king e5' --method tables")

    def test_perft(self):
        self.assertIn("= 16807", self.check("perft connect_four --depth 5"))
        self.assertIn("= 117649", self.check("perft connect_four --depth 6 --hash --memory 2"))

    def test_playouts_and_agents(self):
        self.check("bench hex -D size=5 --nodes 20000")
        self.check("best connect_four --agent mcts --nodes 10000")
        self.check("best connect_four --agent alphabeta --nodes 10000")
        self.check("match tic_tac_toe --agents mcts,alphabeta --games 6 --nodes 200")
        self.check("stats tic_tac_toe --games 6 --nodes 50")

    def test_the_switch_to_native_code(self):
        self.check("count connect_four --time 1.5", engine="auto")
