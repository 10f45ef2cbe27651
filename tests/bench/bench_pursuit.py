"""Zones on a large map, and with --match the `lg` agent against Monte Carlo, which takes about a quarter of an hour."""

import sys
import tempfile
from pathlib import Path

from measure import abg, peak_megabytes, report

HORIZON = 30
GAMES = 100


def zones_call(size: int, agents: int) -> list[object]:
    return ["zones", "pursuit", "-D", f"size={size}", "-D", f"agents={agents}", "--horizon", HORIZON]


def measure_zones() -> None:
    print(f"pursuit: every zone to horizon {HORIZON}, compiling and JSON included")
    call = zones_call(256, 100)
    report("256 x 256, 100 a side: processor time", [abg(*call).processor for _ in range(3)], "s", most=1)
    report("256 x 256, 100 a side: memory", [peak_megabytes(*call, "--json")], "MB", most=500)
    # With the agents as dense, each has as many trajectories, so the time for each should stay level.
    for size, agents in (128, 25), (256, 100), (512, 400):
        run = abg(*zones_call(size, agents))
        count = run.answer["count"]
        report(f"{size} x {size}, {agents} a side, {count} zones: for each", [1000 * run.processor / count], "ms")


def measure_match() -> None:
    with tempfile.TemporaryDirectory() as folder:
        starts = Path(folder) / "starts.txt"
        starts.write_text("\n".join(abg("show", "pursuit", "-D", f"seed={seed}").answer["position"]
                                    for seed in range(1, GAMES // 2 + 1)))
        answer = abg("match", "pursuit", "--agents", "lg,mcts", "--games", GAMES, "--time", 0.1, "--starts", starts,
                     "--threads", 1).answer
    score = 100 * (answer["wins"]["lg"] + answer["draws"] / 2) / GAMES
    report(f"lg against mcts, {GAMES} games at 0.1 s a move", [score], "%", least=80)


if __name__ == "__main__":
    if "--match" in sys.argv:
        measure_match()
    else:
        measure_zones()
