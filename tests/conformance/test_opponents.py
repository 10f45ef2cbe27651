"""Whole games against Debian's stockfish, fairy-stockfish and gnugo, by UCI and GTP.

The budgets are tiny: it is the rules and the notation that are compared, and not the strength.
"""

import os
import random
import re
import shutil
import sys
import unittest
from collections import Counter

from dialogue import Dialogue
from harness import ABG

QUICK = bool(os.environ.get("CONFORMANCE_QUICK"))
ROUNDS = int(os.environ.get("OPPONENT_ROUNDS", 1 if QUICK else 4))
SETTINGS = ("--engine", "interp", "--threads", 1)

# abg's game, and the other's name for it and the quiet turns that draw it.
VARIANTS = {
    "chess": ("chess", 100), "capablanca": ("capablanca", 100), "los_alamos": ("losalamos", 100),
    "antichess": ("antichess", 100), "atomic": ("atomic", 100), "xiangqi": ("xiangqi", 120),
    "minishogi": ("minishogi", None), "breakthrough": ("breakthrough", None),
}


def program(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/games")
    if not path:
        raise unittest.SkipTest(f"the package {name} is not installed")
    return path


def ask(engine, command, last):
    engine.say(command)
    return engine.until(last)


def legal_moves(engine):
    return sorted(line[:-3] for line in ask(engine, "go perft 1", "Nodes searched") if re.fullmatch(r"\S+: 1", line))


def fen(engine):
    return ask(engine, "d", "Fen: ")[-1].split()[1:]


def board_of(fields):
    """Returns the rows, the pieces in hand in any order, and the side to move."""
    rows, _, hands = fields[0].partition("[")
    return rows, sorted(hands.strip("-]")), fields[1]


class Chess(unittest.TestCase):
    def result_by(self, peer, game, moves, seen):
        """Returns the result by the other engine's account of the position."""
        variant, quiet_limit = VARIANTS[game]
        fields = fen(peer)
        if not legal_moves(peer):
            # It says `mate 0` whoever has won, so it is asked what the last move was worth.
            peer.say("position startpos moves " + " ".join(moves[:-1]))
            lines = ask(peer, f"go depth 3 searchmoves {moves[-1]}", "bestmove")
            sort, value = re.findall(r"score (\w+) (-?\d+)", "\n".join(lines))[-1]
            if sort == "cp":
                return "1/2-1/2"
            return "1-0" if (int(value) > 0) == (fields[1] == "b") else "0-1"
        key = (str(board_of(fields)), *fields[2:-2])
        seen[key] += 1
        if variant == "minishogi":
            return "0-1" if seen[key] == 4 else "*"
        return "1/2-1/2" if seen[key] == 3 or quiet_limit and int(fields[-2]) >= quiet_limit else "*"

    def play(self, ours, peer, game, number):
        chance = random.Random(number)
        moves = []
        seen = Counter()
        for engine in (ours, peer):
            engine.say("ucinewgame")
        while True:
            position = "position startpos moves " + " ".join(moves)
            ours.say(position)
            peer.say(position)
            self.assertEqual(board_of(fen(ours)), board_of(fen(peer)), position)
            result = ours.until("Result: ")[-1].split()[1]
            legal = legal_moves(peer)
            self.assertEqual(legal_moves(ours), legal, position)
            self.assertEqual(result, self.result_by(peer, game, moves, seen), position)
            if result != "*":
                return moves, result
            # Random moves for the stronger side bring about drops, promotions and long endings.
            is_ours = len(moves) % 2 == number % 2
            if len(moves) < 2 or not is_ours and number % 4 >= 2 and chance.random() < 0.6:
                moves.append(chance.choice(legal))
            else:
                moves.append(ask(ours if is_ours else peer, "go nodes 200", "bestmove")[-1].split()[1])
                self.assertIn(moves[-1], legal, position)

    def match(self, name, game):
        with Dialogue(ABG, "uci", game, *SETTINGS) as ours, Dialogue(program(name)) as peer:
            for engine in (ours, peer):
                ask(engine, "uci", "uciok")
                engine.say("setoption name Hash value 1", f"setoption name UCI_Variant value {VARIANTS[game][0]}")
            peer.say("setoption name Use NNUE value false")
            self.assertEqual(ask(ours, "isready", "readyok"), ["readyok"])
            games = [self.play(ours, peer, game, number) for number in range(ROUNDS)]
        plies = sum(len(moves) for moves, _ in games)
        print(f"{game} against {name}: {plies} plies;", *(result for _, result in games), file=sys.stderr)

    def test_stockfish(self):
        self.match("stockfish", "chess")

    def test_fairy_stockfish(self):
        with Dialogue(program("fairy-stockfish")) as peer:
            known = re.findall(r"var (\S+)", "\n".join(ask(peer, "uci", "uciok")))
        games = [game for game, (variant, _) in VARIANTS.items() if variant in known]
        self.assertLessEqual(set(VARIANTS) - {"atomic"}, set(games))  # version 11.1 lacks that one
        for game in games:
            with self.subTest(game):
                self.match("fairy-stockfish", game)


class Go(unittest.TestCase):
    def setUp(self):
        gnugo = program("gnugo"), "--mode", "gtp", "--chinese-rules", "--capture-all-dead", "--level", 1, "--seed", 1
        self.ours = Dialogue(ABG, "gtp", "go", *SETTINGS, "--nodes", 300)
        self.peer = Dialogue(*gnugo, "--never-resign")
        for engine in (self.ours, self.peer):
            self.addCleanup(engine.__exit__)

    def agreed(self, command, history=()):
        """Returns the words that both answer."""
        ours, theirs = (sorted(engine.gtp(command).upper().split()) for engine in (self.ours, self.peer))
        self.assertEqual(ours, theirs, (command, history))
        return ours

    def play(self, size, komi, handicap, our_colour):
        for command in (f"boardsize {size}", "clear_board", f"komi {komi}"):
            self.agreed(command)
        colours = "bw"
        if handicap:
            self.agreed(f"fixed_handicap {handicap}")
            self.ours.gtp(f"komi {komi + handicap}")  # under Chinese rules, White is given a point for each
            colours = "wb"
        moves = []
        while moves[-2:] != ["PASS", "PASS"]:
            colour = colours[len(moves) % 2]
            self.agreed(f"all_legal {colour}", moves)
            mover, other = (self.ours, self.peer) if colour == our_colour else (self.peer, self.ours)
            moves.append(mover.gtp(f"genmove {colour}").upper())
            other.gtp(f"play {colour} {moves[-1]}")
        self.assertEqual(self.peer.gtp("final_status_list dead"), "", moves)
        self.agreed("final_status_list alive", moves)
        ours, theirs = (engine.gtp("final_score") for engine in (self.ours, self.peer))
        self.assertEqual(ours, theirs.removesuffix(".0"), moves)
        print(f"go on {size} lines against gnugo: {len(moves)} plies; {ours}", file=sys.stderr)

    def test_gnugo(self):
        games = [(7, 6.5, 0, "b"), (7, 7, 0, "w"), (9, 0.5, 3, "b"), (9, 7.5, 0, "w")]
        for number in range(ROUNDS):
            self.play(*games[number % len(games)])

    def test_fixed_handicaps(self):
        # On 12 lines GNU Go uses the fourth, and the specification the third.
        for size in (9, 10) if QUICK else (7, 8, 9, 11, 13, 18, 19):
            self.agreed(f"boardsize {size}")
            for count in range(2, 10 if size % 2 and size > 7 else 5):
                self.agreed("clear_board")
                with self.subTest(size=size, count=count):
                    self.agreed(f"fixed_handicap {count}")
