"""Real games of chess and Go, against what other programs make of them."""

import re

from corpus import DATA, QUICK, table
from harness import CommandTest

CHESS = DATA / "chess-games"
GO = DATA / "go-games"


class ChessGames(CommandTest):
    def test_every_game_ends_where_the_table_says(self):
        rows = table(CHESS / "final.tsv")
        games = self.answers("replay", "chess", *dict.fromkeys(CHESS / row["file"] for row in rows))
        self.assertEqual(len(games), len(rows))
        for row, game in zip(rows, games):
            with self.subTest(file=row["file"], game=row["game"]):
                self.assertEqual(
                    (game["game"], game["plies"], game["fen"], game["illegal"], game["tags"]["Result"]),
                    (int(row["game"]), int(row["plies"]), row["final_fen"], None, row["result"]))

    def test_a_saved_game_has_the_moves_of_its_source(self):
        def moves(path):
            return re.findall(r"(?<=[.\s])[a-hKQRBNO][-\w=+#]+", re.sub(r"\[.*]|{[^}]*}", "", path.read_text()))

        for name in "chessbase-empty-line.pgn", "molinari-bordais-1979.pgn":
            with self.subTest(name):
                self.output("show", "chess", "--record", CHESS / name, "--save", self.folder / name)
                self.assertGreaterEqual(len(moves(CHESS / name)), 10)
                self.assertEqual(moves(self.folder / name), moves(CHESS / name))


def figures(game):
    """Returns the plies, each side's stones and each side's prisoners."""
    board = game["fen"].split()[0]
    prisoners = re.search(r"prisoners = \[(\d+), (\d+)]", game["position"])
    taken = map(int, prisoners.groups()) if prisoners else (0, 0)
    return (game["plies"], board.count("X"), board.count("O"), *taken)


class GoGames(CommandTest):
    def replay(self, *options):
        rows = table(GO / "replay.tsv")
        self.assertEqual(len(rows), 210)
        rows = [row for index, row in enumerate(rows) if not QUICK or index % 20 == 0 or "ko" in row["file"]
                or "handicap" in row["file"] or row["size"] != "19"]
        games = self.answers("replay", "go", *options, *(GO / row["file"] for row in rows), status=1)
        self.assertEqual(len(games), len(rows))
        return zip(rows, games)

    def test_simple_ko(self):
        columns = "moves", "black_stones", "white_stones", "captured_by_black", "captured_by_white"
        for row, game in self.replay():
            with self.subTest(row["file"]):
                self.assertEqual(game["fen"].count("/") + 1, int(row["size"]))
                if row["first_illegal"] == "-":
                    self.assertEqual(game["illegal"], None)
                    self.assertEqual(figures(game), tuple(int(row[column]) for column in columns))
                else:
                    ply = int(row["first_illegal"].split(":")[0])
                    self.assertEqual((game["illegal"], game["plies"]), (ply, ply - 1))

    def test_positional_superko_stops_at_the_first_repetition(self):
        for row, game in self.replay("-D", "ko=positional"):
            with self.subTest(row["file"]):
                self.assertEqual(str(game["illegal"] or "-"), row["first_repetition"])


class GoEncodings(CommandTest):
    def test_names_come_out_as_python_decodes_them(self):
        for name, encoding in ("chinese", "gb2312"), ("japanese", "shift_jis"), ("utf8bom", "utf-8-sig"):
            with self.subTest(name):
                path = GO / "encodings" / f"{name}.sgf"
                text = path.read_bytes().decode(encoding)
                game = self.answer("replay", "go", path)
                self.assertEqual(game["tags"]["PB"], re.search(r"PB\[(.*?)]", text)[1])
                self.assertEqual(game["tags"]["PW"], re.search(r"PW\[(.*?)]", text)[1])
                self.assertEqual(game["plies"], len(re.findall(r";[BW]\[", text)))

    def test_an_undeclared_encoding_does_not_hide_the_moves(self):
        self.assertEqual(figures(self.answer("replay", "go", GO / "encodings" / "no-ca.sgf")), (7, 16, 13, 0, 0))
