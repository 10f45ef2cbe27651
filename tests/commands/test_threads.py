"""perft and bench on several threads."""

from harness import CommandTest

KNOWN = [
    (["chess"], 3, 8902),
    (["tic_tac_toe"], 9, 127872),
    (["english_draughts"], 6, 36768),
    (["go", "-D", "size=3", "-D", "ko=positional"], 3, None),
]


class ThreadsTest(CommandTest):
    def test_perft_is_the_same_on_any_number(self):
        for game, depth, nodes in KNOWN:
            call = ["perft", *game, "--depth", depth, "--divide", "--engine", "interp"]
            alone = self.answer(*call, "--threads", 1)
            for options in (["--threads", 3], ["--threads", 4, "--hash", "--memory", 2]):
                shared = self.answer(*call, *options)
                self.assertEqual(shared["nodes"], nodes or alone["nodes"])
                self.assertEqual(shared["divide"], alone["divide"])

    def test_a_cut_perft_lists_only_complete_shares(self):
        call = ["perft", "tic_tac_toe", "--depth", 5, "--divide", "--threads", 3, "--engine", "interp"]
        cut = self.answer(*call, "--nodes", 2000, status=3)
        self.assertLess(cut["nodes"], 9 * 8 * 7 * 6 * 5)
        self.assertLessEqual(set(cut["divide"].values()), {8 * 7 * 6 * 5})

    def test_bench_adds_up_every_threads_games(self):
        """The first side wins 737 of 1260 random games, which have 7.626 moves on average."""
        answer = self.answer("bench", "tic_tac_toe", "--nodes", 400000, "--threads", 3, "--engine", "interp")
        self.assertEqual(sum(answer["wins"].values()) + answer["draws"], answer["playouts"])
        self.assertIn(answer["states"], range(400000, 600000))
        self.assertAlmostEqual(max(answer["wins"].values()) / answer["playouts"], 737 / 1260, delta=0.012)
        self.assertAlmostEqual(answer["states"] / answer["playouts"], 7.626, delta=0.04)
