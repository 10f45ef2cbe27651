"""Models, plans, the goal tree, strategic search and learning."""

import random
from xml.etree import ElementTree

from harness import ROOT, CommandTest, abg

REGIONS = ROOT / "tests" / "data" / "strategy" / "three_regions.abg"

ROW = """game "Row"
import grid
board rectangle(8, 1)
sides black, white
piece stone
var points_of: [side] 0..999
move place(p in empty) { put my.stone on p }
target draw when not empty
"""

FIELD = """game "Field"
import grid
board square(6)
sides black, white
piece stone
move place(p in empty) { put my.stone on p }
move take(p in their.stone) { written "x", p; remove p }
target draw when not empty
goal capture(p in their.stone) { achieved when p not in their.stone }
"""


def scores(answer):
    return {each["model"]: each["score"] for each in answer["ranking"]}


def conditions(answer):
    return {each["when"]: each["kept"] for each in answer["rules"] if each["pattern"] == "learned_capture"}


class JoinedGoals(CommandTest):
    RULES = """game "Count"
board lattice(2)
sides black, white
var n: 0..3
move go { n += 1 }
target draw when n == 3
goal first_step { achieved when n == 1; failed when n == %d }
goal never { achieved when n < 0 }
goal untouched { achieved when n == 0 }
goal both = %s
model m for both { value 5; try go }
"""

    def verified(self, fails_at, goal):
        return self.answer("plan", self.write("count.abg", self.RULES % (fails_at, goal)))["verified"]

    def test_a_part_that_has_failed_stays_so(self):
        self.assertEqual(self.verified(2, "first_step or never"), "proved")
        self.assertIsNone(self.verified(0, "first_step or never"))

    def test_a_part_that_is_achieved_stays_so(self):
        self.assertEqual(self.verified(2, "first_step and untouched"), "proved")


class WorkedExample(CommandTest):
    def test_the_table_at_each_depth(self):
        table = {1: (60, 80, 90, "protect_c"), 2: (-20, -40, -30, "kill_a"), 3: (60, 50, 50, "kill_a")}
        for depth, (kill, connect, protect, theme) in table.items():
            answer = self.answer("plan", REGIONS, "--depth", depth)
            self.assertEqual(scores(answer), {"kill_a": kill, "connect_y": connect, "protect_c": protect})
            self.assertEqual((answer["theme"], answer["move"], answer["footprint"]), (theme, theme[-1], [theme[-1]]))
            self.assertEqual((answer["verified"], answer["dropped"]), ("proved", []))

    def test_the_next_goal_takes_over_when_the_plans_fail(self):
        answer = self.answer("plan", REGIONS, "-D", "firm=true")
        self.assertEqual((answer["theme"], answer["move"]), ("protect_c", "c"))
        self.assertEqual(answer["dropped"], [{"model": "kill_a", "reason": "no legal move", "plan": "at_once"}])

    def test_every_engine_and_a_compiled_game_agree(self):
        compiled = self.folder / "regions.abgc"
        self.output("compile", REGIONS, "-o", compiled)
        expected = self.answer("plan", REGIONS, "--depth", 3, "--engine", "interp")["ranking"]
        self.assertEqual(self.answer("plan", compiled, "--depth", 3)["ranking"], expected)
        self.assertEqual(self.output("goals", compiled), self.output("goals", REGIONS))
        if abg("perft", REGIONS, "--depth", 1, "--engine", "jit").returncode == 0:
            self.assertEqual(self.answer("plan", REGIONS, "--depth", 3, "--engine", "jit")["ranking"], expected)


