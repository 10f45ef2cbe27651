"""The Go reading problems of ../shared/data/go-reading, as calls of `obtain` and `avoid`."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus import table
from harness import ABG

COLUMNS = "ABCDEFGHJKLMNOPQRST"
OTHER = {"black": "white", "white": "black"}

# By question: the verb, the goal, and whether the side to move owns the string.
QUESTIONS = {
    "attack": ("obtain", "capture", False),
    "defend": ("avoid", "capture", True),
    "connect": ("obtain", "connect", True),
    "disconnect": ("avoid", "connect", False),
}


def position(stones: dict[str, list[str]], mover: str) -> str:
    return (
        "".join(f"{side}: stone {', '.join(points)}; " for side, points in stones.items() if points) + f"turn {mover}"
    )


def ask(verb: str, size: int, text: str, goal: str, *options: object) -> dict[str, Any]:
    call = [ABG, verb, "go", "-D", f"size={size}", "--position", text, "--goal", goal, "--json", *map(str, options)]
    done = subprocess.run(call, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        raise RuntimeError(f"{call} ended with status {done.returncode}\n{done.stderr}")
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer


@dataclass
class Case:
    name: str
    question: str
    vertices: str
    results: list[str]
    moves: list[str]
    size: int
    position: str

    @property
    def is_ko(self) -> bool:
        return not set(self.results) <= {"0", "1"}

    def ask(self, *options: object) -> dict[str, Any]:
        verb, goal, _ = QUESTIONS[self.question]
        return ask(verb, self.size, self.position, f"{goal}({self.vertices})", *options)

    def says_yes(self, answer: dict[str, Any]) -> bool:
        return answer["result"] in ("obtained", "safe", "survives")

    def is_right(self, answer: dict[str, Any]) -> bool:
        """`unknown` counts as no, and `survives` as yes. A ko's answer is yes, with `ko` set."""
        if self.results == ["0"] or not self.says_yes(answer):
            return self.says_yes(answer) == (self.results != ["0"])
        return answer["moves"][0].upper() in self.moves and (answer["ko"] or not self.is_ko)

    def is_contradicted(self, answer: dict[str, Any]) -> bool:
        """Whether a forced sequence was found, with no ko in it, that the listed answer denies."""
        is_forced = answer["result"] in ("obtained", "lost", "safe") or answer["proved"]
        return is_forced and not answer["ko"] and not self.is_right(answer)


def cases(folder: Path) -> list[Case]:
    boards = {row["id"]: row for row in table(folder / "positions.tsv")}
    found = []
    for row in table(folder / "cases.tsv"):
        stones = {side: re.findall(r"\w+", boards[row["id"]][side]) for side in OTHER}
        mover = row["colour"] if QUESTIONS[row["command"]][2] else OTHER[row["colour"]]
        results, moves = row["results"].split(","), row["moves"].split(",")
        found.append(
            Case(row["id"], row["command"], row["vertices"], results, moves, int(row["size"]), position(stones, mover))
        )
    return found


@dataclass
class Ladder:
    size: int
    position: str
    point: str
    works: bool


def ladders(folder: Path) -> list[Ladder]:
    """The side that ladder.t names owns the string, which is in atari, and is to move."""
    found = []
    rows: list[list[str]] = []
    for line in (folder / "ladder.t").read_text(encoding="utf-8").splitlines():
        if line.startswith("boardsize"):
            rows = []
        elif re.match(r"[.XO][ )]", line):
            rows.append(re.findall(r"[.XO]", line))
        elif match := re.match(r"!?ladder(?:_any)? ([bw]) (\w+) ([01])", line):
            stones = {
                side: [
                    f"{COLUMNS[x]}{len(rows) - y}"
                    for y, row in enumerate(rows)
                    for x, cell in enumerate(row)
                    if cell == mark
                ]
                for side, mark in (("black", "X"), ("white", "O"))
            }
            owner = "black" if match[1] == "b" else "white"
            found.append(Ladder(len(rows), position(stones, owner), match[2], match[3] == "1"))
    return found
