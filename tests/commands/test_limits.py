"""Past each limit of SPEC.md comes a refusal that names it, under a cap on memory and processor time."""

import os
import resource
from collections.abc import Callable

from harness import IS_SANITIZED, CommandTest, abg

HEAD = 'game "G"\nsides one, two\nvar v: 0..9\n'
BOARD = HEAD + "import grid\nboard square(8)\n"
END = "target draw when stuck\n"
PLAY = "move m {}\n" + END
MEGABYTES, SECONDS = 1024, 10


def cap() -> None:
    """A sanitizer needs terabytes of addresses, and more time."""
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS * (10 if IS_SANITIZED else 1),) * 2)
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (MEGABYTES << 20,) * 2)


def many(count: int, line: Callable[[int], str], joint: str = "\n") -> str:
    return joint.join(map(line, range(count))) + "\n"


def nested(depth: int, innermost: str) -> str:
    return "f(" * depth + innermost + ")" * depth


SOURCES = {
    "limit of 4194304 bytes": HEAD + PLAY + "#" * (4 << 20),
    "nested more than 200 deep": HEAD + "const c = " + "(" * 5000 + "1" + ")" * 5000 + "\n" + PLAY,
    "more than 1000 operations": HEAD + "const c = 1" + " + 1" * 5000 + "\n" + PLAY,
    "use each other more than 200 deep": HEAD + "const c0 = 1\n" + many(300, lambda i: f"const c{i + 1} = c{i}") + PLAY,
    "nested too deeply": HEAD + "move m {\n" + many(300, lambda i: f"require xor(v, {i}) % 7 > 0") + "}\n" + END,
    "more than 4194304 points": HEAD + "board lattice(100000, 100000, 100000, 100000)\n" + PLAY,
    "which is 64 MiB": HEAD + "board lattice(1000, 1000)\nvar a: [point][point] set\n" + PLAY,
    "at most 1024 rules": HEAD + many(1025, lambda i: f"move m{i} {{}}") + END,
    "at most 1024 targets": HEAD + many(1025, lambda i: f"target win when v == {i}") + PLAY,
    "at most 1024 `forbid`": HEAD + many(1025, lambda i: f"forbid v == {i}") + PLAY,
    "at most 1024 lines": BOARD + "piece k {\n" + many(1025, lambda _: "moves north") + "}\n" + END,
    "at most 1024 local names": HEAD + "move m(" + many(5000, lambda i: f"a{i} in 1..1", ", ") + ") {}\n" + END,
    "52 bits": HEAD + "move m(a in 1..1000000000, b in 1..1000000000) {}\n" + END,
    "at most 65536 members": HEAD + "const c = [i in 1..70000: i]\nmove m { require c[1 + v] > 0 }\n" + END,
    "a list has more than 1048576":
        HEAD + f"fn f(l) = [l, l]\nmove m {{ require count({nested(60, '1')}) > v }}\n" + END,
    "a relation has more than 20000":
        BOARD + f"fn f(r) = r -> r\npiece k {{ moves {nested(60, 'east -> empty')} }}\n" + END,
    "more than 5000000 terms": HEAD + "let a0 = v\n" + many(60, lambda i: f"let a{i + 1} = (a{i} + a{i}) % 7") + PLAY,
    "too large once their functions":
        HEAD + "const l = [i in 1..60000: 1]\nmove m { require any(a in 1..60000: count([l, l]) < 0) }\n" + END,
    "/dev/zero is a device": HEAD + 'import "/dev/zero"\n' + PLAY,
}


class Limits(CommandTest):
    def refuse(self, words: str, *arguments: object) -> None:
        done = abg(*arguments, preexec_fn=cap)
        self.assertEqual(done.returncode, 1, done.stderr[:1000])
        self.assertIn(words, done.stderr)

    def test_each_limit_of_a_source_file(self) -> None:
        for words, source in SOURCES.items():
            with self.subTest(words):
                self.refuse(words, "check", self.write("game.abg", source))

    def test_imports(self) -> None:
        for i in range(300):
            self.write(f"deep{i}.abg", f"import deep{i + 1}\n")
            self.write(f"wide{i}.abg", f"const c{i} = 1\n")
        self.write("circle.abg", "import circle_too\n")
        self.write("circle_too.abg", "import circle\n")
        os.mkfifo(self.folder / "pipe.map")
        for words, line in {
            "more than 200 deep": "import deep0\n",
            "at most 256 files": many(300, lambda i: f"import wide{i}"),
            "cannot build on itself": "import circle\n",
            "a device or a pipe": 'board terrain("pipe.map")\n',
        }.items():
            with self.subTest(words):
                self.refuse(words, "check", self.write("game.abg", HEAD + line + PLAY))

    def test_mappings(self) -> None:
        self.write("image.abg", HEAD + PLAY)
        mappings = many(257, lambda i: f"mapping m{i} to image {{ relate when true }}")
        self.refuse("at most 256 mappings", "check", self.write("game.abg", HEAD + PLAY + mappings))

    def test_a_file_that_is_too_long_is_not_read(self) -> None:
        for name, call in {"long.pgn": ["replay", "chess"], "long.abgc": ["show"]}.items():
            with self.subTest(name):
                os.truncate(self.write(name, ""), (1 << 30) + 1)
                self.refuse("limit of 1073741824 bytes", *call, self.folder / name)

    def test_variations_nest_to_any_depth(self) -> None:
        depth = 200000
        pgn = self.write("deep.pgn", "1. e4 " + "(d4 " * depth + ")" * depth + " e5 *")
        sgf = self.write("deep.sgf", "(;SZ[9];B[aa]" + "(;C[]" * depth + ")" * depth + ")")
        for game, record in (("chess", pgn), ("go", sgf)):
            done = abg("replay", game, record, preexec_fn=cap)
            self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_million_points_are_within_the_limits(self) -> None:
        rules = "import grid\nboard square(1000)\npiece rook { moves slide(orthogonal) }\n"
        game = self.write("game.abg", HEAD + rules + "start { put my.rook on by_side(a1, b2) }\n" + END)
        done = abg("perft", game, "--depth", 1, "--engine", "interp", preexec_fn=cap)
        self.assertIn("perft(1) = 1998\n", done.stdout, done.stderr)
