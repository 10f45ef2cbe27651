#!/usr/bin/env python3
"""Lambda search: a ladder across the Go board, and long wins in gomoku beside plain proof numbers."""

import json
import subprocess
import sys
from typing import Any

from gomoku_games import game
from measure import ABG, Failure, Run, abg, processor_seconds, report

LADDER = "black: stone A17, A18, B19; white: stone B18; turn black"
GAMES, LONG, SCOUTING_NODES = 24, 15, 300000


def attempt(*arguments: object) -> Run:
    """Runs abg on native code, where a budget may run out."""
    used = processor_seconds()
    done = subprocess.run([ABG, *map(str, arguments), "--engine", "jit", "--json"], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        raise Failure(done.stderr)
    return Run(done.stdout, json.loads(done.stdout)["seconds"], processor_seconds() - used)


def ladder() -> None:
    call = ["obtain", "go", "--position", LADDER, "--goal", "capture(B18)", "--engine", "jit", "--zones"]
    for zones, what in (("trusted", "found"), ("auto", "found and replayed")):
        answers: list[Any] = [abg(*call, zones).answer for _ in range(9)]
        if any((each["order"], each["proved"]) != (1, zones == "auto") or each["plies"] < 60 for each in answers):
            raise Failure(f"the ladder is misread: {answers[0]}")
        report(f"a ladder of {answers[0]['plies']} plies, {what}", [1000 * each["seconds"] for each in answers[1:]], "ms", most=10)


def gomoku() -> None:
    """Takes from each game the first position with a long win, which a short search without replays picks out."""
    times: dict[int, list[float]] = {1: [], 2: []}
    settled = 0
    for seed in range(GAMES):
        moves = game(seed)
        for order, found in times.items():
            for length in range(10, len(moves), 1 if order == 1 else 5)[: 90 if order == 1 else 6]:
                position = ["gomoku", "--moves", " ".join(moves[:length])]
                scout = attempt("obtain", *position, "--order", order, "--zones", "trusted", "--nodes", SCOUTING_NODES).answer
                if scout["result"] != "obtained" or scout["order"] != order or scout["plies"] < LONG:
                    continue
                proof = attempt("obtain", *position, "--zones", "replayed", "--time", 20)
                if proof.answer["proved"] and proof.answer["plies"] < LONG:
                    continue
                found.append(proof.processor if proof.answer["proved"] else float("inf"))
                settled += attempt("solve", *position, "--method", "pns", "--threads", 1, "--time", 1).answer["proved"]
                break
    for order, what in ((1, "fours"), (2, "threes")):
        if times[order]:
            report(f"gomoku: {len(times[order])} wins by {what} of {LONG} plies or more", times[order], "s", most=1)
    report("  of them all, proved within 1 s", [sum(time < 1 for found in times.values() for time in found)])
    report("  settled by plain proof numbers in 1 s", [settled])


def main() -> int:
    try:
        ladder()
        gomoku()
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
