#!/usr/bin/env python3
"""Times `solve --shortest` on the Connect Four positions and the mates of ../shared/data, and checks each answer.

The times are processor time for the whole command, with native code in the cache.
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import ABG, Failure, processor_seconds, report

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "conformance"))
from exact_answers import Problem, as_file, chess_mates, connect_four  # noqa: E402

DATA = ROOT.parent / "shared" / "data"
MATE_SECONDS = 10
PATIENCE = 60


def seconds_to_solve(game: str, problems: list[Problem]) -> float:
    """Returns the processor time for them all, which is infinite if one outlasts the patience."""
    began = processor_seconds()
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(as_file(problems))
        file.flush()
        call = [ABG, "solve", game, "--each", file.name, "--shortest", "--engine", "jit", "--json"]
        done = subprocess.run([*call, "--time", str(PATIENCE)], capture_output=True, text=True, check=False)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    if len(answers) != len(problems):
        raise Failure(f"solve {game} gave {len(answers)} answers of {len(problems)}\n{done.stderr}")
    for problem, answer in zip(problems, answers, strict=True):
        if "stopped" not in answer and not problem.is_answered_by(answer):
            raise Failure(f"a wrong answer for {problem.position}")
    return math.inf if any("stopped" in answer for answer in answers) else processor_seconds() - began


def main() -> None:
    seconds_to_solve("connect_four", connect_four(DATA, "L2_R1")[:10])
    for name, target in {"L3_R1": 0, "L2_R1": 0, "L1_R1": 0, "L2_R2": 50}.items():
        problems = connect_four(DATA, name)
        mean = seconds_to_solve("connect_four", problems) / len(problems)
        report(f"Connect Four, {name}: mean a position", [1000 * mean], "ms", most=target)
    seconds_to_solve("chess", chess_mates(DATA, 3))
    every = []
    for moves, target in {2: 1, 3: 1, 4: 0, 5: 0}.items():
        seconds = [seconds_to_solve("chess", [problem]) for problem in chess_mates(DATA, moves)]
        report(f"mates in {moves}: the slowest", [max(seconds)], "s", most=target)
        every += seconds
    share = sum(each <= MATE_SECONDS for each in every) / len(every)
    report(f"mates solved within {MATE_SECONDS} s", [100 * share], "%", least=90)


if __name__ == "__main__":
    if not DATA.is_dir():
        print(f"  left out, since there is no {DATA}")
        sys.exit()
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
