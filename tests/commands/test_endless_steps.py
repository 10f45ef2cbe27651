"""Turns whose steps can go round: a winner must still bring its turn to an end."""

from harness import CommandTest

# Stopping on d1 wins, and stopping anywhere else loses.
STROLL = """game "Stroll"
import grid
board rectangle(4, 1)
sides red, blue
piece man "M" { moves walk: sideways do { then walk(to) or stop } }
step stop {}
start { if me == red { put my.man on a1 } }
target win when my.man & d1
target win when stuck
"""
WAY = ["a1-b1", "b1-c1", "c1-d1", "stop"]


class EndlessSteps(CommandTest):
    def test_every_method_gives_a_line_and_a_certificate_that_end(self):
        game = self.write("stroll.abg", STROLL)
        path = self.folder / "strategy.txt"
        for method in "auto", "retrograde", "alphabeta", "pns":
            with self.subTest(method):
                self.assertEqual(self.answer("solve", game, "--method", method, "--certificate", path)["line"], WAY)
                self.assertTrue(self.answer("verify", game, "--certificate", path)["holds"])

    def test_a_certificate_follows_steps_that_go_round_where_repetition_decides(self):
        # Stopping loses, so Red holds the draw by walking for ever.
        game = self.write("lost.abg", STROLL.replace("target win when my.man & d1\n", "repetition loss at 2\n"))
        path = self.folder / "strategy.txt"
        self.assertEqual(self.answer("solve", game, "--certificate", path, "--nodes", 10000)["value"], "draw")
        self.assertTrue(self.answer("verify", game, "--certificate", path, "--nodes", 10000)["holds"])

    def test_the_alphabeta_agent_finds_the_way(self):
        found = self.answer("best", self.write("stroll.abg", STROLL), "--agent", "alphabeta", "--nodes", 200)
        self.assertEqual((found["line"], found["value"]), (WAY, "win"))

    def test_a_match_is_cut_when_a_loser_never_ends_its_turn(self):
        game = self.write("lost.abg", STROLL.replace("target win when my.man & d1\n", ""))
        found = self.answer("match", game, "--agents", "alphabeta,alphabeta", "--games", 2, "--nodes", 200)
        self.assertEqual((found["draws"], found["cut"]), (2, 2))

    def test_a_match_is_cut_when_a_turn_of_its_opening_never_ends(self):
        game = self.write("forever.abg", 'game "Forever"\nsides one, two\nmove begin { then more }\n'
                                         "step more { then more }\ntarget draw when stuck\n")
        found = self.answer("match", game, "--agents", "random,random", "--games", 2, "--opening", 1)
        self.assertEqual((found["draws"], found["cut"]), (2, 2))
