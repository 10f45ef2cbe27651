#!/usr/bin/env python3
"""Runs abg's random playouts beside programs tuned for one game each, and prints the ratios.

The ABG environment variable names the program. docs/performance.md describes the method.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ABG = os.environ.get("ABG", "build/abg")

# The params that give a bundled game its baseline's rules, where its defaults might not.
SETTINGS = {"hex": ["-D", "swap=false", "-D", "size=11"]}

# How many standard errors apart two samples may lie. Chance exceeds this about once in two million.
TOLERANCE = 5


class Failure(Exception):
    """A program could not be built or run."""


@dataclass
class Sample:
    playouts: int = 0
    moves: int = 0
    first_wins: int = 0
    draws: int = 0
    seconds: float = 0

    @property
    def rate(self) -> float:
        return self.playouts / self.seconds

    @property
    def length(self) -> float:
        return self.moves / self.playouts

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values())))


def output_of(*arguments: object) -> str:
    try:
        done = subprocess.run([str(each) for each in arguments], capture_output=True, text=True, check=False)
    except OSError as cause:
        raise Failure(f"cannot run {arguments[0]}: {cause.strerror}") from cause
    if done.returncode:
        raise Failure(f"{arguments[0]} ended with status {done.returncode}\n{done.stderr.strip()}")
    return done.stdout


def ask_abg(*arguments: object) -> Any:
    return json.loads(output_of(ABG, *arguments, "--json"))


def run_baseline(program: Path, seconds: float) -> Sample:
    answer = json.loads(output_of(program, seconds))
    return Sample(*(answer[key] for key in ("playouts", "states", "first_wins", "draws", "seconds")))


def run_ours(game: list[str], first_side: str, seconds: float, seed: int) -> Sample:
    answer = ask_abg("bench", *game, "--engine", "jit", "--time", seconds, "--seed", seed)
    wins = answer["wins"][first_side]
    return Sample(answer["playouts"], answer["states"], wins, answer["draws"], answer["seconds"])


def disagreements(ours: Sample, baseline: Sample) -> list[str]:
    """Returns the figures that differ by more than chance allows, as they would under other rules."""
    scale = TOLERANCE * math.sqrt(1 / ours.playouts + 1 / baseline.playouts)
    found = []
    # Only totals are known, so the spread of a game's length is taken to be half of its mean.
    if abs(ours.length - baseline.length) > scale * baseline.length / 2:
        found.append("mean length")
    both = ours + baseline
    for name in ("first_wins", "draws"):
        share = getattr(both, name) / both.playouts
        gap = getattr(ours, name) / ours.playouts - getattr(baseline, name) / baseline.playouts
        if abs(gap) > scale * math.sqrt(share * (1 - share)):
            found.append(name.replace("_", " "))
    return found


def compare(source: Path, options: argparse.Namespace) -> bool:
    """Prints one game's line, and returns whether the two programs play the same game."""
    program = (options.build / source.stem).resolve()
    output_of("cc", "-O3", "-march=native", source, "-o", program)
    game = [source.stem, *SETTINGS.get(source.stem, [])]
    first_side = ask_abg("show", *game)["turn"]
    rounds = [
        (run_baseline(program, options.seconds), run_ours(game, first_side, options.seconds, seed))
        for seed in range(options.rounds)
    ]
    ratios = [mine.rate / theirs.rate for theirs, mine in rounds]
    # A baseline has one seed, so its rounds repeat each other and only one of them is a sample.
    baseline = max((theirs for theirs, _ in rounds), key=lambda sample: sample.playouts)
    ours = sum((mine for _, mine in rounds), Sample())
    differences = disagreements(ours, baseline)
    print(
        f"{source.stem:14}"
        f"{statistics.median(mine.rate for _, mine in rounds):12,.0f}"
        f"{statistics.median(theirs.rate for theirs, _ in rounds):12,.0f}"
        f"{statistics.median(ratios):7.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
        f"{ours.length:9.2f} /{baseline.length:7.2f}"
        f"{ours.first_wins / ours.playouts:8.1%} /{baseline.first_wins / baseline.playouts:6.1%}",
        f" DIFFERS: {', '.join(differences)}" if differences else "",
        flush=True,
    )
    return not differences


def compare_all(options: argparse.Namespace) -> bool:
    sources = sorted(options.baselines.glob("*.c"))
    if not sources:
        print(f"Benchmark skipped: there are no baselines in {options.baselines}.")
        print(f"`{ABG} bench GAME` measures a game alone.")
        return True
    unknown = set(options.games) - {source.stem for source in sources}
    if unknown:
        raise Failure(f"there is no baseline for {', '.join(sorted(unknown))}")
    bundled = {game["name"] for game in ask_abg("list")["games"]}
    options.build.mkdir(parents=True, exist_ok=True)
    print(f"Playouts a second on one thread: medians of {options.rounds} rounds of {options.seconds} s.")
    print(f"{'game':14}{'abg':>12}{'baseline':>12}{'ratio (range)':>19}{'mean moves':>18}{'first wins':>16}")
    agrees = True
    for source in sources:
        if source.stem not in bundled:
            print(f"{source.stem:14}is not a bundled game")
        elif source.stem in options.games or not options.games:
            agrees &= compare(source, options)
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baselines", type=Path, required=True, help="the folder of their C files")
    parser.add_argument("--build", type=Path, required=True, help="the folder to build them in")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.5, help="for each program in each round")
    parser.add_argument("games", nargs="*", help="only these")
    options = parser.parse_args()
    if options.rounds < 1 or not options.seconds > 0:
        parser.error("--rounds and --seconds must be positive")
    try:
        return 0 if compare_all(options) else 1
    except Failure as failure:
        print(f"bench: {failure}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
