"""The page in headless Chromium, used as a person would: by the mouse and the keyboard."""

import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "commands"))

from browser import DOWN, ENTER, ESCAPE, LEFT, RIGHT, Browser  # noqa: E402
from harness import CommandTest  # noqa: E402
from server import Server  # noqa: E402

GAME = """game "<img src=x> & co"
param size in 2..5 = 3
board lattice(size, size)
sides white, black
piece stone
move place(p in empty) { put my.stone on p }
target loss when stuck
display { symbol stone, "<b>" }
"""


class Page(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *arguments):
        server = Server(*arguments, "--engine", "interp", "--threads", 1)
        self.addCleanup(server.stop)
        self.addCleanup(self.browser.visit, "about:blank")
        self.addCleanup(lambda: self.assertEqual(self.browser.log(), []))
        self.browser.log()
        self.browser.visit(server.url)
        self.browser.wait_for("#status", " to ")
        return self.browser

    def cell(self, name, width):
        return self.browser.centre(".cell", (int(name[1:]) - 1) * width + ord(name[0]) - ord("a"))

    def click(self, names, width):
        for name in names.split():
            self.browser.press(self.cell(name, width))

    def expect_moves(self, moves):
        self.browser.wait(lambda: " ".join(self.browser.texts("#record td > .step:not(.spoilt)")), moves)

    def test_moving_branching_and_setting_up(self):
        browser = self.open("chess", "--position", "1n2k3/P3r3/8/8/8/8/4N3/4K3 w - - 0 1")
        self.click("e2 c3", 8)
        browser.wait_for(".reason", "forbid self_check")
        self.click("a7 b8", 8)
        browser.click('#chooser [data-key="a7-b8=R"]')
        self.expect_moves("a7-b8=R")
        browser.type(ESCAPE + LEFT)
        browser.wait_for("#status", "White")
        browser.press(self.cell("e1", 8), self.cell("d1", 8))
        self.expect_moves("e1-d1")
        self.assertEqual(browser.texts(".branches"), ["a7-b8=R"])

        browser.type("s")
        browser.click('.palette [title="black queen"]')
        self.click("h1", 8)
        browser.click("#apply-setup")
        self.expect_moves("")
        self.assertEqual(browser.texts('[data-point="h1"]'), ["♛\ufe0e"])

    def test_editing_the_file(self):
        game = self.write("game.abg", GAME)
        browser = self.open(game)
        self.assertEqual(browser.texts("#title"), ["<img src=x> & co"])
        browser.type("b" + ENTER)
        self.expect_moves("b2")
        browser.type(RIGHT + DOWN + ENTER)
        self.expect_moves("b2 c1")
        self.assertEqual(browser.texts('[data-point="c1"] text'), ["<b>\ufe0e"])

        game.write_text(GAME.replace("in empty", "in empty - <b>"))
        browser.wait_for("#problems pre", "6 | move place(p in empty - <b>)")
        game.write_text(GAME.replace("in empty", "in empty - c1"))
        self.expect_moves("b2")
        game.write_text(GAME)
        browser.wait_for("#record [aria-current]", "c1")
        browser.choose('#params [name="size"]', "4")
        browser.wait(lambda: len(browser.texts(".cell")), 16)
        self.expect_moves("b2 c1")

    def test_counters_values_and_an_agent(self):
        browser = self.open("nim", "-D", "heaps=2", "--as", "first", "--agent", "alphabeta")
        browser.type("2")
        browser.wait_for(".verdict", "win for first")
        self.assertEqual(len(browser.texts(".mark.good .badge")), 1)
        browser.click(".token", 6)
        browser.wait(lambda: len(browser.texts("#record .step")), 2)
        self.assertEqual(browser.texts("#record .step")[0], "take(2,2)")

    def test_a_concurrent_turn_is_secret_and_a_search_can_be_stopped(self):
        browser = self.open("air_combat_concurrent")
        self.click("b2", 8)
        self.expect_moves("11-22")
        self.click("f2", 8)
        self.expect_moves("hidden")
        self.assertEqual(browser.texts(".shaft"), [])
        browser.type("m83-72 12-13" + ENTER + ESCAPE)
        self.expect_moves("11-22 63-62 83-72 12-13")
        browser.type("2")
        browser.wait_for("#progress:not([hidden])")
        browser.click("#stop")
        browser.wait_for("#tool-output", "Interrupted")

    def test_variables_by_side_and_zones(self):
        browser = self.open("air_combat_2d")
        self.assertEqual(browser.texts("#state dl > *"), ["home[white]", "false", "home[black]", "false"])
        browser.type("5")
        browser.wait_for(".listing", "Fighter 16-27-38")
        browser.choose('[data-key="Gateways for"]', "88")
        browser.wait(lambda: browser.texts(".mark.even .badge"), ["G"] * 4)

    def test_every_move_can_be_clicked(self):
        """ABG_TEST_EXAMPLES=all tries every bundled game."""
        names = ["yavalath", "qubic", "kalah", "mu_torere"]
        if os.environ.get("ABG_TEST_EXAMPLES") == "all":
            names = [game["name"] for game in self.answer("list")["games"]]
        script = Path(__file__).with_name("clicks.js").read_text()
        for name in names:
            server = Server(name, "--engine", "interp")
            self.addCleanup(server.stop)
            self.browser.visit(server.url + "page.css")  # The same origin, without the page.
            found = self.browser.run(script, 12)
            self.assertEqual(found["missed"], [], name)
            self.assertGreater(found["clicked"], 0, name)
