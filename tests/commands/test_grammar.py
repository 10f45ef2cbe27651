"""The grammar of translations. The values and moves expected are those of exhaustive analysis and of the studies."""

import re
import shlex

from harness import ROOT, CommandTest

RETI = "7K/8/k1P5/7p/8/8/8/8 w - - 0 1"
PIONEERS_TREE = 54

# White is two pieces up, but they are on the other colour from Black's.
BISHOPS = """game "Bishops"
import grid
board square(4)
sides white, black
piece bishop { reaches slide(diagonal) }
start { put my.bishop on by_side({a1, c1, d2}, {a4}) }
target loss when stuck
"""


class Grammar(CommandTest):
    def solve(self, game, *options, status=0):
        return self.answer("solve", game, "--method", "lg", *options, status=status)

    def assert_finds(self, answer, value, moves):
        self.assertEqual((answer["value"], answer["proved"]), (value, False))
        self.assertIn(answer["best"][0], moves)


class Races(Grammar):
    def test_four_aircraft(self):
        for game, moves in {"air_combat_2d": ["88-77"], "air_combat_3d": ["118-227", "118-228"]}.items():
            with self.subTest(game):
                answer = self.solve(game)
                self.assert_finds(answer, "draw", moves)
                self.assertLess(answer["nodes"] + answer["local_nodes"], PIONEERS_TREE)

    def test_reti_from_every_corner(self):
        for position, move in {RETI: "h8-g7", "K7/8/5P1k/p7/8/8/8/8 w - - 0 1": "a8-b7",
                               "8/8/8/8/7P/K1p5/8/7k b - - 0 1": "h1-g2"}.items():
            with self.subTest(position):
                answer = self.solve("chess", "--position", position)
                self.assert_finds(answer, "draw", [move])
                self.assertLess(answer["nodes"] + answer["local_nodes"], PIONEERS_TREE)

    def test_the_straight_steps_lose(self):
        answer = self.solve("air_combat_2d", "--all")
        self.assertEqual({move["move"]: move["value"] for move in answer["moves"]},
                         {"88-77": "draw", "88-78": "loss", "88-87": "loss", "36-37": "loss"})
        self.assertEqual(answer["best"], ["88-77"])
        self.assert_finds(self.solve("air_combat_2d", "--moves", "36-37"), "win", ["16-27"])

    def test_the_tree_has_every_position_made_and_its_moves_are_legal(self):
        answer = self.solve("air_combat_2d", "--moves", "88-78")
        self.assertEqual(len(answer["tree"]), answer["nodes"])
        line, lines = [], []
        for row in answer["tree"]:
            line[row["ply"] - 1:] = [row["move"]]
            lines.append("88-78 " + " ".join(line))
            self.assertTrue(row["reason"])
        self.assertEqual(len(self.answers("show", "air_combat_2d", "--each", self.write("lines", "\n".join(lines)))),
                         answer["nodes"])

    def test_the_text_gives_reasons(self):
        text = self.output("solve", "chess", "--method", "lg", "--position", RETI)
        self.assertIn("zones: c6 is intercepted, h5 gets through in 4\n", text)
        self.assertIn("1. white h8-g7    escorts the pawn on c6 and chases the pawn on h5\n", text)
        self.assertIn("takes the pawn on c6 [a draw: h5 is intercepted]\n", text)
        self.assertIn("value: draw for white (not proved: an estimate", text)

    def test_a_bad_line_brings_in_the_opposition(self):
        answer = self.solve("chess", "--position", "8/8/8/2k5/8/8/2K1P3/8 w - - 0 1")
        self.assert_finds(answer, "win", ["c2-c3"])
        self.assertTrue(any("brought in" in row["reason"] for row in answer["tree"]))

    def test_a_goal_that_wins_at_once_is_not_answered_by_arriving_second(self):
        position = "white: pawn a6; black: pawn h3; turn "
        for side, moves in {"white": ["a6-a7", "a6-b7"], "black": ["h3-h2", "h3-g2"]}.items():
            self.assert_finds(self.solve("breakthrough", "--position", position + side), "win", moves)

    def test_the_time_stops_the_tables_of_a_large_board(self):
        answer = self.solve("air_combat_2d", "-D", "size=100", "--time", 0.001, status=3)
        self.assertEqual((answer["value"], answer["local_nodes"]), ("unknown", 0))

    def test_a_large_board(self):
        self.assert_finds(self.solve("air_combat_2d", "-D", "size=24"), "draw", ["24_24-23_23"])


