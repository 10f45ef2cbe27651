"""Plays a few moves of chess, takes one back, and sets up a position."""

import abg

chess = abg.Game("chess", engine="interp")
state = chess.start()
print(len(state.moves()), "first moves")

state.play("e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#")
if (outcome := state.outcome) and outcome.winner is not None:
    print(chess.sides[outcome.winner], "has won")

state.undo()
try:
    state.play("e1-e3")
except abg.InputError as error:
    print("refused:", error)

print(chess.start("7K/8/k1P5/7p/8/8/8/8 w"))
