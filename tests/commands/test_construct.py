"""`abg solve --method construct`. The values and the moves that keep them are those of exhaustive analysis."""

import random
from xml.etree import ElementTree

from harness import CommandTest

RETI = "7K/8/k1P5/7p/8/8/8/8 w - - 0 1"


def kept(answer):
    return sorted(each["move"] for each in answer["construction"]["moves"] if each["kept"])


class Construction(CommandTest):
    def construct(self, game, *options, status=0):
        return self.answer("solve", game, "--method", "construct", *options, status=status)

    def test_the_diagonal_is_found_without_a_tree(self):
        answer = self.construct("air_combat_2d")
        self.assertEqual([answer[key] for key in ("value", "proved", "best", "nodes")], ["draw", True, ["88-77"], 0])
        self.assertEqual((kept(answer), answer["construction"]["total"]), (["88-77"], 5))
        self.assertEqual({each["move"]: each["total"] for each in answer["construction"]["moves"]
                          if each["move"] != "36-37"},
                         {"88-77": 4, "88-78": 5, "88-87": 5})
        self.assertIn(["88", ["66", "76", "86"], 2], [[zone[key] for key in ("approacher", "gateways", "distance")]
                                                      for zone in answer["construction"]["zones"]])
        self.assertEqual(answer["line"][2], "77-66")
        self.assertEqual((answer["replay"]["verdict"], answer["replay"]["leaves_plan"]), ("draws", False))
        for reply in "16-26", "85-84":
            self.assertEqual(kept(self.construct("air_combat_2d", "--moves", f"88-77 {reply}")), ["77-66"])

    def test_it_is_explained_and_drawn(self):
        text = self.output("solve", "air_combat_2d", "--method", "construct", "--svg", self.folder / "gates.svg")
        self.assertIn("the white fighter on 88 intercepts it from the gateways 66 76 86, at distance 2", text)
        self.assertIn("88-78    dropped  after 16-26 the total is 3 + 2 = 5", text)
        labels = [each.text for each in ElementTree.parse(self.folder / "gates.svg").findall("{*}text")]
        self.assertEqual((labels.count("P"), labels.count("I")), (4, 3))

    def test_a_straight_move_loses(self):
        answer = self.construct("air_combat_2d", "--moves", "88-78 16-26")
        self.assertEqual((answer["value"], answer["proved"], kept(answer)), ("loss", True, []))

    def test_a_larger_board(self):
        answer = self.construct("air_combat_2d", "-D", "size=9")
        self.assertEqual((answer["value"], answer["proved"], kept(answer)), ("draw", True, ["99-88"]))

    def test_an_unfinished_replay_proves_nothing(self):
        for game, options, moves in ("chess", ("--position", RETI), ["h8-g7"]), ("air_combat_3d", (),
                                                                                 ["118-227", "118-228"]):
            with self.subTest(game):
                answer = self.construct(game, *options, "--nodes", 40000, status=3)
                self.assertEqual((answer["value"], answer["proved"], kept(answer)), ("draw", False, moves))

    def test_what_is_proved_agrees_with_retrograde_analysis(self):
        generator = random.Random(6)
        positions = []
        while len(positions) < 6:
            (wx, wy), (bx, by), (x, y), (u, v) = points = [(generator.randint(1, 8), generator.randint(3, 6))
                                                           for _ in range(4)]
            if len(set(points)) == 4 and max(abs(wx - bx), abs(wy - by)) > 1:
                positions.append(f"white: fighter {wx}{wy}, bomber {x}{y}; "
                                 f"black: fighter {bx}{by}, bomber {u}{v}; turn white")
        each = ("--each", self.write("positions.txt", "\n".join(positions)))
        pairs = list(zip(self.answers("solve", "air_combat_2d", "--method", "construct", *each),
                         self.answers("solve", "air_combat_2d", "--method", "retrograde", "--all", *each)))
        self.assertGreaterEqual(sum(ours["proved"] for ours, _ in pairs), 4)
        for ours, exact in pairs:
            if ours["proved"]:
                self.assertEqual(ours["value"], exact["value"])
                self.assertIn(ours["best"][0], exact["best"])

    def test_it_says_where_it_does_not_apply(self):
        for game, reason in [("nim", "no board"), ("chess", "too many pieces"),
                             ("tic_tac_toe", "no piece is on its way"),
                             ("air_combat_concurrent", "concurrent"), ("amazons", "several steps")]:
            with self.subTest(game):
                answer = self.construct(game)
                self.assertEqual((answer["applies"], answer["value"], answer["proved"]), (False, "unknown", False))
                self.assertIn(reason, answer["reason"])