class Search(CommandTest):
    def test_every_engine_makes_the_prediction(self):
        model = "model pair(p in empty - h1) { assume { put my.stone on p | east(p) } }\nevaluate count(my.stone)\n"
        game = self.write("row.abg", ROW + model)
        has_jit = abg("perft", game, "--depth", 1, "--engine", "jit").returncode == 0
        for engine in ("interp", "jit")[: 1 + has_jit]:
            answer = self.answer("plan", game, "--depth", 1, "--engine", engine)
            self.assertEqual((answer["ranking"][0]["value"], answer["footprint"]), (2, ["a1", "b1"]), engine)

    def test_alpha_beta_equals_minimax(self):
        def minimax(models, side, altered, depth):
            if depth == 0:
                return 0
            gains = [
                gain - minimax(models, 1 - side, altered | cells, depth - 1)
                for owner, cells, gain in models
                if owner == side and not cells & altered
            ]
            return max(gains) if gains else -minimax(models, 1 - side, altered, depth - 1)

        for seed in range(12):
            chance = random.Random(seed)
            models, source = [], ROW
            for number in range(12):
                read, written = chance.choices("abcdefgh", k=2)
                value, risk = chance.randint(-5, 20), chance.randint(0, 10)
                models.append((number % 2, {read, written}, value * (10 - risk)))
                source += (
                    f"model m{number} {{ when me == {('black', 'white')[number % 2]} and {read}1 in empty\n"
                    f"    risk {risk}; assume {{ put my.stone on {written}1; points_of[me] += {value + 5} }} }}\n"
                )
            source += "evaluate points_of[me] - 5 * count(my.stone) - points_of[they] + 5 * count(their.stone)\n"
            depth = 2 + seed % 4
            expected = {
                f"m{number}": gain - minimax(models, 1, cells, depth - 1)
                for number, (owner, cells, gain) in enumerate(models)
                if owner == 0
            }
            self.assertEqual(scores(self.answer("plan", self.write("row.abg", source), "--depth", depth)), expected)

    def test_a_declared_inverse_is_excluded_on_the_same_arguments_only(self):
        models = """model build(n in 1..2) { when me == black; value n; try a1; %s }
model spoil(n in 1..2) { when me == white; value 5 * n }\n"""
        free = self.answer("plan", self.write("free.abg", ROW + models % "risk 0"))
        bound = self.answer("plan", self.write("bound.abg", ROW + models % "inverse spoil"))
        self.assertEqual(scores(free), {"build(1)": -90, "build(2)": -80})
        self.assertEqual(scores(bound), {"build(1)": -90, "build(2)": -30})

    def test_symmetric_matches_count_once(self):
        model = "model pair(a in empty, b in empty - a) { assume { put my.stone on a | b } }\n"
        self.assertEqual(len(self.answer("plan", self.write("row.abg", ROW + model), "--width", 99)["ranking"]), 28)

    def test_without_a_theme_an_ordinary_search_moves(self):
        game = self.write("row.abg", ROW + "model dream { try {} }\n")
        answer = self.answer("plan", game, "--moves", "a1 b1 c1 d1 e1 f1 g1")
        self.assertEqual((answer["theme"], answer["move"], len(answer["dropped"])), (None, "h1", 1))

    def test_mistakes_are_named(self):
        for source, words in {
            "model m for nothing_much { value 1 }": "`nothing_much` is not a goal",
            "model m { valeu 1 }": "value",
            "model m { value 1; value 2 }": "`value`",
            "model m { inverse n }": "`n` is not a model",
            "model m { serves peace }": "not a node of the goal tree",
            "model m { risk count(empty) + 3 }": "a risk cannot be 11",
            "model m { features 1 }": "has no modeling rules",
            "model m(s in components(empty)) { value 1 }": "components(SET, RELATION)",
            "plan p for win(a1) { try a1 }": "takes 0 arguments",
            "": "has no modeling rules",
        }.items():
            done = abg("plan", self.write("row.abg", ROW + source + "\n"))
            self.assertEqual(done.returncode, 1, source)
            self.assertIn(words, done.stderr)


