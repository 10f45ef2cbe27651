"""Rates each first move of tic-tac-toe by a batch of random games."""

import abg

GAMES = 20_000

state = abg.Game("tic_tac_toe").start(seed=1)
shares = {}
for move in state.moves():
    state.play(move)
    shares[move] = state.playouts(GAMES).wins[0] / GAMES
    state.undo()
    print(f"{move} wins {shares[move]:.0%}")
print("best:", max(shares, key=shares.__getitem__))
