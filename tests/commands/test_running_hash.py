"""Native code keeps up the hash of long arrays as it writes them, and still finds every repetition."""

import json
import unittest
from pathlib import Path

from harness import ABG, CommandTest

# Its positions are the corners of a cube of four dimensions.
LAMPS = """game "Lamps"
sides one, two
var lamp: [1..2000] -1..1
var tally: [1..100] 0..1000
var first_lit: bool
move flip(i in 1..4) {
    lamp[i * 13] = if lamp[i * 13] == 0 then -1 else 0
    tally[100] = if lamp[26] == 0 then 0 else 999
    first_lit = lamp[13] != 0
}
repetition forbidden
target loss when stuck
"""


def self_avoiding_walks(path, length):
    if not length:
        return 1
    steps = (path[-1] ^ 1 << axis for axis in range(4))
    return sum(self_avoiding_walks([*path, corner], length - 1) for corner in steps if corner not in path)


@unittest.skipUnless((Path(ABG).parent / "abg-llvm.so").exists(), "needs LLVM")
class RunningHashTest(CommandTest):
    def ask(self, verb, engine, *options):
        game = self.write("lamps.abg", LAMPS)
        return json.loads(self.output(verb, game, "--engine", engine, "--json", *options))

    def test_perft_counts_the_walks_that_never_come_back(self):
        self.assertEqual(self.ask("perft", "jit", "--depth", 9)["nodes"], self_avoiding_walks([0], 9))

    def test_playouts_are_those_of_the_interpreter(self):
        native, interpreted = (self.ask("bench", engine, "--nodes", 2000) for engine in ("jit", "interp"))
        for key in ("playouts", "states", "wins"):
            self.assertEqual(native[key], interpreted[key])
