"""The long checks of mappings: python3 tests/bench/mappings.py [templates] [large]

Each prints its figures, and the status is 1 if one is wrong. ABG names the program.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ABG = os.environ.get("ABG", "build/abg")

# Dead marks match either side's, and nothing else is asked of the image.
LOOSE = """mapping loose from race to tic_tac_toe {
    const cell = [a3, b3, c3, a2, b2, c2, a1, b1, c1]
    fn mark_at(p) = if p in x.mark then 1 else if p in o.mark then 2 else 0
    relate when all(t in 1..9: if source.worth[t] == 3 then cell[t] in pieces else source.worth[t] == mark_at(cell[t]))
    move buy(t) as place(cell[t])
}
"""


def abg(*arguments: object) -> Any:
    call = [ABG, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(call, stdout=subprocess.PIPE, check=False).stdout)


def templates(folder: Path) -> bool:
    path = folder / "qubic.templates"
    learner = f"positional:learn={path}"
    abg("match", "qubic", "--agents", f"{learner},{learner}", "--games", 300, "--opening", 4, "--threads", 1)
    print(len(path.read_text().splitlines()) - 2, "templates from 300 games of Qubic")
    lows = []
    players = {"qubic": "positional", "gomoku": "positional", "grand_race": "via:as_qubic:agent=positional"}
    for game, agent in players.items():
        agents = f"{agent}:templates={path},{agent}"
        answer = abg("match", game, "--agents", agents, "--games", 400, "--opening", 4, "--seed", 1)
        low, high = answer["interval"]
        print(f"{game}: {answer['score']:.1%} ({low:.1%} to {high:.1%}) in {answer['seconds']:.1f} s", flush=True)
        lows.append(low)
    return bool(min(lows) > 0.5)


def large(folder: Path) -> bool:
    (folder / "loose.abg").write_text(LOOSE)
    loose = abg("verify", folder / "loose.abg", "--whole")["claims"][0]
    northcott = abg("verify", "northcott")["claims"][0]
    figures = [
        (abg("verify", folder / "loose.abg")["pairs"], 5478),
        ((loose["failing_pairs"], loose["pairs"]), (874, 8890)),
        ([abg("verify", "race", "--whole")[key] for key in ("proved", "pairs")], [True, 5478]),
        ([northcott.get(key) for key in ("states", "moves_with_image", "reversible_moves")], [43902, 263424, 263388]),
        ((northcott["losses"], abg("solve", "northcott")["value"]), (6654, "win")),
        ([abg("perft", "northcott", "--depth", depth)["nodes"] for depth in (1, 2, 3, 4)], [18, 261, 3837, 49599]),
        (abg("discover", "grand_race", "--nodes", 100000)["image"], "qubic"),
    ]
    for found, expected in figures:
        print(found, "as expected" if found == expected else f"and not {expected}")
    return all(found == expected for found, expected in figures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        checks = [check for check in (templates, large) if check.__name__ in sys.argv or len(sys.argv) == 1]
        sys.exit(not all([check(Path(scratch)) for check in checks]))
