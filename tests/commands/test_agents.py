"""The agents, and the verbs `best`, `match` and `stats`."""

import os
import signal
import subprocess
import time

from harness import ABG, CommandTest

REPEATABLE = ("--threads", 1, "--engine", "interp")
SEARCHERS = ("mcts", "alphabeta")

# The sides add 1 or 2, and whoever reaches the top wins. `never` and the first target cannot happen.
COUNTER = """game "Counter"
sides one, two
param top in 1..9 = 4
var total: 0..99
move add(n in 1..2) { total += n }
move never { require total == 50; total = 0 }
target loss when total == 77
target win when total >= top and me != mover
"""

# Each side goes left or right unseen. The seeker wins if they meet.
PENNIES = """game "Pennies"
import grid
board lattice(3, 1) { shared }
sides hider, seeker
turns together
piece token units 1 { compulsory moves adjacent }
start { put my.token on b1 }
target win for seeker when not (my.token & b1) and my.token == their.token
target win for hider when not (my.token & b1)
"""


class Best(CommandTest):
    def test_a_margin_too_wide_to_weigh_is_not_stated(self):
        source = 'game "Prize"\nsides one, two\nvar is_won: bool\nmove take { is_won = true }\n'
        for score, reason in (7, "proved to win by 7"), (5_000_000_000, "proved to win"):
            game = self.write("prize.abg", f"{source}target score {score} when is_won\n")
            self.assertEqual(self.answer("best", game, "--agent", "alphabeta", "--nodes", 1000)["reason"], reason)

    def best(self, agent, game, *options, nodes=3000):
        return self.answer("best", game, "--agent", agent, "--nodes", nodes, *REPEATABLE, *options)

    def test_wins_at_once_and_blocks(self):
        for agent in SEARCHERS:
            won = self.best(agent, "connect_four", "--moves", "1 7 2 7 3 6")
            self.assertEqual((won["move"], won["value"], won["proved"]), ("4", "win", True))
            blocked = self.best(agent, "connect_four", "--moves", "1 7 2 7 3")
            self.assertEqual((blocked["move"], blocked["proved"]), ("4", False))

    def test_proves_what_theory_says(self):
        for agent in SEARCHERS:
            self.assertEqual(self.best(agent, "tic_tac_toe", nodes=200000)["value"], "draw")
            # By Bouton's rule only taking two from the heap of 4 leaves heaps whose exclusive or is 0.
            nim = self.best(agent, "nim", "--position", "heap = [1, 3, 4]", nodes=50000)
            self.assertEqual((nim["move"], nim["value"]), ("take(3,2)", "win"))
            self.assertEqual(self.best(agent, "nim", "--position", "heap = [1, 2, 3]")["value"], "loss")

    def test_a_win_that_a_draw_by_history_may_forestall_is_not_called_proved(self):
        # x forks, o blocks one row, and x completes the other on the third turn.
        fork = ["--position", "x: mark a1 b2; o: mark b1 c3; turn x"]
        for rule, value in {"draw after 2 turns without false": "unknown",
                            "draw after 3 turns without false": "win",
                            "draw after 9 turns without false\nrepetition draw at 2 of mover": "unknown",
                            "draw after 9 turns without false\nrepetition draw at 3": "win"}.items():
            with self.subTest(rule):
                game = self.write("hasty.abg", f'game "Hasty" extends tic_tac_toe\n{rule}\n')
                found = self.best("mcts", game, *fork, nodes=20000)
                self.assertIn("by threats", found["reason"])
                self.assertEqual(found["value"], value)

    def test_sees_through_a_turn_of_several_steps(self):
        # Only the jump to the left goes on to take the other two men.
        position = "black: man e1; white: man d2, b4, b6, f2; turn black"
        self.assertEqual(self.best("alphabeta:depth=1", "english_draughts", "--position", position)["move"], "e1-c3")
        # The amazon must shut the only way out of the corner.
        position = "white: amazon c3; black: amazon a1; neutral: arrow a2, b1; turn white"
        for agent in SEARCHERS:
            found = self.best(agent, "amazons", "--position", position)
            self.assertEqual(found["value"], "win")
            end = self.answer("show", "amazons", "--position", position, "--moves", " ".join(found["line"]))
            self.assertEqual(end["outcome"], "white")

    def test_quiescence_leaves_a_guarded_pawn(self):
        for guard, takes in (("4p3", False), ("8", True)):
            fen = f"7k/8/{guard}/3p4/8/8/8/K2Q4 w - - 0 1"
            self.assertEqual(self.best("alphabeta:depth=1", "chess", "--position", fen)["move"] == "d1-d5", takes)

    def test_evaluate_steers_alpha_beta_for_its_own_side(self):
        game = self.write("g.abg", 'game "G" extends connect_four\nevaluate count(my.disc & by_side(b1, f1))\n')
        for depth in (1, 2):
            self.assertEqual(self.best(f"alphabeta:depth={depth}", game)["move"], "2")
            self.assertEqual(self.best(f"alphabeta:depth={depth}", game, "--moves", "4")["move"], "6")
        self.assertEqual(self.answer("best", game, "--nodes", 10)["agent"], "alphabeta")
        compiled = self.folder / "g.abgc"
        self.output("compile", game, "-o", compiled)
        self.assertEqual(self.best("alphabeta:depth=1", compiled)["move"], "2")

    def test_evaluate_is_checked_and_can_be_dropped(self):
        head = 'game "G" extends reversi\n'
        self.assertIn("twice", self.refusal("check", self.write("a.abg", head + "evaluate 1\nevaluate 2\n")))
        self.assertIn("number", self.refusal("check", self.write("b.abg", head + "evaluate my.disc\n")))
        plain = self.write("c.abg", head + "without evaluate, standing\n")
        self.assertEqual(self.answer("best", plain, "--nodes", 10)["agent"], "mcts")
        self.assertIn("\nevaluate 1 + 2\n", self.output("fmt", self.write("d.abg", head + "evaluate   1+2\n")))

    def test_a_seed_and_a_node_budget_repeat(self):
        for agent in (*SEARCHERS, "random"):
            runs = [self.best(agent, "breakthrough", "--seed", seed, nodes=200) for seed in (1, 1, 2, 3)]
            lines = [run["line"] for run in runs]
            self.assertEqual(lines[0], lines[1])
            self.assertNotEqual(lines[1:], [lines[0]] * 3)
            self.assertTrue(all(0 < run["nodes"] <= 200 for run in runs))

    def test_small_budgets_still_give_a_legal_move(self):
        legal = self.answer("moves", "breakthrough")["moves"]
        for agent in SEARCHERS:
            self.assertIn(self.best(agent, "breakthrough", nodes=1)["move"], legal)

    def test_threads_agree_on_a_forced_move(self):
        found = self.answer("best", "connect_four", "--moves", "1 7 2 7 3", "--nodes", 5000, "--threads", 3)
        self.assertEqual(found["move"], "4")

    def test_no_agent_sees_a_hidden_step(self):
        game = self.write("pennies.abg", PENNIES)
        for agent in (*SEARCHERS, "random"):
            replies = [
                [self.best(agent, game, "--moves", step, "--seed", seed, nodes=200)["move"] for seed in range(6)]
                for step in ("b1-a1", "b1-c1")
            ]
            self.assertEqual(replies[0], replies[1])
            self.assertEqual(set(replies[0]), {"b1-a1", "b1-c1"})

    def test_a_fault_in_the_rules_is_reported_with_its_moves(self):
        game = self.write("g.abg", 'game "G"\nsides a, b\nvar n: 0..5\nmove up(k in 1..2) { n += k }\n'
                          "target win when n == 1 and mover == a\n")
        for agent in SEARCHERS:
            self.assertRegex(self.refusal("best", game, "--agent", agent), r"(?s)g\.abg:4.*after: up")

    def test_wrong_calls(self):
        for agent, words in (
            ("mtcs", "did you mean `mcts`"),
            ("mcts:depth=3", "no setting `depth`"),
            ("mcts:time=soon", "takes a number"),
            ("alphabeta:depth=0", "from 1 to"),
        ):
            self.assertIn(words, self.refusal("best", "nim", "--agent", agent, status=2))
        self.assertIn("over", self.refusal("best", "tic_tac_toe", "--moves", "a1 b1 a2 b2 a3"))


