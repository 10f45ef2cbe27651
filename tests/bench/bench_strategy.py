"""How often strategic search proposes a move near the professional's, in openings that its rules have not seen.

Every third file is measured. The rules were fitted (fit_go_rules.py), and are learned here, on the others.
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
UNSEEN = GAMES[2::3]
SEEN = [game for game in GAMES if game not in UNSEEN]
COLUMNS = "ABCDEFGHJKLMNOPQRST"
Point = tuple[int, int]


def moves_of(path: Path) -> list[Point]:
    found = re.findall(r";\s*[BW]\[([a-s])([a-s])\]", path.read_text(encoding="latin-1"))
    return [(ord(column) - ord("a"), ord("s") - ord(row)) for column, row in found]


def distance(one: Point, other: Point) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def measure_openings(title: str, game: object, folder: Path, least: float = 0) -> float:
    """Returns the percentage of moves that are within two points."""
    cases = [(moves[:ply], moves[ply]) for moves in map(moves_of, UNSEEN) for ply in (12, 20, 28)]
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
    near = 100 * sum(gap <= 2 for gap in gaps) / len(gaps)
    report(f"{title}: within two points", [near], "%", least=least)
    report(f"{title}: the very move", [100 * gaps.count(0) / len(gaps)], "%")
    report(f"{title}: a random move within two", [100 * by_chance / len(cases)], "%")
    report(f"{title}: slowest search", [max(answer["seconds"] for answer in answers)], "s", most=1)
    return near


def go_with(libraries: str, path: Path) -> Path:
    """Writes the rules of Go with other libraries in place of its rule set."""
    rules = (ROOT / "examples" / "territory" / "go.abg").read_text(encoding="utf-8")
    path.write_text(rules.replace("go_strategy", libraries), encoding="utf-8")
    return path


def measure_waiting(folder: Path) -> None:
    """Times whole calls, which read and compile the rules: with no native code, and then with all of it cached."""
    cache = str(folder / "cache")
    calls = [("plan", "go", "--record", path, "--at", 28) for path in UNSEEN[::5]]
    for title, variables in (("cold", {"ABG_CACHE": "off"}), ("cached", {"ABG_CACHE": cache})):
        if title == "cached":
            abg(*calls[0], "--engine", "jit", **variables)
        runs = [abg(*call, **variables) for call in calls]
        report(f"slowest whole call, {title}", [max(run.elapsed for run in runs)], "s", most=1)
        report(f"slowest whole call, {title}: processor time", [max(run.processor for run in runs)], "s")


def measure_learning(folder: Path) -> None:
    basic = go_with("go_basics", folder / "basic.abg")
    taught = go_with("go_basics, learned", folder / "taught.abg")
    abg("learn", basic, *SEEN, "--at", 40, "-o", folder / "learned.abg")
    before = measure_openings("four basic rules", basic, folder)
    measure_openings("with learned rules", taught, folder, least=round(before + 0.1, 1))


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
        measure_openings("go_strategy", "go", Path(folder), least=30)
        measure_waiting(Path(folder))
        if options.learn:
            measure_learning(Path(folder))
    if options.match:
        play_matches(options.match)


if __name__ == "__main__":
    main()
