"""abg why: the verdict, the line that decides it, and the points that it rests on."""

from harness import ROOT, CommandTest

PIN = "white: king e1, knight e2, pawn a2 h2; black: king a8, rook e8, pawn b7; turn white"
KO = "black: stone a2 b1 b3; white: stone b2 c1 c3 d2; turn black"


class WhyTest(CommandTest):
    def reasons(self, *arguments):
        answer = self.answer("why", *arguments)
        self.assertIs(answer["legal"], False)
        return answer["reasons"]

    def reason(self, *arguments):
        reasons = self.reasons(*arguments)
        self.assertEqual(len(reasons), 1, reasons)
        return reasons[0]

    def test_a_pin_names_the_king_the_pinner_and_the_line_between(self):
        reason = self.reason("chess", "e2-d4", "--position", PIN)
        self.assertEqual(reason["support"], [f"e{row}" for row in range(1, 9)])
        self.assertIn({"side": "white", "kind": "king", "point": "e1"}, reason["pieces"])
        self.assertIn({"side": "black", "kind": "rook", "point": "e8"}, reason["pieces"])
        lines = next((ROOT / "examples").rglob(reason["file"])).read_text().splitlines()
        self.assertEqual(lines[reason["line"] - 1].strip(), reason["source"])
        self.assertRegex(reason["source"], "^forbid")

    def test_the_text_gives_the_line_and_marks_the_board(self):
        text = self.output("why", "chess", "Nd4", "--position", PIN)
        self.assertRegex(text, r"^Nd4 is illegal for white\n")
        self.assertRegex(text, r"chess\.abg:\d+: forbid")
        self.assertIn("white king e1, white knight e2, black rook e8", text)
        self.assertEqual(text.count("*"), 8)

    def test_castling_through_check(self):
        for move in "e1-g1", "O-O":
            reason = self.reasons("chess", move, "--position", "4kr2/8/8/8/8/8/8/R3K2R w KQ - 0 1")[0]
            self.assertEqual(reason["rule"], "castle")
            self.assertLessEqual({f"f{row}" for row in range(1, 9)}, set(reason["points"]))
            self.assertNotIn("a1", reason["points"])

    def test_a_blocked_slider_names_the_first_blocker(self):
        self.assertEqual(self.reason("chess", "a1-a5")["points"], ["a2"])

    def test_the_other_sides_piece_and_no_piece(self):
        reason = self.reason("chess", "e7-e5")
        self.assertIn("white has no pawn", reason["text"])
        self.assertEqual(reason["pieces"], [{"side": "black", "kind": "pawn", "point": "e7"}])
        self.assertIn("no piece stands", self.reason("chess", "e4-e5")["text"])

    def test_ko(self):
        position = ["-D", "size=5", "--position", KO, "--moves", "c2"]
        self.assertEqual(self.reason("go", "b2", *position)["variables"], ["banned"])

    def test_a_forbidden_repetition_rests_on_the_history(self):
        source = """game "Switch"
            sides one, two
            var lit: 0..1 = 0
            move flip { lit = 1 - lit }
            move rest { }
            repetition forbidden
            target loss when stuck"""
        reason = self.reason(self.write("switch.abg", source), "flip", "--moves", "flip")
        self.assertEqual((reason["history"], reason["variables"]), (True, ["lit"]))

    def test_of_several_conditions_on_a_line_the_one_that_fails_is_quoted(self):
        source = """game "Bids"
            sides one, two
            var bid: 0..9
            move say(n in 1..6) { require n != 1; require (n + 1) != 3; bid = n; forbid (bid + 1) == (4) }
            forbid bid == 4; forbid not (bid < 5 or
                bid > 5)
            target loss when stuck"""
        path = self.write("bids.abg", source)
        quotations = ["require n != 1", "require (n + 1) != 3", "(bid + 1) == (4)", "bid == 4", "not (bid < 5 or ..."]
        for number, quotation in enumerate(quotations, 1):
            self.assertIn(f"`{quotation}`", self.reason(path, f"say({number})")["text"])

    def test_suicide_rests_on_the_stones_around_it(self):
        position = "black: stone e5; white: stone a2 b1 d4; turn black"
        reason = self.reason("go", "a1", "-D", "size=5", "--position", position)
        self.assertEqual({piece["point"] for piece in reason["pieces"]}, {"A2", "B1"})

    def test_a_compulsory_capture_is_shown(self):
        reason = self.reason("english_draughts", "a3-b4", "--moves", "c3-d4 f6-e5")
        self.assertIn("compulsory", reason["source"])
        self.assertEqual(reason["points"], ["d4", "e5", "f6"])

    def test_a_range_that_depends_on_a_variable(self):
        self.assertEqual(self.reason("nim", "take(1,5)")["variables"], ["heap[1]"])
        self.assertIn("heap[1] = 3", self.output("why", "nim", "take(1,5)"))

    def test_a_full_column(self):
        reason = self.reason("connect_four", "1", "--moves", "1 1 1 1 1 1")
        self.assertEqual(reason["points"], [f"a{row}" for row in range(1, 7)])

    def test_a_finished_game(self):
        reason = self.reason("tic_tac_toe", "c3", "--moves", "a1 b1 a2 b2 a3")
        self.assertEqual(reason["text"], "the game is over: x has won")
        self.assertRegex(reason["source"], "^target win")
        self.assertEqual(reason["points"], ["a1", "a2", "a3"])
        self.assertTrue(self.reason("chess", "e4", "--moves", "Nf3 Nf6 Ng1 Ng8 " * 2)["history"])

    def test_a_legal_move_lists_the_lines_that_it_satisfies(self):
        answer = self.answer("why", "chess", "Nf3")
        self.assertIs(answer["legal"], True)
        self.assertRegex(answer["reasons"][0]["source"], "^piece knight")

    def test_a_compiled_game_gives_the_same_answer(self):
        compiled = self.folder / "chess.abgc"
        self.output("compile", "chess", "-o", compiled)
        self.assertEqual(self.reasons(compiled, "a1-a5"), self.reasons("chess", "a1-a5"))

    def test_text_that_names_no_move(self):
        self.assertIn("cannot read `e2-e9`", self.refusal("why", "tic_tac_toe", "e2-e9"))
        self.assertIn("outside the range", self.refusal("why", "nim", "take(9,1)"))
        knights = "white: king h1, knight a1 c1; black: king h8; turn white"
        self.assertIn("ambiguous", self.refusal("why", "chess", "Nb3", "--position", knights))
        self.refusal("why", "chess", status=2)
