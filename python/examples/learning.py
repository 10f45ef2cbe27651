"""Fits a value for each cell of each plane to the results of random games, and plays by it.

With numpy, numpy.asarray(state.observe()) is the same observation, and observe(out=batch[i]) fills a row.
"""

import array
import math

import abg

GAMES = 1500
RATE = 0.003

game = abg.Game("tic_tac_toe", engine="interp")
print("planes:", game.planes, "shape:", game.shape, "actions:", game.action_count)
weights = [0.0] * math.prod(game.shape)


def features(state: abg.State, side: int) -> "array.array[float]":
    values = array.array("f", [0.0]) * len(weights)
    state.observe(side, out=values)
    return values


def estimate(values: "array.array[float]") -> float:
    return sum(weight * value for weight, value in zip(weights, values))


def value_after(state: abg.State, action: int) -> float:
    side = state.mover
    state.step(action)
    value = estimate(features(state, side))
    state.undo()
    return value


state = game.start(seed=1)
for _ in range(GAMES):
    state.reset()
    while not (outcome := state.outcome):
        state.step(state.random_action())
    for side in (0, 1):
        values = features(state, side)
        reward = 0 if outcome.winner is None else 1 if outcome.winner == side else -1
        miss = reward - estimate(values)
        weights = [weight + RATE * miss * value for weight, value in zip(weights, values)]

state.reset()
legal = [action for action, is_legal in enumerate(state.mask()) if is_legal]
print("first move:", state.move_of(max(legal, key=lambda action: value_after(state, action))))
