#!/usr/bin/env python3
"""Times `solve --shortest` on the Connect Four positions and the mates of ../shared/data, and checks each answer."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import ABG, Failure, report

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "conformance"))
from exact_answers import Problem, as_file, chess_mates, connect_four  # noqa: E402

DATA = ROOT.parent / "shared" / "data"
MATE_SECONDS = 10


def solve(game: str, problems: list[Problem], *options: str) -> list[Any]:
    """Returns the answers, of which only those that a budget stopped may be incomplete."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(as_file(problems))
        file.flush()
        call = [ABG, "solve", game, "--each", file.name, "--shortest", "--engine", "jit", "--json", *options]
        done = subprocess.run(call, capture_output=True, text=True, check=False)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    if len(answers) != len(problems):
        raise Failure(f"solve {game} gave {len(answers)} answers of {len(problems)}\n{done.stderr}")
    for problem, answer in zip(problems, answers, strict=True):
        if "stopped" not in answer and not problem.is_answered_by(answer):
            raise Failure(f"a wrong answer for {problem.position}")
    return answers


def main() -> None:
    for name, target in {"L3_R1": 0, "L2_R1": 0, "L1_R1": 0, "L2_R2": 50}.items():
        seconds = [answer["seconds"] for answer in solve("connect_four", connect_four(DATA, name))]
        report(f"Connect Four, {name}: mean a position", [1000 * sum(seconds) / len(seconds)], "ms", most=target)
    mates = []
    for moves, target in {2: 1, 3: 1, 4: 0, 5: 0}.items():
        answers = solve("chess", chess_mates(DATA, moves), "--time", str(MATE_SECONDS))
        report(f"mates in {moves}: the slowest", [max(answer["seconds"] for answer in answers)], "s", most=target)
        mates += answers
    share = sum("stopped" not in answer for answer in mates) / len(mates)
    report(f"mates solved within {MATE_SECONDS} s", [100 * share], "%", least=90)


if __name__ == "__main__":
    if not DATA.is_dir():
        print(f"  left out, since there is no {DATA}")
        sys.exit()
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
