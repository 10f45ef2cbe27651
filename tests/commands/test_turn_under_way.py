"""The position text of a turn under way, whose names SPEC.md defines."""

from harness import CommandTest

STEPS = """game "Steps"
import grid
board square(3)
sides one, two
var rest_hours: 0..1
piece runner { moves run: north do { then run(to) or rest(2) or none } }
step rest(hours: 1..2) { rest_hours = hours - 1 }
step none { }
start { put my.runner on by_side(a1, c3) }
forbid count(touched) > 2 and moved == runner
target loss when stuck
"""

FLEET = """game "Fleet"
import grid
board square(3)
sides one, two
turns together
piece ship units 2 { moves orthogonal }
start { put my.ship on by_side(a1 | c1, c3) }
target loss when stuck
"""

PAIRS = """game "Pairs"
import grid, lines
board square(3)
sides x, o
piece mark
move place(p in empty) { put my.mark on p; then again }
step again(p in empty) { put my.mark on p }
target win when in_a_row(my.mark, 3)
target draw when stuck
"""


class TurnUnderWay(CommandTest):
    def shows(self, source, moves, text):
        path = self.write("game.abg", source)
        self.assertEqual(self.answer("show", path, "--moves", moves)["position"], text)
        self.assertEqual(self.answer("show", path, "--position", text)["position"], text)

    def test_steps(self):
        self.shows(
            STEPS,
            "a1-a2",
            "one: runner a2; two: runner c3; rest_hours = 0; turn.touched = {a1, a2}; turn.moved = runner; "
            "run.from = a2; rest.hours = 2; then = run; or = rest; or.2 = none; turn one",
        )

    def test_choices(self):
        self.shows(
            FLEET,
            "a1-a2",
            "one: ship a1 c1; two: ship c3; turn.unit = 2; one.ship.to = [a2, nowhere]; turn one",
        )

    def test_a_turn_that_cannot_go_on_is_refused(self):
        for source, text in (STEPS, "one: runner a2; then = run; run.from = b2"), (FLEET, "turn.unit = 4"):
            self.assertIn("no legal step", self.refusal("solve", self.write("game.abg", source), "--position", text))

    def test_a_target_that_holds_halfway_ends_the_game_with_the_turn(self):
        call = [self.write("game.abg", PAIRS), "--position", "o: mark a1 a2 a3; then = again"]
        for method in "retrograde", "alphabeta", "pns":
            answer = self.answer("solve", *call, "--method", method)
            self.assertEqual((answer["value"], answer["plies"]), ("loss", 1))
        playouts = self.answer("bench", *call, "--nodes", 100)
        self.assertEqual((playouts["wins"]["o"], playouts["states"]), (playouts["playouts"], playouts["playouts"]))
