"""PGN, SGF and move lists: `replay`, --record and --save."""

import random

from harness import CommandTest

SCHOLAR = "r1bqkb1r/pppp1Qpp/2n2n2/4p3/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 0 4"
ANNOTATED = """\
% an escaped line
[Event "A \\"friendly\\""]

[White "Réti"]
[Black "The "Turk""]

{Before (the) start} 1.e4 $1 e5!? ; 1... c5
2. Qh5 (2. Nf3 {a ) here} Nc6 (2... d6 3. d4) 3. Bb5) 2... Nc6

3 Bc4 Nf6?? +- 4. Qxf7# 1-0
[FEN "r3k3/7P/8/8/8/8/8/4K2R b Kq - 0 40"]
[SetUp "1"]
40...0-0-0 41. O-O *"""


class Pgn(CommandTest):
    def test_annotations_are_passed_over(self):
        windows = ("\ufeff" + ANNOTATED).replace("\n", "\r\n")
        for contents in ANNOTATED, windows, ANNOTATED.encode("latin-1"):
            first, second = self.answers("replay", "chess", self.write("games.pgn", contents))
            self.assertEqual((first["plies"], first["fen"], first["outcome"]), (7, SCHOLAR, "white"))
            self.assertEqual(first["tags"], {"Event": 'A "friendly"', "White": "Réti", "Black": 'The "Turk"'})
            self.assertEqual(second["fen"], "2kr4/7P/8/8/8/8/8/5RK1 b - - 2 41")

    def test_a_score_after_moves_that_are_run_together_is_refused(self):
        path = self.write("scored.txt", "4453 1\n")
        self.assertIn("scored.txt:1: ply 1: moves that are run together", self.refusal("replay", "connect_four", path))

    def test_a_comment_may_follow_the_moves_of_a_list(self):
        for text in "4453 # 1 2\n", "4 4 # 1 2\n5 3\n":
            self.assertEqual(self.answer("replay", "connect_four", self.write("noted.txt", text))["plies"], 4)

    def test_a_ply_is_a_whole_turn(self):
        first = self.answer("show", "amazons", "--moves", "d1-d7,g7")["position"]
        for name in "game.txt", "game.pgn":
            path = self.write(name, "d1-d7 g7 j7-h7 h1 a4-a5 a5\n")
            game = self.answer("replay", "amazons", path, status=1)
            self.assertEqual((game["plies"], game["illegal"]), (2, 3))
            self.assertEqual(self.answer("show", "amazons", "--record", path, "--at", 1)["position"], first)

    def test_moves_may_be_copied_from_a_page(self):
        plain = self.answer("show", "chess", "--moves", "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O")["fen"]
        path = self.write("pasted.txt", "1. e2–e4 e5 2. ♘f3 {best} ♞c6 3. Bb5 a6\n4. B×c6 d×c6 5. 0–0 1-0\n")
        self.assertEqual(self.answer("replay", "chess", path)["fen"], plain)

    def test_a_record_of_hex_may_swap_and_resign(self):
        path = self.write("hex.sgf", "(;GM[11]CA[UCS-2]SZ[5];B[c3];W[swap-pieces];B[b2];W[resign])")
        shown = self.answer("show", "hex", "-Dsize=5", "-Dswap=true", "--moves", "c3 swap b2")
        game = self.answer("replay", "hex", "-Dswap=true", path)
        self.assertEqual((game["plies"], game["position"]), (3, shown["position"]))

    def test_the_counters_of_an_epd_line_are_read(self):
        path = self.write("clock.epd", "4k3/8/8/8/8/8/8/4K2R w K - hmvc 30; fmvn 40;\n")
        self.assertEqual(self.answer("show", "chess", "--each", path)["fen"], "4k3/8/8/8/8/8/8/4K2R w K - 30 40")

    def test_no_output_overwrites_a_collection_or_a_source(self):
        games = "1. b2 a1 *\n\n1. a1 *\n"
        path, source = self.write("games.pgn", games), self.write("other.abg", "mine")
        for option in "--save", "--svg":
            self.assertIn("overwrite", self.refusal("show", "tic_tac_toe", "--record", path, option, path, status=2))
        self.assertIn("game's file", self.refusal("solve", "tic_tac_toe", "--certificate", source, status=2))
        self.assertEqual((path.read_text(), source.read_text()), (games, "mine"))
        one = self.write("one.pgn", "1. b2 a1 *\n")
        self.output("show", "tic_tac_toe", "--record", one, "--moves", "c3", "--save", one)
        self.assertEqual(self.answer("replay", "tic_tac_toe", one)["plies"], 3)

    def test_an_illegal_move_stops_only_its_game(self):
        path = self.write("games.pgn", "1. e4 e5\n2. Ke3 Ke7 * 1. d4 *")
        games = self.answers("replay", "chess", path, status=1)
        self.assertEqual([(game["plies"], game["illegal"]) for game in games], [(2, 3), (1, None)])
        self.assertIn("games.pgn:2: ply 3: `Ke3`", games[0]["error"])

    def test_a_game_plays_on_past_an_unclaimed_draw(self):
        path = self.write("game.pgn", 3 * "Nf3 Nf6 Ng1 Ng8 " + "e4 *")
        self.assertEqual(self.answer("replay", "chess", path)["plies"], 13)

    def test_faults_name_their_line(self):
        cases = {"e4\n{open": ":2: a comment", "e4 (d4\nd5 *": ":1: a variation", "\n\ne4 )": ":3: this `)`",
                 "[White Réti]": ":1: a tag", '[FEN "8/8"]': ":1: in the FEN", " \n": "holds no game"}
        for text, message in cases.items():
            with self.subTest(text):
                self.assertIn(message, self.refusal("replay", "chess", self.write("bad.pgn", text)))

    def test_names_cannot_steer_a_terminal(self):
        path = self.write("game.pgn", '[White "\033[2J"] [Black "B"] e4 *')
        self.assertIn("( [2J against B)", self.output("replay", "chess", path))

    def test_record_and_at(self):
        path = self.write("games.pgn", "1. e4 e5 2. Nf3 * 1. d4 Kd7 *")
        self.assertIn(" b KQkq - 1 2", self.answer("show", "chess", "--record", path)["fen"])
        mate = self.answer("show", "chess", "--record", path, "--at", 2, "--moves", "Qh5 Nc6 Bc4 Nf6 Qf7")
        self.assertEqual(mate["fen"], SCHOLAR)
        self.assertEqual(self.answer("show", "chess", "--record", path, "--game", 2, "--at", 1)["turn"], "black")
        self.assertIn("ply 2", self.refusal("show", "chess", "--record", path, "--game", 2))
        self.assertIn("only 3 moves", self.refusal("show", "chess", "--record", path, "--at", 4))
        self.assertIn("holds only 2", self.refusal("show", "chess", "--record", path, "--game", 3))

    def test_san_is_written_as_briefly_as_is_clear(self):
        path = self.folder / "game.pgn"
        cases = [
            ("4k3/8/8/8/8/8/8/RN2KN1R w K - 0 1", "b1d2 e8e7 f1e3 e7e6 e1g1", "1. Nbd2 Ke7 2. Ne3 Ke6 3. O-O *"),
            ("7k/8/8/R7/8/8/8/R3K3 w - - 0 1", "a1a3", "1. R1a3 *"),
            ("8/7k/8/8/8/Q7/8/Q1Q1K3 w - - 0 1", "a1b2", "1. Qa1b2 *"),
            ("1r2k3/P2p4/8/4P3/8/8/8/4K3 b - - 0 9", "d7d5 e5d6 e8f8 a7b8q", "9... d5 10. exd6 Kf8 11. axb8=Q+ *"),
            ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8", "1. Ra8# 1-0"),
        ]
        for fen, moves, san in cases:
            with self.subTest(san):
                self.output("show", "chess", "--position", fen, "--moves", moves, "--save", path)
                self.assertTrue(path.read_text().endswith(f'[FEN "{fen}"]\n\n{san}\n\n'), path.read_text())
        self.assertIn("ambiguous", self.refusal("show", "chess", "--position", cases[0][0], "--moves", "Nd2"))


