"""Files that abg once wrote still open. samples.py adds a set of them."""

import json
import os
import shutil

from harness import CommandTest, abg
from samples import CHECKPOINTS, ENDING, OPENING, sets

ADVICE = "if a format has changed, raise its version and run tests/commands/samples.py"


class Stored(CommandTest):
    def test_compiled_games(self):
        for folder in sets():
            self.assertEqual(self.answer("count", folder / "noughts.abgc", "--engine", "interp")["states"], 5478)

    def test_certificates(self):
        for folder in sets():
            answer = self.answer("verify", folder / "noughts.abgc", "--certificate", folder / "certificate.txt")
            self.assertEqual((answer["holds"], answer["claims"][0]["at_least"]), (True, "win"))

    def test_checkpoints_resume_or_if_they_are_old_are_refused_by_name(self):
        for folder in sets():
            copy = shutil.copytree(folder / "checkpoint", self.folder / folder.name)
            for method, nodes in CHECKPOINTS.items():
                call = ["solve", folder / "noughts.abgc", *OPENING, "--method", method, "--json"]
                done = abg(*call, "--checkpoint", copy)
                if done.returncode and folder != sets()[-1]:
                    self.assertRegex(done.stderr, f"{copy}/.* is (stale|in a format)")
                    continue
                self.assertEqual(done.returncode, 0, f"{done.stderr}{ADVICE}")
                answer, afresh = json.loads(done.stdout), json.loads(self.output(*call))
                self.assertEqual((answer["value"], answer.get("in_play")), ("draw", afresh.get("in_play")), ADVICE)
                self.assertGreater(answer["resumed_nodes"], nodes)

    def test_tables_are_used_or_if_they_are_old_are_rebuilt(self):
        for folder in sets():
            cache = self.folder / folder.name
            for table in shutil.copytree(folder / "tables", cache / "tables").iterdir():
                table.chmod(0o600)
            before = {table: table.stat().st_ino for table in (cache / "tables").iterdir()}
            done = abg("solve", folder / "pawns.abgc", *ENDING, "--json", env=os.environ | {"ABG_CACHE": str(cache)})
            answer = json.loads(done.stdout)
            # Each pawn needs three steps, and white's come first.
            self.assertEqual((answer["value"], answer["plies"]), ("win", 5))
        self.assertEqual({table: table.stat().st_ino for table in (cache / "tables").iterdir()}, before, ADVICE)
