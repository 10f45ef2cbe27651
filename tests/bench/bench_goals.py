#!/usr/bin/env python3
"""Lambda search: a ladder across the Go board, and long wins in gomoku beside plain proof numbers."""

import json
import subprocess
import sys
import tempfile
import time
from typing import Any

from gomoku_games import game
from measure import ABG, Failure, Run, abg, processor_seconds, report

LADDER = "black: stone A17, A18, B19; white: stone B18; turn black"
GAMES, LONG, SCOUTING_NODES = 30, 15, 200000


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


def long_wins(order: int, lengths: range) -> list[str]:
    """Returns from each game the first position in which a short search, with no replay, finds a long win."""
    games = [game(seed) for seed in range(GAMES)]
    positions = [(seed, " ".join(moves[:n])) for seed, moves in enumerate(games) for n in lengths if n < len(moves)]
    with tempfile.NamedTemporaryFile("w") as file:
        print("\n".join(moves for _, moves in positions), file=file, flush=True)
        options = ["--order", order, "--zones", "trusted", "--nodes", SCOUTING_NODES]
        answers = map(json.loads, attempt("obtain", "gomoku", "--each", file.name, *options).output.splitlines())
    found: dict[int, str] = {}
    for (seed, moves), answer in zip(positions, answers):
        if answer["result"] == "obtained" and answer["order"] == order and answer["plies"] >= LONG:
            found.setdefault(seed, moves)
    return list(found.values())


def gomoku(what: str, positions: list[str]) -> None:
    """On a busy machine, plain proof numbers get as long as a second of the processor takes."""
    times, settled = [], 0
    for moves in positions:
        proof = attempt("obtain", "gomoku", "--moves", moves, "--time", 20)
        if proof.answer["proved"] and proof.answer["plies"] < LONG:
            continue
        times.append(proof.processor if proof.answer["proved"] else float("inf"))
        call = ["solve", "gomoku", "--moves", moves, "--method", "pns", "--threads", 1, "--time"]
        plain = attempt(*call, max(1, proof.elapsed / proof.processor))
        settled += plain.answer["proved"]
    if times:
        report(f"gomoku: {len(times)} wins by {what}, of {LONG} plies or more", times, "s", most=1)
        report("  proved within 1 s", [sum(each < 1 for each in times)])
        report("  settled by plain proof numbers in 1 s", [settled])


def main() -> int:
    try:
        ladder()
        gomoku("fours", long_wins(1, range(10, 100)))
        gomoku("threes", long_wins(2, range(10, 31, 5)))
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
