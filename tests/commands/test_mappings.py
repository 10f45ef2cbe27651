"""Claims and mappings: `verify`, `via`, `discover` and the positional agent. The figures are those of an independent
exhaustive analysis of Banerji and Ernst's games."""

import random
import re
from functools import reduce
from itertools import combinations
from math import comb
from operator import xor

from harness import CommandTest

CELLS = "const cell = [a3, b3, c3, a2, b2, c2, a1, b1, c1]"
ROWS = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
TO_NIM = "with smallest = 0; with increase = 0; image { for h in 1..heaps { heap[h] = source.sizes[h] } }"
GAPS = "let sizes = gaps\nmapping m from northcott to nim { with heaps = height; " + TO_NIM + "; reversible%s }\n"


def params(**values):
    return [word for name, value in values.items() for word in ("-D", f"{name}={value}")]


def disguise(seed, sets=ROWS, count=9):
    """Returns a game without a board whose winning sets are these, with its items shuffled."""
    shuffler = random.Random(seed)
    names = shuffler.sample(range(1, count + 1), count)
    family = shuffler.sample([[names[cell] for cell in cells] for cells in sets], len(sets))
    return f"""game "Disguise"
sides ann, bob
var held: [side][{count}] bool
move grab(n in 1..{count}) {{ require not held[ann][n] and not held[bob][n]; held[me][n] = true }}
target win when any(cells in {family}: all(n in cells: held[me][n]))
target draw when stuck
"""


