"""Three ranks on loopback give the answers of one process."""

import json
import os
import shutil
import subprocess

from harness import ABG, CommandTest, abg
from ranks import on_ranks

FOUR = ["connect_four", "-D", "width=4", "-D", "height=4", "--engine", "interp"]
RESULT = ["value", "proved", "plies", "best", "line", "moves", "states", "in_play", "finished"]

FAULTY = """game "Overflow"
sides a, b
var n: 0..3 = 0
move up { n = n + 1 }
target loss when stuck
"""

STEPS = """game "Small amazons"
import grid
board rectangle(5, 2)
sides white, black
piece amazon "Q" { moves slide(adjacent) do { then shoot(to) } }
neutral piece arrow "*"
step shoot(archer: point, p in slide(adjacent)(archer) & empty) { put arrow on p }
start { put my.amazon on by_side({a1}, {d2}) }
target loss when stuck
"""


def pick(answer, keys):
    return {key: answer[key] for key in keys}


class Ranks(CommandTest):
    def shared(self, *arguments, status=0):
        """Returns the one JSON answer of a call on three ranks."""
        done = on_ranks(3, ABG, *arguments, "--json")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        answer = json.loads(done.stdout)
        self.assertEqual(answer["ranks"], 3)
        return answer

    def test_each_rank_holds_a_third_of_the_states(self):
        answer = self.shared("count", *FOUR, "--threads", 2)
        self.assertEqual(answer["states"], 161029)
        self.assertEqual(sum(answer["rank_states"]), 161029)
        for share in answer["rank_states"]:
            self.assertAlmostEqual(share / 161029, 1 / 3, delta=0.01)

    def test_solutions_agree(self):
        cycles = ["northcott", "-D", "height=3", "-D", "width=6"]
        steps = [self.write("steps.abg", STEPS)]
        for game in cycles, steps:
            call = ["solve", *game, "--method", "retrograde", "--all", "--engine", "interp"]
            self.assertEqual(pick(self.shared(*call), [*RESULT, "nodes"]), pick(self.answer(*call), [*RESULT, "nodes"]))

    def test_a_checkpoint_resumes_when_one_rank_was_a_save_behind(self):
        call = ["solve", *FOUR, "--method", "retrograde", "--all"]
        saving = [*call, "--checkpoint", self.folder, "--checkpoint-every", 1000, "--memory", 1]
        first = self.shared(*saving, "--nodes", 10_000, status=3)
        self.shared(*saving, "--nodes", 10_000, status=3)
        (self.folder / "retrograde.1.even").unlink()
        answer = self.shared(*saving)
        self.assertEqual(answer["resumed_nodes"], first["nodes"])
        self.assertEqual(pick(answer, RESULT), pick(self.answer(*call), RESULT))
        self.assertIn("needs 3 ranks, not 1", self.refusal(*saving))

    def test_the_files_of_two_jobs_are_not_mixed(self):
        call = ["solve", *FOUR, "--checkpoint-every", 1000, "--checkpoint"]
        for name, nodes in ("ours", 1000), ("theirs", 10_000):
            self.shared(*call, self.folder / name, "--nodes", nodes, status=3)
        for path in (self.folder / "theirs").glob("retrograde.1.*"):
            shutil.copy(path, self.folder / "ours")
        done = on_ranks(3, ABG, *call, self.folder / "ours")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("mixes the files of different jobs", done.stderr)

    def test_rank_0_writes_the_certificate(self):
        self.shared("solve", "tic_tac_toe", "--certificate", self.folder / "draw.txt")
        self.assertTrue(self.answer("verify", "tic_tac_toe", "--certificate", self.folder / "draw.txt")["holds"])

    def test_perft(self):
        for depth, nodes in (1, 20), (4, 197281):
            call = ["perft", "chess", "--depth", depth, "--divide", "--threads", 2, "--engine", "interp"]
            answer = self.shared(*call)
            self.assertEqual(answer["nodes"], nodes)
            self.assertEqual(answer["divide"], self.answer(*call)["divide"])

    def test_a_match_has_the_same_games(self):
        call = ["match", *FOUR, "--agents", "mcts,random", "--nodes", 50, "--games", 8, "--opening", 2, "--moves", 1]
        keys = ["games", "wins", "draws", "nodes", "results"]
        self.assertEqual(pick(self.shared(*call), keys), pick(self.answer(*call), keys))

    def test_a_fault_in_the_rules_is_told_once_with_its_line(self):
        game = self.write("overflow.abg", FAULTY)
        alone = self.refusal("count", game).removeprefix("abg: ")
        done = on_ranks(3, ABG, "count", game)
        self.assertEqual(done.returncode, 1)
        self.assertIn("up up up", alone)
        self.assertEqual(done.stderr.count(alone), 1, done.stderr)

    def test_a_rank_that_cannot_start_stops_them_all(self):
        for game, message in ("missing.abg", "rank 2: .*missing.abg"), ("jam", "rank 2: its game"):
            done = on_ranks(2, ABG, "count", "tic_tac_toe", ":", "-n", 1, ABG, "count", game)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertRegex(done.stderr, message)

    def test_a_built_executable_spreads_but_does_not_need_mpi(self):
        built = self.folder / "noughts"
        self.output("build", "tic_tac_toe", "-o", built, "--engine", "interp")
        for program in ABG, built:
            self.assertNotIn("mpi", subprocess.run(["ldd", program], text=True, capture_output=True).stdout)
        shutil.copy(os.path.join(os.path.dirname(ABG), "abg-mpi.so"), self.folder)
        answer = json.loads(on_ranks(3, built, "count", "--json").stdout)
        self.assertEqual((answer["ranks"], answer["states"]), (3, 5478))

    def test_without_the_plug_in_the_package_is_named(self):
        launched = os.environ | {"SLURM_STEP_NUM_TASKS": "3", "ABG_LIBRARY_DIR": str(self.folder)}
        self.assertIn("libopenmpi-dev", abg("count", "tic_tac_toe", env=launched).stderr)
        self.assertIn("5478 states", abg("count", "tic_tac_toe", env=launched | {"ABG_MPI": "off"}).stdout)
