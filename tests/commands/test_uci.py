"""Dialogues by the Universal Chess Interface."""

import re
import subprocess

from dialogue import Dialogue
from harness import ABG, CommandTest, abg

ENGINE = ("--engine", "interp", "--threads", 1)
MATE_IN_TWO = "position fen k7/8/2K5/8/8/8/8/7R w - - 0 1"


def talk(game, *lines, options=()):
    done = abg("uci", game, *ENGINE, *options, input="\n".join(lines))
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout.splitlines()


def moves(game, position):
    return {line.split(":")[0] for line in talk(game, position, "go perft 1")[:-1]}


class Notation(CommandTest):
    def test_castling_promotion_and_capture_in_passing(self):
        position = "position fen 4k3/P7/8/3pP3/8/8/8/R3K2R w KQ d6 0 9"
        self.assertLessEqual({"e1g1", "e1c1", "a7a8q", "a7a8n", "e5d6"}, moves("chess", position))
        self.assertEqual(
            talk("chess", position + " moves e5d6 e8d7 a7a8n d7d6 e1c1", "d"),
            ["Fen: N7/8/3k4/8/8/8/8/2KR3R b - - 1 11", "Result: *"],
        )

    def test_drops_and_shogi_promotion(self):
        fen = "4k/P1+r2/1S3/5/K4[Ppg] w - - 0 1"
        self.assertLessEqual({"a4a5+", "P@c3", "b3c4"}, moves("minishogi", f"position fen {fen}"))
        lines = talk("minishogi", f"position fen {fen} moves b3c4 G@e4 c4c5+", "d")
        self.assertEqual(lines[0], "Fen: 2+S1k/P3g/5/5/K4[RPp] b - - 0 2")

    def test_a_tenth_rank(self):
        self.assertIn("b3b10", moves("xiangqi", "position startpos"))

    def test_a_turn_of_two_steps(self):
        lines = talk("amazons", "position startpos moves d1d5,d1", "go nodes 30", "position startpos moves d1d5")
        self.assertRegex(lines[-2], r"^bestmove [a-j]\d+[a-j]\d+,[a-j]\d+")
        self.assertIn("not one whole turn", lines[-1])

    def test_a_null_move(self):
        lines = talk("chess", "position startpos moves 0000", "d", "position startpos moves e2e4 f7f6 d1h5 0000")
        self.assertIn(" b KQkq", lines[0])
        self.assertIn("no null move", lines[-1])


