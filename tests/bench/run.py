#!/usr/bin/env python3
"""Measures abg beside other programs, and prints each figure beside its target.

A WORD picks a section (perft), a row in any section (hex) or one row (interpreter/hex); --list shows them.
Each script bench_NAME.py in this folder is a section too, and the two sections of matches run only by name.
The ABG environment variable names the program.
docs/performance.md describes the method.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import engine
import matches
from measure import Failure
from playouts import RECORDED, RECORDED_STATES, Playouts

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


@dataclass
class Section:
    name: str
    rows: list[str]
    measure: Callable[[list[str]], None]
    needs_baselines: bool = False
    is_long: bool = False  # it runs only when a word names the section


def run_script(path: Path, _rows: list[str]) -> None:
    if subprocess.run([sys.executable, "-B", path], check=False).returncode:
        raise Failure(f"{path.name} failed")


def find_sections(options: argparse.Namespace) -> list[Section]:
    playouts = Playouts(options)
    scripts = sorted(HERE.glob("bench_*.py"))
    return [
        Section("baselines", list(RECORDED), playouts.baselines, needs_baselines=True),
        Section("states", list(RECORDED_STATES), playouts.states, needs_baselines=True),
        Section("interpreter", list(RECORDED), playouts.interpreter, needs_baselines=True),
        Section("perft", list(engine.PERFTS), partial(engine.perft, options)),
        Section("check", ["chess"], partial(engine.check, options)),
        Section("start", list(engine.COLD_SECONDS), partial(engine.start, options)),
        Section("threads", list(engine.THREADED), partial(engine.threads, options)),
        Section("memory", list(engine.SMALL_AND_LARGE), partial(engine.memory, options)),
        Section("against-random", matches.AGAINST_RANDOM, matches.against_random, is_long=True),
        Section("against-itself", matches.AGAINST_ITSELF, matches.against_itself, is_long=True),
        *(Section(path.stem.removeprefix("bench_"), ["all"], partial(run_script, path)) for path in scripts),
    ]


def choose_rows(sections: list[Section], words: list[str]) -> None:
    """Leaves in each section the rows that the words pick. A section's name outranks a row's."""
    titles = {section.name for section in sections}
    unused = set(words)
    for section in sections:
        picks = {row: ({section.name, f"{section.name}/{row}"} | {row} - titles) & set(words) for row in section.rows}
        is_asked = not section.is_long or any(word.partition("/")[0] == section.name for word in words)
        section.rows = [row for row in section.rows if is_asked and (picks[row] or not words)]
        unused.difference_update(*picks.values())
    if unused:
        raise Failure(f"there is no section or row {', '.join(sorted(unused))}; see --list")


def measure_all(sections: list[Section], options: argparse.Namespace) -> bool:
    print(f"Medians of {options.rounds} rounds, with their range.")
    options.build.mkdir(parents=True, exist_ok=True)
    os.environ["ABG_CACHE"] = str(options.build.resolve() / "cache")
    is_sound = True
    for section in (section for section in sections if section.rows):
        print(flush=True)
        if section.needs_baselines and not any(options.baselines.glob("*.c")):
            print(f"Skipped {section.name}: there are no baselines in {options.baselines}.")
            continue
        try:
            section.measure(section.rows)
        except Failure as failure:
            print(f"bench: {section.name}: {failure}", file=sys.stderr)
            is_sound = False
    return is_sound


def read_peer(text: str) -> tuple[str, str]:
    name, _, folder = text.partition("=")
    if not folder or not Path(folder).is_dir():
        raise argparse.ArgumentTypeError(f"`{text}` is not NAME=FOLDER with a folder that exists")
    return name.lower(), folder


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--baselines", type=Path, default=ROOT.parent / "shared" / "baselines", help="the folder of their C files")
    add("--build", type=Path, default=ROOT / "build" / "baselines", help="the folder to build them in")
    add("--rounds", type=int, default=5)
    add("--slow-rounds", type=int, default=1, help="how many of them include Fairy-Stockfish, which takes long")
    add("--seconds", type=float, default=0.5, help="of playouts, for each program in each round")
    add("--stockfish", default="stockfish", metavar="PATH")
    add("--fairy-stockfish", default="fairy-stockfish", metavar="PATH")
    add("--peer", type=read_peer, action="append", default=[], metavar="NAME=FOLDER", help="a program for each game")
    add("--list", action="store_true", help="name the sections and their rows")
    add("words", nargs="*", metavar="WORD")
    options = parser.parse_args()
    if options.rounds < 1 or not options.seconds > 0:
        parser.error("--rounds and --seconds must be positive")
    return options


def main() -> int:
    options = read_options()
    sections = find_sections(options)
    if options.list:
        for section in sections:
            print(f"{section.name}: {' '.join(section.rows)}")
        return 0
    try:
        choose_rows(sections, options.words)
    except Failure as failure:
        print(f"bench: {failure}", file=sys.stderr)
        return 2
    return 0 if measure_all(sections, options) else 1


if __name__ == "__main__":
    sys.exit(main())
