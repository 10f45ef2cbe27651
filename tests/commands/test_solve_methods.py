"""solve's searches and its choice among methods. The values are published, or follow from a line of argument."""

from harness import CommandTest
from test_search import NO_RETURN, OVERFLOW, SCORED, STAIRS

SEARCHES = ["alphabeta", "pns"]

# Morphy's problem: 1. Ra6, and either bxa6 2. b7 or a bishop's move and 2. Rxa7.
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"

LONG_WAY = """
game "Long way"
sides first, second
var left: 0..20001 = 20001
move take { require left > 0; left -= 1 }
target loss when stuck
"""

# Its state has 16 bytes, and a seed more or less in the first pit is a change of the lowest bits.
RELAY = """
game "Relay"
import sowing
sides south, north
var pit: [6] 0..12 = 2
var store: [side] 0..12
const own = by_side(1, 4)..by_side(3, 6)
fn lap(h) {
    let hand = pit[h]
    var here = h
    var stored = false
    pit[h] = 0
    for _seed in 1..hand {
        stored = here == by_side(3, 6) and not stored
        if stored { store[me] += 1 } else { here = here % 6 + 1; pit[here] += 1 }
    }
    if stored { then lift } else if pit[here] > 1 { then relay(here) }
}
move lift(h in own) { require pit[h] > 0; lap(h) }
step relay(h: 1..6) { lap(h) }
target score store[me] - store[they] when seeds_in(pit, own) == 0 and me == mover
"""


class Searches(CommandTest):
    def each_search(self, *arguments, status=0):
        return [self.answer("solve", *arguments, "--method", method, status=status) for method in SEARCHES]

    def test_a_mate_with_a_quiet_key(self):
        for answer in self.each_search("chess", "--position", MATE_IN_TWO, "--shortest", "--engine", "interp"):
            self.assertEqual((answer["value"], answer["plies"], answer["best"]), ("win", 3, ["a1-a6"]))

    def test_every_winning_opening(self):
        for answer in self.each_search("hex", "-D", "size=3", "--all"):
            self.assertCountEqual(answer["best"], ["c1", "a2", "b2", "c2", "a3"])

    def test_a_draw_by_endless_play(self):
        for answer in self.each_search(self.write("stairs.abg", STAIRS), "--position", "place = 1", "--all"):
            self.assertEqual((answer["value"], answer["proved"], answer["best"]), ("draw", True, ["wait"]))

    def test_each_move_has_its_margin(self):
        for answer in self.each_search(self.write("scored.abg", SCORED), "--all"):
            margins = {move["move"]: move["margin"] for move in answer["moves"]}
            self.assertEqual((answer["margin"], margins), (1, {"grab(3)": 1, "grab(2)": 0, "grab(1)": -1}))

    def test_like_states_are_not_confused_under_other_goals(self):
        # The values are those of a plain minimax, written apart from abg.
        game = self.write("relay.abg", RELAY)
        for answer in self.each_search(game, "--position", "pit = [1, 0, 0, 1, 0, 2]; store = [5, 3]; turn north"):
            self.assertEqual((answer["value"], answer["margin"]), ("loss", -2))
        for answer in self.each_search(game, "--position", "pit = [3, 1, 1, 0, 2, 1]; store = [2, 2]", "--all",
                                       "--shortest"):
            plies = {move["move"]: move["plies"] for move in answer["moves"]}
            self.assertEqual(plies, {"lift(1)": 9, "lift(2)": 6, "lift(3)": 3})

    def test_the_length_is_not_passed_off_as_that_of_the_margin(self):
        self.assertIn("for a win by any margin", self.output("solve", self.write("scored.abg", SCORED)))
        self.assertNotIn("margin", self.output("solve", "nim"))

    def test_the_smallest_reversi_is_lost_by_eight(self):
        self.assertIn("value: loss for black by 8 ", self.output("solve", "reversi", "-D", "size=4"))

    def test_forbidden_repetition_is_followed(self):
        # Three places are left to visit, and then two.
        game = self.write("no_return.abg", NO_RETURN)
        for moves, expected in {"": ("win", True, 3), "go(2)": ("loss", True, 2)}.items():
            answer = self.answer("solve", game, "--moves", moves, "--shortest")
            self.assertEqual((answer["value"], answer["proved"], answer["plies"]), expected)

    def test_go_under_superko(self):
        # Black takes the middle of three points, and all of them.
        game = ["go", "-D", "width=3", "-D", "height=1", "-D", "komi=0", "-D", "ko=positional"]
        answer = self.answer("solve", *game)
        self.assertEqual((answer["value"], answer["margin"], answer["best"]), ("win", 3, ["B1"]))
        blocked = ["-D", "size=2", "-D", "ko=positional", "--position", "black: stone A1 B2; turn white"]
        self.assertEqual(self.answer("show", "go", *blocked, "--moves", "pass pass")["outcome"], "white")

    def test_a_very_long_game(self):
        answer = self.answer("solve", self.write("long.abg", LONG_WAY), "--method", "alphabeta")
        self.assertEqual(answer["value"], "win")

    def test_a_fault_names_the_way_there(self):
        for method in SEARCHES:
            message = self.refusal("solve", self.write("overflow.abg", OVERFLOW), "--method", method)
            self.assertIn("after: add add\n", message)

    def test_a_small_memory_only_slows_it(self):
        game = ["connect_four", "-D", "width=5", "-D", "height=4", "--memory", 1]
        self.assertEqual(self.answer("solve", *game, "--method", "alphabeta")["value"], "draw")

    def test_a_memory_that_is_far_too_small_stops_it(self):
        answer = self.answer("solve", "connect_four", "--memory", 1, status=3)
        self.assertIn("--memory", answer["stopped"])

    def test_a_node_budget_repeats_and_says_what_is_known(self):
        first, second = (self.each_search("connect_four", "--nodes", 20000, "--all", status=3) for _ in range(2))
        for answer, again in zip(first, second, strict=True):
            self.assertEqual((answer["value"], answer["proved"], answer["best"]), ("unknown", False, []))
            self.assertLess(answer["nodes"], 20100)
            self.assertEqual(answer | {"seconds": 0, "engine": 0}, again | {"seconds": 0, "engine": 0})
        self.assertGreaterEqual(first[0]["no_win_within"], 5)


class Choice(CommandTest):
    def test_a_small_game_is_solved_whole(self):
        self.assertEqual(self.answer("solve", "tic_tac_toe")["method"], "retrograde")

    def test_a_line_that_is_shorter_than_the_bound_is_explained(self):
        # The search is too small to crowd its table, so its line does not depend on the hash.
        position = "pit = [0, 1, 0, 1, 1, 0]; store = [6, 3]"
        text = self.output("solve", self.write("relay.abg", RELAY), "--position", position, "--method", "pns")
        turns = text.split("line:")[1].splitlines()[0].split()
        self.assertLess(len(turns), int(text.split("in at most ")[1].split()[0]))
        self.assertIn("this line is shorter", text)
        self.assertNotIn("this line is shorter", self.output("solve", "nim", "--shortest"))

    def test_a_large_game_is_searched(self):
        # Red makes two in a row with both ends open, and then three.
        answer = self.answer("solve", "connect_four", "--moves", "4 4 3 3", "--shortest")
        self.assertEqual((answer["method"], answer["value"], answer["plies"]), ("search", "win", 3))
