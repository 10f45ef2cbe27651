"""How the compiler's time and memory grow: at the size of the largest example, and at ten times that."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import ABG, Failure, report

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ROUNDS = 3


def lines(count: int, line: str) -> str:
    return "".join(line.replace("@", str(number)) + "\n" for number in range(count))


def more_kinds(scale: int) -> str:
    """Chess, with six more kinds of piece for each step of the scale."""
    ways = ["adjacent", "leap(1, 2)", "forward", "slide(diagonal)", "slide(orthogonal)", "slide(adjacent)"]
    return 'game "More" extends chess\n' + "".join(
        f'piece k{kind} "{chr(0x4E00 + kind)}/{chr(0x5E00 + kind)}" {{ reaches {ways[kind % len(ways)]} }}\n'
        for kind in range(len(ways) * (scale - 1))
    )


def more_text(scale: int) -> str:
    """As many bytes as the longest example has, times the scale, of definitions, rules and targets."""
    block = (
        "var tally@: 0..9\n"
        "fn near@(s) = orthogonal(s) & empty - file(1 + @ % 8)\n"
        "move drop@(p in near@(my.stone)) {\n"
        "    require tally@ < 9\n    put my.stone on p\n    tally@ += 1\n"
        "    remove sandwiched(p, orthogonal, their.stone, my.stone)\n}\n"
        "target win when tally@ == 9 and in_a_row(my.stone, 4)\n"
    )
    longest = max(path.stat().st_size for path in EXAMPLES.glob("*/*.abg"))
    head = 'game "More"\nimport grid, lines, capture\nboard square(8)\nsides one, two\npiece stone\n'
    return head + lines(scale * (longest // len(block) + 1), block) + "target draw when stuck\n"


def more_points(scale: int) -> str:
    """A million points at the larger scale."""
    return (
        f'game "More"\nimport grid\nboard rectangle(1000, {100 * scale})\nsides one, two\n'
        "piece rook { reaches slide(orthogonal) }\npiece king { reaches adjacent }\n"
        "start { put my.king on my_rank(1) & file(1) }\nforbid attackers(my.king, they)\ntarget loss when stuck\n"
    )


def cost(source: str, folder: Path) -> tuple[float, float]:
    """Returns the least processor seconds and megabytes of some compilations. The memory is never less than
    this process's own, with which a child begins."""
    game = folder / "game.abg"
    game.write_text(source, encoding="utf-8")
    costs = []
    for _ in range(ROUNDS):
        call = [str(ABG), "compile", str(game), "-o", str(folder / "game.abgc")]
        with subprocess.Popen(call, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise Failure(f"{game} does not compile")
        costs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def measure(title: str, make: Callable[[int], str], folder: Path) -> None:
    seconds, megabytes = cost(make(1), folder)
    more_seconds, more_megabytes = cost(make(10), folder)
    print(f"  {title}: {seconds:.3f} s and {megabytes:.0f} MB, then {more_seconds:.3f} s and {more_megabytes:.0f} MB")
    report("    growth of time", [more_seconds / seconds], "times", most=20)
    report("    growth of memory", [more_megabytes / megabytes], "times", most=20)


if __name__ == "__main__":
    print("Compiling ten times as much")
    try:
        with tempfile.TemporaryDirectory() as name:
            measure("text", more_text, Path(name))
            measure("kinds of piece", more_kinds, Path(name))
            measure("points", more_points, Path(name))
    except Failure as failure:
        sys.exit(f"bench: {failure}")
