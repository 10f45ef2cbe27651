"""Position text and move text, as show and moves read and write them."""

from harness import CommandTest

SAMPLER = """
game "Sampler"
enum mood { calm, cross }
board lattice(3, 2) { holes c2; obstacles b2 }
sides north, south
piece guard "G" units 2 { moves offset(1, 0) }
piece pawn "P" { moves offset(0, 1) }
neutral piece rock "*"
var score: -5..5
var armed: bool
var spot: point
var zone: set
var last: kind
var boss: side
var temper: mood
var grid: [2][side] 0..9
var load: [point] 0..9
move pass { armed = not armed }
target loss when stuck
"""

BLANK = (
    "score = 0; armed = false; spot = nowhere; zone = {}; last = nothing; boss = north; temper = calm; "
    "grid = [[0, 0], [0, 0]]; load = [0, 0, 0, 0, 0]; turn north"
)

NAMESAKES = """
game "Namesakes"
board lattice(2, 1)
sides first, second
piece stone "S"
var marks: set
var level: -1..1
move drop(p in empty) { put my.stone on p }
move mark(p in a1) { marks |= p }
move tilt(n in -1..-1) { level = n }
target loss when stuck
"""

ODD_TEXT = """
game "Odd text"
sides w, b
var total: 0..9
move add(n in 1..2) { require total < 8; written TEXT; total += n }
target loss when stuck
"""


class PositionText(CommandTest):
    def test_a_side_may_have_a_name_that_fen_uses(self):
        game = self.write("odd.abg", ODD_TEXT.replace("TEXT", "n"))
        for side in "w", "b":
            self.assertEqual(self.answer("show", game, "--position", f"turn {side}")["turn"], side)

    def read(self, text):
        return self.answer("show", self.write("sampler.abg", SAMPLER), "--position", text)["position"]

    def test_what_is_left_out_has_its_initial_value(self):
        self.assertEqual(self.read(""), BLANK)

    def test_every_sort_of_value_is_written_as_it_was_read(self):
        text = (
            "north: guard - b1, pawn a1; south: guard c1; neutral: rock a2; score = -5; armed = true; "
            "spot = b1; zone = {a1, a2}; last = rock; boss = south; temper = cross; "
            "grid = [[1, 2], [3, 4]]; load = [5, 6, 7, 8, 9]; turn south"
        )
        self.assertEqual(self.read(text), text)

    def test_looser_spellings(self):
        for text in ["NORTH:Pawn\u00a0A1,B1;zone=c1;", "north: pawn a1, pawn b1\r\n\tzone = {\nc1 }\r\n"]:
            self.assertEqual(self.read(text), "north: pawn a1 b1; " + BLANK.replace("{}", "{c1}"))

    def test_mistakes_are_named(self):
        game = self.write("sampler.abg", SAMPLER)
        for text, cause in {
            "nroth: pawn a1": "did you mean `north`",
            "north: pwan a1": "did you mean `pawn`",
            "north: pawn": "needs the points",
            "north: pawn d1": "`d1` is not a point",
            "north: pawn c2": "`c2` is not a point",
            "north: pawn b2": "obstacle",
            "north: pawn a1; south: guard a1": "two pieces stand on a1",
            "north: guard a1 b1 c1": "at most 2",
            "north: rock a1": "neutral",
            "neutral: pawn a1": "not a neutral",
            "scoer = 1": "did you mean `score`",
            "score = 6": "range -5..5",
            "score = 99999999999999999999": "range -5..5",
            "score = two": "not a whole number",
            "score = 1 2": "expected `;`",
            "score = 1; score = 2": "twice",
            "score =": "missing",
            "temper = furious": "calm, cross",
            "zone = {a1": "missing",
            "grid = [1, 2]": "square brackets",
            "load = [1, 2]": "needs 5 values",
            "load = [1, 2, 3, 4, 5, 6]": "needs 5 values",
            "turn west": "north, south",
            "hello": "cannot read `hello`",
        }.items():
            with self.subTest(text):
                self.assertIn(cause, self.refusal("show", game, "--position", text))

    def test_units_share_a_point_on_a_shared_board(self):
        text = "white: fighter 44, bomber 63; black: fighter 44, bomber 12"
        self.assertIn(text, self.answer("show", "air_combat_concurrent", "--position", text)["position"])

    def test_a_turn_under_way_can_be_set_up_again(self):
        position = self.answer("show", "amazons", "--moves", "d1-d5")["position"]
        self.assertEqual(
            self.answer("moves", "amazons", "--position", position), self.answer("moves", "amazons", "--moves", "d1-d5")
        )

    def test_a_fen_comes_back(self):
        fen = "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6 0 3"
        self.assertEqual(self.answer("show", "chess", "--position", fen)["fen"], fen)
        self.assertEqual(self.answer("show", "chess", "--moves", "1. e4 d5 2.e5 f5")["fen"], fen)

    def test_the_turn_can_be_given(self):
        self.assertEqual(self.answer("show", "air_combat_2d", "--turn", "black")["turn"], "black")
        self.assertIn("under way", self.refusal("show", "amazons", "--moves", "d1-d5", "--turn", "black"))

    def test_the_third_occurrence_is_a_draw(self):
        dance = "Nf3 Nf6 Ng1 Ng8 "
        self.assertIsNone(self.answer("show", "chess", "--moves", dance)["outcome"])
        self.assertEqual(self.answer("show", "chess", "--moves", 2 * dance)["outcome"], "draw")


