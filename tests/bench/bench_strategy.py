"""How often strategic search proposes a move near the professional's, in openings that its rules have not seen.

The rules were fitted, and are learned here, on the second file of every three. The other two are measured apart.
--learn also compares the four basic rules with and without learned ones; --match N plays N games of each match.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import ABG, abg, report

ROOT = Path(__file__).resolve().parents[2]
GAMES = sorted((ROOT.parent / "shared" / "data" / "go-games" / "even").glob("*.sgf"))
COLUMNS = "ABCDEFGHJKLMNOPQRST"
Point = tuple[int, int]


def moves_of(path: Path) -> list[Point]:
    found = re.findall(r";\s*[BW]\[([a-s])([a-s])\]", path.read_text(encoding="latin-1"))
    return [(ord(column) - ord("a"), ord("s") - ord(row)) for column, row in found]


def distance(one: Point, other: Point) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def measure_openings(title: str, game: object, paths: list[Path], folder: Path, least: float = 0) -> None:
    cases = [(moves[:ply], moves[ply]) for moves in map(moves_of, paths) for ply in (12, 20, 28)]
    lines = folder / "openings.txt"
    lines.write_text("".join(" ".join(f"{COLUMNS[x]}{y + 1}" for x, y in played) + "\n" for played, _ in cases))
    call = [str(ABG), "plan", str(game), "--each", str(lines), "--json"]
    answers = [json.loads(line) for line in subprocess.check_output(call, encoding="utf-8").splitlines()]
    gaps = [
        distance((COLUMNS.index(move[0]), int(move[1:]) - 1), truth) if move != "pass" else 19
        for move, (_, truth) in zip((answer["move"] for answer in answers), cases, strict=True)
    ]
    by_chance = 0.0
    for played, truth in cases:
        free = [(x, y) for x in range(19) for y in range(19) if (x, y) not in played]
        by_chance += sum(distance(point, truth) <= 2 for point in free) / len(free)
    report(f"{title}: within two points", [100 * sum(gap <= 2 for gap in gaps) / len(gaps)], "%", least=least)
    report(f"{title}: the very move", [100 * gaps.count(0) / len(gaps)], "%")
    report(f"{title}: a random move within two", [100 * by_chance / len(cases)], "%")
    report(f"{title}: slowest position", [max(answer["seconds"] for answer in answers)], "s", most=1)


def measure_learning(folder: Path) -> None:
    rules = (ROOT / "examples" / "territory" / "go.abg").read_text(encoding="utf-8")
    basic, taught = folder / "basic.abg", folder / "taught.abg"
    basic.write_text(rules.replace("go_strategy", "go_patterns"), encoding="utf-8")
    taught.write_text(rules.replace("go_strategy", "go_patterns, learned"), encoding="utf-8")
    abg("learn", basic, *GAMES[1::3], "--at", 36, "--radius", 19, "--within", 3, "-o", folder / "learned.abg")
    measure_openings("four basic rules", basic, GAMES[2::3], folder)
    measure_openings("with learned rules", taught, GAMES[2::3], folder)


def play_matches(games: int) -> None:
    for game in (("go", "-D", "size=13"), ("breakthrough",)):
        options = ("--agents", "strategic,mcts", "--games", games, "--time", 0.1, "--threads", 1, "--engine", "jit")
        subprocess.run([str(each) for each in (ABG, "match", *game, *options)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learn", action="store_true")
    parser.add_argument("--match", type=int, default=0, metavar="N")
    options = parser.parse_args()
    if not GAMES:
        print("the professional games are not in ../shared/data/go-games/even", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        measure_openings("files 3, 6, ...", "go", GAMES[2::3], Path(folder), least=30)
        measure_openings("files 1, 4, ...", "go", GAMES[0::3], Path(folder), least=30)
        if options.learn:
            measure_learning(Path(folder))
    if options.match:
        play_matches(options.match)


if __name__ == "__main__":
    main()
