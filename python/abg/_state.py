"""A position with the moves that led to it, and the questions that can be asked about it."""

import ctypes
import itertools
import json
import math
import operator
import threading
from ctypes import POINTER, c_int, c_int64, c_size_t, c_uint64
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, SupportsIndex

from ._library import COutcome, CTally, Handle, UsageError, call, call_patiently, decode, encode, strings

if TYPE_CHECKING:
    from ._game import Game

ONGOING, WIN = 0, 2


class Outcome(NamedTuple):
    winner: int | None
    """Side 0 or 1, or None for a draw."""
    margin: int
    """The winner's, in a game that ends with a score."""


class Tally(NamedTuple):
    wins: tuple[int, int]
    draws: int
    unfinished: int
    """Games that met the limit."""
    moves: int


class Answer(dict[str, Any]):
    """The JSON object of a verb. Printing it shows what the command line would."""

    text = ""

    def __str__(self) -> str:
        return self.text.rstrip("\n")


def take_answer(library: ctypes.CDLL, pointer: int) -> Answer:
    handle = Handle(pointer, library.abg_answer_free)
    answer = Answer(json.loads(library.abg_answer_json(handle)))
    answer.text = decode(library.abg_answer_text(handle))
    return answer


def unsigned(name: str, number: SupportsIndex, bits: int) -> int:
    """Refuses what ctypes would wrap around."""
    if not 0 <= operator.index(number) < 1 << bits:
        raise UsageError(f"{number} is out of range for {name}")
    return operator.index(number)


def writable(out: Any, formats: str, count: int) -> "ctypes.Array[ctypes.c_char]":
    """Returns the memory of a buffer, which must hold exactly `count` items of one of the formats."""
    view = memoryview(out)
    if view.readonly or not view.c_contiguous or view.format.lstrip("@=<") not in tuple(formats):
        raise UsageError(f"`out` must be writable and contiguous, with items of the format {' or '.join(formats)}")
    if view.nbytes != count * view.itemsize:
        raise UsageError(f"`out` must have {count} items, not {view.nbytes // view.itemsize}")
    return (ctypes.c_char * view.nbytes).from_buffer(view)


