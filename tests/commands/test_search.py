"""perft, count, bench and solve. The figures are published ones, or come from other programs."""

import itertools

from harness import CommandTest

# One side takes one or two counters twice in a row, as one turn of two steps.
TWO_BITES = """
game "Two bites"
param pile in 0..40 = 10
sides first, second
var left: 0..40 = pile
move bite(n in 1..min(2, left)) { left -= n; then again }
step again(n in 1..min(2, left)) { left -= n }
target loss when stuck
"""

# Whoever takes the third step wins, so nobody takes the second.
STAIRS = """
game "Stairs"
sides first, second
var place: 0..3
move wait { require place < 3 }
move walk { require place < 3; place += 1 }
target loss when stuck
"""

ENDLESS = """
game "Endless"
sides first, second
var place: 0..1
move go(n in 0..1) { place = n }
target loss when stuck
"""

# The second side can win at once, or wander among some 40,000 states.
DETOUR = """
game "Detour"
sides first, second
var stage: 0..2
var place: 0..9999
move begin { require stage == 0; stage = 1 }
move finish { require stage == 1; stage = 2 }
move wander(n in 0..19) { require stage == 1; place = (place * 20 + n) % 10000 }
target loss when stuck
"""

NO_RETURN = """
game "No return"
sides first, second
var place: 0..3
move go(n in 0..3) { require n != place; place = n }
repetition forbidden of place
target loss when stuck
"""

SCORED = """
game "Scored"
sides first, second
var got: [side] 0..9
var turns_left: 0..2 = 2
move grab(n in 1..by_side(3, 2)) { got[me] += n; turns_left -= 1 }
target score got[me] - got[they] when turns_left == 0
"""

OVERFLOW = """
game "Overflow"
sides first, second
var total: 0..2
move add { total += 1 }
target loss when stuck
"""

STUCK = """
game "Stuck"
sides first, second
var total: 0..2
move add { require total < 2; total += 1 }
target win when total == 0 and stuck
"""


class Perft(CommandTest):
    def check(self, game, counts, *options):
        for depth, count in counts.items():
            with self.subTest(game=game, depth=depth):
                self.assertEqual(self.answer("perft", game, "--depth", depth, *options)["nodes"], count)

    def test_published_counts(self):
        self.check("tic_tac_toe", {0: 1, 1: 9, 6: 54720, 9: 127872, 10: 0})
        self.check("connect_four", {7: 823536})
        self.check("breakthrough", {4: 256036})
        self.check("air_combat_2d", {1: 4, 4: 1128, 7: 376466})
        self.check("air_combat_3d", {1: 8, 4: 28139})

    def test_a_turn_of_several_steps_counts_once(self):
        self.check("amazons", {1: 2176})
        self.check("english_draughts", {6: 36768})

    def test_a_turn_under_way_is_the_first(self):
        self.check(self.write("bites.abg", TWO_BITES), {1: 2, 2: 8}, "--moves", "bite(1)")

    def test_forbidden_repetition_follows_the_line(self):
        game = self.write("no_return.abg", NO_RETURN)
        self.check(game, {1: 3, 2: 6, 3: 6, 4: 0})
        self.check(game, {1: 2, 2: 2, 3: 0}, "--moves", "go(2)", "--hash")

    def test_a_hash_table_changes_nothing(self):
        self.check("air_combat_2d", {9: 19720036, 10: 148487003}, "--hash", "--memory", 8)

    def test_divide_gives_each_first_move_its_share(self):
        answer = self.answer("perft", "tic_tac_toe", "--depth", 3, "--divide")
        self.assertEqual(answer["divide"], {x + y: 8 * 7 for x in "abc" for y in "123"})
        self.assertEqual(answer["nodes"], 504)

    def test_a_count_that_cannot_be_held_is_refused(self):
        game = self.write("endless.abg", ENDLESS)
        self.check(game, {62: 2**62}, "--hash")
        self.assertIn("63 bits", self.refusal("perft", game, "--depth", 63, "--hash"))


class Count(CommandTest):
    def test_published_counts(self):
        self.assertEqual(self.answer("count", "tic_tac_toe")["states"], 5478)
        self.assertEqual(self.answer("count", "connect_four", "-D", "width=4", "-D", "height=4")["states"], 161029)
        self.assertEqual(self.answer("count", "air_combat_2d")["states"], 167089)

    def test_states_within_a_turn_do_not_count(self):
        # 4 with the first to move; 2, 1 and 0 with the second; 0 with the first.
        self.assertEqual(self.answer("count", self.write("bites.abg", TWO_BITES), "-D", "pile=4")["states"], 5)


