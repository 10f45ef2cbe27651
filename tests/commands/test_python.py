"""The Python package, and through it the observations, actions and searches of libabg."""

import array
import contextlib
import copy
import gc
import io
import os
import pickle
import runpy
import signal
import sys
import threading
import unittest
from pathlib import Path

from harness import ABG, IS_SANITIZED, ROOT, CommandTest

os.environ["ABG_LIBRARY"] = str(Path(ABG).parent / "libabg.so.1")
sys.path.insert(0, str(ROOT / "python"))
import abg  # noqa: E402

VARIABLES = """game "Variables"
import grid
board rectangle(3, 2)
sides red, blue
piece stone "S"
enum Phase { early, late }
var phase: Phase = early
var stock: [side] 0..9 = 5
var height: [point] 0..3 = 0
var last: point = nowhere
var leader: side = blue
move place(p in empty) { put my.stone on p; stock[me] -= 1; height[p] = 2; last = p; phase = late }
target draw when stuck
"""


def start(name, position=None, **params):
    return abg.Game(name, params, "interp").start(position)


def planes(state, viewer=None):
    return dict(zip(state.game.planes, state.observe(viewer).tolist()))


@unittest.skipIf(IS_SANITIZED, "Python cannot load a sanitized library")
class PythonTest(CommandTest):
    def test_each_example_prints_what_is_known_to_be_so(self):
        expected = {
            "learning": ["first move: b2"],
            "playouts": ["best: b2"],
            "searches": ["solve: draw ['a2', 'b1', 'b3', 'c2']", "avoid: ['a2', 'b1', 'b3', 'c2']", "by mcts: 1\n",
                         "by alphabeta: 1\n", "obtain: obtained", "trajectories: 5 steps", "bomber 36-37-38"],
            "states_and_moves": ["20 first moves", "white has won", "`e1-e3` is illegal", "fen: 7K/8/k1P5"],
        }
        for path in (ROOT / "python" / "examples").glob("*.py"):
            with contextlib.redirect_stdout(io.StringIO()) as output:
                runpy.run_path(str(path))
            for part in expected.pop(path.stem):
                self.assertIn(part, output.getvalue())
        self.assertFalse(expected)

    def test_the_version_is_that_of_abg(self):
        self.assertEqual(abg.__version__, self.answer("version")["version"])

    def test_a_game_opens_from_source_from_a_compiled_file_and_from_a_built_library(self):
        image, library = self.folder / "hex.abgc", self.folder / "libhex.so"
        self.output("compile", "hex", "-D", "size=3", "-D", "swap=true", "-o", image)
        self.output("build", image, "--library", "--engine", "interp", "-o", library)
        games = [abg.Game("hex", {"size": 3, "swap": True}, "interp"), abg.Game(image, engine="interp"),
                 abg.Game.from_source(image.read_bytes(), engine="interp"), abg.Game.from_library(library)]
        for game in games:
            state = pickle.loads(pickle.dumps(game)).start()
            self.assertEqual(state.ask("perft", depth=2)["nodes"], 9 * 9)
        saved_on_windows = "\ufeff" + VARIABLES.replace("\n", "\r\n")
        self.assertEqual(abg.Game.from_source(saved_on_windows, engine="interp").sides, ("red", "blue"))

    def test_mistakes_raise_and_change_nothing(self):
        state = start("tic_tac_toe")
        for kind, words, call in [
            (abg.InputError, "game:3:", lambda: abg.Game.from_source('game "X"\nboard square(3)\nsides a b\n')),
            (abg.InputError, "did you mean", lambda: abg.Game("chesss")),
            (abg.UsageError, "sise", lambda: abg.Game("hex", {"sise": 3})),
            (abg.InputError, "move 3", lambda: state.play("a1 b1 a1")),
            (abg.InputError, "action 9", lambda: state.step(9)),
            (abg.UsageError, "out of range", lambda: state.step(1 << 64)),
            (abg.UsageError, "NUL", lambda: state.play("a1\0")),
            (abg.UsageError, "take back", state.undo),
            (abg.UsageError, "no verb `play`", lambda: state.ask("play")),
            (abg.UsageError, "--moves is for the command line", lambda: state.solve(moves="a1")),
            (abg.UsageError, "mcts", lambda: state.best("mtcs")),
            (abg.UsageError, "36 items", lambda: state.observe(out=array.array("f", [0] * 35))),
            (abg.UsageError, "format f", lambda: state.observe(out=array.array("d", [0] * 36))),
            (abg.UsageError, "writable", lambda: state.mask(out=bytes(9))),
        ]:
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                call()
        self.assertEqual((state.length, len(state.moves())), (0, 9))

    def test_a_fault_in_the_rules_is_an_error(self):
        state = abg.Game.from_source(VARIABLES.replace("= 5", "= 0"), engine="interp").start()
        for call in (lambda: state.play("a1"), lambda: state.playouts(100, threads=2), state.solve):
            self.assertRaisesRegex(abg.InputError, "stock", call)
        self.assertEqual(len(state.moves()), 6)

    def test_planes_show_pieces_and_variables_from_either_side(self):
        state = abg.Game.from_source(VARIABLES, engine="interp").start()
        state.play("c1")

        def everywhere(value):
            return [[value] * 3] * 2

        at_c1, none, ones = [[0, 0, 1], [0, 0, 0]], everywhere(0), everywhere(1)
        common = {"board": ones, "phase = early": none, "phase = late": ones, "last": at_c1,
                  "height": [[0, 0, 2], [0, 0, 0]]}
        self.assertEqual(planes(state, 0), common | {
            "my stone": at_c1, "their stone": none, "my turn": none, "leader = my": none, "leader = their": ones,
            "stock[my]": everywhere(4), "stock[their]": everywhere(5)})
        self.assertEqual(planes(state), common | {
            "my stone": none, "their stone": at_c1, "my turn": ones, "leader = my": ones, "leader = their": none,
            "stock[my]": everywhere(5), "stock[their]": everywhere(4)})
        self.assertEqual(state.game.cells, ["a1", "b1", "c1", "a2", "b2", "c2"])

    def test_a_simultaneous_choice_is_seen_only_by_its_maker(self):
        own, other = set(), set()
        first = start("air_combat_concurrent")
        for action in first.actions():
            state = copy.deepcopy(first)
            state.step(action)
            while state.mover == 0:
                state.step(state.actions()[0])
            own.add(bytes(state.observe(0)))
            other.add(bytes(state.observe(1)))
        self.assertEqual((len(own), len(other)), (len(first.actions()), 1))
        self.assertGreater(len(own), 1)

    def test_actions_are_distinct_and_mean_the_same_in_every_position(self):
        for name in ("los_alamos", "minishogi", "konane", "nim", "yavalath", "air_combat_concurrent"):
            state, meanings = start(name), {}
            for _ in range(25):
                if state.outcome:
                    state.reset()
                actions, mask = state.actions(), bytes(state.mask())
                self.assertEqual([mask[action] for action in actions], [1] * mask.count(1), name)
                for action, move in zip(actions, state.moves()):
                    self.assertEqual(meanings.setdefault(action, move), move, name)
                action = state.random_action()
                self.assertEqual(state.action_of(state.move_of(action)), action)
                state.step(action)
        self.assertEqual(start("breakthrough").action_of("a2-b3"), 8 * 64 + 17)

    def test_a_copy_keeps_the_history_and_outlives_its_game(self):
        state = start("chess", "7k/8/8/8/8/8/8/R3K3 w - - 0 40")
        state.play("Ra2 Kg8 Ra1 Kh8 Ra2 Kg8 Ra1")
        twin = state.copy()
        del state
        gc.collect()
        self.assertIsNone(twin.outcome)
        twin.play("Kh8")
        self.assertEqual(twin.outcome, abg.Outcome(None, 0))
        self.assertTrue(twin.ask("show")["fen"].endswith(" 8 44"))

    def test_copies_play_differently_unless_they_are_given_one_seed(self):
        def draws(state):
            return tuple(state.random_action() for _ in range(20))

        def family():
            state = start("connect_four")
            child = state.copy()
            return [draws(each) for each in (state, child, child.copy(), state.copy(), copy.deepcopy(state))]

        self.assertEqual(len(set(family())), 5)
        self.assertEqual(family(), family())
        state = start("connect_four")
        self.assertEqual(draws(state.copy(5)), draws(state.copy(5)))
        self.assertRaisesRegex(TypeError, "send its game", pickle.dumps, state)

    def test_a_budget_or_ctrl_c_ends_a_search(self):
        state = start("connect_four")
        self.assertIn("stopped", state.solve(nodes=100))
        threading.Timer(0.02, signal.pthread_kill, (threading.main_thread().ident, signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            state.solve()
        self.assertEqual(len(state.moves()), 7)
