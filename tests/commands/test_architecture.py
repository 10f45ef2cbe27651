"""Includes run one way, in the order of the table in docs/architecture.md."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOR_THE_COMPILER = ("runtime/base/", "runtime/ir/")


def read_rows():
    table = (ROOT / "docs/architecture.md").read_text().split("## Folders")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    return {folder: row for row, cell in enumerate(cells) for folder in re.findall(r"`(.*?)`", cell)}


def read_includes():
    for top in ("runtime", "compiler", "library"):
        for path in sorted((ROOT / top).rglob("*.[ch]")):
            for included in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
                yield path.relative_to(ROOT), Path(included)


class Includes(unittest.TestCase):
    def test_a_folder_includes_only_those_above_it_and_its_own_parts(self):
        rows = read_rows()
        for path, included in read_includes():
            self.assertIn(str(path.parent), rows)
            if path.parent not in included.parents:
                self.assertLessEqual(rows[str(included.parent)], rows[str(path.parent)], f"{path}: {included}")

    def test_the_compiler_needs_little_of_the_runtime(self):
        for path, included in read_includes():
            if path.parts[0] == "compiler" and path.parts[1] != "driver" and included.parts[0] == "runtime":
                self.assertTrue(str(included).startswith(FOR_THE_COMPILER), f"{path}: {included}")
