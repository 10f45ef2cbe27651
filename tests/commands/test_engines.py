"""The interpreter, the JIT and a built executable agree move for move on seeded random games.

A few examples are tried, of different kinds; with ABG_TEST_EXAMPLES=all, every one that abg lists.
"""

import json
import os
import random
import subprocess
from pathlib import Path

from harness import ABG, CommandTest, abg

HAS_LLVM = (Path(ABG).parent / "abg-llvm.so").exists()
USUAL = ["air_combat_3d", "breakthrough", "english_draughts", "hex", "oware"]
GAMES, LONGEST, PLAYOUT_STATES = 3, 50, 20000


def chosen_examples():
    if os.environ.get("ABG_TEST_EXAMPLES") != "all":
        return USUAL
    return [game["name"] for game in json.loads(abg("list", "--json").stdout)["games"]]


class EnginesTest(CommandTest):
    """Has no tests of its own: a class is made for each example, so that workers can share them out."""

    def ask(self, engine, verb, *options):
        """Returns the answers, one a line, without what may differ between engines."""
        program, *operands = engine
        arguments = [str(each) for each in (program, verb, *operands, *options, "--json")]
        done = subprocess.run(arguments, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, 0, f"{arguments}\n{done.stderr}")
        answers = [json.loads(line) for line in done.stdout.splitlines()]
        return [{key: answer[key] for key in answer.keys() - {"seconds", "engine"}} for answer in answers]

    def ask_each(self, engine, verb, lines):
        answers = self.ask(engine, verb, "--each", self.write("lines", "\n".join(lines)))
        self.assertEqual(len(answers), len(lines))
        return answers

    def random_lines(self, engine, seed):
        """Returns every beginning of a few random games, as move lists."""
        chooser = random.Random(seed)
        openings = sorted(self.ask(engine, "moves")[0]["moves"])
        going = [chooser.choice(openings) for _ in range(GAMES)]
        lines = []
        for _ in range(LONGEST):
            lines += going
            states = zip(going, self.ask_each(engine, "show", going), self.ask_each(engine, "moves", going))
            going = [
                f"{line} {chooser.choice(sorted(legal['moves']))}"
                for line, state, legal in states
                if state["outcome"] is None
            ]
            if not going:
                break
        return lines

    def observe(self, engine, lines):
        return {
            "show": self.ask_each(engine, "show", lines),
            "moves": self.ask_each(engine, "moves", lines),
            "bench": self.ask(engine, "bench", "--nodes", PLAYOUT_STATES, "--seed", 1),
        }

    def compare(self, name):
        image, built = self.folder / "game.abgc", self.folder / "game"
        self.output("compile", name, "-o", image)
        self.output("build", name, "-o", built)
        interpreter = [ABG, image, "--engine", "interp"]
        lines = self.random_lines(interpreter, name)
        expected = self.observe(interpreter, lines)
        self.assertGreater(expected["bench"][0]["states"], 0)
        for engine in [[built]] + [[ABG, image, "--engine", "jit"]] * HAS_LLVM:
            for verb, answers in self.observe(engine, lines).items():
                for found, wanted in zip(answers, expected[verb], strict=True):
                    self.assertEqual(found, wanted, f"{verb} on {engine}")


def class_for(name):
    return type(name, (EnginesTest,), {"test_engines_agree": lambda self: self.compare(name)})


globals().update({name: class_for(name) for name in chosen_examples()})
