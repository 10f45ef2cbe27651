"""Errors that only a combination of the language's parts gives."""

from harness import CommandTest

SHIPS = """game "Ships"
import grid
board square(3)
sides white, black
turns together
piece ship units 1 { moves sideways }
start { put my.ship on by_side(a1, c1) }
target loss when not my.ship
"""


class ConcurrentTurns(CommandTest):
    def test_can_is_refused_where_a_forbid_judges_the_whole_turn(self):
        source = SHIPS + "target draw when not can(ship)\n"
        self.output("check", self.write("free.abg", source))
        message = self.refusal("check", self.write("bound.abg", source + "forbid my.ship & b1\n"))
        self.assertIn("cannot have both `can` and `forbid`", message)

    def test_repetition_cannot_be_forbidden_while_choices_are_hidden(self):
        message = self.refusal("check", self.write("game.abg", SHIPS + "repetition forbidden\n"))
        self.assertIn("both sides move together", message)

    def test_enemies_may_not_stay_on_one_point(self):
        meeting = ("--moves", "a1-b1 c1-b1")
        self.assertIn("leaves enemies on one point", self.refusal("show", self.write("game.abg", SHIPS), *meeting))
        self.output("show", self.write("parted.abg", SHIPS + "resolve { remove my.ship & their.ship }\n"), *meeting)
        self.output("show", self.write("shared.abg", SHIPS.replace("(3)", "(3) { shared }")), *meeting)