class Match(CommandTest):
    def test_sides_alternate_and_pairs_share_an_opening(self):
        found = self.answer("match", "connect_four", "--agents", "mcts:nodes=300,random", "--games", 6, "--opening", 3)
        self.assertEqual((found["wins"], found["draws"]), ({"mcts:nodes=300": 6, "random": 0}, 0))
        self.assertAlmostEqual(found["interval"][0], 6 / (6 + 1.96**2), 3)  # Wilson's bound for a clean sweep
        games = found["results"]
        self.assertEqual([game["agents"]["red"] == "random" for game in games], [False, True] * 3)
        openings = [tuple(game["moves"][:3]) for game in games]
        self.assertEqual(openings[::2], openings[1::2])
        self.assertEqual(len(set(openings)), 3)
        for game in games:
            shown = self.answer("show", "connect_four", "--moves", " ".join(game["moves"]))
            self.assertEqual(shown["outcome"], game["outcome"])

    def test_threads_do_not_change_the_games(self):
        call = ("match", "hex", "-D", "size=5", "--agents", "mcts,mcts", "--games", 5, "--nodes", 60)
        one, three = (self.answer(*call, "--threads", count) for count in (1, 3))
        self.assertEqual(one["results"], three["results"])
        self.assertEqual(list(one["wins"]), ["mcts", "mcts#2"])

    def test_each_start_is_played_from_both_sides(self):
        starts = self.write("starts.txt", "heap = [0, 0, 1]\r\nheap = [0, 1, 1]")
        found = self.answer("match", "nim", "--agents", "random,alphabeta", "--starts", starts)
        self.assertEqual((found["games"], found["wins"]), (4, {"random": 2, "alphabeta": 2}))

    def test_an_endless_game_is_cut_off(self):
        found = self.answer("match", "breakthrough", "--agents", "random,random", "--games", 2, "--max-turns", 3)
        self.assertEqual((found["draws"], found["cut"]), (2, 2))

    def test_searchers_beat_random_when_moving_at_once(self):
        for agent in SEARCHERS:
            call = ("match", "air_combat_concurrent", "--agents", f"{agent},random", "--games", 4, "--nodes", 300)
            self.assertEqual(self.answer(*call, "--max-turns", 30)["wins"]["random"], 0)

    def test_interrupt_gives_what_is_known(self):
        call = [ABG, "match", "nim", "--agents", "random,random", "--games", "2000000000", "--threads", "1"]
        with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            while not catches_interrupt(process.pid):
                time.sleep(0.01)
            os.kill(process.pid, signal.SIGINT)
            self.assertIn("random wins", process.communicate(timeout=60)[0])
        self.assertEqual(process.returncode, 3)

    def test_needs_two_agents(self):
        for agents in ("mcts", "mcts,random,random", "mcts:time=1,nodes=5"):
            self.assertIn("two agents", self.refusal("match", "nim", "--agents", agents, status=2))


