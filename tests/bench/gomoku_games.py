"""Seeded self-play of gomoku by a player that looks no move ahead and weighs the open rows through each point."""

import random

SIZE = 15
WEIGHTS = (0, 1, 8, 50, 2000)  # of a row with so many stones of one side
ROWS = [
    [(x + i * dx, y + i * dy) for i in range(5)]
    for x in range(SIZE)
    for y in range(SIZE)
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
    if 0 <= x + 4 * dx < SIZE and 0 <= y + 4 * dy < SIZE
]


def game(seed: int) -> list[str]:
    """Returns the moves of one game, without the last."""
    chance = random.Random(seed)
    stones = {(7, 7): 0}
    while len(stones) < 100:
        mover = len(stones) % 2
        worth: dict[tuple[int, int], float] = {}
        for row in ROWS:
            owners = [stones[point] for point in row if point in stones]
            if len(set(owners)) != 1:
                continue
            if len(owners) == 4 and owners[0] == mover:
                worth = {}
                break
            for point in row:
                if point not in stones:
                    worth[point] = worth.get(point, 0) + WEIGHTS[len(owners)]
        if not worth:
            break
        stones[max(worth, key=lambda point: worth[point] * chance.uniform(1, 3))] = mover
    return [f"{chr(ord('a') + x)}{y + 1}" for x, y in stones]
