"""The cache of compiled code, and the engine that moves on to it."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from harness import ABG, CommandTest, abg

HAS_LLVM = (Path(ABG).parent / "abg-llvm.so").exists()
PERFT = ("perft", "tic_tac_toe", "--depth", 3, "--json")


@unittest.skipUnless(HAS_LLVM, "built without LLVM")
class CacheTest(CommandTest):
    def call(self, *arguments, **variables):
        environment = os.environ | {"ABG_CACHE": str(self.folder / "cache")} | variables
        done = abg(*arguments, env=environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def engine(self, *options, **variables):
        answer = json.loads(self.call(*PERFT, *options, **variables).stdout)
        self.assertEqual(answer["nodes"], 9 * 8 * 7)
        return answer["engine"]

    def entries(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*.entry")}

    @unittest.skipUnless(os.uname().machine == "x86_64", "other architectures link through LLVM")
    def test_cached_code_runs_without_llvm(self):
        self.assertIn("abg-llvm.so", self.call(*PERFT, "--engine", "jit", LD_DEBUG="files").stderr)
        self.assertNotIn("abg-llvm.so", self.call(*PERFT, "--engine", "jit", LD_DEBUG="files").stderr)
        self.assertEqual(self.engine(), "native")

    def test_a_damaged_entry_is_rebuilt(self):
        self.engine("--engine", "jit")
        sound = self.entries()
        self.assertTrue(sound)
        for path, contents in sound.items():
            path.write_bytes(contents[:200] + bytes(len(contents) - 200))
        self.assertEqual(self.engine(), "interpreter")
        self.assertEqual(self.engine("--engine", "jit"), "native")
        self.assertEqual(self.entries(), sound)

    def test_other_rules_do_not_get_the_same_code(self):
        for width in (4, 5):
            call = ("perft", "connect_four", "-D", f"width={width}", "--depth", 2, "--engine", "jit", "--json")
            self.assertEqual(json.loads(self.call(*call).stdout)["nodes"], width**2)

    def test_where_it_is_kept(self):
        blocked = self.write("a file", "")
        for place in ("off", str(blocked / "cache")):
            self.assertEqual(self.engine("--engine", "jit", ABG_CACHE=place, HOME=str(self.folder)), "native")
        self.assertEqual(self.entries(), {})
        self.engine("--engine", "jit", ABG_CACHE="", XDG_CACHE_HOME=str(self.folder))
        self.assertEqual({path.parent for path in self.entries()}, {self.folder / "abg" / "code"})
        self.assertEqual((self.folder / "abg").stat().st_mode & 0o777, 0o700)

    def test_processes_may_fill_it_at_once(self):
        call = [ABG, *map(str, PERFT), "--engine", "jit"]
        environment = os.environ | {"ABG_CACHE": str(self.folder / "cache")}
        racers = [subprocess.Popen(call, env=environment, stdout=subprocess.PIPE) for _ in range(3)]
        self.assertEqual([json.loads(racer.communicate()[0])["nodes"] for racer in racers], [9 * 8 * 7] * 3)
        self.assertEqual(self.engine(), "native")

    def test_a_long_job_moves_to_native_code_and_loses_nothing(self):
        for depth, nodes in ((7, 823536), (8, 5673234), (9, 39394572), (10, 268031646)):
            answer = json.loads(self.call("perft", "connect_four", "--depth", depth, "--json", ABG_CACHE="off").stdout)
            self.assertEqual(answer["nodes"], nodes)
            if answer["engine"] == "native":
                return
        self.fail("it stayed on the interpreter")