class Verify(CommandTest):
    def flaw(self, text, *options):
        answer = self.answer("verify", self.write("broken.abg", text), *options, status=1)
        self.assertFalse(answer["holds"] or answer["proved"])
        return answer["counterexample"]["condition"], answer["counterexample"]["plies"]

    def test_race_has_several_images(self):
        answer = self.answer("verify", "race")
        self.assertEqual((answer["holds"], answer["proved"], answer["pairs"]), (True, True, 5478))
        figures = [answer["claims"][1][key] for key in ("states", "with_several_images", "most_images")]
        self.assertEqual(figures, [5222, 176, 16])

    def test_the_other_disguises_are_bijections(self):
        for game in ("number_scrabble", "jam", "hot"):
            mapping = self.answer("verify", game)["claims"][-1]
            self.assertEqual((mapping["proved"], mapping["pairs"], mapping["states"]), (True, 5478, 5478))

    def test_numbers_in_reading_order_break_the_outcome(self):
        text = f"mapping m from number_scrabble to tic_tac_toe {{ {CELLS}; move take(n) as place(cell[n]) }}"
        self.assertEqual(self.flaw(text), ("H1", 5))
        self.assertRegex(self.output("verify", self.folder / "broken.abg", status=1), "Number scrabble +Tic-tac-toe")

    def test_race_is_no_function(self):
        text = f"""mapping m from race to tic_tac_toe {{
    {CELLS}
    image {{ for t in 1..9 {{
        if source.worth[t] == 2 {{ put o.mark on cell[t] }} else if source.worth[t] > 0 {{ put x.mark on cell[t] }}
    }} }}
}}"""
        self.assertEqual(self.flaw(text), ("H3", 2))

    def test_each_other_condition_can_break(self):
        nim = "mapping m from nim to nim { %s }"
        self.assertEqual(self.flaw(nim % "relate when heap[1] != source.heap[1]"), ("H0", 0))
        self.assertEqual(self.flaw(nim % "with smallest = 4; move take(h, n) as take(h, n)"), ("H4", 0))
        variant = 'game "V" extends %s\n%s'
        self.assertEqual(self.flaw(variant % ("jam", "positional [{r2, r6, r9}]")), ("P3", 5))
        self.assertEqual(self.flaw(variant % ("race", "reducible { properties worth; sets [[1, 2, 3]] }")), ("Q4", 0))
        self.assertEqual(self.flaw(variant % ("nim", "strategy loses when heap[1] == 3")), ("S2", 0))
        self.assertEqual(self.flaw(GAPS % " rank 1", *params(width=4, height=1))[0], "V4")

    def test_the_nim_tables(self):
        stairs = ["--position", "coins = [1, 2, 3, 2, 1]", *params(steps=5)]
        twos = params(steps=4, smallest=2, increase=0)
        unranked = [self.write("unranked.abg", GAPS % ""), *params(width=5)]
        for call, figures, losses, value, perft in [
            (["staircase_nim"], [132, 364, 190], 29, "win", [6, 35, 193, 930]),
            (["staircase_nim", *twos], [530, 1802, 1228], 96, "loss", [8, 61, 440, 2971]),
            (["staircase_nim", *stairs], [1670, 6766, 4696], 285, "win", [9, 80, 697, 5865]),
            (["northcott", *params(width=5, height=2)], [198, 400, 388], 58, "loss", [6, 24, 100, 402]),
            (unranked, [1998, 6000, 5982], 534, "win", [9, 63, 447, 2790]),
        ]:
            answer = self.answer("verify", *call)
            self.assertTrue(answer["proved"], call)
            found = [answer["claims"][0][key] for key in ("states", "moves_with_image", "reversible_moves")]
            self.assertEqual((found, answer["claims"][0]["losses"]), (figures, losses))
            self.assertEqual(self.answer("solve", *call, "--via", answer["claims"][0]["claim"])["value"], value)
            self.assertEqual([self.answer("perft", *call, "--depth", n)["nodes"] for n in (1, 2, 3, 4)], perft)

    def test_the_even_steps_are_no_heaps(self):
        text = f"""let sizes = [coins[2], coins[4]]
mapping m from staircase_nim to nim {{ with heaps = 2; {TO_NIM}; reversible }}"""
        self.assertEqual(self.flaw(text, *params(steps=4, smallest=2, increase=0)), ("V3", 0))

    def test_moving_either_pawn_leaves_no_rank(self):
        text = """game "Either pawn" extends northcott
piece pawn "P"
move push(p in pieces, q in slide(sideways)(p) & empty) { shift p to q }
""" + GAPS.replace("from northcott ", "") % ""
        self.assertEqual(self.flaw(text, *params(width=5, height=2))[0], "V4")

    def test_a_strategy_must_not_let_the_winner_stall(self):
        text = 'game "N" extends northcott\nstrategy loses when xor(gap in gaps: gap) == 0'
        self.assertEqual(self.flaw(text, *params(width=5, height=2))[0], "S4")

    def test_the_moves_that_were_played_give_the_image(self):
        rules = """game "Digits"
sides ann, bob
var left: 0..9 = 9
var digits: 0..999999999
move say(n in 0..9) { left -= 1; digits = 10 * digits + n }
target loss when left == 0
"""
        self.write("image.abg", rules)
        path = self.write("source.abg", rules + "mapping m to image { move say(n) as say(9 - n) }")
        answer = self.answer("verify", path, "--moves", "say(7) " * 7, "--nodes", 2000)
        self.assertEqual((answer["proved"], answer["pairs"]), (True, 1 + 10 + 100))

    def test_a_sample_is_no_proof(self):
        answer = self.answer("verify", "bridg_it", "--nodes", 5000)
        self.assertEqual((answer["holds"], answer["proved"]), (True, False))
        self.assertIn("no proof", self.output("verify", "bridg_it", "--nodes", 5000))
        self.assertFalse(self.answer("solve", "northcott", "--via", "as_nim", "--nodes", 5000)["proved"])

    def test_mistakes_are_named(self):
        for clause, words in [
            ("move buy(t) as plaice(a1)", "did you mean `place`"),
            ("relate when source.disqualified", "different boards"),
            ("with size = 3; relate when true", "no param named `size`"),
            ("reversible", "relates nothing"),
        ]:
            path = self.write("mistake.abg", f"mapping m from race to tic_tac_toe {{ {clause} }}")
            self.assertIn(words, self.refusal("check", path))
        self.assertIn("it has as_tic_tac_toe", self.refusal("solve", "race", "--via", "nothing", status=2))


