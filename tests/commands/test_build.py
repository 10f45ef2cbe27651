"""`abg build`. These tests pass with LLVM and without it."""

import json
import os
import shutil
import subprocess

from harness import ABG, HAS_LLVM, IS_SANITIZED, ROOT, CommandTest, abg

SOURCE = (ROOT / "examples" / "lines" / "tic_tac_toe.abg").read_text(encoding="utf-8")

CLIENT = r"""
#include <stdio.h>
#include "abg.h"

int main(void) {
    AbgError error;
    AbgGame *game = abg_game_open_built(NULL, &error);
    AbgState *state = game ? abg_state_new(game, 1, &error) : NULL;
    const AbgMove *moves;
    size_t count;
    if (!state || !abg_state_moves(state, &moves, &count, &error))
        return 1;
    printf("%s %zu\n", abg_game_title(game), count);
    abg_state_free(state);
    abg_game_free(game);
}
"""


def run(*arguments):
    return subprocess.run([str(each) for each in arguments], capture_output=True, text=True, check=False)


class BuiltTest(CommandTest):
    def nodes(self, program, *options):
        done = run(program, "perft", "--depth", 3, "--json", *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)["nodes"]

    def test_it_runs_without_its_source_or_any_library_of_ours(self):
        source = self.write("game.abg", SOURCE)
        program = self.folder / "it's a game; $(really)"
        answer = self.answer("build", source, "-o", program)
        self.assertEqual(answer["engine"], "native" if HAS_LLVM else "interpreter")
        source.unlink()
        self.assertEqual(self.nodes(program), 9 * 8 * 7)
        self.assertNotRegex(run("ldd", program).stdout, "LLVM|jansson|abg")

    def test_it_carries_its_mappings(self):
        self.output("build", "staircase_nim", "-o", self.folder / "stairs")
        done = run(self.folder / "stairs", "verify", "--json", "--engine", "jit" if HAS_LLVM else "interp")
        self.assertEqual([json.loads(done.stdout)[key] for key in ("proved", "pairs")], [True, 132])

    def test_params_are_built_in(self):
        program = self.folder / "four"
        self.output("build", "connect_four", "-D", "width=4", "--cpu", "portable", "-o", program)
        self.assertEqual(self.nodes(program), 4**3)
        self.assertEqual(self.nodes(program, "--engine", "interp"), 4**3)

    def test_code_for_any_processor_is_right_on_this_one(self):
        """Where this processor is older than the one asked for, the game's interpreter serves."""
        program = self.folder / "game"
        for cpu in ("portable", "x86-64-v3", "x86-64-v4") if os.uname().machine == "x86_64" else ("portable",):
            answer = self.answer("build", "tic_tac_toe", "--cpu", cpu, "-o", program)
            self.assertEqual(answer["cpu"], cpu if HAS_LLVM else None)
            self.assertEqual(self.nodes(program), 9 * 8 * 7)
            demanded = run(program, "bench", "--nodes", 1000, "--engine", "jit")
            if HAS_LLVM and demanded.returncode:
                self.assertIn(f"built for {cpu}, and this processor is older", demanded.stderr)
        self.assertIn("x86-64-v2", self.refusal("build", "tic_tac_toe", "--cpu", "fast", "-o", program, status=2))

    def test_a_compiled_file_builds_for_the_interpreter(self):
        image, program = self.folder / "game.abgc", self.folder / "game"
        self.output("compile", "tic_tac_toe", "-o", image)
        answer = self.answer("build", image, "--engine", "interp", "-o", program)
        self.assertEqual(answer["engine"], "interpreter")
        self.assertEqual(self.nodes(program), 9 * 8 * 7)
        done = run(program, "moves", "--engine", "jit")
        self.assertEqual(done.returncode, 1)
        self.assertIn("built without native code", done.stderr)

    def test_a_library_has_the_c_interface(self):
        library, client = self.folder / "libgame.so", self.folder / "client"
        self.output("build", "tic_tac_toe", "--library", "-o", library)
        flags = ["-fsanitize=address,undefined"] if IS_SANITIZED else []
        source = self.write("client.c", CLIENT)
        done = run("cc", *flags, "-I", ROOT / "runtime" / "include", source, library, "-o", client)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(run(client).stdout, "Tic-tac-toe 9\n")


class FailureTest(CommandTest):
    def build_with(self, **variables):
        """Builds over an old file, which must survive, and returns the complaint."""
        temporary = self.folder / "temporary"
        temporary.mkdir()
        old = self.write("game", "old")
        environment = os.environ | {"TMPDIR": str(temporary)} | variables
        done = abg("build", "tic_tac_toe", "--engine", "interp", "-o", old, env=environment)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(list(temporary.iterdir()), [])
        self.assertEqual(list(self.folder.glob("game*")), [old])
        return done.stderr

    def test_without_cc(self):
        self.assertRegex(self.build_with(PATH=str(self.folder)), "cannot run cc.*install the package gcc")

    def test_when_cc_fails(self):
        self.write("cc", "#!/bin/sh\necho 'the disk is full' >&2\nexit 1\n").chmod(0o755)
        self.assertIn("the disk is full", self.build_with(PATH=str(self.folder)))

    def test_without_the_runtime(self):
        self.assertIn("abg-runtime.o", self.build_with(ABG_LIBRARY_DIR=str(self.folder)))

    def test_without_a_temporary_folder(self):
        self.assertIn("temporary folder", self.build_with(TMPDIR=str(self.folder / "absent")))

    def test_sources_are_never_overwritten(self):
        source, other = self.write("game.abg", SOURCE), self.write("other.abg", SOURCE)
        os.link(source, self.folder / "link")
        for output in (source, other, self.folder / "link"):
            self.assertIn(str(output), self.refusal("build", source, "-o", output, status=2))
            self.assertEqual(output.read_text(encoding="utf-8"), SOURCE)

    def test_an_output_that_cannot_be_written(self):
        output = self.folder / "absent" / "game"
        self.assertIn(f"cannot write {output}", self.refusal("build", "tic_tac_toe", "-o", output))

    def test_without_the_plugin_only_the_jit_is_refused(self):
        alone = shutil.copy(ABG, self.folder)
        done = run(alone, "perft", "tic_tac_toe", "--depth", 2, "--engine", "jit")
        self.assertEqual(done.returncode, 1)
        self.assertIn("llvm-dev", done.stderr)
        self.assertEqual(run(alone, "bench", "tic_tac_toe", "--time", 0.01).returncode, 0)

    def test_a_damaged_plugin_is_named(self):
        self.write("abg-llvm.so", "not a library")
        environment = os.environ | {"ABG_LIBRARY_DIR": str(self.folder)}
        done = abg("moves", "tic_tac_toe", "--engine", "jit", env=environment)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot load the LLVM plug-in", done.stderr)
