"""Typical mistakes. Each NAME.abg in tests/data/mistakes gives one error, whose whole text is NAME.txt.

To add one, write the game and run the tests with ABG_PIN=1, which writes each missing NAME.txt; then read it.
"""

import os
import shutil

from harness import ROOT, CommandTest, abg

FOLDER = ROOT / "tests" / "data" / "mistakes"
MISTAKES = sorted(FOLDER.glob("*.abg"))


def mend(text, fix):
    """Returns the text with a diagnostic's fix applied."""
    lines = text.split("\n")

    def offset(line, column):
        return sum(len(earlier) + 1 for earlier in lines[: line - 1]) + column - 1

    start, end = offset(fix["line"], fix["column"]), offset(fix["end_line"], fix["end_column"])
    return text[:start] + fix["text"] + text[end:]


class Mistakes(CommandTest):
    def test_each_gives_its_message(self):
        self.assertGreaterEqual(len(MISTAKES), 30)
        for path in MISTAKES:
            with self.subTest(path.name):
                done = abg("check", path.name, cwd=FOLDER)
                message = done.stderr.rpartition("\nabg: ")[0]
                pinned = path.with_suffix(".txt")
                if os.environ.get("ABG_PIN") and not pinned.exists():
                    pinned.write_text(message, encoding="utf-8")
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertEqual(message, pinned.read_text(encoding="utf-8"))

    def test_each_is_one_error_and_its_fix_compiles(self):
        shutil.copytree(FOLDER, self.folder, dirs_exist_ok=True)
        fixed = 0
        for path in MISTAKES:
            with self.subTest(path.name):
                diagnostics = self.answer("check", path, status=1)["diagnostics"]
                errors = [each for each in diagnostics if each["severity"] == "error"]
                self.assertEqual(len(errors), 1, errors)
                if errors[0]["fix"]:
                    self.output("check", self.write(path.name, mend(path.read_text("utf-8"), errors[0]["fix"])))
                    fixed += 1
        self.assertGreaterEqual(fixed, 20)