class Sgf(CommandTest):
    def replay(self, contents, *options, status=0):
        return self.answers("replay", "go", self.write("game.sgf", contents), *options, status=status)

    def board(self, contents, *options):
        game, = self.replay(contents, *options)
        return " ".join(game["fen"].split()[:2])

    def test_set_up(self):
        self.assertEqual(self.board("(;SZ[3]AB[aa:cb]AW[ac]AE[bb]PL[W])"), "XXX/X1X/O2 b")
        self.assertEqual(self.board("(;SZ[3]AB[aa][cc]HA[2])"), "X2/3/2X b")
        self.assertEqual(self.board("(;SiZe[3];Black[aa];AW[aa]AB[bb];W[cc])"), "O2/1X1/2O w")

    def test_passes_variations_and_escapes(self):
        game, = self.replay("text (;SZ[3]C[a \\] (;B[cc\\]) \\\\];B[aa](;W[];B[bb](;W[tt])(;W[cc]))(;W[ab]))")
        self.assertEqual((game["plies"], game["fen"][:11], game["tags"]["C"]), (4, "X2/1X1/3 w ", "a ] (;B[cc]) \\"))

    def test_colours_need_not_alternate(self):
        self.assertEqual(self.board("(;SZ[3];W[aa];W[bb];B[cc];B[ca])"), "O1X/1O1/2X b")

    def test_each_game_has_its_own_size(self):
        games = self.replay("(;SZ[2];B[ab])\n(;SZ[3:2];B[ca])(;B[as])")
        self.assertEqual([game["fen"].split()[0] for game in games], ["2/X1", "2X/3", 18 * "19/" + "X18"])
        self.assertEqual(self.board("(;SZ[2];B[ab])", "-D", "size=3"), "3/X2/3 b")
        self.assertIn("size", self.replay("(;SZ[52])", status=1)[0]["error"])
        self.assertIn("is 9 by 9", self.refusal("replay", "chess", self.write("game.sgf", "(;SZ[9])")))

    def test_a_ko_stops_the_game(self):
        game, = self.replay("(;SZ[5]AB[ad][be]AW[bd][ce];W[ae];B[be];W[aa])", status=1)
        self.assertEqual((game["plies"], game["illegal"]), (1, 2))

    def test_encodings(self):
        # In Shift_JIS the second byte of 表 is a backslash, and that of 江 a closing bracket.
        for name, encoding in ("江表", "Shift_JIS"), ("围棋", "GB2312"), ("Réti", "ISO-8859-1"), ("바둑", "EUC-KR"):
            game, = self.replay(f"(;PB[{name}]CA[{encoding}]SZ[3]C[\\]];B[aa])".encode(encoding))
            self.assertEqual((game["tags"]["PB"], game["plies"]), (name, 1))

    def test_at_gives_the_turn_to_the_next_colour(self):
        path = self.write("game.sgf", "(;SZ[3]AB[aa];W[bb];B[cc])")
        self.assertEqual(self.answer("show", "go", "--record", path, "--at", 0)["fen"], "X2/3/3 b - - 0 1")

    def test_faults_name_their_line(self):
        cases = {"(;B[aa]\n;W[bb": ":2: the value of W", "\n(;B[aa]": ":2: a game opens", "(;SZ[x])": "SZ[x]",
                 "(;AB[zz])": "`zz` is not on the board", "(;B[aa]!)": "expected a property", "B[aa]": "no game"}
        for text, message in cases.items():
            with self.subTest(text):
                self.assertIn(message, self.replay(text, status=1)[0]["error"])


