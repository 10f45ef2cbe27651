"""`new`, and `check --watch`."""

import json

from dialogue import Dialogue
from harness import ABG, ROOT, CommandTest, abg


class New(CommandTest):
    def new(self, name, *options):
        return self.answer("new", self.folder / name, *options)["file"]

    def test_the_starting_game_is_sound_and_so_is_its_suggestion(self):
        path = self.new("river_crossing")
        text = (self.folder / "river_crossing.abg").read_text()
        self.assertIn('\ngame "River crossing"\n', text)
        changed = self.write("changed.abg", text.replace("# moves orthogonal", "moves orthogonal"))
        for game in (path, changed):
            self.assertEqual(self.answer("check", game)["diagnostics"], [])
            self.assertEqual(self.answer("test", game)["passed"], 2)
            self.output("fmt", game, "--check")
        self.assertIn("a1-a2", self.answer("moves", changed, "--moves", "a1 c3")["moves"])
        self.assertTrue(self.answer("solve", path, "-D", "size=3")["proved"])

    def test_nothing_is_overwritten(self):
        kept = self.write("mine.abg", "precious")
        (self.folder / "link.abg").symlink_to(self.folder / "absent")
        for name in ("mine", "mine.abg", "link"):
            self.assertIn("exists already", self.refusal("new", self.folder / name))
        self.assertEqual(kept.read_text(), "precious")
        self.assertFalse((self.folder / "absent").exists())

    def test_names(self):
        path = self.new('Réti\'s "study"')
        self.assertEqual(self.answer("check", path)["errors"], 0)
        self.assertIn("""Réti'\\''s "study".abg'""", (self.folder / path).read_text())
        for name in ("", f"{self.folder}/", "two\nlines"):
            self.assertIn("cannot name a game", self.refusal("new", name, status=2))
        self.assertIn("No such file", self.refusal("new", self.folder / "absent" / "game"))

    def test_a_copy_keeps_comments_and_tests(self):
        original = (ROOT / "examples/lines/mnk.abg").read_text()
        saved = self.write("saved.abg", "\ufeff" + original.replace("\n", "\r\n"))
        for name, source in (("one", "mnk"), ("two", saved)):
            path = self.new(name, "--from", source)
            expected = original.replace('"m,n,k"', f'"{name.title()}"').encode()
            self.assertTrue((self.folder / path).read_bytes().endswith(expected))
        self.assertEqual(self.answer("test", path)["passed"], 2)

    def test_a_game_with_files_of_its_own_is_extended(self):
        (self.folder / "old").mkdir()
        self.write("old/hills.map", "..#\n")
        self.write("old/hills.abg", 'game "Hills"\nboard terrain("hills.map")\nsides a, b\npiece stone\n'
                   "move place(p in empty) { put my.stone on p }\ntarget loss when stuck")
        path = self.new("valleys", "--from", self.folder / "old/hills.abg")
        self.assertEqual(self.answer("moves", path)["moves"], ["a1", "b1"])

    def test_a_bad_original_leaves_no_file(self):
        self.assertIn("`chess`", self.refusal("new", self.folder / "game", "--from", "ches"))
        self.assertEqual(list(self.folder.iterdir()), [])


class Watch(CommandTest):
    def test_each_way_to_change_a_game_is_noticed(self):
        rules = ('game "G"\nimport mine\nboard terrain("g.map")\nsides a, b\npiece stone\n'
                 "move place(p in empty) { put my.stone on p }\ntarget win when count(my.stone) == enough\n")
        game = self.write("g.abg", rules)
        self.write("g.map", "...\n")
        with Dialogue(ABG, "check", game, "--watch", "--json") as watcher:
            def expect(text):
                while text not in json.dumps(json.loads(watcher.hear())):
                    pass

            expect("no library named `mine`")
            self.write("mine.abg", "const enough = 2")
            expect('"errors": 0')
            self.write("mine.abg", "const enuogh = 2")
            expect("nothing is named `enough`")
            self.write("g.tmp", rules.replace("enough", "enuogh")).rename(game)
            expect('"errors": 0')
            self.write("g.map", "...\n.\n")
            expect('"errors": 1')
            game.unlink()
            expect("cannot read")
            self.write("g.abg", rules + "sides")
            expect("E01")

    def test_a_game_that_is_not_there_ends_it(self):
        self.assertEqual(abg("check", self.folder / "absent.abg", "--watch", timeout=60).returncode, 1)
