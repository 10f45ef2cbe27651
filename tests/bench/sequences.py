#!/usr/bin/env python3
"""Chooses the interpreter's fused sequences from traces of every bundled game: `make sequences`.

Each round cuts the traces into the longest sequences known, as the interpreter does, and joins the
neighbours that meet most often. Every game has the same weight.
"""

import argparse
import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path("runtime/interpreter")
FIRST_LETTER = ord("!")
JOINS_A_ROUND = 12
RAREST_RUN = 0.0003  # as a share of its game's steps

# These are slow or large, so fusing them would gain little.
ALONE = {"OPERAND", "INDEX", "PERFORM"}

HEADER = """\
/* The sequences of the {name} table, in lexical order. `make sequences` writes this file. */
/* clang-format off */
"""

Weights = dict[str, float]


@dataclass
class Table:
    name: str
    is_wide: bool
    size: int  # more is faster to run and slower to build
    longest: int  # at most LONGEST_SEQUENCE in fuse.h


TABLES = [Table("narrow", False, 400, 18), Table("wide", True, 160, 12), Table("brief", True, 56, 4)]


def trace(tracer: str, game: str) -> tuple[bool, Weights]:
    """Returns whether the game's sets are wide, and how often each run between jumps comes, per step."""
    output = subprocess.run([tracer, game], capture_output=True, check=True).stdout.decode("latin-1")
    words, *runs = output.split("\n")
    counts = Counter(runs)
    return int(words) > 1, {
        run: count / len(output) for run, count in counts.items() if count * len(run) >= RAREST_RUN * len(output)
    }


def add_up(traces: list[Weights]) -> Weights:
    total: Weights = defaultdict(float)
    for weights in traces:
        for run, weight in weights.items():
            total[run] += weight
    return total


def tally(runs: Weights, sequences: set[str]) -> tuple[Weights, Weights]:
    """Returns how often each sequence is dispatched, and each pair of neighbours."""
    pattern = re.compile("|".join([re.escape(each) for each in sorted(sequences, key=len, reverse=True)] + ["."]))
    singles: Weights = defaultdict(float)
    pairs: Weights = defaultdict(float)
    for run, weight in runs.items():
        parts = pattern.findall(run)
        for part in parts:
            singles[part] += weight
        for left, right in zip(parts, parts[1:]):
            pairs[left + right] += weight
    return singles, pairs


def choose(runs: Weights, table: Table, alone: set[str]) -> set[str]:
    sequences: set[str] = set()
    for _ in range(2 * table.size // JOINS_A_ROUND):
        singles, pairs = tally(runs, sequences)
        # A short sequence stays even if longer ones displace it, since other games will need it.
        kept = sorted(sequences, key=lambda sequence: (len(sequence) > 2, -singles[sequence], sequence))
        joined = [pair for pair in pairs if len(pair) <= table.longest and not alone & set(pair)]
        joined.sort(key=lambda pair: (-pairs[pair], pair))
        sequences = {*kept[: table.size - JOINS_A_ROUND], *joined[:JOINS_A_ROUND]}
    return sequences


def write_table(table: Table, sequences: set[str], names: list[str]) -> None:
    lines = [
        f"SEQUENCE({number}, {' '.join(f'DO({names[ord(letter) - FIRST_LETTER]})' for letter in sequence)})\n"
        for number, sequence in enumerate(sorted(sequences))
    ]
    (FOLDER / "loops" / f"{table.name}.def").write_text(HEADER.format(name=table.name) + "".join(lines))


def steps_a_dispatch(runs: Weights, sequences: set[str]) -> float:
    return sum(len(run) * weight for run, weight in runs.items()) / sum(tally(runs, sequences)[0].values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracer", help="the program built from trace_steps.c")
    options = parser.parse_args()
    names = re.findall(r"^ACTION\((\w+),", (FOLDER / "actions.def").read_text(), re.MULTILINE)
    alone = {chr(FIRST_LETTER + names.index(name)) for name in ALONE}
    games = [path for path in sorted(Path("examples").glob("*/*.abg")) if 'game "' in path.read_text()]
    traces = [trace(options.tracer, str(game)) for game in games]
    for table in TABLES:
        fitting = [weights for is_wide, weights in traces if is_wide == table.is_wide]
        runs = add_up(fitting)
        sequences = choose(runs, table, alone)
        write_table(table, sequences, names)
        unseen = steps_a_dispatch(add_up(fitting[::3]), choose(add_up(fitting[1::3] + fitting[2::3]), table, alone))
        print(f"{table.name}: {steps_a_dispatch(runs, sequences):.1f} steps a dispatch;", end=" ")
        print(f"{unseen:.1f} on a third of the games, with a table chosen from the rest")


if __name__ == "__main__":
    main()