class Saving(CommandTest):
    def check_round_trip(self, game, *options):
        for ending in "pgn", "sgf", "txt":
            with self.subTest(game=game, ending=ending):
                path = self.folder / f"saved.{ending}"
                shown = self.answer("show", game, *options, "--save", path)
                replayed = self.answer("replay", game, path)
                self.assertEqual((replayed["position"], replayed["fen"]), (shown["position"], shown["fen"]))

    def test_any_game_is_read_back(self):
        generator = random.Random(3)
        for game in "nim", "connect_four", "amazons", "air_combat_2d", "nine_mens_morris":
            moves = []
            for _ in range(3):
                moves.append(generator.choice(self.answer("moves", game, "--moves", " ".join(moves))["moves"]))
            self.check_round_trip(game, "--moves", " ".join(moves))

    def test_params_and_the_first_position_are_kept(self):
        self.check_round_trip("mnk", "-D", "width=4", "-D", "height=2", "-D", "k=2", "--moves", "a1 d2 b1")
        self.check_round_trip("go", "-D", "size=5", "--position", "black: stone a2, b1; passes = 1; turn white",
                              "--moves", "c3 pass")

    def test_sgf_is_as_other_programs_write_it(self):
        path = self.folder / "saved.sgf"
        self.output("show", "go", "-D", "size=9", "--moves", "a1 j9 pass", "--save", path)
        self.assertRegex(path.read_text(), r"^\(;FF\[4].*SZ\[9].*\n;B\[ai] ;W\[ia] ;B\[]\)\n$")

    def test_a_move_list(self):
        path = self.write("game.txt", "# a comment\r\n1. e4 e5\r\n2. Qh5 Nc6 3. Bc4 Nf6 4. h5f7")
        self.assertEqual(self.answer("replay", "chess", path)["fen"], SCHOLAR)
        self.assertEqual(self.answer("show", "chess", "--record", path, "--at", 3)["fen"][-10:], "KQkq - 1 2")
        game = self.answer("replay", "chess", self.write("game.txt", "e4 e5\nNf3 e4"), status=1)
        self.assertEqual(game["illegal"], 4)
        self.assertIn("game.txt:2: ply 4: `e4`", game["error"])
