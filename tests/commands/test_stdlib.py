"""The library's definitions that no bundled game exercises, and its manual."""

import re

from harness import ROOT, CommandTest

GAME = """game "Probe"
import fairy, capture, groups, hexagons, lines, graphs, sowing
board {board}
sides white, black
piece man
var seeds: [4] 0..9 = [6, 0, 1, 0]
move deal {{ sow(seeds, 1, 4) }}
target loss when stuck
"""


class Library(CommandTest):
    def check(self, board, position, *conditions, moves=""):
        setup = f'position "{position}"' + (f'; play "{moves}"' if moves else "")
        tests = "".join(f'test "{n}" {{ {setup}; expect {each} }}\n' for n, each in enumerate(conditions, 1))
        report = self.output("test", self.write("probe.abg", GAME.format(board=board) + tests))
        self.assertIn(f"{len(conditions)} passed, 0 failed", report)

    def test_fairy_pieces(self):
        self.check(
            "square(8)",
            "white: man c3; black: man c5, e3, c8; turn white",
            "backward_diagonal(c3) == {b2, d2}",
            "dabbaba_move(a1) == {a3, c1}",
            "alfil_move(c3) == {a1, e1, a5, e5}",
            "camel_move(a1) == {b4, d2}",
            "zebra_move(a1) == {c4, d3}",
            "nightrider_move(a1) == {b3, c5, c2, e3}",
            "count(queen_move(h1)) == 21 and count(amazon_move(h1)) == 23",
            "grasshop(orthogonal)(c3) == {c6, f3}",
            "over_a_screen([north])(c3) == {c6, c7, c8}",
        )

    def test_rows_groups_and_captures(self):
        self.check(
            "square(8)",
            "white: man a1, b1, c1, d1, f1, d4; black: man c4, e4, d5; turn white",
            "runs(my.man, 3, line_directions) == {a1, b1, c1, d1}",
            "exactly_in_a_row(my.man, 4, line_directions)",
            "not exactly_in_a_row(my.man, 3, line_directions)",
            "group_at(b1, orthogonal) == {a1, b1, c1, d1} and group_at(c4, adjacent) == {c4, d5, e4}",
            "parted(d4, orthogonal, their.man) == {c4, e4}",
            "within_steps(a1, orthogonal, 2) == {a1, a2, a3, b1, b2, c1}",
        )

    def test_hexagons(self):
        self.check(
            "hexagon(3)",
            "turn white",
            "count(points) == 19 and count(hex_rim) == 12",
            "hex_diagonal(c3) == {d4, e2, d1, b2, a4, b5}",
        )
        self.check("triangle(4)", "turn white", "points - hex_rim == b2 and count(points) == 10")

    def test_space(self):
        self.check(
            "cube(3)",
            "turn white",
            "count(around(point(2, 2, 2))) == 26 and count(through_faces(point(2, 2, 2))) == 6",
            "down(layer(3)) == layer(2) and count(layer(1)) == 9",
        )

    def test_sowing_passes_through_the_emptied_pit(self):
        self.check("square(2)", "turn white", "last_sown(seeds, 1, 4) == 3")
        self.check(
            "square(2)",
            "turn white",
            "seeds[1] == 1 and seeds[2] == 2 and seeds[3] == 3 and seeds[4] == 1",
            moves="deal",
        )

    def test_the_manual_gives_every_definition_with_its_comment(self):
        manual = (ROOT / "docs" / "stdlib.md").read_text(encoding="utf-8")
        definition = re.compile(r"^(.*)\n(?:const|let|fn|goal) (?!\w+ serves)(\w+(?:\(.*?\))?)", re.MULTILINE)
        rows = [
            f"| `{name}` | {comment.removeprefix('# ')} |"
            for path in (ROOT / "stdlib").glob("*.abg")
            for comment, name in definition.findall(path.read_text(encoding="utf-8"))
        ]
        self.assertEqual(sorted(re.findall(r"^\| `.*", manual, re.MULTILINE)), sorted(rows))

    def test_the_manual_lists_every_game(self):
        manual = (ROOT / "docs" / "games.md").read_text(encoding="utf-8")
        for path in (ROOT / "examples").rglob("*.abg"):
            self.assertIn(f"| `{path.stem}` | {path.parent.name} |", manual)