def catches_interrupt(pid):
    with open(f"/proc/{pid}/status", encoding="ascii") as status:
        mask = next(line for line in status if line.startswith("SigCgt")).split()[1]
    return int(mask, 16) >> (signal.SIGINT - 1) & 1


class Stats(CommandTest):
    def test_random_tic_tac_toe_has_its_known_odds(self):
        found = self.answer("stats", "tic_tac_toe", "--games", 2000, "--agent", "random")["random"]
        # Exactly 737/1260 for the first player, and 8/63 drawn.
        self.assertAlmostEqual(found["first_player_score"], 737 / 1260 + 4 / 63, delta=0.03)
        self.assertAlmostEqual(found["draw_rate"], 8 / 63, delta=0.025)
        self.assertEqual((found["shortest"], found["longest"], found["widest"]), (5, 9, 9))
        self.assertEqual(found["advantage"], "first")

    def test_strong_tic_tac_toe_never_meets_the_winning_target(self):
        found = self.answer("stats", "tic_tac_toe", "--games", 4, "--agent", "alphabeta", "--nodes", 99999)["strong"]
        self.assertEqual((found["draws"], found["length"], found["branching"]), (4, 9, 5))
        self.assertEqual([name.split()[1] for name in found["unused_targets"]], ["win"])

    def test_a_range_of_a_param(self):
        found = self.answer("stats", self.write("c.abg", COUNTER), "--vary", "top=2..6", "--games", 8, "--nodes", 500)
        # The first player loses just where the top is a multiple of 3.
        scores = {row["value"]: row["strong"]["first_player_score"] for row in found["values"]}
        self.assertEqual(scores, {"2": 1, "3": 0, "4": 1, "5": 1, "6": 0})
        self.assertEqual([row["strong"]["advantage"] for row in found["values"][:2]], ["first", "second"])
        for row in found["values"]:
            self.assertEqual(row["random"]["unused_rules"], ["never"])
            self.assertEqual(row["random"]["unused_targets"], ["target loss when total == 77"])

    def test_the_history_rules_are_told_apart(self):
        head = 'game "G"\nsides a, b\nvar n: 0..1\nmove wait {}\nmove up { require n == 1; n = 0 }\n'
        for turns, counts in ((3, [0, 0, 2]), (30, [0, 2, 0])):
            rules = f"target win when n == 1\nrepetition draw at 3\ndraw after {turns} turns without n == 1\n"
            found = self.answer("stats", self.write("g.abg", head + rules), "--games", 2)["random"]
            self.assertEqual([target["games"] for target in found["targets"]], counts)

    def test_endless_play_is_explained(self):
        path = self.write("g.abg", 'game "G"\nsides a, b\nmove wait {}\ntarget loss when stuck\n')
        text = self.output("stats", path, "--games", 2, "--agent", "random")
        self.assertIn("advantage     none", text)
        self.assertIn("cut off, and count as draws; `repetition", text)

    def test_a_param_without_its_option(self):
        self.assertIn("`-D size=3`", self.refusal("stats", "hex", "size=3", status=2))

    def test_wrong_ranges(self):
        self.assertIn("rising range", self.refusal("stats", "hex", "--vary", "size=5..3", status=2))
        self.assertIn("girth", self.refusal("stats", "hex", "--vary", "girth=1..2", status=2))