class Fights(Grammar):
    def test_a_smothered_mate(self):
        answer = self.solve("chess", "--position", "3r3k/6pp/8/6N1/2Q5/8/5PPP/6K1 w - - 0 1", "--nodes", 3000)
        self.assert_finds(answer, "win", ["g5-f7"])

    def test_a_threat_brings_in_a_retreat(self):
        answer = self.solve("chess", "--position", "4k3/8/2p5/3p4/4N3/8/8/7K w - - 0 1", "--nodes", 500)
        self.assertTrue(answer["best"][0].startswith("e4-"))
        answer = self.solve("chess", "--position", "7k/8/1p6/8/N7/8/8/7K b - - 0 1", "--nodes", 500)
        self.assertIn("answers a threat to the knight on a4, brought in after a bad line",
                      [row["reason"] for row in answer["tree"]])

    def test_a_shot_in_draughts(self):
        # Black gives one man and takes the last two.
        position = "black: man a1, b2, c3, e3; white: man c5, e5; turn black"
        answer = self.solve("english_draughts", "--position", position, "--nodes", 2000)
        self.assertEqual((answer["value"], answer["line"]), ("win", ["c3-d4", "e5-c3", "b2-d4", "d4-b6"]))

    def test_the_nodes_are_a_limit(self):
        answer = self.solve("chess", "--nodes", 300)
        self.assertEqual(answer["value"], "unknown")
        self.assertLessEqual(answer["nodes"] + answer["local_nodes"], 300)
        self.assertEqual(len(answer["tree"]), answer["nodes"])


class Proofs(Grammar):
    def test_a_proof_confirms_and_certifies(self):
        certificate = self.folder / "draw.certificate"
        position = ["--moves", "88-77 85-84 77-66 84-83"]
        answer = self.solve("air_combat_2d", *position, "--prove", "--certificate", certificate)
        self.assertEqual((answer["value"], answer["proved"], answer["estimate"]["value"]), ("draw", True, "draw"))
        self.assertTrue(self.answer("verify", "air_combat_2d", "--certificate", certificate)["holds"])

    def test_a_proof_corrects(self):
        answer = self.solve(self.write("bishops.abg", BISHOPS), "--prove", "--nodes", 20000)
        self.assertEqual((answer["estimate"]["value"], answer["value"], answer["proved"]), ("win", "draw", True))


class Agent(CommandTest):
    def test_it_gives_its_reason(self):
        answer = self.answer("best", "chess", "--agent", "lg", "--position", RETI)
        self.assertEqual(answer["move"], "h8-g7")
        self.assertIn("chases the pawn on h5", answer["reason"])

    def test_it_beats_random_play(self):
        for game in [["breakthrough", "-D", "size=6"], ["english_draughts"]]:
            with self.subTest(game):
                answer = self.answer("match", *game, "--agents", "lg:nodes=200,random", "--games", 2)
                self.assertEqual(answer["wins"]["lg:nodes=200"], 2)

    def test_it_turns_a_won_race_into_mate(self):
        answer = self.answer("match", "chess", "--position", "8/8/8/2k5/8/8/2K1P3/8 w - - 0 1", "--games", 1,
                             "--agents", "lg:nodes=3000,alphabeta:nodes=300")
        self.assertEqual(answer["wins"]["lg:nodes=3000"], 1)

    def test_it_has_a_move_on_any_budget(self):
        self.assertIn(self.answer("best", "air_combat_2d", "--agent", "lg", "--nodes", 1)["move"],
                      self.answer("moves", "air_combat_2d")["moves"])


class Refusals(CommandTest):
    def test_games_and_options_that_do_not_suit(self):
        for call, status, words in [
            (["nim", "--method", "lg"], 1, "has no zones"),
            (["air_combat_concurrent", "--method", "lg"], 1, "best --agent lg"),
            (["air_combat_2d", "--prove"], 2, "--prove goes with --method lg"),
            (["air_combat_2d", "--method", "lg", "--shortest"], 2, "add --prove"),
        ]:
            with self.subTest(call):
                self.assertIn(words, self.refusal("solve", *call, status=status))

    def test_a_finished_game(self):
        answer = self.answer("solve", "chess", "--method", "lg", "--moves", "f3 e5 g4 Qh4")
        self.assertEqual((answer["value"], answer["proved"], answer["best"]), ("loss", True, []))


class Oddities(CommandTest):
    def test_a_guard_that_cannot_capture_may_step_onto_a_stop(self):
        game = self.write("ghosts.abg", """game "Ghosts"
import grid
board square(5)
sides white, black
piece ghost { moves adjacent }
piece runner { moves forward }
start {
    put my.ghost on by_side(b1, e4)
    put my.runner on by_side(e1, a3)
}
target win when my.runner & edge(forward)
target draw when stuck
""")
        # Black's runner is two steps from home, and only a ghost in its way stops it.
        answer = self.answer("solve", game, "--method", "lg", "--nodes", 2000)
        self.assertIn(answer["best"][0], ["b1-a1", "b1-a2", "b1-b2"])


class Documentation(CommandTest):
    def test_the_output_that_is_quoted_is_the_real_one(self):
        for page, count in {"reti.md": 8, "quality.md": 1}.items():
            blocks = re.findall(r"```console\n\$ abg (.*?)\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
            self.assertEqual(len(blocks), count)
            for call, quoted in blocks:
                with self.subTest(call):
                    lines = iter(self.output(*shlex.split(call.replace("$RETI", RETI))).splitlines())
                    for line in quoted.splitlines():
                        self.assertTrue(line == "..." or line in lines, line)
