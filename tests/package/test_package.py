"""Checks that need more packages or more time than `make test` has: `make package-test`."""

import re
import shlex
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "commands"))
from harness import ABG, HAS_LLVM, ROOT, CommandTest  # noqa: E402
from test_install import run  # noqa: E402
from usage import examples_of, options_of, verbs  # noqa: E402

# Runs zsh's completion system in a terminal of its own, and prints the line after a Tab.
ZSH = r"""
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'fpath=($PWD $fpath); autoload -U compinit; compinit -u -D; unsetopt auto_list; bindkey -e'
zpty -w shell 'show() { print -r -- "<$BUFFER>" >>lines; BUFFER= }; zle -N show; bindkey ^T show; print READY$((1))'
zpty -r shell output '*READY1*'
for line; do zpty -w -n shell "$line"$'\t\C-t'; done
zpty -w shell 'print DONE$((1))'
zpty -r shell output '*DONE1*'
cat lines
"""

NUMPY = """
import abg, numpy
state = abg.Game("connect_four", engine="interp").start()
batch = numpy.zeros((2, *state.game.shape), numpy.float32)
masks = numpy.zeros((2, state.game.action_count), bool)
for row in range(2):
    state.observe(0, out=batch[row])
    state.mask(out=masks[row])
    state.step(masks[row].argmax())
seen = numpy.asarray(state.observe())
print(batch[:, 0].sum(axis=(1, 2)), masks.sum(axis=1), seen.shape, seen.dtype, numpy.asarray(state.mask()).dtype)
"""


def script(name, folder):
    """Runs a script of make/ as make does, on the build as it is, and returns the file that it wrote."""
    build = folder / "build"
    build.mkdir()
    for path in Path(ABG).parent.glob("*abg*"):
        if not path.name.endswith((".deb", ".tar.gz")):
            (build / path.name).symlink_to(path)
    version = run(ABG, "--version").split()[1]
    variables = {"BUILD": str(build), "VERSION": version, "SONAME": "libabg.so.1", "CC": "cc", "AR": "ar"}
    return Path(run("env", "-C", ROOT, "sh", f"make/{name}.sh", **variables).removeprefix("Wrote ").rstrip(".\n"))


class ExampleTest(CommandTest):
    def test_every_example_runs(self):
        """A small budget is added where there may be one. Servers, which never end, are only parsed."""
        shutil.copy(ROOT / "examples" / "lines" / "tic_tac_toe.abg", self.folder / "my_game.abg")
        for verb in verbs():
            for example in examples_of(verb):
                if verb == "serve" or "--watch" in example:
                    continue
                call = shlex.quote(ABG) + example.removeprefix("abg")
                call += " --engine interp" if "--engine" in options_of(verb) and "--engine" not in call else ""
                is_cut = verb in ("bench", "best", "match", "stats", "play")
                call = re.sub(r" --(time|nodes) \S+", "", call) + " --nodes 100" if is_cut else call
                done = subprocess.run(call, shell=True, cwd=self.folder, input="", capture_output=True, text=True)
                self.assertEqual(done.returncode, 0, f"{example}\n{done.stderr}")


class ShellTest(CommandTest):
    def test_groff_finds_nothing_wrong_with_the_manual(self):
        page = self.output("manual")
        done = subprocess.run(["groff", "-man", "-ww", "-z"], input=page, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_zsh_completes(self):
        self.write("_abg", self.output("completion", "zsh"))
        self.write("mine.pgn", "")
        cases = {"abg traj": "abg trajectories ", "abg show tic": "abg show tic_tac_toe ",
                 "abg solve hex --short": "abg solve hex --shortest ", "abg completion z": "abg completion zsh ",
                 "abg show hex --engine j": "abg show hex --engine jit ",
                 "abg show hex --short": "abg show hex --short",
                 "abg show hex --record m": "abg show hex --record mine.pgn "}
        lines = run("timeout", 60, "env", "-C", self.folder, "zsh", "-f", "-c", ZSH, "zsh", *cases)
        self.assertEqual(lines.splitlines(), [f"<{line}>" for line in cases.values()])

    def test_fish_completes(self):
        self.write("abg.fish", self.output("completion", "fish"))
        self.write("tiny.abg", "")

        def complete(line):
            call = "source abg.fish; complete -C $argv[1]"
            lines = run("env", "-C", self.folder, "fish", "--no-config", "-c", call, line, HOME=str(self.folder))
            return sorted(line.split("\t")[0] for line in lines.splitlines())

        self.assertEqual(complete("abg "), sorted(verbs()))
        self.assertEqual(complete("abg solve hex -"), sorted(options_of("solve")))
        self.assertLessEqual({"tic_tac_toe", "tiny.abg"}, set(complete("abg show ti")))
        self.assertEqual(complete("abg show hex --engine "), ["auto", "interp", "jit"])


class PackageTest(CommandTest):
    def test_the_debian_package_names_what_it_needs_and_works(self):
        package, root = script("deb", self.folder), self.folder / "root"
        needs = {each.split()[0] for each in run("dpkg-deb", "--field", package, "Depends").split(",")}
        self.assertLessEqual({"libc6", "libjansson4", "gcc", "libc6-dev", "libmicrohttpd12"}, needs)
        self.assertEqual(any(re.fullmatch(r"libllvm\d+", each) for each in needs), HAS_LLVM)
        run("dpkg-deb", "--extract", package, root)
        plugins = {path.name for path in Path(ABG).parent.glob("abg-*.so")}
        self.assertEqual({path.name for path in root.rglob("abg-*.so")}, plugins)
        self.assertEqual("libopenmpi" in run("dpkg-deb", "--field", package, "Suggests"), "abg-mpi.so" in plugins)
        built = self.folder / "game"
        self.assertEqual("native code for" in run(root / "usr/bin/abg", "build", "nim", "-o", built), HAS_LLVM)
        self.assertIn("take", run(built, "moves"))
        shapes = run("/usr/bin/python3", "-c", NUMPY, PYTHONPATH=str(root / "usr/lib/python3/dist-packages"),
                     ABG_LIBRARY="")
        self.assertEqual(shapes, "[0. 1.] [7 7] (4, 6, 7) float32 bool\n")

    def test_the_tarball_has_all_that_make_needs_and_makes_itself_again(self):
        tarball = script("dist", self.folder)
        with tarfile.open(tarball) as archive:
            [top] = {name.split("/")[0] for name in archive.getnames()}
        run("tar", "-xf", tarball, "-C", self.folder)
        source = self.folder / top
        self.assertFalse((source / "build").exists())
        run("make", "-C", source, "--dry-run", "install")
        run("make", "-C", source, "dist")
        self.assertEqual((source / "build" / tarball.name).read_bytes(), tarball.read_bytes())