class Transfer(CommandTest):
    def test_a_compiled_game_carries_its_mapping(self):
        self.output("compile", "race", "-o", self.folder / "race.abgc")
        self.assertEqual(self.answer("verify", self.folder / "race.abgc")["pairs"], 5478)

    def test_values_are_those_of_a_search(self):
        for game, mapping, moves in [("race", "as_tic_tac_toe", "buy(1) buy(2)"), ("staircase_nim", "as_nim", "")]:
            through = self.answer("solve", game, "--via", mapping, "--all", "--moves", moves)
            direct = self.answer("solve", game, "--all", "--moves", moves)
            self.assertEqual((through["value"], through["proved"]), (direct["value"], True))
            self.assertCountEqual(through["best"], direct["best"])

    def test_a_move_without_an_image_is_not_rated_by_an_unchecked_strategy(self):
        heap = 'game "Heap"\nsides a, b\nvar n: 0..9 = 4\nmove take(k in 1..min(n, 3)) { n -= k }\n'
        heap += "target loss when stuck\n"
        source = self.write("source.abg", heap + "mapping m to image { image { n = source.n % 4 }; reversible }")
        self.write("image.abg", heap + "strategy loses when n == 0 or n == 2")
        self.assertEqual(self.answer("solve", source, "--via", "m")["value"], "loss")
        self.assertIn("strategy breaks", self.refusal("solve", source, "--via", "m", "--all"))
        self.write("image.abg", heap + "strategy loses when n % 4 == 0")
        answer = self.answer("solve", source, "--via", "m", "--all")
        self.assertEqual((answer["proved"], [move["value"] for move in answer["moves"]]), (True, ["loss"] * 3))

    def test_rating_every_move_keeps_to_the_budget(self):
        call = ["staircase_nim", *params(steps=6, smallest=40), "--via", "as_nim", "--all", "--nodes", 300]
        self.assertEqual(self.answer("solve", *call, status=3)["moves"][-1]["value"], "unknown")

    def test_joining_from_the_position_alone(self):
        position = self.answer("show", "race", "--moves", "buy(1) buy(2) buy(3) buy(7) buy(8) buy(9)")["position"]
        move = self.answer("best", "race", "--position", position, "--agent", "via:as_tic_tac_toe")["move"]
        self.assertIn(move, self.answer("solve", "race", "--position", position, "--all")["best"])

    def test_mappings_compose_and_end_in_a_certificate(self):
        roads = zip("hot form woes tank hear wasp tied brim ship".split(), "r7 r3 r5 r1 r4 r8 r2 r6 r9".split())
        clauses = "; ".join(f"move take({word}) as take({road})" for word, road in roads)
        path = self.write("chain.abg", f"mapping as_jam from hot to jam {{ {clauses} }}")
        self.output("solve", "tic_tac_toe", "--certificate", self.folder / "draw.txt")
        agent = f"via:as_jam+as_tic_tac_toe:certificate={self.folder}/draw.txt"
        answer = self.answer("best", path, "--moves", "hot", "--agent", agent)
        self.assertEqual(answer["move"], "hear")
        self.assertIn("certificate", answer["reason"])
        self.assertEqual(self.answer("solve", path, "--via", "as_jam+as_tic_tac_toe")["value"], "draw")

    def test_solve_follows_a_certificate_of_the_image(self):
        path = self.folder / "image.txt"
        via = ["--via", f"as_tic_tac_toe:certificate={path}"]
        for image, moves, value, source in [
            ("", "", "draw", "certificate"),
            ("a3 b3", "buy(1) buy(2)", "win", "certificate"),
            ("a3 b3 b2", "buy(1) buy(2) buy(5)", "loss", "certificate"),
            ("a3 b3", "buy(5)", "draw", "search"),
        ]:
            self.output("solve", "tic_tac_toe", "--moves", image, "--certificate", path)
            answer = self.answer("solve", "race", "--moves", moves, *via)
            self.assertEqual((answer["value"], answer["proved"], answer["image_by"]), (value, True, source))
            self.assertIn(answer["best"][0], self.answer("solve", "race", "--moves", moves, "--all")["best"])
        self.write("image.txt", path.read_text()[:-20])
        self.assertIn("image.txt", self.refusal("solve", "race", *via))

    def test_a_large_staircase_is_won_by_the_rule(self):
        coins = random.Random(1).choices(range(1001), k=20)
        call = ["staircase_nim", *params(steps=20, most=1000), "--position", f"coins = {coins}"]
        step, count = map(int, re.findall(r"\d+", self.answer("best", *call, "--agent", "via:as_nim")["move"]))
        coins[step - 1] -= count
        self.assertEqual((step % 2, reduce(xor, coins[::2])), (1, 0))

    def test_retreats_are_answered_with_or_without_a_rank(self):
        for game, mapping in [("northcott", "as_nim"), (self.write("unranked.abg", GAPS % ""), "m")]:
            answer = self.answer("match", game, *params(width=5), "--agents", f"via:{mapping},random", "--games", 10)
            first = [game["outcome"] for game in answer["results"] if game["agents"]["white"] != "random"]
            self.assertEqual(first, ["white"] * 5)


