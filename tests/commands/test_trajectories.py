"""`abg trajectories`. The tables are those of an exhaustive analysis of Stilman's examples."""

import itertools
import math
import random
from xml.etree import ElementTree

from harness import CommandTest

WALL = "d3 d4 d5 d6 e3 e4 e5 e6"
MAZE = WALL + " f7 g7"

# Piece, ends, obstacles, length, trajectories, points on them.
SHORTEST = [
    ("king", "a5 h5", "", 7, 393, 32), ("king", "a4 h4", "", 7, 393, 32), ("king", "e1 e8", "", 7, 393, 32),
    ("king", "a1 h1", "", 7, 127, 20), ("king", "a1 h8", "", 7, 1, 8), ("king", "a4 d4", "", 3, 7, 8),
    ("king", "h8 c6", "", 5, 25, 14), ("king", "f6 h1", "", 5, 25, 14), ("king", "a5 h5", "d5", 7, 260, 31),
    ("king", "a5 h5", WALL, 7, 17, 20), ("king", "a1 h8", WALL, 10, 360, 36), ("king", "h8 c6", MAZE, 5, 2, 7),
    ("king", "a1 h8", "g7 g8 h7", None, 0, 0),
    ("knight", "a1 h8", "", 6, 108, 38), ("knight", "d1 g8", "", 4, 12, 12), ("knight", "a1 b2", "", 4, 10, 16),
    ("knight", "a1 h8", WALL, 6, 14, 24),
    ("rook", "e2 b6", "", 2, 2, 4), ("rook", "a5 h5", WALL, 3, 4, 10),
    ("bishop", "c1 c7", "", 2, 1, 3), ("bishop", "c1 c8", "", None, 0, 0), ("bishop", "a1 h8", WALL, 5, 2, 8),
    ("queen", "b4 f6", "", 2, 9, 11), ("queen", "d2 b7", "", 2, 5, 7), ("queen", "a5 h5", WALL, 3, 24, 22),
    ("pawn", "c3 c7", "", 4, 1, 5), ("pawn", "c7 c3", "", None, 0, 0),
]

# Piece, ends, obstacles, length, points of the dock, trajectories.
ADMISSIBLE = [
    ("king", "a1 c1", "", 3, 2, 4), ("king", "a4 d4", "", 4, 8, 28), ("king", "h8 c6", "", 6, 8, 124),
    ("king", "h8 c6", MAZE, 6, 5, 9), ("king", "a5 h5", "", 8, 14, 1844), ("queen", "c2 b4", "", 3, 28, 159),
    ("rook", "a1 h8", "", 3, 24, 36), ("knight", "a1 b3", "", 3, 6, 1),
]


def king_distance(one, other):
    return max(abs(ord(one[0]) - ord(other[0])), abs(ord(one[1]) - ord(other[1])))


def king_detours(start, end, length):
    """Lists the admissible trajectories by their definition."""
    points = ["".join(point) for point in itertools.product("abcdefgh", "12345678")]

    def shortest(here, there):
        left = king_distance(here, there)
        steps = [point for point in points if king_distance(here, point) == 1 and king_distance(point, there) < left]
        return [(here, *rest) for step in steps for rest in shortest(step, there)] if left else [(here,)]

    docks = [point for point in points if king_distance(start, point) + king_distance(point, end) == length]
    joined = {first + second[1:] for dock in docks for first in shortest(start, dock) for second in shortest(dock, end)}
    return sorted(path for path in joined if len(set(path)) == len(path))