class Commands(CommandTest):
    def test_handshake_and_noise(self):
        lines = talk("los_alamos", "\ufeffuci\r", "", "nonsense", "stop", "ponderhit", "joho \t isready\rquit\nisready")
        self.assertRegex(lines[0], r"^id name abg \S+ \(Los Alamos chess\)$")
        self.assertIn("option name UCI_Variant type combo default losalamos var losalamos", lines)
        self.assertEqual(lines[-2:], ["uciok", "readyok"])

    def test_mate_is_reported_for_both_sides(self):
        lines = talk("chess", MATE_IN_TWO, "go mate 2")
        self.assertRegex(lines[-2], r"^info depth 3 score mate 2 time \d+ nodes \d+ nps \d+ pv \w+ \w+ \w+$")
        self.assertRegex(lines[-1], r"^bestmove c6(b6|c7) ponder a8\w\w$")
        lines = talk("chess", "position fen k7/8/1K6/p7/8/8/8/7R b - - 0 1", "go searchmoves a5a4 depth 2")
        self.assertIn("score mate -1 ", lines[-2])

    def test_scores_are_in_hundredths_of_a_pawn(self):
        lines = talk("chess", "position fen 4k3/8/8/8/8/8/8/R3K3 b - - 0 1", "go depth 2")
        self.assertEqual([line.split()[2] for line in lines if " pv " in line], ["1", "2", "2"])
        self.assertAlmostEqual(int(re.search(r"score cp (\S+)", lines[-2])[1]), -500, delta=30)

    def test_limits(self):
        lines = talk("chess", "go nodes 300", "go searchmoves a2a3 h2h3 depth 2", "go wtime -5 btime 9000000")
        best = [index for index, line in enumerate(lines) if line.startswith("bestmove")]
        self.assertEqual(len(best), 3)
        self.assertIn(" nodes 300 ", lines[best[0] - 1])
        self.assertRegex(lines[best[1]], "^bestmove (a2a3|h2h3)")

    def test_the_clock_is_that_of_the_side_to_move(self):
        lines = talk("chess", "position startpos moves e2e4", "go wtime 900000000 btime 100 movestogo 5")
        self.assertRegex(lines[-1], "^bestmove [a-h][78]")

    def test_a_finished_game(self):
        lines = talk("chess", "position startpos moves f2f3 e7e5 g2g4 d8h4", "go depth 1")
        self.assertEqual(lines, ["info depth 0 score mate 0", "bestmove 0000"])

    def test_it_plays_on_when_a_draw_is_not_claimed(self):
        for position in ("startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 2, "fen 7k/8/8/8/8/8/8/R3K3 w - - 120 90"):
            lines = talk("chess", f"position {position}", "go depth 1", "d")
            self.assertRegex(lines[-3], "^bestmove [a-h][12]")
            self.assertEqual(lines[-1], "Result: 1/2-1/2")

    def test_a_refused_position_gets_no_move(self):
        lines = talk("chess", "position startpos moves e2e5", "go depth 1", "position fen 8/8 w", "position")
        self.assertEqual(lines[0], "info string error: `e2e5` is not a legal move")
        self.assertEqual(lines[2], "bestmove 0000")
        self.assertIn("2 rows", lines[3])
        self.assertIn("position startpos", lines[4])

    def test_options(self):
        lines = talk(
            "breakthrough", "setoption name SIZE value 5", "setoption name size value 99",
            "setoption name Hash value 0", "setoption name clear  hash",
            "setoption name Agent value nobody", "setoption name Agent value random",
            "setoption name UCI_Variant value chess", "setoption name Threads value 2", "d", "go nodes 1",
        )
        for line, cause in zip(lines, ("99", "Hash takes a number", "no agent `nobody`", "only breakthrough")):
            self.assertIn(cause, line)
        self.assertEqual(lines[4], "Fen: ppppp/ppppp/5/PPPPP/PPPPP w - - 0 1")
        self.assertIn("info string drawn at random", lines)

    def test_refusals(self):
        self.assertIn("take turns", self.refusal("uci", "air_combat_concurrent"))
        self.assertIn("--json", self.refusal("uci", "tic_tac_toe", "--json", status=2))
        self.assertIn("longer than", abg("uci", "tic_tac_toe", input="x" * 2_000_000).stderr)


class Thinking(CommandTest):
    def assert_still_thinking(self, engine):
        engine.say("isready")
        self.assertFalse([line for line in engine.until("readyok") if line.startswith("bestmove")])

    def test_infinite_waits_for_stop_even_after_a_mate(self):
        with Dialogue(ABG, "uci", "chess", *ENGINE) as engine:
            for position, sign in (("position startpos", "info depth 2"), (MATE_IN_TWO, "info depth 3")):
                engine.say(position, "go infinite searchmoves e2e4 c6b6")
                engine.until(sign)
                engine.say("ponderhit")
                self.assert_still_thinking(engine)
                engine.say("stop")
                self.assertRegex(engine.until("bestmove")[-1], "^bestmove (e2e4|c6b6)")

    def test_pondering_ends_by_a_hit_or_a_stop(self):
        with Dialogue(ABG, "uci", "chess", *ENGINE) as engine:
            for word in ("ponderhit", "stop"):
                engine.say("position startpos moves e2e4 e7e5", "go ponder wtime 50 btime 50")
                engine.until("info depth 3")
                self.assert_still_thinking(engine)
                engine.say(word)
                self.assertRegex(engine.until("bestmove")[-1], "^bestmove [a-h][12]")
            engine.say("go infinite", "quit")
            self.assertEqual(engine.process.wait(60), 0)

    def test_the_end_of_the_input_stops_an_endless_search(self):
        self.assertRegex(talk("chess", "go infinite")[-1], "^bestmove [a-h]")


class Built(CommandTest):
    def test_both_protocols_in_an_executable(self):
        program = self.folder / "go"
        self.output("build", "go", "-D", "size=5", "--engine", "interp", "-o", program)

        def answer(verb, text):
            return subprocess.run([program, verb, "--nodes", "9"], input=text, capture_output=True, text=True).stdout

        self.assertRegex(answer("uci", "setoption name size value 7\ngo"), r"(?s)already compiled.*bestmove \w")
        self.assertRegex(
            answer("gtp", "boardsize 7\nboardsize 5\nkomi 0.5\nplay b c3\nfinal_score\ngenmove w"),
            r"^\? unacceptable size\n\n(= \n\n){3}= B\+24.5\n\n= \w+\n\n$",
        )