class FourAircraft(CommandTest):
    def test_the_start_is_drawn_by_one_move(self):
        answer = self.answer("solve", "air_combat_2d", "--all", "--shortest")
        self.assertEqual((answer["value"], answer["proved"], answer["best"]), ("draw", True, ["88-77"]))
        self.assertEqual(answer["line"][0], "88-77")
        losses = {move["move"]: move["plies"] for move in answer["moves"] if move["value"] == "loss"}
        self.assertEqual(losses, {"88-78": 13, "88-87": 13, "36-37": 13})
        self.assertEqual(answer["in_play"], {"wins": {"white": 51312, "black": 40323}, "draws": 40528})
        self.assertEqual(answer["finished"], {"wins": {"white": 17243, "black": 10334}, "draws": 7349})

    def test_the_moves_that_keep_the_value(self):
        table = {
            "88-77": ("draw", {"16-26", "16-17", "85-84"}),
            "88-77 16-26": ("draw", {"77-66"}),
            "88-77 85-84 77-66 84-83": ("draw", {"66-56", "66-57"}),
            "88-77 85-84 77-66 16-26 66-55 84-83": ("draw", {"55-46"}),
            "88-77 85-84 77-66 16-26 66-55 26x36": ("draw", {"55-54", "55-64"}),
            "88-78": ("win", {"16-26", "85-84"}),
            "36-37": ("win", {"16-27"}),
        }
        answers = self.answers("solve", "air_combat_2d", "--all", "--each", self.write("lines", "\n".join(table)))
        self.assertEqual({answer["input"]: (answer["value"], set(answer["best"])) for answer in answers}, table)

    def test_the_line_of_a_win_ends_in_it(self):
        answer = self.answer("solve", "air_combat_2d", "--moves", "88-87", "--shortest")
        self.assertEqual((answer["value"], answer["plies"], len(answer["line"])), ("win", 12, 12))
        end = self.answer("show", "air_combat_2d", "--moves", " ".join(["88-87", *answer["line"]]))
        self.assertEqual(end["outcome"], "black")


class Solve(CommandTest):
    def test_tic_tac_toe(self):
        answer = self.answer("solve", "tic_tac_toe", "--all", "--method", "retrograde")
        self.assertEqual((answer["value"], answer["plies"], len(answer["best"])), ("draw", None, 9))
        self.assertEqual(answer["finished"], {"wins": {"x": 626, "o": 316}, "draws": 16})
        self.assertIn("value: draw for x (proved)\n", self.output("solve", "tic_tac_toe"))

    def test_nim_follows_boutons_rule(self):
        heaps = list(itertools.product(range(4), repeat=3))
        positions = self.write("heaps", "".join(f"heap = {list(each)}\n" for each in heaps))
        for (a, b, c), answer in zip(heaps, self.answers("solve", "nim", "--all", "--each", positions), strict=True):
            total = a ^ b ^ c
            winning = {f"take({i},{n - (n ^ total)})" for i, n in enumerate((a, b, c), 1) if n ^ total < n}
            self.assertEqual(answer["value"], "win" if total else "loss")
            self.assertEqual(set(answer["best"]) if total else set(), winning)

    def test_the_winning_openings_of_hex(self):
        answer = self.answer("solve", "hex", "-D", "size=3", "-D", "swap=false", "--all")
        self.assertEqual(set(answer["best"]), {"c1", "a2", "b2", "c2", "a3"})

    def test_plies_are_turns(self):
        # A turn takes 2 to 4 counters, so 6 loses, and 10 wins by leaving 6.
        answer = self.answer("solve", self.write("bites.abg", TWO_BITES), "-D", "pile=10", "--shortest")
        self.assertEqual((answer["value"], answer["plies"]), ("win", 3))
        self.assertEqual(answer["line"][:2], ["bite(2)", "again(2)"])

    def test_endless_play_is_a_draw(self):
        game = self.write("stairs.abg", STAIRS)
        answer = self.answer("solve", game, "--position", "place = 1", "--all")
        self.assertEqual((answer["value"], answer["proved"], answer["best"]), ("draw", True, ["wait"]))

    def test_the_line_of_a_draw_does_not_weigh_every_pair_of_moves(self):
        game = self.write("wide.abg", ENDLESS.replace("0..1) { place = n }", "1..2000) { place = 0 }"))
        answer = self.answer("solve", game, "--method", "retrograde")
        self.assertEqual(answer["value"], "draw")
        self.assertLess(answer["nodes"], 2000 * 2000 / 10)

    def test_a_score_counts_by_its_winner(self):
        answer = self.answer("solve", self.write("scored.abg", SCORED), "--all")
        values = {move["move"]: move["value"] for move in answer["moves"]}
        self.assertEqual(values, {"grab(3)": "win", "grab(2)": "draw", "grab(1)": "loss"})

    def test_a_finished_game(self):
        answer = self.answer("solve", "tic_tac_toe", "--moves", "a1 a2 b2 a3 c3")
        self.assertEqual((answer["value"], answer["plies"], answer["best"], answer["line"]), ("loss", 0, [], []))

    def test_a_near_win_is_proved_in_a_game_too_large_to_finish(self):
        answer = self.answer("solve", "chess", "--moves", "f3 e5 g4", "--shortest", "--memory", 200)
        self.assertEqual((answer["value"], answer["proved"], answer["plies"]), ("win", True, 1))
        self.assertEqual(answer["best"], ["d8-h4"])
        self.assertNotIn("in_play", answer)

    def test_each_move_has_its_length_though_only_the_nearest_states_were_solved(self):
        answer = self.answer("solve", self.write("detour.abg", DETOUR), "--all", "--shortest")
        self.assertEqual((answer["method"], "in_play" in answer), ("retrograde", False))
        self.assertEqual(answer["moves"], [{"move": "begin", "value": "loss", "plies": 2}])

    def test_retrograde_analysis_proves_nothing_where_repetition_is_forbidden(self):
        game = self.write("no_return.abg", NO_RETURN)
        self.assertFalse(self.answer("solve", game, "--method", "retrograde")["proved"])

    def test_hidden_choices_are_refused(self):
        self.assertIn("turns together", self.refusal("solve", "air_combat_concurrent", "--method", "alphabeta"))


