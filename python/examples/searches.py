"""Asks each kind of search one question."""

import abg

noughts = abg.Game("tic_tac_toe", engine="interp").start()
noughts.play("a1 b2 c3")
solution = noughts.solve(all=True)
print("solve:", solution["value"], sorted(solution["best"]))
print("avoid:", sorted(noughts.avoid()["moves"]))

four = abg.Game("connect_four", engine="interp").start()
four.play("1 7 1 7 1")
for agent in ("mcts", "alphabeta"):
    print(f"best by {agent}:", four.best(agent, nodes=5000)["move"])

ladder = abg.Game("go", {"size": 7}, engine="interp").start("black: stone b4 b5 c6; white: stone c5")
capture = ladder.obtain("capture(c5)")
print("obtain:", capture["result"], capture["line"])
print("plan:", ladder.plan(nodes=5000)["move"])

aircraft = abg.Game("air_combat_2d", engine="interp").start()
print("trajectories:", aircraft.trajectories("fighter", "88", "36")["length"], "steps")
print(aircraft.zones(main="36", kind="attack"))
