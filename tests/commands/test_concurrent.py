"""`solve` on games with `turns together`. The mixed values are those of the textbooks."""

from harness import CommandTest

# Each side shows a hand by going from the middle to one of three points.
HANDS = """game "Hands"
import graphs
board graph(middle, rock, paper, scissors) { shared }
sides first, second
turns together
piece hand units 1 { compulsory moves arc(middle, points - middle) }
start { put my.hand on middle }
const beats = arc(rock, scissors) | arc(scissors, paper) | arc(paper, rock)
"""
DRAW_OTHERWISE = "target draw when not my.hand & middle\n"


class Concurrent(CommandTest):
    def solve(self, rules, *options):
        self.game = self.write("hands.abg", HANDS + rules)
        return self.answer("solve", self.game, *options)

    def shares(self, answer, side):
        return {part["move"][7:]: round(part["share"], 5) for part in answer["mixed"]["strategies"][side]}

    def test_rock_paper_scissors_must_be_mixed_evenly(self):
        answer = self.solve("target win when beats(my.hand) & their.hand\n" + DRAW_OTHERWISE)
        found = [answer[key] for key in ("value", "proved", "conclusive", "best")]
        self.assertEqual(found, ["unknown", False, False, []])
        self.assertEqual((answer["mixed"]["value"], answer["mixed"]["settled"]), (0, True))
        for side in ("first", "second"):
            self.assertEqual(self.shares(answer, side), {"rock": 0.33333, "paper": 0.33333, "scissors": 0.33333})
        self.assertIn("must mix", self.refusal("solve", self.game, "--certificate", self.folder / "none.txt"))

    def test_an_uneven_game_has_uneven_shares(self):
        # Without scissors the matrix is [[1, -1], [-1, 0]]: the value is -1/3, and the shares 1/3 and 2/3.
        answer = self.solve(
            "forbid my.hand & scissors\ntarget win for first when my.hand & their.hand & rock\n"
            "target win for second when my.hand != their.hand\n" + DRAW_OTHERWISE
        )
        self.assertEqual(answer["mixed"]["value"], -0.333333)
        for side in ("first", "second"):
            self.assertEqual(self.shares(answer, side), {"rock": 0.33333, "paper": 0.66667})

    def test_the_second_side_does_not_see_the_firsts_choice(self):
        answer = self.solve("target win for second when my.hand & their.hand - middle\n" + DRAW_OTHERWISE)
        self.assertEqual(answer["guarantees"], {"first": "none", "second": "draw"})
        self.assertEqual(answer["mixed"]["value"], -0.333333)

        path = self.folder / "strategy.txt"
        self.answer("solve", self.game, "--certificate", path)
        self.assertTrue(self.answer("verify", self.game, "--certificate", path)["holds"])
        peeking = [f"0 middle-{hand} middle-{hand}" for hand in ("rock", "paper", "scissors")]
        path.write_text("\n".join(path.read_text().splitlines()[:6] + ["claim second win 0"] + peeking))
        checked = self.answer("verify", self.game, "--certificate", path, status=1)
        self.assertEqual(checked["counterexample"]["reason"], "the game is drawn")
        self.assertIn("two moves for one position", checked["damage"])

    def test_a_draw_that_may_be_bettered_is_not_called_proved(self):
        answer = self.solve("target win for first when my.hand & their.hand - middle\n" + DRAW_OTHERWISE)
        self.assertEqual((answer["value"], answer["proved"], answer["conclusive"]), ("draw", False, True))
        self.assertEqual(answer["mixed"]["value"], 0.333333)

    def test_a_conclusive_win_has_its_parts_and_its_length(self):
        answer = self.solve("target win for first when my.hand & (rock | paper)\n" + DRAW_OTHERWISE, "--all")
        self.assertEqual((answer["value"], answer["proved"], answer["plies"]), ("win", True, 1))
        self.assertEqual(sorted(answer["best"]), ["middle-paper", "middle-rock"])
        self.assertEqual(self.solve("target win for second when my.hand & rock\n" + DRAW_OTHERWISE)["value"], "loss")

    def test_an_iterated_value_is_bounded_and_not_called_proved(self):
        answer = self.solve(
            "forbid my.hand & scissors\n"
            "resolve { if my.hand & their.hand & rock { for u in units(my.hand) { shift u to middle } } }\n"
            "target win for first when my.hand != their.hand\ntarget loss for first when my.hand & paper\n"
        )
        # This is Everett's game [[again, 1], [1, -1]], whose value 1 no strategy quite attains.
        self.assertFalse(answer["proved"])
        self.assertGreater(answer["mixed"]["low"], 0.99)
        self.assertEqual(answer["mixed"]["high"], 1)

    def test_air_combat_after_whites_bomber_is_lost(self):
        position = "white: fighter 44; black: fighter 63, bomber 14"
        game = ["air_combat_concurrent", "-D", "committed=true"]
        committed = self.answer("solve", *game, "--position", position, "--all")
        self.assertEqual((committed["value"], committed["proved"], committed["best"]), ("draw", True, ["44-35"]))
        self.assertFalse(self.answer("solve", "air_combat_concurrent", "--position", position)["conclusive"])

    def test_budgets_hold_and_half_a_turn_is_refused(self):
        answer = self.answer("solve", "air_combat_concurrent", "--nodes", 1000, status=3)
        self.assertEqual((answer["value"], answer["proved"], answer["conclusive"]), ("unknown", False, None))
        self.assertIn("middle of a concurrent turn", self.refusal("solve", "air_combat_concurrent", "--moves", "11-22"))
