"""Random playouts beside programs tuned for one game each, and beside other general systems."""

import argparse
import math
import statistics
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from measure import Failure, abg, report, run

# The params that give a bundled game its baseline's rules, where its defaults might not.
SETTINGS = {"hex": ["-D", "swap=false", "-D", "size=11"], "go": ["-D", "size=19"]}

# From the baselines' README, all taken in one run: playouts a second of the baseline and of compiled RBG,
RECORDED = {
    "tic_tac_toe": (54.4e6, 3.52e6),
    "connect_four": (9.28e6, 1.07e6),
    "breakthrough": (2.23e6, 57.4e3),
    "hex": (1.17e6, 44.2e3),
    "gomoku": (1.28e6, 253e3),
    "reversi": (618e3, 18.6e3),
}
# and RBG's states a second, with the multiple to reach.
RECORDED_STATES = {"chess": (319e3, 15), "english_draughts": (3.84e6, 10), "go": (199e3, 15)}

# How many standard errors apart two samples may lie. Chance exceeds this about once in two million.
TOLERANCE = 5


@dataclass
class Sample:
    playouts: int = 0
    moves: int = 0
    first_wins: int = 0
    draws: int = 0
    seconds: float = 0

    @property
    def rate(self) -> float:
        return self.playouts / self.seconds

    @property
    def move_rate(self) -> float:
        return self.moves / self.seconds

    @property
    def length(self) -> float:
        return self.moves / self.playouts

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values())))


def disagreements(ours: Sample, baseline: Sample) -> list[str]:
    """Returns the figures that differ by more than chance allows, as they would under other rules."""
    scale = TOLERANCE * math.sqrt(1 / ours.playouts + 1 / baseline.playouts)
    found = []
    # Only totals are known, so the spread of a game's length is taken to be half of its mean.
    if abs(ours.length - baseline.length) > scale * baseline.length / 2:
        found.append("mean length")
    both = ours + baseline
    for name in ("first_wins", "draws"):
        share = getattr(both, name) / both.playouts
        gap = getattr(ours, name) / ours.playouts - getattr(baseline, name) / baseline.playouts
        if abs(gap) > scale * math.sqrt(share * (1 - share)):
            found.append(name.replace("_", " "))
    return found


class Playouts:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.rounds = range(options.rounds)
        self.speeds: dict[str, list[float]] = {}  # of each baseline, over its recorded speed

    @cache
    def prepare(self, game: str, engine: str) -> tuple[Path, str]:
        """Returns the compiled game and its first side, and fills the cache so that only play is timed."""
        image = self.options.build / f"{game}.abgc"
        abg("compile", game, *SETTINGS.get(game, []), "-o", image)
        abg("bench", image, "--engine", engine, "--nodes", 20000)
        return image, abg("show", image).answer["turn"]

    def run_ours(self, game: str, engine: str, seed: int) -> Sample:
        image, first_side = self.prepare(game, engine)
        done = abg("bench", image, "--engine", engine, "--time", self.options.seconds, "--seed", seed)
        answer = done.answer
        return Sample(answer["playouts"], answer["states"], answer["wins"][first_side], answer["draws"], done.processor)

    def run_other(self, program: Path) -> Sample:
        answer = run(program.resolve(), self.options.seconds).answer
        return Sample(*(answer.get(key, 0) for key in ("playouts", "states", "first_wins", "draws", "seconds")))

    def run_baseline(self, game: str) -> Sample:
        source, program = self.options.baselines / f"{game}.c", self.options.build / game
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            run("cc", "-O3", "-march=native", source, "-o", program)
        sample = self.run_other(program)
        self.speeds.setdefault(game, []).append(sample.rate / RECORDED[game][0])
        return sample

    def run_peers(self, game: str) -> dict[str, Sample]:
        programs = {name: Path(folder) / game for name, folder in self.options.peer}
        return {name: self.run_other(program) for name, program in programs.items() if program.exists()}

    def scale(self) -> float:
        """Returns this machine's speed over that of the recorded run."""
        for game in RECORDED.keys() - self.speeds.keys():
            self.run_baseline(game)
        return statistics.geometric_mean(statistics.median(speeds) for speeds in self.speeds.values())

    def against_baseline(self, game: str) -> float:
        pairs = [(self.run_baseline(game), self.run_ours(game, "jit", seed)) for seed in self.rounds]
        ratios = [mine.rate / theirs.rate for theirs, mine in pairs]
        # A baseline has one seed, so its rounds repeat each other and only one of them is a sample.
        baseline = max((theirs for theirs, _ in pairs), key=lambda sample: sample.playouts)
        ours = sum((mine for _, mine in pairs), Sample())
        report(f"{game}: {ours.rate:,.0f} playouts a second", ratios, least=0.3)
        print(
            f"    mean length {ours.length:.2f} / {baseline.length:.2f}, first side wins"
            f" {ours.first_wins / ours.playouts:.1%} / {baseline.first_wins / baseline.playouts:.1%}"
        )
        if differences := disagreements(ours, baseline):
            raise Failure(f"{game} is not its baseline's game: {', '.join(differences)} differ")
        return statistics.median(ratios)

    def against_peers(self, game: str, engine: str) -> float:
        """Compares playouts where the rules are the same, and otherwise states. Returns the ratio to RBG."""
        unit = "rate" if game in RECORDED else "move_rate"
        recorded, target = (RECORDED[game][1], 0) if game in RECORDED else RECORDED_STATES[game]
        rounds = [(getattr(self.run_ours(game, engine, seed), unit), self.run_peers(game)) for seed in self.rounds]
        ratios: dict[str, list[float]] = {
            name: [ours / getattr(peers[name], unit) for ours, peers in rounds] for name in rounds[0][1]
        }
        rbg = "rbg" if "rbg" in ratios else "rbg, scaled"
        if rbg not in ratios:
            ratios[rbg] = [ours / (recorded * self.scale()) for ours, _ in rounds]
        speed = statistics.median(ours for ours, _ in rounds)
        for name, figures in ratios.items():
            report(f"{game}: {speed:,.0f} / {name}", figures, least=target * (name == rbg))
        return statistics.median(ratios[rbg])

    def baselines(self, games: list[str]) -> None:
        print("Native playouts over the baselines'")
        ratios = [self.against_baseline(game) for game in games]
        if len(ratios) == len(RECORDED):
            report("geometric mean", [statistics.geometric_mean(ratios)], least=0.6)

    def states(self, games: list[str]) -> None:
        print("Native playouts' states a second over compiled RBG's")
        for game in games:
            self.against_peers(game, "jit")

    def interpreter(self, games: list[str]) -> None:
        print("The interpreter's playouts a second over compiled RBG's")
        ratios = [self.against_peers(game, "interp") for game in games]
        if len(ratios) == len(RECORDED):
            report("geometric mean", [statistics.geometric_mean(ratios)], least=1)