class Bench(CommandTest):
    def test_random_tic_tac_toe_has_the_known_odds(self):
        answer = self.answer("bench", "tic_tac_toe", "--nodes", 150000, "--engine", "interp")
        games = answer["playouts"]
        self.assertEqual(answer["wins"]["x"] + answer["wins"]["o"] + answer["draws"], games)
        self.assertAlmostEqual(answer["wins"]["x"] / games, 737 / 1260, delta=0.015)
        self.assertAlmostEqual(answer["draws"] / games, 160 / 1260, delta=0.015)

    def test_the_seed_decides_the_games(self):
        def wins(seed):
            return self.answer("bench", "tic_tac_toe", "--nodes", 30000, "--seed", seed, "--engine", "interp")["wins"]

        self.assertEqual(wins(1), wins(1))
        self.assertNotEqual(wins(1), wins(2))

    def test_an_endless_game_is_cut(self):
        game = self.write("endless.abg", ENDLESS)
        answer = self.answer("bench", game, "--nodes", 1, "--engine", "interp")
        self.assertEqual((answer["playouts"], answer["draws"], answer["cut"]), (1, 1, 1))

    def test_one_playout_leaves_no_history_for_the_next(self):
        answer = self.answer("bench", self.write("no_return.abg", NO_RETURN), "--nodes", 299, "--engine", "interp")
        self.assertEqual((answer["playouts"], answer["wins"]["first"], answer["states"]), (100, 100, 300))


class Faults(CommandTest):
    CALLS = [("perft", "--depth", 5), ("count",), ("solve",), ("bench", "--engine", "interp")]

    def test_a_value_out_of_range_names_the_rule_and_the_way_there(self):
        for verb, *options in self.CALLS:
            with self.subTest(verb):
                message = self.refusal(verb, self.write("overflow.abg", OVERFLOW), *options)
                self.assertIn("overflow.abg:5", message)
                self.assertIn("position: total = 2; turn first", message)
                self.assertIn("after: add add\n", message)

    def test_being_stuck_without_a_target(self):
        for verb, *options in [*self.CALLS, ("moves", "--moves", "add add"), ("show", "--moves", "add add")]:
            with self.subTest(verb):
                self.assertIn("after: add add\n", self.refusal(verb, self.write("stuck.abg", STUCK), *options))


class Budgets(CommandTest):
    def test_each_budget_leaves_the_value_unknown(self):
        for option, limit in [("--nodes", 5000), ("--memory", 1), ("--time", 0.05)]:
            with self.subTest(option):
                answer = self.answer("solve", "chess", option, limit, "--engine", "interp", status=3)
                self.assertEqual((answer["value"], answer["proved"], answer["best"]), ("unknown", False, []))
                self.assertIn(option, answer["stopped"])

    def test_a_count_that_was_cut_short_says_so(self):
        self.assertIn("at least", self.output("count", "connect_four", "--nodes", 100, status=3))
        self.assertIn("at least", self.output("perft", "connect_four", "--depth", 9, "--nodes", 100, status=3))


class Sharing(CommandTest):
    """Threads and symmetries change the work, and none of the answers."""

    def test_counts_do_not_depend_on_the_threads(self):
        for threads in [1, 3]:
            with self.subTest(threads):
                game = ["connect_four", "-D", "width=4", "-D", "height=4", "--threads", threads]
                self.assertEqual(self.answer("count", *game)["states"], 161029)
                self.assertEqual(self.answer("count", "tic_tac_toe", "--threads", threads)["states"], 5478)

    def test_solutions_do_not_depend_on_the_threads(self):
        def solve(threads):
            answer = self.answer("solve", "air_combat_2d", "--method", "retrograde", "--all", "--threads", threads)
            return {key: answer[key] for key in ["value", "moves", "line", "states", "in_play", "finished"]}

        self.assertEqual(solve(1), solve(5))

    def test_symmetric_states_are_tallied_apart(self):
        answer = self.answer("solve", "tic_tac_toe", "--method", "retrograde")
        self.assertEqual(answer["finished"], {"wins": {"x": 626, "o": 316}, "draws": 16})
        self.assertLess(answer["nodes"], 5478)

    def test_a_fault_is_traced_through_folded_states_on_any_threads(self):
        game = self.write("full.abg", 'game "Full" extends tic_tac_toe\nwithout target\ntarget win when false\n')
        for threads in [1, 3]:
            with self.subTest(threads):
                moves = self.refusal("count", game, "--threads", threads).split("after: ")[1].split()
                self.assertEqual(len(set(moves)), 9)
