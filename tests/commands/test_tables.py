"""Endgame tables through `solve`: their files, their budgets and their refusals."""

import json
import os

from harness import CommandTest, abg

ROOK = ["los_alamos", "--position", "white: king a1, rook b2; black: king f6; turn white"]
PAWN = ["chess", "--position", "8/8/3k4/8/8/2K5/6P1/8 w - - 0 1"]

# Each setting of the dial is a material of its own.
DIAL = """game "Dial"
import grid
board rectangle(4, 1)
sides one, two
piece man "M" { moves adjacent }
var dial: 0..100000
move set(n in 1..100000) { dial = n }
start { if me == one { put my.man on a1 } }
target loss when stuck
"""


class Tables(CommandTest):
    def solve(self, *arguments, status=0):
        environment = os.environ | {"ABG_CACHE": str(self.folder / "cache")}
        done = abg("solve", *arguments, "--method", "tables", "--all", "--shortest", "--json", env=environment)
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def files(self):
        return sorted((self.folder / "cache" / "tables").iterdir())

    def test_they_agree_with_retrograde_analysis(self):
        def ratings(answer):
            return {move["move"]: (move["value"], move["plies"]) for move in answer["moves"]}

        game = ["breakthrough", "-D", "size=5", "--position", "white: pawn a1, c1; black: pawn b5, d5; turn white"]
        expected = self.answer("solve", *game, "--method", "retrograde", "--all")
        self.assertEqual(ratings(self.solve(*game)), ratings(expected))

    def test_they_are_read_again_and_rebuilt_if_damaged(self):
        first = self.solve(*ROOK)
        self.assertEqual(first["value"], "win")
        self.assertLess(self.solve(*ROOK)["nodes"], first["nodes"] / 10)
        contents = {file: file.read_bytes() for file in self.files()}
        damages = {
            "cut short": lambda data: data[:-1],
            "one bit": lambda data: data[:-1] + bytes([data[-1] ^ 1]),
            "another table": lambda data: next(other for other in contents.values() if other != data),
        }
        for name, damage in damages.items():
            with self.subTest(name):
                for file, data in contents.items():
                    file.write_bytes(damage(data))
                self.assertEqual(self.solve(*ROOK)["moves"], first["moves"])
                self.assertEqual({file: file.read_bytes() for file in self.files()}, contents)

    def test_other_rules_have_other_tables(self):
        position = ["--position", "white: pawn a1; black: pawn c5; turn white", "-D", "size=5"]
        self.assertEqual(self.solve("breakthrough", *position)["value"], "win")
        reversed_rules = 'game "Reversed" extends breakthrough\ntarget loss when my.pawn & my_rank(size)\n'
        self.assertEqual(self.solve(self.write("reversed.abg", reversed_rules), *position)["value"], "loss")

    def test_budgets_hold(self):
        for option, limit in [("--nodes", 50000), ("--time", 0.05)]:
            with self.subTest(option):
                answer = self.solve(*PAWN, option, limit, "--engine", "interp", status=3)
                self.assertEqual((answer["value"], answer["proved"]), ("unknown", False))
                self.assertIn(option, answer["stopped"])

    def test_what_is_out_of_reach_says_why(self):
        for reason, arguments in {"32 pieces": ["chess"], "no pieces": ["nim"], "MB": [*PAWN, "--memory", 2]}.items():
            with self.subTest(reason):
                done = abg("solve", *arguments, "--method", "tables")
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(reason, done.stderr)

    def test_too_many_tables_are_refused_at_the_first_state_that_leads_to_them(self):
        game = self.write("dial.abg", DIAL)
        self.assertIn("more than 2048", self.refusal("solve", game, "--method", "tables", "--nodes", 200_000))
