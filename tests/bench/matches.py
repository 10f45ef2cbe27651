"""Monte Carlo search against random play, and with ten times the time against itself. It takes two hours."""

import os

from measure import abg, report

GAMES = 100
SECONDS = 0.1
AGAINST_RANDOM = ["connect_four", "breakthrough", "hex", "reversi", "gomoku", "english_draughts", "amazons"]
AGAINST_ITSELF = AGAINST_RANDOM[:4]


def play(game: str, seconds: float, opponent: str) -> tuple[int, float, str]:
    """Returns the search's wins, its score in per cent, and a description of the match."""
    search = f"mcts:time={seconds:g}"
    options = ["--games", GAMES, "--threads", 1, "--seed", 1, "--engine", "jit"]
    answer = abg("match", game, "--agents", f"{search},{opponent}", *options).answer
    nodes = " / ".join(f"{answer['nodes'][agent] / answer['moves'][agent]:.0f}" for agent in (search, opponent))
    return answer["wins"][search], 100 * answer["score"], f"{game}, {nodes} nodes, load {os.getloadavg()[0]:.1f}"


def against_random(rows: list[str]) -> None:
    print(f"Games won of {GAMES} by Monte Carlo search at {SECONDS} s a move, against random play")
    for game in rows:
        wins, _, description = play(game, SECONDS, "random")
        report(description, [wins], least=95)


def against_itself(rows: list[str]) -> None:
    print(f"Score in {GAMES} games of Monte Carlo search at {10 * SECONDS:g} s a move, against {SECONDS} s")
    for game in rows:
        _, score, description = play(game, 10 * SECONDS, f"mcts:time={SECONDS}")
        report(description, [score], "%", least=70)