class Discover(CommandTest):
    def test_disguises_are_seen_through(self):
        for number, game in enumerate(["race", "number_scrabble", self.write("shuffled.abg", disguise(1))]):
            path = self.folder / f"found{number}.abg"
            answer = self.answer("discover", game, "-o", path)
            self.assertEqual((answer["positional"], answer["forgets"]), (True, game == "race"))
            if answer["image"] is None:
                self.skipTest("built without nauty")
            self.assertEqual((answer["image"], answer["bijections"]), ("tic_tac_toe", 8))
            self.assertEqual(self.answer("verify", path)["pairs"], 5478)
        self.assertIn("overwrites no source", self.refusal("discover", "race", "-o", path, status=2))

    def test_large_games_are_read_from_their_rules(self):
        sums = """game "Sums"
sides ann, bob
var owner: [14] 0..2
move take(n in 1..14) { require owner[n] == 0; owner[n] = by_side(1, 2) }
fn mine(n) = owner[n] == by_side(1, 2)
target win when any(a in 1..14, b in a + 1..14 - a: mine(a) and mine(b) and mine(a + b))
target draw when stuck"""
        variant = 'game "V" extends mnk\ntarget win when any(n in 1..5: count(my.stone & rank(n)) >= 3)'
        for call, sets in [
            (["gomoku"], 2 * 15 * 11 + 2 * 11 * 11),
            (["grand_race"], 76),
            ([self.write("sums.abg", sums)], sum(a + b <= 14 for a, b in combinations(range(1, 15), 2))),
            ([self.write("counts.abg", variant)], 5 * comb(5, 3) + 2 * 5 + 2 * 4),  # and the other rows of four
        ]:
            answer = self.answer("discover", *call, "--against", "nim", "--nodes", 2000, status=3)
            self.assertEqual((answer["sets_from"], list(answer["sets"].values())), ("rules", [sets, sets]))

    def test_an_unknown_game_gets_an_image_of_its_own(self):
        path = self.folder / "found.abg"
        answer = self.answer("discover", self.write("odd.abg", disguise(2, [(0, 1), (1, 2), (2, 3, 4)], 5)), "-o", path)
        self.assertEqual((answer["positional"], answer["image"]), (True, None))
        self.assertTrue(self.answer("verify", path)["proved"])

    def test_gravity_and_misere_are_rejected(self):
        for rule, condition in [
            ("move place(p in resting_places) { put my.mark on p }", "P2"),
            ("target loss when in_a_row(my.mark, 3)", "P3"),
        ]:
            answer = self.answer("discover", self.write("variant.abg", f'game "V" extends tic_tac_toe\n{rule}'))
            self.assertEqual((answer["positional"], answer["counterexample"]["condition"]), (False, condition))

    def test_the_general_test(self):
        answer = self.answer("discover", "race", "--against", "tic_tac_toe")
        self.assertEqual((answer["equivalent"], answer["classes"], answer["pairs"]), (True, [219, 219], 820174))
        answer = self.answer("discover", "hex", *params(size=3), "--against", "tic_tac_toe")
        self.assertEqual((answer["equivalent"], answer["image"]), (False, None))
        self.assertEqual(answer["sets"], {"black": 11, "white": 10})

    def test_a_game_that_differs_only_late_is_no_match(self):
        source = self.write("source.abg", disguise(3, [range(5)], 10))
        other = self.write("other.abg", """game "Other" extends source
var run: 0..10
after move { run = if held[me][run + 1] and count(n in 1..10: held[me][n] or held[they][n]) == run + 1
    then run + 1 else 0 }
target draw when run == 9""")
        answer = self.answer("discover", source, "--against", other)
        self.assertEqual((answer["positional"], answer["equivalent"], answer["image"]), (True, False, None))

    def test_the_general_test_keeps_to_the_time(self):
        game = self.write("long.abg", 'game "Long"\nsides a, b\nvar n: 0..30000 = 30000\n'
                                      "move take { n -= 1 }\ntarget loss when n == 0")
        self.assertIn("the general test was not made",
                      self.refusal("discover", game, "--against", game, "--time", 0.1, status=3))


class Positional(CommandTest):
    def test_a_lost_game_teaches_its_templates(self):
        path = self.folder / "learned.txt"
        self.output("best", "tic_tac_toe", "--moves", "a3 b3 b2 c1 a1", "--agent", f"positional:learn={path}")
        self.assertEqual(path.read_text().splitlines()[1:-1], ["a", "ab ac", "ab cd ace"])
        agent = f"via:as_tic_tac_toe:agent=positional:templates={path}"
        answer = self.answer("best", "race", "--moves", "buy(1) buy(2)", "--agent", agent)
        self.assertIn("wins in 3 moves", answer["reason"])
        self.assertIn(answer["move"], self.answer("solve", "race", "--moves", "buy(1) buy(2)", "--all")["best"])
        self.write("learned.txt", path.read_text().replace("ab ac\n", ""))
        self.assertIn("damaged", self.refusal("best", "tic_tac_toe", "--agent", f"positional:templates={path}"))

    def test_other_games_are_refused(self):
        self.assertIn("not a positional game", self.refusal("best", "connect_four", "--agent", "positional"))
