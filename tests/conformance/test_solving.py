"""Games that take too long to solve for `make test`, against shared/theory/lg-problems.md and shared/data/counts.md."""

import unittest
from json import loads

from corpus import QUICK
from harness import CommandTest, abg

PATIENCE = 3600

# By rows and then columns, from 2: who wins whoever starts (V, H), or whether the first or the second to move does.
DOMINEERING = ["11HV1", "11HHH", "VV1V1"]


class Solving(CommandTest):
    def solve(self, *arguments):
        done = abg("solve", *arguments, "--json", timeout=PATIENCE)
        self.assertEqual(done.returncode, 0, f"{arguments}\n{done.stderr}")
        return loads(done.stdout)


@unittest.skipIf(QUICK, "too slow for --quick")
class FourAircraftInSpace(Solving):
    def test_the_start(self):
        answer = self.solve("air_combat_3d", "--all", "--shortest", "--memory", 1500)
        self.assertEqual((answer["value"], answer["proved"], answer["states"]), ("draw", True, 12016151))
        self.assertCountEqual(answer["best"], ["118-227", "118-228"])
        losses = {move["move"]: move["plies"] for move in answer["moves"] if move["value"] == "loss"}
        self.assertEqual(losses, dict.fromkeys(["118-117", "118-217", "118-127", "118-218", "118-128", "266-267"], 13))
        self.assertEqual(answer["in_play"], {"wins": {"white": 3865079, "black": 2738653}, "draws": 2908042})
        self.assertEqual(answer["finished"], {"wins": {"white": 1250243, "black": 750098}, "draws": 504036})

    def test_the_drawing_moves_along_the_diagonal(self):
        for moves, best in {
            "118-227 416-516 227-336 186-276": ["336-445", "336-446", "336-447"],
            "118-227 416-516 227-336 186-276 336-445 516-616": ["445-356"],
        }.items():
            with self.subTest(moves):
                self.assertCountEqual(self.solve("air_combat_3d", "--all", "--moves", moves)["best"], best)

    def test_the_deepest_perft(self):
        self.assertEqual(self.answer("perft", "air_combat_3d", "--depth", 8, "--hash")["nodes"], 3800573848)


class SmallBoards(Solving):
    def test_domineering(self):
        sides = {"V": ["win", "loss"], "H": ["loss", "win"], "1": ["win", "win"]}
        for rows, results in enumerate(DOMINEERING[:2] if QUICK else DOMINEERING, 2):
            for columns, result in enumerate(results, 2):
                game = ["domineering", "-D", f"width={columns}", "-D", f"height={rows}"]
                with self.subTest(game):
                    values = [self.solve(*game, "--turn", side)["value"] for side in ["vertical", "horizontal"]]
                    self.assertEqual(values, sides[result])

    @unittest.skipIf(QUICK, "too slow for --quick")
    def test_lines_and_connections(self):
        self.assertEqual(self.solve("connect_four", "-D", "width=5", "-D", "height=4")["value"], "draw")
        mnk = self.solve("mnk", "-D", "width=4", "-D", "height=4", "-D", "k=4")
        self.assertEqual(mnk["value"], "draw")
        self.assertEqual([*mnk["finished"]["wins"].values(), mnk["finished"]["draws"]], [401096, 252940, 5356])
        hexagons = self.solve("hex", "-D", "size=4", "-D", "swap=false", "--all")
        self.assertCountEqual(hexagons["best"], ["d1", "c2", "b3", "a4"])
