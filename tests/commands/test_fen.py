"""FEN and EPD."""

from harness import CommandTest

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
ROOKS = "r3k2r/8/8/8/8/8/8/R3K2R"


class Fen(CommandTest):
    def fen(self, *options, game="chess"):
        return self.answer("show", game, *options)["fen"]

    def test_writing(self):
        self.assertEqual(self.fen(), START)
        self.assertEqual(self.fen("--moves", "e4 c5 Nf3"),
                         "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2")

    def test_reading(self):
        cases = {
            f"{ROOKS} b Kq - 12 34": f"{ROOKS} b Kq - 12 34",
            f"{ROOKS} w KQkq -": f"{ROOKS} w KQkq - 0 1",
            f" {ROOKS}\tb ": f"{ROOKS} b - - 0 1",
            ROOKS: f"{ROOKS} w - - 0 1",
            f"{ROOKS} w HAa - 0 0": f"{ROOKS} w KQq - 0 1",
            "4k3/8/8/8/8/8/8/4K2R w KQkq - 0 1": "4k3/8/8/8/8/8/8/4K2R w K - 0 1",
            "4k3/8/8/8/8/8/8/RR2K3 w B - 0 1": "4k3/8/8/8/8/8/8/RR2K3 w B - 0 1",
            "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2": "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2",
            "4k3/8/8/3p4/8/8/8/4K3 w - d6 0 2": "4k3/8/8/3p4/8/8/8/4K3 w - - 0 2",
        }
        answers = self.answers("show", "chess", "--each", self.write("cases.epd", "\n".join(cases)))
        self.assertEqual([answer["fen"] for answer in answers], list(cases.values()))

    def test_any_rectangle(self):
        fen = 18 * "19/" + "10XO7 b - - 0 1"
        answer = self.answer("show", "go", "--position", fen)
        self.assertEqual((answer["fen"], answer["turn"]), (fen, "white"))
        self.assertIn("black: stone L1; white: stone M1", answer["position"])
        self.assertEqual(self.fen(game="qubic"), None)
        self.assertIn("has no FEN", self.refusal("show", "qubic", "--position", "4/4/4/4 w"))

    def test_refusals(self):
        cases = {
            "8/8/8 w": "3 rows",
            "9/8/8/8/8/8/8/8 w": "row 8: it describes 9 points",
            "8/8/8/8/8/8/8/7é w": "row 1: no piece has the letter `é`",
            "8/8/8/8/8/8/8/99999999999999999999 w": "longer than any board",
            f"{ROOKS} x": "side to move",
            f"{ROOKS} w K?": "castling",
            f"{ROOKS} w - z9": "en passant",
            f"{ROOKS} w - - -3 1": "half-move clock",
        }
        answers = self.answers("show", "chess", "--each", self.write("cases.epd", "\n".join(cases)), status=1)
        for answer, message in zip(answers, cases.values(), strict=True):
            self.assertIn(message, answer["error"])
        self.assertIn("`2` follows", self.refusal("show", "chess", "--position", f"{ROOKS} w - - 0 1 2"))

    def test_epd_as_it_is_found(self):
        lines = (f'\ufeff# rooks\r\n\r\n{ROOKS} w K - bm O-O; id "a; é";\r\n'
                 f'{ROOKS} b q -\xa0 3 9;D1 25 ;D2 1\0\n{ROOKS} w - -')
        for encoding in "utf-8", "utf-16-le":
            answers = self.answers("show", "chess", "--each", self.write("found.epd", lines.encode(encoding)))
            self.assertEqual([(answer["fen"].removeprefix(ROOKS), answer.get("id")) for answer in answers],
                             [(" w K - 0 1", "a; é"), (" b q - 3 9", None), (" w - - 0 1", None)])