class GoalTree(CommandTest):
    def test_signs_and_sides_follow_the_definitions(self):
        source = ROW.replace("target draw when not empty\n", "") + (
            "let walls = count(my.stone)\nlet debts = points_of[me]\nlet wealth = walls - debts\n"
            "target score wealth - as(they, wealth) when not empty\n"
            "goal raze(p in their.stone) { achieved when p in empty }\ngoal raze serves not walls\n"
            "model storm(p in their.stone) for raze(p) { value 1 }\n"
        )
        game = self.write("row.abg", source)
        self.assertEqual(
            self.output("goals", game).splitlines(),
            [
                "win",
                "  make own wealth",
                "    make own walls",
                "      make own stone",
                "    destroy own debts",
                "      destroy own points_of",
                "  destroy enemy wealth",
                "    destroy enemy walls",
                "      destroy enemy stone",
                "      goal raze",
                "        model storm",
                "    make enemy debts",
                "      make enemy points_of",
            ],
        )
        self.assertEqual(self.output("goals", game, "--dot").count(" -> "), 12)


class RuleSets(CommandTest):
    def test_go_takes_a_stone_in_a_ladder_and_draws_it(self):
        picture = self.folder / "plan.svg"
        position = "black: stone d5, e6, f4; white: stone e5; turn black"
        answer = self.answer("plan", "go", "-D", "size=9", "--position", position, "--svg", picture)
        self.assertEqual((answer["theme"], answer["plan"]), ("kill(E5)", "chase"))
        self.assertIn(answer["move"], ["E4", "F5"])
        self.assertNotIn("E5", answer["predicted"])
        self.assertIn("kill(E5)", "".join(ElementTree.parse(picture).getroot().itertext()))

    def test_go_leaves_a_fight_that_is_decided(self):
        def dropped(position):
            answer = self.answer("plan", "go", "-D", "size=9", "--position", position + "; turn black")
            return answer["theme"], {each["model"]: each["reason"] for each in answer["dropped"]}

        self.assertEqual(dropped("black: stone a3, b2, b3, c1, c2; white: stone a1, a2")[1]["kill(A1)"], "can wait")
        self.assertEqual(dropped("black: stone e5; white: stone d5, e4, f4")[0], "protect(E5)")

    def test_go_does_not_take_a_lone_stone_for_the_owner_of_the_board(self):
        self.assertNotEqual(self.answer("plan", "go", "-D", "size=9", "--moves", "e5")["move"], "pass")

    def test_sector_lines_are_five_to_ten_long_and_cut_by_enemies_alone(self):
        rules = (ROOT / "examples" / "territory" / "go.abg").read_text(encoding="utf-8")
        game = self.write("basic.abg", rules.replace("go_strategy", "go_basics"))
        position = "black: stone a1, b1, g1, a5, e5, a9, g9, n1; white: stone d9, n13, n7; turn black"
        answer = self.answer("plan", game, "-D", "size=13", "--position", position, "--width", 99, "--depth", 1)
        for model in ("join_sector(A1, G1)", "join_sector(B1, G1)", "cut_sector(N7, N13)"):
            self.assertIn(model, scores(answer))
        for model in ("join_sector(A5, E5)", "join_sector(A9, G9)", "join_sector(B1, N1)", "join_sector(G1, A1)"):
            self.assertNotIn(model, scores(answer))

    def test_a_zone_decides_whether_a_pawn_breaks_through(self):
        def themes(position):
            return scores(self.answer("plan", "breakthrough", "--position", position + "; turn white"))

        self.assertIn("break_through(b6)", themes("white: pawn b6, h1; black: pawn h8"))
        self.assertNotIn("break_through(b6)", themes("white: pawn b6, h1; black: pawn a8, b8, c8"))

    def test_the_agent_keeps_its_theme(self):
        game = self.write(
            "row.abg",
            ROW + "goal three { achieved when count(my.stone) >= 3 }\n"
            "model gather for three { when not my.stone; value 1 }\n",
        )
        done = abg("play", game, "--agent", "strategic", "--as", "neither", input="")
        self.assertIn("theme gather", done.stdout)
        self.assertIn("keeping the theme three", done.stdout)


