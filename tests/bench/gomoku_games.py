"""Seeded self-play of gomoku by a player that looks no move ahead and weighs the open rows through each point. Like a
good player it saves its fours, so its games grow crowded and hold long wins."""

import random
from collections import Counter

Point = tuple[int, int]

SIZE, LONGEST = 15, 120
WEIGHTS = (0, 2, 5, 1, 10000, 0)  # of a row with so many stones of one side
FORK = 300  # of a point at which the other side would make two fours, or an open one
POINTS = [(x, y) for x in range(SIZE) for y in range(SIZE)]
ROWS = [
    [(x + i * dx, y + i * dy) for i in range(5)]
    for x, y in POINTS
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
    if 0 <= x + 4 * dx < SIZE and 0 <= y + 4 * dy < SIZE
]
ROWS_THROUGH = {point: [n for n, row in enumerate(ROWS) if point in row] for point in POINTS}


class Board:
    def __init__(self) -> None:
        self.stones: dict[Point, int] = {}
        self.counts = [[0, 0] for _ in ROWS]
        self.worth: Counter[Point] = Counter()
        self.threes: list[Counter[Point]] = [Counter(), Counter()]  # by side: the open rows with three of its stones

    def weigh(self, number: int, sign: int) -> None:
        counts = self.counts[number]
        if min(counts) == 0 < max(counts):
            for point in ROWS[number]:
                self.worth[point] += sign * WEIGHTS[max(counts)]
                if max(counts) == 3:
                    self.threes[counts.index(3)][point] += sign

    def play(self, point: Point) -> None:
        side = self.stones[point] = len(self.stones) % 2
        for number in ROWS_THROUGH[point]:
            self.weigh(number, -1)
            self.counts[number][side] += 1
            self.weigh(number, 1)


def game(seed: int) -> list[str]:
    """Returns the moves of one game, up to the one after which the side to move can make five."""
    chance = random.Random(seed)
    board = Board()
    board.play((SIZE // 2, SIZE // 2))
    while len(board.stones) < LONGEST:
        mover = len(board.stones) % 2
        if ([4, 0], [0, 4])[mover] in board.counts:
            break
        forks = board.threes[1 - mover]
        worth = {
            point: (value + FORK * (forks[point] > 1)) * chance.uniform(1, 3)
            for point, value in board.worth.items()
            if value and point not in board.stones
        }
        if not worth:
            break
        board.play(max(worth, key=worth.__getitem__))
    return [f"{chr(ord('a') + x)}{y + 1}" for x, y in board.stones]
