"""At each step that changes a file the disk fills, or the process is killed. No file is then half written, and the
next run gives the right answer."""

import os
import shlex
import shutil
import signal
import subprocess

import sabotage
from harness import ABG, CommandTest

FOUR = "connect_four -D width=3 -D height=3 --engine interp --threads 1"
SAMPLED_STEPS = 12
EARLIER = b"an earlier file\n"


class Disk(CommandTest):
    def fresh(self, name):
        folder = self.folder / "work"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        if name:
            (folder / name).write_bytes(EARLIER)
        return folder

    def check_steps(self, text, name=None, way=()):
        """`name` is a file that the call replaces."""
        call = shlex.split(text)
        folder = self.fresh(name)
        expected, steps = sabotage.survey(call, folder, "step")
        self.assertEqual(expected.returncode, 0, expected.stderr)
        self.assertTrue(steps)
        answer = sabotage.substance(expected.stdout, way)
        whole = name and (folder / name).read_bytes()
        # A checkpoint has thousands of steps that are alike, so those around each change of kind come first.
        numbers = [n for n in range(1, len(steps) + 1) if len(set(steps[max(n - 2, 0):n + 1])) > 1 or n % 97 == 1]
        for step in sabotage.some(numbers, SAMPLED_STEPS):
            for orders in {}, {"kills": 1}:
                with self.subTest(step=step, **orders):
                    done = sabotage.run(call, self.fresh(name), step=step, **orders)
                    if done.returncode == 0:
                        self.assertEqual(sabotage.substance(done.stdout, way), answer)
                    elif orders:
                        self.assertEqual(done.returncode, -signal.SIGKILL)
                    else:
                        self.assertEqual(done.returncode, 1)
                        self.assertIn("No space left on device", done.stderr)
                        self.assertEqual(list(folder.rglob("*.part*")), [])
                    if name:
                        self.assertIn((folder / name).read_bytes(), [EARLIER, whole] if done.returncode else [whole])
                    again = sabotage.run(call, folder)
                    self.assertEqual(sabotage.substance(again.stdout, way), answer, again.stderr)

    def test_retrograde_checkpoints(self):
        self.check_steps(f"solve {FOUR} --method retrograde --all --memory 1 --checkpoint saved "
                         "--checkpoint-every 1e-9")

    def test_search_checkpoints(self):
        self.check_steps(f"solve {FOUR} --method pns --checkpoint saved --checkpoint-every 1e-9",
                         way=["line", "best", "plies"])

    def test_tables_in_the_cache(self):
        self.check_steps("solve breakthrough -D size=5 --position 'white: pawn a1; black: pawn e5' --method tables "
                         "--engine interp --threads 1")

    def test_files_that_are_asked_for(self):
        self.check_steps("compile tic_tac_toe -o game.abgc", "game.abgc")
        self.check_steps("solve tic_tac_toe --certificate draw.txt --engine interp", "draw.txt")
        self.check_steps("show tic_tac_toe --svg board.svg", "board.svg")
        self.check_steps("show tic_tac_toe --moves a1 --save game.txt", "game.txt")


class Output(CommandTest):
    CALLS = ["moves tic_tac_toe", "count tic_tac_toe --json", "ir tic_tac_toe", "fmt tic_tac_toe", "help", "list",
             "play tic_tac_toe --as neither --nodes 10"]

    def check_calls(self, output, message):
        for call in self.CALLS:
            done = subprocess.run([ABG, *call.split()], stdin=subprocess.DEVNULL, stdout=output,
                                  stderr=subprocess.PIPE, text=True, timeout=60, check=False)
            self.assertEqual(done.returncode, 1, call)
            self.assertIn(message, done.stderr, call)

    def test_a_closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        self.check_calls(writing, "Broken pipe")

    def test_a_full_device(self):
        with open("/dev/full", "w") as full:
            self.check_calls(full, "No space left on device")
