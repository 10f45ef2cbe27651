#!/usr/bin/env python3
"""Lambda search: a ladder across the Go board, and long wins in gomoku beside plain proof numbers."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from gomoku_games import game
from measure import ABG, Failure, Run, abg, processor_seconds, report, run

LADDER = "black: stone A17, A18, B19; white: stone B18; turn black"
GAMES_FOR_FOURS, GAMES_FOR_THREES, LONG = 110, 50, 15
OPEN_THREE = "h8 a1 i8 a3 j8 a5"


def attempt(*arguments: object) -> Run:
    """Runs abg on native code, where a budget may run out."""
    began, used = time.perf_counter(), processor_seconds()
    call = [ABG, *map(str, arguments), "--engine", "jit", "--json"]
    done = subprocess.run(call, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        raise Failure(done.stderr)
    return Run(done.stdout, time.perf_counter() - began, processor_seconds() - used)


def ladder() -> None:
    call = ["obtain", "go", "--position", LADDER, "--goal", "capture(B18)", "--engine", "jit", "--zones"]
    for zones, what in (("trusted", "found"), ("auto", "found and replayed")):
        answers: list[Any] = [abg(*call, zones).answer for _ in range(9)]
        if any((each["order"], each["proved"]) != (1, zones == "auto") or each["plies"] < 60 for each in answers):
            raise Failure(f"the ladder is misread: {answers[0]}")
        times = [1000 * each["seconds"] for each in answers[1:]]
        report(f"a ladder of {answers[0]['plies']} plies, {what}", times, "ms", most=10)


def long_wins(games: list[list[str]], order: int, lengths: range, nodes: int) -> list[str]:
    """Returns from each game the first of these positions in which a search with no replay finds a long win."""
    found = []
    asked = open_ones = 0
    waiting = dict(enumerate(games))
    for length in lengths:
        positions = {seed: " ".join(moves[:length]) for seed, moves in waiting.items() if length < len(moves)}
        with tempfile.NamedTemporaryFile("w") as file:
            print("\n".join(positions.values()), file=file, flush=True)
            options = ["--order", order, "--zones", "trusted", "--nodes", nodes]
            output = attempt("obtain", "gomoku", "--each", file.name, *options).output
        for seed, answer in zip(positions, map(json.loads, output.splitlines())):
            asked += 1
            open_ones += answer["result"] == "unknown"
            if answer["result"] == "obtained" and answer["order"] == order and answer["plies"] >= LONG:
                found.append(positions[seed])
                del waiting[seed]
    print(f"  order {order}: {asked} positions scouted, {open_ones} left open, {len(found)} taken", flush=True)
    return found


def plain_wins(plain: Path, moves: str) -> bool:
    return run(plain, 1, *moves.split()).output.strip() == "win"


def gomoku(what: str, order: int, positions: list[str], plain: Path) -> None:
    """A position is dropped only if the whole search proves a shorter win, or one of another order."""
    hard, harder, count = [], [], 0
    for moves in positions:
        proof = attempt("obtain", "gomoku", "--moves", moves, "--time", 5)
        answer = proof.answer
        if answer["proved"] and (answer["plies"] < LONG or answer["order"] != order):
            continue
        count += 1
        seconds = proof.processor if answer["proved"] else float("inf")
        if not plain_wins(plain, moves):
            hard.append(seconds)
        if not attempt("solve", "gomoku", "--moves", moves, "--method", "pns", "--time", 1).answer["proved"]:
            harder.append(seconds)
    report(f"gomoku: wins by {what}, of {LONG} plies or more", [count])
    report("  not settled in 1 s by plain proof numbers", [len(hard)])
    report("    of those, proved within 1 s", [sum(each < 1 for each in hard)], least=3)
    report("    processor time", hard or [0], "s", most=1)
    report("  not settled in 1 s by --method pns", [len(harder)])
    report("    of those, proved within 1 s", [sum(each < 1 for each in harder)])


def long_games() -> None:
    games = [game(seed) for seed in range(GAMES_FOR_FOURS)]
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "plain_pns"
        run("cc", "-O3", Path(__file__).with_name("plain_pns.c"), "-o", plain)
        if not plain_wins(plain, OPEN_THREE):
            raise Failure("plain proof numbers miss a win in three plies")
        gomoku("fours", 1, long_wins(games, 1, range(30, 91, 3), 100000), plain)
        gomoku("threes", 2, long_wins(games[:GAMES_FOR_THREES], 2, range(10, 26, 5), 2000000), plain)


def main() -> int:
    try:
        ladder()
        long_games()
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
