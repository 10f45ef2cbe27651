"""`play`, from a pipe and in a terminal."""

import json
import os
import pty
import select
import time

from harness import ABG, CommandTest, abg


class FromPipe(CommandTest):
    def play(self, typed, game, *options):
        done = abg("play", game, "--nodes", 2000, "--threads", 1, "--json", *options, input=typed)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout), done.stderr

    def test_two_people_finish_a_game(self):
        game, said = self.play("\ufeffa1\r\nb1\r\n a2 \r\n\r\nB2\ra3", "tic_tac_toe", "--as", "both")
        self.assertEqual(game["moves"], ["a1", "b1", "a2", "b2", "a3"])
        self.assertIn(f"{game['outcome']} has won", said)

    def test_the_agent_replies_and_undo_takes_back_both_moves(self):
        game, said = self.play("1\nundo\n4\nquit\n5\n", "connect_four")
        self.assertEqual((len(game["moves"]), game["moves"][0]), (2, "4"))
        self.assertEqual(said.count("yellow plays"), 2)

    def test_a_mistake_loses_nothing(self):
        game, said = self.play("undo\n9\n4 4\nhnit\nsave\n\x1b[2J\n", "connect_four")
        self.assertEqual(game["moves"], [])
        for words in ("no move of yours", "yellow's turn", "did you mean `hint`", "`save FILE`"):
            self.assertIn(words, said)
        self.assertNotIn("\x1b", said)

    def test_hint_and_go(self):
        game, said = self.play("hint\ngo\n", "connect_four", "--moves", "1 7 2 7 3 6", "--agent", "random")
        self.assertIn("hint: 4", said)
        self.assertEqual(game["outcome"], "red")

    def test_a_saved_game_can_be_resumed(self):
        for name in ("my game.txt", "game.sgf"):
            saved, kept = self.folder / name, self.folder / f"kept {name}"
            game, _ = self.play(f"d1-d5\nd1\nsave {saved}\n", "amazons", "--agent", "random", "--save", kept)
            self.assertEqual(len(game["moves"]), 4)
            for path in (saved, kept):
                self.assertEqual(self.play("", "amazons", "--record", path)[0], game)

    def test_save_spares_a_source(self):
        source = self.write("mine.abg", "precious")
        self.assertIn("game's file", self.play(f"save {source}\n", "nim")[1])
        self.assertEqual(source.read_text(), "precious")

    def test_the_agent_plays_both_sides(self):
        self.assertIsNotNone(self.play("", "nim", "--as", "neither")[0]["outcome"])

    def test_follows_a_certificate_from_its_position(self):
        path = self.folder / "nim.certificate"
        self.output("solve", "nim", "--position", "heap = [3, 4, 6]", "--certificate", path)
        for seed in range(3):
            game, said = self.play("go\n" * 7, "nim", "--certificate", path, "--agent", "random", "--seed", seed)
            self.assertEqual((game["moves"][0], game["outcome"]), ("take(1,1)", "first"))
            self.assertNotIn("at random", said)
        self.assertIn("another game", self.refusal("play", "tic_tac_toe", "--certificate", path))
        path.write_text(path.read_text().replace("take(1,1)", "take(1,2)", 1))
        self.assertIn(path.name, self.refusal("play", "nim", "--certificate", path))

    def test_hidden_steps_are_told_only_after_the_turn(self):
        options = ("air_combat_concurrent", "--as", "black", "--agent", "random")
        shown = {self.play("show\n83-83\nshow\n", *options, "--seed", seed)[1] for seed in range(4)}
        self.assertEqual(len(shown), 1)
        game, said = self.play("83-83\n12-12\n", *options)
        self.assertIn("the sides play " + ",".join(game["moves"][:4]), said)


class InTerminal(CommandTest):
    def start(self, *arguments):
        self.pid, self.terminal = pty.fork()
        if not self.pid:
            environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
            try:
                os.execve(ABG, [ABG, "play", *arguments], environment | {"TERM": "xterm", "HOME": str(self.folder)})
            finally:
                os._exit(127)
        self.addCleanup(os.close, self.terminal)
        self.unread = b""

    def expect(self, words):
        """Returns what is shown up to those words."""
        deadline = time.monotonic() + 60
        while words.encode() not in self.unread:
            self.assertTrue(select.select([self.terminal], [], [], max(0, deadline - time.monotonic()))[0], self.unread)
            self.unread += os.read(self.terminal, 4096)
        shown, _, self.unread = self.unread.partition(words.encode())
        return shown.decode()

    def type(self, keys, until):
        os.write(self.terminal, keys.encode())
        return self.expect(until)

    def status(self):
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def test_colour_completion_and_history(self):
        self.start("breakthrough", "--as", "both")
        opening = self.expect("white> ")
        self.assertIn("\x1b[", opening)
        if "libedit" in opening:
            self.type("quit\n", "quit")
            self.status()
            self.skipTest("libedit is missing")
        self.assertIn("a2-a3", self.type("a\t\t", "a2-b3"))
        self.type("b\t\n", "black> ")
        self.type("und\t\n", "white> ")
        self.type("\x1b[A\x1b[A\n", "black> ")
        self.type("quit\n", "moves: a2-b3")
        self.assertEqual(self.status(), 0)

    def test_interrupt_hurries_the_agent_and_at_the_prompt_ends_the_game(self):
        self.start("hex", "--time", "1000", "--threads", "1", "--engine", "interp")
        self.expect("> ")
        for move in ("a1", "undo\nb1"):
            self.type(move + "\n", "playing out")
            self.type("\x03", "plays")
            self.expect("> ")
        self.type("\x03", "moves: b1")
        self.assertEqual(self.status(), 3)
