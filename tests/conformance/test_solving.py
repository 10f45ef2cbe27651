"""Games that take too long to solve for `make test`, against shared/theory/lg-problems.md."""

import unittest

from corpus import QUICK, LongTest


@unittest.skipIf(QUICK, "too slow for --quick")
class FourAircraftInSpace(LongTest):
    def test_the_start(self):
        answer = self.answer("solve", "air_combat_3d", "--all", "--shortest", "--memory", 1500)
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
                answer = self.answer("solve", "air_combat_3d", "--all", "--moves", moves)
                self.assertCountEqual(answer["best"], best)

    def test_the_deepest_perft(self):
        self.assertEqual(self.answer("perft", "air_combat_3d", "--depth", 8, "--hash")["nodes"], 3800573848)
