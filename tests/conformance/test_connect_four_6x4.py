"""Connect Four on 6 x 4, counted and solved in each way that a long job can be run. John Tromp gives its
94,910,577 positions and the second player's win. The quick sample is 4 x 4, a draw, in less memory."""

import json
import os
import signal
import subprocess
import time
import unittest
from functools import cache
from pathlib import Path

from corpus import QUICK
from harness import ABG, CommandTest
from ranks import on_ranks

WIDTH, STATES, VALUE, MEGABYTES = (4, 161_029, "draw", 1) if QUICK else (6, 94_910_577, "loss", 1024)
GAME = ["connect_four", "-D", f"width={WIDTH}", "-D", "height=4", "--memory", str(MEGABYTES), "--json"]
COUNT = [ABG, "count", *GAME]
SOLVE = [ABG, "solve", *GAME, "--method", "retrograde", "--all"]
RESULT = ["value", "proved", "plies", "best", "line", "moves", "states", "in_play", "finished"]
PATIENCE = 7200


def tell(title, answer, more=""):
    figures = {key: answer[key] for key in ("rank_states", "resumed_nodes", "nodes", "bytes_sent", "bytes_written")
               if key in answer}
    print(f"{WIDTH} x 4, {title}: {figures} {more}", flush=True)


def measured(title, call):
    """Returns the answer, and the most memory that the process held in MB."""
    with subprocess.Popen(call, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, output
    answer = json.loads(output)
    tell(title, answer, f"{usage.ru_utime + usage.ru_stime:.1f} processor seconds, {usage.ru_maxrss // 1024} MB")
    return answer, usage.ru_maxrss / 1024


@cache
def plain_solve():
    return measured("solved", SOLVE)


class ConnectFour(CommandTest):
    def check_memory(self, megabytes):
        """In the sample, the compiler of native code alone may take more than the budget."""
        if not QUICK:
            self.assertLess(megabytes, MEGABYTES)

    def check_solution(self, answer):
        self.assertEqual({key: answer[key] for key in RESULT}, {key: plain_solve()[0][key] for key in RESULT})

    def test_counted_in_one_process(self):
        answer, megabytes = measured("counted", [*COUNT, "--spill", self.folder])
        self.assertEqual(answer["states"], STATES)
        self.check_memory(megabytes)

    def test_solved_in_one_process(self):
        answer, megabytes = plain_solve()
        self.assertEqual((answer["states"], answer["value"], answer["proved"]), (STATES, VALUE, True))
        self.assertEqual(sum(sum(answer[key]["wins"].values()) + answer[key]["draws"]
                             for key in ("in_play", "finished")), STATES)
        self.check_memory(megabytes)

    def test_solved_after_a_kill(self):
        call = [*SOLVE, "--checkpoint", self.folder]
        log = self.folder / "retrograde.0.log"
        often = ["--checkpoint-every", "0.001", "--engine", "interp"] if QUICK else []
        with subprocess.Popen(call + often, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not ((self.folder / "retrograde.0.odd").exists()
                                                  and log.stat().st_size > 3 * STATES):
                time.sleep(0.01)
            process.kill()
        self.assertEqual(process.returncode, -signal.SIGKILL)
        answer, megabytes = measured("resumed", call)
        self.check_solution(answer)
        self.assertGreater(answer["resumed_nodes"], 0)
        self.assertEqual(answer["nodes"] + answer["resumed_nodes"], plain_solve()[0]["nodes"])
        self.check_memory(megabytes)

    @unittest.skipUnless(Path(ABG).with_name("abg-mpi.so").exists(), "abg was built without MPI")
    def test_three_ranks(self):
        for title, call in ("counted", COUNT), ("solved", SOLVE):
            done = on_ranks(3, *call, timeout=PATIENCE)
            self.assertEqual(done.returncode, 0, done.stderr)
            answer = json.loads(done.stdout)
            tell(f"{title} on three ranks", answer)
            self.assertEqual((answer["ranks"], answer["states"], sum(answer["rank_states"])), (3, STATES, STATES))
            for share in answer["rank_states"]:
                self.assertAlmostEqual(share / STATES, 1 / 3, delta=0.01)
        self.check_solution(answer)