class State:
    """Comes from Game.start(). A move is its text, and an action is its number. A side is 0 or 1."""

    def __init__(self, game: "Game", pointer: int, seed: int) -> None:
        self.game = game
        self._seeds = (hash((seed, number)) for number in itertools.count())  # for its copies
        self._library = game._library
        self._handle = Handle(pointer, self._library.abg_state_free, game._handle)
        self._lock = threading.RLock()  # the library takes one thread at a time on a state

    def _call(self, function: Any, *arguments: object) -> Any:
        with self._lock:
            return call(function, self._handle, *arguments)

    def _number(self, function: Any) -> int:
        with self._lock:
            return int(function(self._handle))

    def _list(self, function: Any, item: Any) -> list[int]:
        items, count = POINTER(item)(), c_size_t()
        with self._lock:
            call(function, self._handle, items, count)
            return items[: count.value]

    def copy(self, seed: int | None = None) -> "State":
        """Returns a state with the same position and moves.

        Without a seed each copy gets a new one, which follows from this state's, so copies play differently.
        """
        with self._lock:
            seed = next(self._seeds) if seed is None else seed
            return State(self.game, self._call(self._library.abg_state_copy, seed), seed)

    def __copy__(self) -> "State":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "State":
        return self.copy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a State cannot be pickled; send its game, and its position or its moves")

    def reset(self, position: str | None = None) -> None:
        """Forgets the moves, and goes to the game's start or to a position text or a FEN."""
        self._call(self._library.abg_state_read, None if position is None else encode(position))

    def give_turn(self, side: int) -> None:
        """Gives the turn to a side. If it changes hands, the moves made are forgotten."""
        self._call(self._library.abg_state_give_turn, unsigned("a side", side, 1))

    @property
    def position(self) -> str:
        return decode(self._call(self._library.abg_state_text))

    @property
    def key(self) -> int:
        """A hash of the position, for a table."""
        return self._number(self._library.abg_state_hash)

    @property
    def mover(self) -> int:
        """The side that makes the next move. In a turn of several steps it stays the same."""
        return self._number(self._library.abg_state_mover)

    @property
    def length(self) -> int:
        """How many moves can be taken back."""
        return self._number(self._library.abg_state_length)

    @property
    def outcome(self) -> Outcome | None:
        """None while the game goes on."""
        found = COutcome()
        self._call(self._library.abg_state_outcome, found)
        return None if found.result == ONGOING else Outcome(found.winner if found.result == WIN else None, found.margin)

    def __str__(self) -> str:
        return str(self.ask("show"))

    def __repr__(self) -> str:
        return f"<abg.State {self.position!r}>"

    # Moves and actions

    def moves(self) -> list[str]:
        """Returns the legal moves."""
        with self._lock:
            moves = self._list(self._library.abg_state_moves, c_int64)
            return [decode(self._call(self._library.abg_move_text, move)) for move in moves]

    def actions(self) -> list[int]:
        """Returns their actions, in the same order."""
        return self._list(self._library.abg_state_actions, c_uint64)

    def play(self, moves: str) -> None:
        """Plays one move or several, such as "e4 e5 g1-f3": all of them, or none."""
        self._call(self._library.abg_state_play, encode(moves))

    def step(self, action: SupportsIndex) -> None:
        """Plays the move of an action."""
        self._call(self._library.abg_state_apply, self._move_of(action))

    def undo(self) -> None:
        """Takes back the last move."""
        if not self._number(self._library.abg_state_undo):
            raise UsageError("there is no move to take back")

    def random_action(self) -> int:
        """Returns a legal action, each as likely."""
        move = c_int64()
        self._call(self._library.abg_state_random_move, move)
        return self._action_of(move)

    def action_of(self, move: str) -> int:
        """Returns the action of a legal move."""
        found = c_int64()
        self._call(self._library.abg_move_read, encode(move), found)
        return self._action_of(found)

    def move_of(self, action: SupportsIndex) -> str:
        """Returns the move of a legal action."""
        return decode(self._call(self._library.abg_move_text, self._move_of(action)))

    def _action_of(self, move: c_int64) -> int:
        action = c_uint64()
        self._call(self._library.abg_move_action, move, action)
        return action.value

    def _move_of(self, action: SupportsIndex) -> c_int64:
        move = c_int64()
        self._call(self._library.abg_move_of_action, unsigned("an action", action, 64), move)
        return move

    # Learning

    def observe(self, viewer: int | None = None, out: Any = None) -> memoryview:
        """Returns what a side sees, by default the mover, as float32 planes of the game's shape.

        numpy.asarray() takes the result without a copy. `out` is a buffer to fill instead of a new one.
        """
        count = math.prod(self.game.shape)
        if out is None:
            out = memoryview(bytearray(4 * count)).cast("f", self.game.shape if count else [0])
        side = self.mover if viewer is None else unsigned("a side", viewer, 1)
        self._call(self._library.abg_state_observe, side, writable(out, "f", count), count)
        return memoryview(out)

    def mask(self, out: Any = None) -> memoryview:
        """Returns a bool for each action of the game: whether it is legal. `out` may hold bools or bytes."""
        count = self.game.action_count
        if out is None:
            out = memoryview(bytearray(count)).cast("?")
        self._call(self._library.abg_state_mask, writable(out, "?Bb", count), count)
        return memoryview(out)

    def playouts(self, games: int, limit: int = 100_000, threads: int = 0) -> Tally:
        """Plays random games of at most `limit` moves from here. With 0 for `threads` every core works."""
        sizes = unsigned("games", games, 64), unsigned("limit", limit, 32), unsigned("threads", threads, 12)
        tally = CTally()
        call_patiently(lambda stop: bool(self._call(self._library.abg_state_playouts, *sizes, stop, tally)))
        return Tally((tally.wins[0], tally.wins[1]), tally.draws, tally.unfinished, tally.moves)

    # Searches

    def ask(self, verb: str, *operands: str, **options: object) -> Answer:
        """Runs a verb of the command line here: ask("perft", depth=3) for `perft --depth 3`.

        True stands for a switch, and False or None leaves an option out. In a name `_` stands for `-`, and a last
        one is dropped, as in `from_`. If a budget runs out, the answer has the key "stopped".
        """
        words = [encode(verb)]
        for name, value in options.items():
            option = encode("--" + name.rstrip("_").replace("_", "-"))
            if value is not None and value is not False:
                words.append(option if value is True else option + b"=" + encode(value))
        arguments = strings([*words, b"--", *map(encode, operands)])

        def work(stop: c_int) -> Answer:
            return take_answer(self._library, self._call(self._library.abg_state_ask, arguments, stop))

        return call_patiently(work)

    def solve(self, **options: object) -> Answer:
        """Proves the value for the mover: the keys value, proved, best, line and others."""
        return self.ask("solve", **options)

    def best(self, agent: str | None = None, **options: object) -> Answer:
        """Chooses a move, within `time` seconds or `nodes` nodes: the keys move, line and others."""
        return self.ask("best", agent=agent, **options)

    def obtain(self, goal: str | None = None, **options: object) -> Answer:
        """Finds how the mover forces a goal, by default the win: the keys result, moves and others."""
        return self.ask("obtain", goal=goal, **options)

    def avoid(self, goal: str | None = None, **options: object) -> Answer:
        """Finds the moves that hold out against the other side's goal: the keys result, moves and others."""
        return self.ask("avoid", goal=goal, **options)

    def plan(self, **options: object) -> Answer:
        """Searches over goals: the keys theme, move and others."""
        return self.ask("plan", **options)

    def zones(self, **options: object) -> Answer:
        """Finds the zones, best first: the key zones."""
        return self.ask("zones", **options)

    def trajectories(self, piece: str, start: str, end: str, **options: object) -> Answer:
        """Finds a piece's paths between two points: the keys length, count, cells and paths."""
        return self.ask("trajectories", piece=piece, from_=start, to=end, **options)
