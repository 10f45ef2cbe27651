"""`make install` of the build under test, into a folder with awkward characters in its name."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ABG, HAS_LLVM, IS_SANITIZED, ROOT, CommandTest

ENGINE = "native" if HAS_LLVM else "interpreter"
CC = ["cc", "-fsanitize=address,undefined"] if IS_SANITIZED else ["cc"]

# It defines names that libabg and jansson use inside.
CLASHING = """
#include <abg.h>
#include <stdio.h>
int compile, arena_free, json_object, error_set;
int main(void) {
    AbgGame *game = abg_game_open("tic_tac_toe", NULL, NULL);
    puts(abg_game_engine(game) == ABG_ENGINE_NATIVE ? "native" : "interpreter");
    abg_game_free(game);
}
"""


def run(*arguments, **variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    done = subprocess.run([str(each) for each in arguments], env=kept | variables, capture_output=True,
                          encoding="utf-8", errors="surrogateescape")
    if done.returncode:
        raise AssertionError(f"{arguments}\n{done.stdout}{done.stderr}")
    return done.stdout


def make(*arguments):
    """Takes the build as it is."""
    return run("make", "-C", ROOT, "-o", "all", f"BUILD={Path(ABG).parent}", f"PYTHON={sys.executable}", *arguments)


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()]


class InstallTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.prefix = Path(folder.name) / "Zoë's games"
        make("install", f"PREFIX={cls.prefix}")

    def flags(self, *options):
        return shlex.split(run("pkg-config", *options, "abg", PKG_CONFIG_PATH=str(self.prefix / "lib" / "pkgconfig")))

    def test_it_compiles_and_builds_through_a_link(self):
        link, built = self.folder / "link", self.folder / "game"
        link.symlink_to(self.prefix / "bin" / "abg")
        self.assertEqual(json.loads(run(link, "bench", "tic_tac_toe", "--nodes", 100, "--json"))["engine"], ENGINE)
        run(link, "build", "tic_tac_toe", "--engine", "interp", "-o", built)
        self.assertEqual(json.loads(run(built, "count", "--json"))["states"], 5478)
        self.assertIn("\n  game perft --depth 3\n", run(built, "help", "perft"))

    def test_the_libraries_export_the_header_and_nothing_else(self):
        header = (self.prefix / "include" / "abg.h").read_text()
        for option, library in (("--dynamic", "libabg.so"), ("--extern-only", "libabg.a")):
            lines = run("nm", option, "--defined-only", self.prefix / "lib" / library).splitlines()
            names = {line.split()[-1] for line in lines if len(line.split()) == 3} - {"abg_installed_folder"}
            self.assertEqual(names, set(re.findall(r"^\w.*?\b(abg_\w+)\(", header, re.M)))
        self.assertIn("[libabg.so.1]", run("readelf", "--dynamic", self.prefix / "lib" / "libabg.so"))

    def test_the_c_example_runs_on_the_shared_library(self):
        source, program = self.prefix / "share/doc/abg/docs/examples/embed.c", self.folder / "embed"
        run(*CC, "-Wall", "-Wextra", "-Werror", source, *self.flags("--cflags", "--libs"), "-o", program)
        empty = self.folder / "no plug-in"
        self.assertTrue(run(program, ABG_LIBRARY_DIR=str(empty)).endswith("result: draw\n"))

    def test_either_library_finds_the_plugin_and_clashes_with_nothing(self):
        source, program = self.write("clash.c", CLASHING), self.folder / "clash"
        flags = self.flags("--cflags", "--libs", "--static")
        for library in ("-labg", "-l:libabg.a"):
            run(*CC, source, *[library if flag == "-labg" else flag for flag in flags], "-o", program)
            self.assertEqual(run(program), ENGINE + "\n")

    def test_a_staged_installation_works_where_it_lies_and_is_removed_whole(self):
        folders = f"DESTDIR={self.folder}", "PREFIX=/opt/abg", "PYTHONDIR=/opt/abg/python"
        staged = self.folder / "opt" / "abg"
        (staged / "bin").mkdir(parents=True)
        other = self.write("opt/abg/bin/other", "")
        make("install", *folders)
        self.assertIn("prefix=/opt/abg\n", (staged / "lib" / "pkgconfig" / "abg.pc").read_text())
        if not IS_SANITIZED:
            script = "import abg; print(abg.Game('tic_tac_toe').engine)"
            engine = run(sys.executable, "-c", script, PYTHONPATH=str(staged / "python"), PYTHONDONTWRITEBYTECODE="")
            self.assertEqual(engine, "jit\n" if HAS_LLVM else "interp\n")
        make("uninstall", *folders)
        self.assertEqual(files_in(self.folder), [other])
        self.assertFalse((staged / "python" / "abg").exists())
