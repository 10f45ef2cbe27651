"""Perft beside chess engines, and the costs of starting, of threads and in memory."""

import argparse
import re
import statistics
import tempfile
from dataclasses import dataclass

from measure import Failure, abg, find_program, peak_megabytes, report, run


@dataclass
class Perft:
    fen: str
    depth: int
    leaves: int


PERFTS = {
    "start": Perft("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324),
    "kiwipete": Perft("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5, 193_690_690),
}
COLD_SECONDS = {"breakthrough": 0.3, "chess": 1.5}
THREADED = {
    "perft": ["perft", "chess", "--depth", "6"],
    "bench": ["bench", "breakthrough", "--nodes", "100000000"],
    "count": ["count", "connect_four", "-D", "width=5", "-D", "height=4"],
    "longer-count": ["count", "connect_four", "-D", "width=4", "-D", "height=6"],
}
SMALL_AND_LARGE = {
    "perft": (["perft", "chess", "--depth", "3"], ["perft", "chess", "--depth", "5"]),
    "bench": (["bench", "chess", "--time", "0.1"], ["bench", "chess", "--time", "2"]),
}


def uci_seconds(program: str, case: Perft) -> float:
    """Leaves out the time that the engine takes to start."""
    idle = run(program, text="quit\n")
    done = run(program, text=f"position fen {case.fen}\ngo perft {case.depth}\nquit\n")
    if not re.search(rf"Nodes searched: {case.leaves}\b", done.output):
        raise Failure(f"{program} did not count {case.leaves} leaves")
    return done.processor - idle.processor


def perft(options: argparse.Namespace, names: list[str]) -> None:
    print("Chess perft's leaves a second over those of chess engines")
    image = options.build / "chess.abgc"
    abg("compile", "chess", "-o", image)
    peers = {"stockfish": find_program(options.stockfish), "fairy-stockfish": find_program(options.fairy_stockfish)}
    for name in names:
        case = PERFTS[name]
        call = ["perft", image, "--position", case.fen, "--engine", "jit", "--threads", 1, "--depth"]
        abg(*call, 4)
        ours: list[float] = []
        ratios: dict[str, list[float]] = {peer: [] for peer in peers}
        for number in range(options.rounds):
            done = abg(*call, case.depth)
            if done.answer["nodes"] != case.leaves:
                raise Failure(f"abg counted {done.answer['nodes']} leaves from {name}, not {case.leaves}")
            ours.append(done.processor)
            for peer, program in peers.items():
                if program and (peer == "stockfish" or number < options.slow_rounds):
                    ratios[peer].append(uci_seconds(program, case) / done.processor)
        what = f"{name}, depth {case.depth}: {case.leaves / statistics.median(ours) / 1e6:.0f}M"
        for peer, figures in ratios.items():
            if figures:
                report(f"{what} / {peer}", figures, least=0.5 * (peer == "stockfish"))
            elif not peers[peer]:
                print(f"  {what}; install the package {peer} to compare with it")


def check(options: argparse.Namespace, games: list[str]) -> None:
    print("Checking a source")
    for game in games:
        report(f"check {game}", [abg("check", game).elapsed * 1000 for _ in range(options.rounds)], "ms", most=30)


def start(options: argparse.Namespace, games: list[str]) -> None:
    print("From source to the end of a small job on native code")
    for game in games:
        for verb, *job in (["perft", "--depth", "3"], ["bench", "--nodes", "2000"]):
            cold, warm = [], []
            for _ in range(options.rounds):
                with tempfile.TemporaryDirectory() as cache:
                    cold.append(abg(verb, game, *job, "--engine", "jit", ABG_CACHE=cache).elapsed)
                    warm.append(abg(verb, game, *job, "--engine", "jit", ABG_CACHE=cache).elapsed * 1000)
            report(f"{verb} {game}, empty cache", cold, "s", most=COLD_SECONDS[game])
            report(f"{verb} {game}, again", warm, "ms")


def threads(options: argparse.Namespace, verbs: list[str]) -> None:
    print("Speed on two threads over that on one")
    for verb in verbs:
        call = [*THREADED[verb], "--engine", "jit", "--threads"]
        ratios = [abg(*call, 1).answer["seconds"] / abg(*call, 2).answer["seconds"] for _ in range(options.rounds)]
        report(" ".join(THREADED[verb]), ratios, least=1.8)


def memory(options: argparse.Namespace, verbs: list[str]) -> None:
    print("Peak memory on the interpreter")
    for verb in verbs:
        for call in SMALL_AND_LARGE[verb]:
            report(" ".join(call), [peak_megabytes(*call, "--engine", "interp")], "MB", most=20)
