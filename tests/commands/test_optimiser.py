"""The optimisations belong to the compiler: they ignore names, and leaving one out changes no result."""

import re
from pathlib import Path

from harness import CommandTest

ROOT = Path(__file__).resolve().parents[2]
NAME = r"[A-Za-z_]\w*"
DEFINED = re.compile(rf"^\s*(?:fn|const|let|var|param|piece|move|step) ({NAME})", re.M)
IMPORT = re.compile(r"^import (.*)$", re.M)


def with_library_pasted_in(text, pasted):
    """Returns the text with each import replaced by the module's own definitions."""

    def paste(match):
        names = [name.strip() for name in match[1].split(",")]
        modules = []
        for name in names:
            if name not in pasted:
                pasted.add(name)
                modules.append(with_library_pasted_in((ROOT / "stdlib" / f"{name}.abg").read_text(), pasted))
        return "\n".join(modules)

    return IMPORT.sub(paste, text)


def rules_of(game):
    """Returns its source without its tests, and without the models for strategic search, which change no rule."""
    text = next(ROOT.glob(f"examples/*/{game}.abg")).read_text()
    return re.split(r"^test ", text, flags=re.M)[0].replace(", go_strategy", "")


def disguised(game):
    text = with_library_pasted_in(rules_of(game), set())
    text = re.sub(r"#.*", "", text)
    sides = re.search(rf"^sides ({NAME}), ({NAME})", text, re.M)
    renamed = {name: f"word_{number}" for number, name in enumerate([*DEFINED.findall(text), *sides.groups()])}
    return re.sub(rf'"[^"]*"|{NAME}', lambda match: renamed.get(match[0], match[0]), text)


def shape_of_code(listing):
    """Returns the instructions without the names of fields, functions and notes."""
    lines = re.findall(r"^ *\d+  (.*)$", listing, re.M)
    lines = [re.sub(r'"(?:[^"\\]|\\.)*"|;.*', "", line) for line in lines]
    named = re.compile(r"\b(load|set_load|store|set_store|call|say_text|fault|demand) [^,]*")
    return [named.sub(r"\1", line) for line in lines]


class Names(CommandTest):
    def test_a_renamed_game_with_the_library_pasted_in_has_the_same_code(self):
        for game in "tic_tac_toe connect_four breakthrough hex gomoku reversi english_draughts chess go".split():
            with self.subTest(game):
                source = disguised(game)
                self.assertNotIn("import", source)
                expected = shape_of_code(self.output("ir", self.write("bundled.abg", rules_of(game))))
                self.assertGreater(len(expected), 300)
                self.assertTrue(shape_of_code(self.output("ir", self.write("own.abg", source))) == expected)


class Switches(CommandTest):
    def test_counts_are_the_known_ones_with_any_left_out(self):
        for game, depth, nodes in [("connect_four", 5, 16807), ("tic_tac_toe", 6, 54720), ("chess", 3, 8902)]:
            for options in [["--without", "padding"], ["--without", "pins,lookups"], ["--unoptimised"]]:
                with self.subTest(game=game, options=options):
                    answer = self.answer("perft", game, "--depth", depth, "--engine", "interp", *options)
                    self.assertEqual(answer["nodes"], nodes)

    def test_each_switch_changes_the_code_of_some_game(self):
        passes = re.findall(r'^PASS\(\w+, +"(.*?)"', (ROOT / "compiler/builder/passes.def").read_text(), re.M)
        games = [["tic_tac_toe"], ["hex"], ["gomoku", "-D", "size=19"], ["english_draughts"], ["los_alamos"]]
        whole = [self.output("ir", *game) for game in games]
        for name in passes:
            with self.subTest(name):
                reduced = (self.output("ir", *game, "--without", name) for game in games)
                self.assertTrue(any(less != code for less, code in zip(reduced, whole)))

    def test_an_unknown_switch_is_refused_with_the_known_ones(self):
        done = self.refusal("ir", "hex", "--without", "pins,speed", status=2)
        self.assertIn("no optimisation is called `speed`; they are padding, groups", done)
