"""Certificates: what `solve` writes, `verify` accepts, and nothing less."""

from harness import CommandTest

MATE_IN_TWO = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1"

# The first side wins by going on, and may wait for ever instead.
CORRIDOR = """game "Corridor"
sides runner, watcher
var place: 0..2
move wait {}
param text = "go%on"
move go { require me == runner; written text; place += 1 }
target win for runner when place == 2
"""

# Taking n scores n, so the first side takes 3 and 1, and the second 2.
PILES = """game "Piles"
sides first, second
var gone: [3] bool
var points: [side] 0..6
move take(n in 1..3) { require not gone[n]; gone[n] = true; points[me] += n }
target score points[me] - points[they] when all(n in 1..3: gone[n])
"""

# No state may come twice, so the side that reaches the last new one wins.
RING = """game "Ring"
sides first, second
var place: 0..4
move walk(n in 1..2) { place = (place + n) % 5 }
repetition forbidden of place
target loss when stuck
"""


class Certificates(CommandTest):
    def certify(self, game, *options):
        self.path = self.folder / "strategy.txt"
        return self.answer("solve", game, *options, "--certificate", self.path)

    def claims(self, game, *options):
        checked = self.answer("verify", game, *options, "--certificate", self.path)
        self.assertEqual((checked["holds"], checked["counterexample"]), (True, None))
        return [(claim["side"], claim["at_least"], claim["margin"]) for claim in checked["claims"]]

    def rejection(self, game, rows):
        changed = self.write("changed.txt", "\n".join(rows))
        checked = self.answer("verify", game, "--certificate", changed, status=1)
        self.assertIs(checked["holds"], False)
        return checked

    def test_a_draw_has_a_strategy_for_each_side_by_every_method(self):
        for method in ("auto", "alphabeta", "pns", "retrograde"):
            self.certify("tic_tac_toe", "--method", method)
            self.assertEqual(self.claims("tic_tac_toe"), [("x", "draw", 0), ("o", "draw", 0)])

    def test_a_draw_by_endless_play_is_a_closed_set(self):
        self.certify("mu_torere")
        self.assertEqual(self.claims("mu_torere"), [("black", "draw", 0), ("white", "draw", 0)])

    def test_a_lost_position_has_the_other_sides_strategy(self):
        self.assertEqual(self.certify("tic_tac_toe", "--moves", "a1 b1 b2")["value"], "loss")
        self.assertEqual(self.claims("tic_tac_toe"), [("x", "win", 0)])

    def test_the_tree_shows_the_mate(self):
        text = self.output("solve", "chess", "--position", MATE_IN_TWO, "--method", "alphabeta", "--shortest", "--tree")
        self.assertIn("white wins in at most 3 plies (3 positions):\n  d5-f6 g7-f6 c4-f7 (white wins)\n", text)

    def test_the_tree_is_bounded(self):
        for strategy in self.answer("solve", "tic_tac_toe", "--tree", "--limit", 5)["strategies"]:
            self.assertIn(len(strategy["tree"].splitlines()), (6, 7))

    def test_the_tree_of_an_endless_line_is_cut(self):
        game = self.write("circle.abg", 'game "Circle"\nsides one, two\nmove wait {}\ntarget loss when stuck\n')
        rows = self.answer("solve", game, "--tree", "--limit", 1_000_000)["strategies"][0]["tree"].splitlines()
        self.assertEqual((len(rows), rows[-1][-3:]), (201, "..."))

    def test_a_margin_is_shown_from_both_sides(self):
        game = self.write("piles.abg", PILES)
        self.certify(game, "--method", "alphabeta")
        self.assertEqual(self.claims(game), [("first", "win", 2), ("second", "loss", 2)])
        rows = self.path.read_text().replace("first win 2", "first win 3").splitlines()
        self.assertEqual(self.rejection(game, rows)["counterexample"]["reason"], "first has won by 2")

    def test_forbidden_repetition_is_followed_line_by_line(self):
        game = self.write("ring.abg", RING)
        value = self.certify(game, "--method", "alphabeta", "--moves", "walk(2)")["value"]
        self.assertIn("after walk(2)\n", self.path.read_text())
        self.assertEqual(self.claims(game), [("second" if value == "win" else "first", "win", 0)])

    def test_every_missing_branch_is_shown_by_its_line(self):
        self.certify("tic_tac_toe", "--moves", "a1 b1")
        rows = self.path.read_text().splitlines()
        variations = [i for i, row in enumerate(rows) if row[0].isdigit()][1:]
        self.assertGreater(len(variations), 8)
        for i in variations:
            flaw = self.rejection("tic_tac_toe", rows[:i] + rows[i + 1:])["counterexample"]
            self.assertEqual(flaw["reason"], "the certificate has no move for x")
            reached = self.answer("show", "tic_tac_toe", "--moves", " ".join(["a1", "b1", *flaw["moves"]]))
            self.assertEqual(reached["position"], flaw["position"])

    def test_every_altered_move_is_rejected(self):
        self.certify("tic_tac_toe", "--moves", "a1 b1")
        rows = self.path.read_text().splitlines()
        harmless = []
        for i, row in enumerate(rows):
            if row[0].isdigit():
                altered = row[:-2] + ("c3" if row.endswith("c2") else "c2")
                checked = self.rejection("tic_tac_toe", rows[:i] + [altered] + rows[i + 1:])
                if not checked["counterexample"]:
                    # The other end of a double threat wins as well, so only the checksum tells.
                    self.assertIn("checksum", checked["damage"])
                    harmless.append(altered)
        self.assertLess(len(harmless), 4)

    def test_a_win_may_not_go_round_in_circles(self):
        game = self.write("corridor.abg", CORRIDOR)
        self.certify(game)
        self.assertEqual(self.claims(game), [("runner", "win", 0)])
        rows = self.path.read_text().replace("0 go%25on", "0 wait").splitlines()
        flaw = self.rejection(game, [row for row in rows if not row.startswith("1")])["counterexample"]
        self.assertEqual(flaw["moves"], ["wait", "wait"])
        self.assertIn("for ever", flaw["reason"])

    def test_a_draw_cannot_pass_for_a_win(self):
        self.certify("tic_tac_toe")
        rows = self.path.read_text().replace("x draw", "x win").splitlines()
        self.assertEqual(self.rejection("tic_tac_toe", rows)["counterexample"]["reason"], "the game is drawn")

    def test_a_change_that_keeps_the_claim_is_still_reported(self):
        self.certify("tic_tac_toe", "--moves", "a1 b1")
        rows = self.path.read_text().splitlines()
        weakened = [row.replace("x win", "x draw") for row in rows]
        self.assertIn("checksum", self.rejection("tic_tac_toe", weakened)["damage"])
        self.assertIn("cut short", self.rejection("tic_tac_toe", rows[:-1])["damage"])

    def test_line_ends_and_spaces_do_not_matter(self):
        self.certify("tic_tac_toe", "--moves", "a1 b1")
        respaced = self.path.read_bytes().replace(b"\n", b" \r\n").replace(b" ", b"\t").strip()
        self.path.write_bytes(b"\xef\xbb\xbf" + respaced)
        self.assertEqual(self.claims("tic_tac_toe"), [("x", "win", 0)])

    def test_other_rules_params_games_and_positions_are_refused_by_name(self):
        game = self.write("corridor.abg", CORRIDOR)
        self.certify(game)
        self.assertEqual(self.claims(self.write("moved.abg", "# A comment.\n" + CORRIDOR)), [("runner", "win", 0)])
        with_returns = CORRIDOR.replace("{", "{ # A comment.\n").replace("\n", "\r")
        self.assertEqual(self.claims(self.write("returns.abg", with_returns)), [("runner", "win", 0)])
        self.assertTrue(self.answer("verify", game, "--certificate", self.path, "--unoptimised")["holds"])
        self.assertIn("another position", self.refusal("verify", game, "--moves", "wait", "--certificate", self.path))
        self.assertIn("another game", self.refusal("verify", "nim", "--certificate", self.path))
        self.assertIn("not a certificate", self.refusal("verify", game, "--certificate", game))
        self.write("corridor.abg", CORRIDOR.replace("== 2", "== 1"))
        refusal = self.refusal("verify", game, "--certificate", self.path)
        self.assertIn("strategy.txt: the certificate is stale", refusal)
        self.certify("hex", "-D", "size=2")
        self.assertIn("size=2", self.refusal("verify", "hex", "--certificate", self.path))

    def test_no_file_is_written_without_a_proof(self):
        path = self.folder / "none.txt"
        self.refusal("solve", "connect_four", "--nodes", 100, "--certificate", path, status=3)
        self.assertFalse(path.exists())

    def test_the_game_is_not_overwritten(self):
        game = self.write("corridor.abg", CORRIDOR)
        self.assertIn("overwrite", self.refusal("solve", game, "--certificate", game, status=2))
        self.assertEqual(game.read_text(), CORRIDOR)

    def test_a_check_that_runs_out_says_nothing_of_the_claim(self):
        self.certify("tic_tac_toe")
        answer = self.answer("verify", "tic_tac_toe", "--certificate", self.path, "--nodes", 50, status=3)
        self.assertIsNone(answer["holds"])
