"""2D/4A solved apart from abg, by the reference rules of shared/theory/lg-problems.md.

A state is (white fighter, black fighter, white bomber, black bomber, mover); a piece is a cell such as 36, or GONE,
or HOME.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

State = tuple[int, int, int, int, int]

GONE, HOME = 0, 1
CELLS = [10 * x + y for x in range(1, 9) for y in range(1, 9)]
AROUND = defaultdict(
    set, {cell: {cell + step for step in (-11, -10, -9, -1, 1, 9, 10, 11)} & set(CELLS) for cell in CELLS}
)
START: State = (88, 16, 36, 85, 0)


def has_hit(bomber: int, side: int) -> bool:
    return bomber > HOME and bomber % 10 == (1 if side else 8)


def result(state: State) -> int | None:
    """Returns the value of a finished game for the side to move, or None."""
    bombers, mover = state[2:4], state[4]
    for side in (0, 1):
        if bombers[side] == HOME and bombers[1 - side] != HOME and not has_hit(bombers[1 - side], 1 - side):
            return 1 if side == mover else -1
    return 0 if max(bombers) <= HOME else None


def successors(state: State) -> dict[str, State]:
    side = state[4]
    fighter, enemy, bomber, prey = state[side], state[1 - side], state[2 + side], state[3 - side]

    def after(fighter: int, enemy: int, bomber: int, prey: int) -> State:
        prey = HOME if has_hit(prey, 1 - side) else prey
        return (enemy, fighter, prey, bomber, 0) if side else (fighter, enemy, bomber, prey, 1)

    moves = {
        name(fighter, cell): after(cell, enemy, bomber, GONE if cell == prey else prey)
        for cell in AROUND[fighter] - AROUND[enemy] - {enemy, bomber}
    }
    if bomber > HOME:
        ahead = bomber + (-1 if side else 1)
        if ahead not in state[:4]:
            moves[name(bomber, ahead)] = after(fighter, enemy, ahead, prey)
        if enemy > HOME and abs(enemy - ahead) == 10:
            moves[name(bomber, enemy)] = after(fighter, GONE, bomber, prey)
    return moves or {"pass": after(fighter, enemy, bomber, prey)}


@cache
def name(start: int, end: int) -> str:
    return f"{start}-{end}"


def solve(starts: Iterable[State]) -> dict[State, int]:
    """Returns the value, for the side to move, of every state that can be reached from these."""
    parents: dict[State, list[State]] = {state: [] for state in starts}
    states = list(parents)
    values, unrefuted = {}, {}
    for state in states:
        ending = result(state)
        values[state] = ending or 0
        children = successors(state).values() if ending is None else []
        unrefuted[state] = len(children)
        for child in children:
            if child not in parents:
                parents[child] = []
                states.append(child)
            parents[child].append(state)
    decided = [state for state in states if values[state]]
    for child in decided:
        for state in parents[child]:
            unrefuted[state] -= 1
            if not values[state] and (values[child] < 0 or not unrefuted[state]):
                values[state] = -values[child]
                decided.append(state)
    return values


def position_text(state: State) -> str:
    parts = []
    for side, colour in enumerate(["white", "black"]):
        pieces = [
            f"{kind} {cell}" for kind, cell in [("fighter", state[side]), ("bomber", state[2 + side])] if cell > HOME
        ]
        parts += [f"{colour}: {', '.join(pieces)}"] if pieces else []
    homes = ", ".join(str(bomber == HOME).lower() for bomber in state[2:4])
    return "; ".join([*parts, f"home = [{homes}]", f"turn {'black' if state[4] else 'white'}"])