class Trajectories(CommandTest):
    def setUp(self):
        self.chess = self.folder / "chess.abgc"
        self.output("compile", "chess", "-o", self.chess)

    def call(self, piece, ends, *options, game=None):
        start, end = ends.split()
        return ("trajectories", game or self.chess, "--piece", piece, "--from", start, "--to", end, *options)

    def paths(self, *arguments, **options):
        return sorted("-".join(path) for path in self.answer(*self.call(*arguments, **options))["paths"])

    def test_shortest(self):
        for piece, ends, obstacles, length, count, cells in SHORTEST:
            with self.subTest(piece=piece, ends=ends, obstacles=obstacles):
                bundle = self.answer(*self.call(piece, ends, "--obstacles", obstacles))
                self.assertEqual((bundle["length"], bundle["count"], len(bundle["cells"])), (length, count, cells))
                self.assertEqual(len({tuple(path) for path in bundle["paths"]}), count)
                self.assertEqual({point for path in bundle["paths"] for point in path}, set(bundle["cells"]))

    def test_admissible(self):
        for piece, ends, obstacles, length, dock, count in ADMISSIBLE:
            with self.subTest(piece=piece, ends=ends, obstacles=obstacles):
                bundle = self.answer(*self.call(piece, ends, "--obstacles", obstacles, "--length", length))
                self.assertEqual((bundle["length"], len(bundle["dock"]), bundle["count"]), (length, dock, count))
                self.assertEqual(len({tuple(path) for path in bundle["paths"]}), count)
        self.assertEqual(self.paths("king", "a1 c1", "--length", 3),
                         ["a1-a2-b1-c1", "a1-a2-b2-c1", "a1-b1-c2-c1", "a1-b2-c2-c1"])
        self.assertEqual(self.paths("knight", "a1 b3", "--length", 3), ["a1-c2-d4-b3"])

    def test_long_detours_follow_the_definition(self):
        generator = random.Random(1)
        for _ in range(12):
            start, end = (generator.choice("abcd") + generator.choice("1234") for _ in range(2))
            length = king_distance(start, end) + generator.randint(2, 4)
            with self.subTest(start=start, end=end, length=length):
                self.assertEqual(self.paths("king", f"{start} {end}", "--length", length, "--limit", 100000),
                                 ["-".join(path) for path in king_detours(start, end, length)])

    def test_moving_and_capturing_are_apart(self):
        self.assertEqual(self.paths("pawn", "c3 d6"), [])
        self.assertEqual(self.paths("pawn", "c3 d6", "--attack"), ["c3-c4-c5-d6"])
        self.assertEqual(self.paths("pawn", "c3 c6", "--attack"), [])
        self.assertEqual(self.paths("pawn", "c2 d5", "--attack", "--length", 3), ["c2-c3-c4-d5"])

    def test_the_piece_is_of_the_side_to_move(self):
        self.assertEqual(self.paths("pawn", "c7 c4", "--turn", "black"), ["c7-c5-c4"])

    def test_lengths_with_nothing(self):
        self.assertEqual(self.paths("king", "a1 a1"), ["a1"])
        for length in 0, 6, 1000000:
            self.assertEqual(self.answer(*self.call("king", "a1 h8", "--length", length))["count"], 0)

    def test_counts_pass_64_bits(self):
        # Away from the edges, a king's ways straight ahead are the central trinomial coefficients.
        for steps, is_exact in (41, True), (60, False):
            count = sum(math.comb(steps, 2 * k) * math.comb(2 * k, k) for k in range(steps))
            call = self.call("fighter", f"1_40 {steps + 1}_40", "-D", "size=80", "--limit", 3, game="air_combat_2d")
            bundle = self.answer(*call)
            self.assertEqual(bundle["count"], count if is_exact else float(f"{count:.6g}"))
            self.assertEqual(len(bundle["paths"]), 3)

    def test_picture(self):
        self.assertEqual(self.output(*self.call("king", "h8 c6", "--obstacles", MAZE)), """\
white king from h8 to c6: 2 shortest trajectories of length 5, over 7 points

8 . . . . 3 2 1 0
7 . . . 4 3 # # .
6 . . 5 # # . . .
5 . . . # # . . .
4 . . . # # . . .
3 . . . # # . . .
2 . . . . . . . .
1 . . . . . . . .
  a b c d e f g h

h8-g8-f8-e7-d7-c6
h8-g8-f8-e8-d7-c6
""")

    def test_svg_has_an_arrow_for_each_step(self):
        self.output(*self.call("rook", "e2 b6", "--svg", self.folder / "rook.svg"))
        self.assertEqual(len(ElementTree.parse(self.folder / "rook.svg").findall("*[@marker-end]")), 4)

    def test_refusals(self):
        self.assertIn("`board`", self.refusal(*self.call("x", "a1 a2", game="nim")))
        self.assertIn("`moves`", self.refusal(*self.call("stone", "a1 a2", game="go")))
        self.assertIn("`arrow` has no reach", self.refusal(*self.call("arrow", "a1 a2", game="amazons")))
        self.assertIn("--piece", self.refusal(*self.call("kign", "a1 a2")))
        self.assertIn("--to", self.refusal(*self.call("king", "a1 i9")))
        self.assertIn("--obstacles", self.refusal(*self.call("king", "a1 a3", "--obstacles", "a2 z9")))
        self.assertIn("a3 is an end", self.refusal(*self.call("king", "a1 a3", "--obstacles", "a3")))
        self.refusal(*self.call("king", "a1 h8", "--nodes", 3), status=3)


class Reach(CommandTest):
    def test_a_line_sees_the_piece_that_travels(self):
        source = (
            'game "Home"\nimport grid\nboard square(4)\nsides white, black\ntarget draw when stuck\n'
            "piece stone { moves (my.pieces & rank(1)) -> north }\nstart { put my.stone on by_side(a1, d4) }\n"
        )
        route = ("trajectories", self.write("game.abg", source), "--piece", "stone", "--from", "a1", "--to")
        self.assertIn("1 shortest trajectory of length 1", self.output(*route, "a2"))
        self.assertIn("unreachable", self.output(*route, "a3"))
