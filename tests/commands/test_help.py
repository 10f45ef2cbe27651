"""The help's examples, the manual page and completion in bash. `make package-test` runs the examples."""

import re
import shlex
import subprocess

from harness import ROOT, CommandTest
from usage import examples_of, options_of, verbs

COMPLETE = """
source "$0"
COMP_WORDS=(abg "$@") COMP_CWORD=$#
_abg
printf '%s\\n' "${COMPREPLY[@]}"
"""


class HelpTest(CommandTest):
    def test_every_verb_has_examples_whose_options_it_takes(self):
        self.assertIn("solve", verbs())
        for verb in verbs():
            self.assertTrue(examples_of(verb), f"{verb} needs a line in runtime/commands/examples.def")
            for example in examples_of(verb):
                self.output(*shlex.split(example)[1:], "--help")

    def test_the_manual_has_every_verb_with_its_options_and_examples(self):
        page = self.output("manual").replace("\\-", "-").replace("\\(dq", '"').replace("\\(aq", "'").replace("\\&", "")
        body, options = page.split(".SH OPTIONS\n")
        sections = {part.split()[0]: part for part in body.split("\n.SS ")[1:]}
        self.assertEqual(list(sections), verbs())
        for verb, section in sections.items():
            self.assertCountEqual(section.split("\noptions:")[1].splitlines()[0].split(), options_of(verb))
            for option in options_of(verb):
                self.assertRegex(options, f"\n.B {option}\\s")
            for example in examples_of(verb):
                self.assertIn(example, section)

    def test_the_page_on_commands_has_every_verb_and_option(self):
        page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
        for word in {*verbs(), *(option for verb in verbs() for option in options_of(verb))}:
            start = "[` []" if word.startswith("-") else "`"
            self.assertTrue(re.search(f"{start}{word}[` ]", page), f"docs/commands.md lacks {word}")

    def test_bash_completes(self):
        script = self.write("abg.bash", self.output("completion", "bash"))
        self.write("tiny game.abg", "")

        def complete(*words):
            lines = subprocess.check_output(["bash", "-c", COMPLETE, script, *words], cwd=self.folder, text=True)
            return sorted(filter(None, lines.splitlines()))

        self.assertEqual(complete(""), sorted(verbs()))
        self.assertEqual(complete("solve", "-"), sorted(options_of("solve")))
        self.assertEqual(complete("show", "ti"), ["tic_tac_toe", "tiny game.abg"])
        self.assertEqual(complete("show", "hex", "--record", "ti"), ["tiny game.abg"])
        self.assertEqual(complete("show", "hex", "--engine", "i"), ["interp"])
        self.assertEqual(complete("show", "hex", "--engine", "=", "j"), ["jit"])
        self.assertEqual(complete("show", "hex", "--time", ""), [])
        self.assertEqual(complete("new", "mine", "--from", "rev"), ["reversi"])
        self.assertEqual(complete("trajectories", "chess", "--from", "rev"), [])
        self.assertEqual(complete("help", "traj"), ["trajectories"])
        self.assertIn("bash|zsh|fish", self.refusal("completion", "csh", status=2))
