"""Dialogues by the Go Text Protocol."""

from harness import CommandTest, abg

KO = ("play b a2", "play b b1", "play w b2", "play w c1", "play w a1")


def talk(*lines, game=("go", "-D", "size=5"), nodes=20):
    """Returns the responses."""
    done = abg("gtp", *game, "--engine", "interp", "--threads", 1, "--nodes", nodes, input="\n".join(lines))
    assert done.returncode == 0 and not done.stderr and done.stdout.endswith("\n\n"), done.stderr
    return done.stdout.split("\n\n")[:-1]


def stones(response):
    return sorted(response[1:].split())


class Go(CommandTest):
    def test_ids_comments_and_control_characters(self):
        responses = talk(
            "7 protocol_version\r", "# nothing", "  \t", "na\x01me # who?", "8\tknown_command\tundo", "9 dance", "10",
            "known_command dance", "list_commands", "11 quit", "name",
        )
        expected = ["=7 2", "= abg", "=8 true", "?9 unknown command", "?10 unknown command", "= false"]
        self.assertEqual(responses[:6], expected)
        required = "protocol_version name version known_command list_commands quit"
        required += " boardsize clear_board komi play genmove"
        self.assertLessEqual(set(required.split()), set(stones(responses[6])))
        self.assertEqual(responses[7:], ["=11 "])

    def test_failures_change_nothing(self):
        failures = {
            "play w C3": "illegal move", "play b c3": "illegal move", "play w f9": "illegal move",
            "play red a1": "syntax error", "play b": "syntax error", "play b 33": "syntax error",
            "boardsize 26": "unacceptable size", "boardsize five": "syntax error", "komi nan": "syntax error",
            "fixed_handicap 2": "board not empty", "loadsgf missing.sgf": "cannot load file",
            "time_settings 1": "syntax error", "genmove": "syntax error", "final_status_list": "syntax error",
        }
        responses = talk("play BLACK c3", *failures, "showboard", "undo", "undo")
        self.assertEqual(responses[1:-3], [f"? {message}" for message in failures.values()])
        self.assertEqual(responses[-3].splitlines()[3].split(), ["3", ".", ".", "X", ".", "."])
        self.assertEqual(responses[-2:], ["= ", "? cannot undo"])

    def test_ko_outlasts_undo_komi_and_a_refused_move_out_of_turn(self):
        responses = talk(*KO, "play b e5", "undo", "komi 0.5", "play w a1", "play b b1", "undo",
                         "final_status_list alive")
        self.assertEqual(responses[-4:-2], ["? illegal move"] * 2)
        self.assertEqual(stones(responses[-1]), ["A2", "B1", "B2", "C1"])

    def test_superko_outlasts_moves_out_of_turn(self):
        lines = (*KO, "play w pass", "play b b1")
        self.assertEqual(talk(*lines)[-1], "= ")
        self.assertEqual(talk(*lines, game=("go", "-D", "size=5", "-D", "ko=positional"))[-1], "? illegal move")

    def test_scores(self):
        walls = [f"play {colour} {column}{row}" for colour, column in ("bc", "wd") for row in range(1, 6)]
        scores = {"7": "W+2", "5": "0", "5.5": "W+0.5", "4.5": "B+0.5", "-2.5": "B+7.5", "1000": "W+995"}
        responses = talk(*walls, *(line for komi in scores for line in (f"komi {komi}", "final_score")))
        self.assertEqual(responses[11::2], [f"= {score}" for score in scores.values()])

    def test_play_goes_on_after_two_passes(self):
        responses = talk("play b c3", "play w pass", "play b pass", "final_score", "play w a1", "final_score", "undo",
                         "final_score")
        self.assertEqual(responses[3:], ["= B+18", "= ", "= W+7", "= ", "= B+18"])

    def test_genmove_plays_and_reg_genmove_does_not(self):
        responses = talk("time_settings 0 5 1", "time_left w 3 1", "reg_genmove w", "reg_genmove w", "undo",
                         "genmove w", "genmove w", "final_status_list alive")
        self.assertEqual(responses[2], responses[3])
        self.assertEqual(responses[4], "? cannot undo")
        self.assertEqual(stones(responses[7]), sorted({responses[5][2:], responses[6][2:]} - {"pass"}))

    def test_a_clock_limits_a_move(self):
        self.assertRegex(talk("time_settings 1 0 0", "genmove b", nodes=10**15)[-1], "^= ([A-E][1-5]|pass)$")

    def test_handicaps(self):
        responses = talk(
            "fixed_handicap 2", "set_free_handicap a1", "set_free_handicap a1 a1", "set_free_handicap a1 pass",
            "place_free_handicap 25", "place_free_handicap 24", "boardsize 19", "fixed_handicap 7", "undo",
            "clear_board", "set_free_handicap j9 t19", "final_status_list alive",
        )
        self.assertEqual(responses[:5], ["? invalid number of stones"] + ["? bad vertex list"] * 3 + [responses[0]])
        self.assertEqual(len(set(stones(responses[5]))), 24)
        self.assertEqual(stones(responses[7]), sorted("D4 Q16 D16 Q4 D10 Q10 K10".split()))
        self.assertEqual(responses[8:], ["? cannot undo", "= ", "= ", "= J9\nT19"])

    def test_loadsgf(self):
        record = self.write("game.sgf", b"\xef\xbb\xbf(;SZ[7]KM[2,5]HA[2]AB[cc][ee]\r\n;W[ag];W[bg];B[])")
        illegal = self.write("illegal.sgf", "(;SZ[5];B[aa];W[aa])")
        responses = talk(f"loadsgf {record} 2", "final_status_list alive", f"loadsgf {record}", f"loadsgf {illegal}",
                         "final_score", "undo", "undo", "undo", "undo", "final_score")
        self.assertEqual(stones(responses[1]), ["A1", "C5", "E3"])
        self.assertEqual(responses[3:], ["? cannot load file", "= W+2.5", *["= "] * 3, "? cannot undo", "= B+46.5"])


class OtherGames(CommandTest):
    def test_hex(self):
        responses = talk(
            "boardsize 3 3", "komi 6.5", "play b b1", "play w swap-pieces", "final_status_list alive", "final_score",
            "play w b2", "play b pass", "genmove w", "final_score", "genmove b", "boardsize 3 4",
            game=("hex", "-D", "swap=true"), nodes=500,
        )
        self.assertEqual(responses[3:8], ["= ", "= a2", "? cannot score", "= ", "? illegal move"])
        self.assertIn(responses[8], ("= c1", "= c2"))
        self.assertEqual(responses[9:], ["= W+", "= resign", "? unacceptable size"])

    def test_games_that_do_not_fit(self):
        for game in ("nim", "amazons"):
            self.assertIn("two dimensions whose turns are one move", self.refusal("gtp", game))