class MoveText(CommandTest):
    def check_alike(self, game, spellings, *options):
        path = self.write("spellings", "\n".join(spellings))
        positions = [answer["position"] for answer in self.answers("show", game, "--each", path, *options)]
        self.assertEqual(positions, [positions[0]] * len(spellings))
        self.assertNotEqual(positions[0], self.answer("show", game, *options)["position"])

    def test_ways_to_write_a_move(self):
        self.check_alike("air_combat_2d", ["88-77", "8877", "88x77", "88*77", "fighter(88, 77)"])
        self.check_alike("chess", ["e7-e8=Q", "e7e8q", "E7-E8Q", "e8=Q"], "--position", "8/4P3/8/8/8/8/8/k1K5 w - -")
        self.check_alike("nim", ["take(2,3) take(1,1)", "TAKE( 2, 3 ), take (1, 1)"])
        self.check_alike("amazons", ["d1-d7 g7", "d1-d7/g7", "d1d7,g7"])
        self.check_alike("connect_four", ["4 4 5", "445", "4,4,5", "drop(d1) drop(d2) drop(e1)"])

    def test_a_score_after_moves_run_together_is_no_move(self):
        self.assertIn("stand alone", self.refusal("show", "connect_four", "--moves", "445 1"))

    def test_moves_that_would_share_a_text_are_written_in_full(self):
        game = self.write("namesakes.abg", NAMESAKES)
        self.assertCountEqual(self.answer("moves", game)["moves"], ["drop(a1)", "mark(a1)", "b1", "tilt(-1)"])
        self.assertRegex(self.refusal("show", game, "--moves", "a1"), r"ambiguous.*mark\(a1\)")
        self.assertIn("illegal", self.refusal("show", game, "--moves", "tilt(1)"))

    def test_odd_texts_are_read_back_from_lists(self):
        for written, first in ('"#", n', "add(1)"), ('"(", n, ",", n, ")"', "(1,1)"), ('n, ":", n', "1:1"):
            game = self.write("odd.abg", ODD_TEXT.replace("TEXT", written))
            self.assertEqual(self.answer("moves", game)["moves"][0], first)
            saved = self.folder / "saved.txt"
            self.output("show", game, "--moves", "add(1) add(2)", "--save", saved)
            one_line = self.write("line.txt", " ".join(self.answer("moves", game)["moves"]))
            for start in ["--record", saved], ["--each", one_line]:
                self.assertEqual(self.answer("show", game, *start)["position"], "total = 3; turn w")

    def test_wrong_moves(self):
        self.assertRegex(self.refusal("show", "tic_tac_toe", "--moves", "a1 a1"), "move 2: `a1` is illegal.* o can")
        self.assertIn("cannot read `z9`", self.refusal("show", "tic_tac_toe", "--moves", "z9"))
        self.assertIn("game is over", self.refusal("show", "tic_tac_toe", "--moves", "a1 a2 b2 a3 c3 c1"))
