"""How `abg show` draws each sort of board."""

import os
import pty
from xml.etree import ElementTree

from harness import CommandTest, abg


class Pictures(CommandTest):
    def game(self, board, pieces='piece man "M"', start="put my.man on by_side(first(points), nowhere)"):
        return self.write("game.abg", f'game "<&>"\nboard {board}\nsides white, black\n{pieces}\n'
                                      f"start {{ {start} }}\nmove pass {{ }}\ntarget draw when stuck\n")

    def picture(self, *arguments):
        return self.output("show", *arguments).split("\nposition: ")[0].splitlines()

    def test_one_dimension(self):
        self.assertEqual(self.picture(self.game("lattice(4)")), ["M . . .", "1 2 3 4"])

    def test_holes_and_obstacles(self):
        self.assertEqual(self.picture(self.game("lattice(3, 2) { holes b2; obstacles c1 }")),
                         ["2 .   .", "1 M . #", "  a b c"])

    def test_hexagons(self):
        self.assertEqual(self.picture(self.game("skewed(lattice(3, 3))")),
                         ["  3 . . .", " 2 . . .", "1 M . .", " a b c"])

    def test_four_dimensions(self):
        self.assertEqual(self.picture(self.game("lattice(2, 1, 2, 2)")), [
            "  z=1 w=1     z=2 w=1", "1 M .       1 . .", "  1 2         1 2", "",
            "  z=1 w=2     z=2 w=2", "1 . .       1 . .", "  1 2         1 2"])

    def test_layers_wrap(self):
        lines = self.picture("air_combat_3d")
        self.assertEqual([line.split() for line in lines if "z=" in line],
                         [["z=1", "z=2", "z=3", "z=4", "z=5"], ["z=6", "z=7", "z=8"]])

    def test_numbered_columns(self):
        self.assertEqual(self.picture("connect_four")[-1], "  1 2 3 4 5 6 7")

    def test_graphs(self):
        self.assertEqual(self.picture(self.game("graph(b2, d2, c3)")), ["3   .", "2 M   .", "  b c d"])
        self.assertEqual(self.picture(self.game("graph(hub, rim_1)")), ["hub    M", "rim_1  ."])

    def test_counters(self):
        game = self.game("lattice(3)", "var seeds: [point] 0..48 = 4", "seeds[point(2)] = 12")
        self.assertEqual(self.picture(game), ["4  12 4", "1  2  3"])

    def test_letters(self):
        start = "put my.man on by_side(a1, b1)"
        for letter, row in ("m", "1 M m ."), ("X/O", "1 X O ."), ("♙", "1 ♙  ♙' ."), ("兵/卒", "1 兵 卒 ."):
            with self.subTest(letter):
                self.assertEqual(self.picture(self.game("lattice(3, 1)", f'piece man "{letter}"', start))[0], row)

    def test_colour_needs_a_terminal_and_consent(self):
        def shown(no_color):
            reader, terminal = pty.openpty()
            self.addCleanup(os.close, reader)
            self.addCleanup(os.close, terminal)
            abg("show", "tic_tac_toe", stdout=terminal, env=os.environ | {"NO_COLOR": no_color})
            return os.read(reader, 4096)

        self.assertIn(b"\033[", shown(""))
        self.assertNotIn(b"\033[", shown("1"))
        self.assertNotIn("\033[", self.output("show", "tic_tac_toe"))

    def test_svg_keeps_text_as_text(self):
        path = self.folder / "board.svg"
        self.output("show", self.game("lattice(2, 1)", 'piece man "<"'), "--svg", path)
        self.assertEqual("".join(ElementTree.parse(path).getroot().itertext()).split(), ["<&>", "1", "a", "b", "<"])
        self.assertIn("no board", self.refusal("show", "nim", "--svg", path))