class Learning(CommandTest):
    def records(self, games, is_planted):
        """A stone with two enemies next to it is mostly taken. Other moves are random, but leave one such at most."""

        def ripe(board, mover):
            return [
                (x, y)
                for (x, y), side in board.items()
                if side != mover
                and sum(board.get((x + i, y + j)) == mover for i in (-1, 0, 1) for j in (-1, 0, 1)) >= 2
            ]

        paths = []
        for seed in range(games):
            chance, board, moves = random.Random(seed), {}, []
            for ply in range(20):
                free = [(x, y) for x in range(6) for y in range(6) if (x, y) not in board]
                chance.shuffle(free)
                calm = (p for p in free if all(len(ripe(board | {p: ply % 2}, side)) <= 1 for side in (0, 1)))
                is_taken = bool(ripe(board, ply % 2)) and is_planted(seed) and chance.random() < 0.9
                x, y = ripe(board, ply % 2)[0] if is_taken else next(calm, free[0])
                moves.append("x" * is_taken + "abcdef"[x] + str(y + 1))
                board[x, y] = ply % 2
                if is_taken:
                    del board[x, y]
            paths.append(self.write(f"{seed}.txt", " ".join(moves)))
        return paths

    def test_a_planted_rule_is_recovered_and_can_be_imported(self):
        game, rules = self.write("field.abg", FIELD), self.folder / "rules.abg"
        answer = self.answer("learn", game, *self.records(30, lambda _: True), "--within", 1, "-o", rules)
        self.assertEqual(conditions(answer), {"count(near_p & my.pieces) >= 2": True})
        self.output("fmt", rules, "--check")
        taught = self.write("taught.abg", FIELD + "import rules\n")
        plan = self.answer("plan", taught, "--position", "black: stone a1, c1; white: stone b2, f6; turn black")
        self.assertEqual([name for name in scores(plan) if "capture" in name], ["learned_capture_1(b2)"])
        self.assertEqual(plan["move"], "xb2")

    def test_a_planted_taste_is_recovered_and_outranks_a_model_that_the_players_ignore(self):
        pattern = """model idle(p in empty & rank(1)) { value 5000; assume { put my.stone on p } }
model step(p in empty # where (perhaps) to go
) {
    serves not stone
    let column = coord(p, 1)
    let row = coord(p, 2)
    features column, row
    try place(p)
}
"""
        source = FIELD.replace("target draw", "evaluate count(my.stone)\ntarget draw") + pattern
        paths = []
        for seed in range(30):
            places = [f"{x}{y}" for x in "abcdef" for y in "56"]
            paths.append(self.write(f"{seed}.txt", " ".join(random.Random(seed).sample(places, 8))))
        rules = self.folder / "rules.abg"
        answer = self.answer("learn", self.write("field.abg", source), *paths, "--radius", 0, "-o", rules)
        self.assertRegex(answer["rules"][0]["formula"], r"\+\s+\(if row >= 5 then|-\s+\(if row <= 4 then")
        self.assertGreater(answer["agreement"]["by_gain"], 2 * answer["agreement"]["at_random"])
        self.assertNotIn("column", rules.read_text())
        self.assertIn("serves not stone", rules.read_text())
        plan = self.answer("plan", self.write("taught.abg", source + "import rules\n"), "--depth", 1)
        self.assertRegex(plan["theme"], r"step_1\(.[56]\)")

    def test_a_rule_that_the_held_out_games_deny_is_dropped(self):
        rules = self.folder / "rules.abg"
        records = self.records(30, lambda seed: seed % 3 != 2)
        answer = self.answer("learn", self.write("field.abg", FIELD), *records, "--within", 1, "-o", rules)
        self.assertEqual(list(conditions(answer).values()), [False])
        self.assertNotIn("model learned_capture", rules.read_text())

    def test_self_play_and_a_file_that_is_not_its_own(self):
        game = self.write("field.abg", FIELD)
        call = ("learn", game, "--games", 3, "--agent", "random", "--at", 30, "-o")
        self.assertEqual(self.answer(*call, self.folder / "rules.abg")["games"], 3)
        self.output(*call, game, status=2)
        self.assertEqual(game.read_text(), FIELD)
