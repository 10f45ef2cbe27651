"""Checkpoints and spilling: work that is stopped, killed or short of memory comes to the same answer."""

import fcntl
import json
import os
import resource
import shutil
import subprocess
import time

from harness import ABG, CommandTest, abg

# 161,029 states, a draw (the counts are John Tromp's).
FOUR = ["connect_four", "-D", "width=4", "-D", "height=4", "--engine", "interp"]
# 12,031 states.
SMALL = ["connect_four", "-D", "width=4", "-D", "height=3", "--engine", "interp"]
CYCLES = ["northcott", "-D", "height=3", "-D", "width=6", "--engine", "interp"]
RETROGRADE = ["--method", "retrograde", "--all"]
RESULT = ["value", "proved", "plies", "best", "line", "moves", "states", "in_play", "finished"]


def result(answer):
    return {key: answer[key] for key in RESULT}


class Checkpoints(CommandTest):
    def in_steps(self, call, nodes):
        """Runs the call again and again with so many nodes, and returns every answer."""
        answers = []
        while not answers or "stopped" in answers[-1]:
            self.assertLess(len(answers), 100, "it does not get on")
            done = abg(*call, "--checkpoint", self.folder / "new" / "saved", "--nodes", nodes, "--json")
            self.assertIn(done.returncode, [0, 3], done.stderr)
            answers.append(json.loads(done.stdout))
        return answers

    def saved(self, *call):
        self.output("solve", *SMALL, *call, "--checkpoint", self.folder, "--nodes", 500, status=3)

    def test_retrograde_analysis_goes_on_where_it_stopped(self):
        for game, nodes in (SMALL, 3000), (CYCLES, 10_000):
            whole = self.answer("solve", *game, *RETROGRADE)
            answers = self.in_steps(["solve", *game, *RETROGRADE], nodes)
            self.assertGreater(len(answers), 2)
            self.assertEqual(result(answers[-1]), result(whole))
            self.assertEqual(answers[-1]["nodes"] + answers[-1]["resumed_nodes"], whole["nodes"])
            shutil.rmtree(self.folder / "new")

    def test_a_count_goes_on_with_other_threads(self):
        first = self.answer("count", *SMALL, "--checkpoint", self.folder, "--nodes", 2000, "--threads", 1, status=3)
        second = self.answer("count", *SMALL, "--checkpoint", self.folder, "--threads", 3)
        self.assertLess(first["states"], 12031)
        self.assertEqual(second["states"], 12031)
        self.assertGreater(second["resumed_nodes"], 2000)

    def test_searches_go_on_where_they_stopped(self):
        for method in "pns", "alphabeta":
            call = ["solve", *FOUR, "--method", method]
            answers = self.in_steps(call, self.answer(*call)["nodes"] // 3)
            self.assertGreater(len(answers), 1)
            self.assertEqual((answers[-1]["value"], answers[-1]["proved"]), ("draw", True))
            shutil.rmtree(self.folder / "new")

    def test_a_resumed_search_keeps_the_margin(self):
        call = ["solve", "reversi", "-D", "size=4", "--engine", "interp"]
        whole = self.answer(*call)
        last = self.in_steps(call, whole["nodes"] // 3)[-1]
        self.assertEqual((last["value"], last["margin"]), (whole["value"], whole["margin"]))

    def test_a_kill_loses_only_the_work_since_the_last_save(self):
        for method, name in ("retrograde", "retrograde.0.even"), ("pns", "search.0.table"):
            call = ["solve", *FOUR, "--method", method, "--checkpoint", self.folder]
            with subprocess.Popen([ABG, *call, "--checkpoint-every", "0.001"], stdout=subprocess.DEVNULL) as process:
                while process.poll() is None and not (self.folder / name).exists():
                    time.sleep(0.001)
                process.kill()
            answer = self.answer(*call)
            self.assertEqual(answer["value"], "draw")
            self.assertGreater(answer["resumed_nodes"], 0)

    def test_other_work_is_refused_by_name_and_kept(self):
        for method, name in ("retrograde", "retrograde.0.odd"), ("pns", "search.0.table"):
            self.saved("--method", method)
            before = (self.folder / name).read_bytes()
            options = ["--method", method, "--checkpoint", self.folder]
            self.assertRegex(self.refusal("solve", *FOUR, *options), rf"{name} is stale")
            self.assertRegex(self.refusal("solve", *SMALL, "--moves", 1, *options), rf"{name} is for another position")
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_damage_is_refused_by_name(self):
        self.saved("--method", "retrograde")
        self.saved("--method", "pns")
        for method, name in ("retrograde", "retrograde.0.odd"), ("retrograde", "retrograde.0.log"), \
                            ("pns", "search.0.table"):
            path = self.folder / name
            good = path.read_bytes()
            flipped = [good[:at] + bytes([good[at] ^ 4]) + good[at + 1:] for at in (0, len(good) // 2, len(good) - 1)]
            for bad in [b"", good[:-1], *flipped]:
                copy = shutil.copytree(self.folder, self.folder / "copy", ignore=shutil.ignore_patterns("copy"))
                (copy / name).write_bytes(bad)
                complaint = self.refusal("solve", *SMALL, "--method", method, "--checkpoint", copy)
                self.assertIn(f"{name} is damaged", complaint)
                shutil.rmtree(copy)

    def test_a_fault_after_resuming_names_the_checkpoint_too(self):
        game = self.write("climb.abg", 'game "Climb"\nsides one, two\nvar height: 0..900\nmove climb { height += 1 }\n'
                          "target loss when stuck\n")
        call = ["solve", game, "--method", "pns", "--checkpoint", self.folder / "saved"]
        self.assertNotIn("resumed", self.refusal(*call))
        self.output(*call, "--nodes", 50, status=3)
        self.assertRegex(self.refusal(*call), r"resumed from \S+saved: climb.abg:4")

    def test_a_full_disk_is_an_error_and_spares_the_last_checkpoint(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        for method in "retrograde", "pns":
            self.saved("--method", method)
            call = ["solve", *SMALL, "--method", method, "--checkpoint", self.folder]
            done = abg(*call, preexec_fn=limit)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, rf"cannot (use|write) {self.folder}/.*: File too large")
            self.assertEqual(list(self.folder.glob("*.part")), [])
            answer = self.answer(*call)
            self.assertEqual(answer["value"], "draw")
            self.assertGreater(answer["resumed_nodes"], 0)

    def test_a_folder_serves_one_process_at_a_time(self):
        with open(self.folder / "rank.0.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.assertIn("another process", self.refusal("count", *SMALL, "--checkpoint", self.folder))

    def test_wrong_calls(self):
        self.assertIn("Not a directory", self.refusal("count", *SMALL, "--checkpoint", self.write("file", "")))
        for options in (["--checkpoint", ""], ["--checkpoint-every", 1],
                        ["--method", "lg", "--checkpoint", self.folder],
                        ["--method", "pns", "--spill", self.folder],
                        ["--each", self.write("lines", "1\n"), "--checkpoint", self.folder]):
            self.assertRegex(self.refusal("solve", *SMALL, *options, status=2), "--checkpoint|--spill")


class Spilling(CommandTest):
    def test_what_outgrows_the_memory_goes_to_disk(self):
        whole = self.answer("solve", *FOUR, *RETROGRADE)
        done = abg("solve", *FOUR, *RETROGRADE, "--memory", 1, "--json", env=os.environ | {"TMPDIR": str(self.folder)})
        spilled = json.loads(done.stdout)
        self.assertEqual(result(spilled), result(whole))
        self.assertEqual(spilled["states"], 161029)
        self.assertGreater(spilled["bytes_written"], 1 << 20)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_spilled_work_resumes(self):
        call = ["solve", *FOUR, *RETROGRADE, "--memory", 1, "--checkpoint", self.folder]
        self.output(*call, "--nodes", 120_000, status=3)
        self.assertEqual(result(self.answer(*call)), result(self.answer("solve", *FOUR, *RETROGRADE)))

    def test_a_count_spills_only_if_it_is_asked_to(self):
        self.output("count", *FOUR, "--memory", 1, status=3)
        self.assertEqual(self.answer("count", *FOUR, "--memory", 1, "--spill", self.folder)["states"], 161029)

    def test_a_missing_folder_is_named(self):
        self.assertIn("nowhere", self.refusal("count", *FOUR, "--memory", 1, "--spill", self.folder / "nowhere"))
