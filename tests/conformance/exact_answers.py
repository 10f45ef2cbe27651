"""Positions with a known value and length, as the lines of a file for `solve --each`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Problem:
    position: str
    value: str
    plies: int | None

    def is_answered_by(self, answer: Any) -> bool:
        return (answer["value"], answer["proved"], answer["plies"]) == (self.value, True, self.plies)


def connect_four(data: Path, name: str) -> list[Problem]:
    """A score is 22 less the discs that the winner has played at the end, and negative if the mover loses."""
    problems = []
    for line in (data / "connect4" / f"Test_{name}").read_text().splitlines():
        columns, score = line.split()[0], int(line.split()[1])
        is_first_players = (len(columns) % 2 == 0) == (score > 0)
        last_ply = 2 * (22 - abs(score)) - is_first_players
        value = "win" if score > 0 else "loss" if score else "draw"
        problems.append(Problem(" ".join(columns), value, last_ply - len(columns) if score else None))
    return problems


def chess_mates(data: Path, moves: int) -> list[Problem]:
    lines = (data / "chess-mates" / f"mate{moves}.epd").read_text().splitlines()
    return [Problem(line, "win", 2 * moves - 1) for line in lines]


def as_file(problems: list[Problem]) -> str:
    return "".join(f"{problem.position}\n" for problem in problems)
