"""A game's rules."""

import ctypes
import functools
import os
from collections.abc import Callable, Mapping
from typing import Any, Literal

from ._library import SIZE, COptions, Handle, UsageError, call, decode, encode, find_library, load, strings
from ._state import Answer, State, take_answer

Engine = Literal["auto", "interp", "jit"]
Params = Mapping[str, object]
ENGINES: tuple[Engine, ...] = ("auto", "interp", "jit")


class Game:
    """A compiled game. Threads may share it, and pickle opens it again in another process."""

    title: str
    sides: tuple[str, str]
    engine: Engine
    """What runs the rules: "interp" or "jit"."""
    shape: tuple[int, ...]
    """That of an observation: the planes, and then the board's extents, rows before columns."""
    action_count: int

    def __init__(self, path: str | os.PathLike[str], params: Params | None = None, engine: Engine = "auto") -> None:
        """Opens a .abg file, a .abgc file or a bundled game."""
        self._recipe: tuple[Callable[..., Game], tuple[object, ...]] = (Game, (path, params, engine))
        self._open(find_library(), "abg_game_open", [encode(os.fspath(path))], params, engine)

    @classmethod
    def from_source(cls, source: str | bytes, params: Params | None = None, engine: Engine = "auto") -> "Game":
        """Opens the contents of a .abg or a .abgc file."""
        contents = source.encode() if isinstance(source, str) else source
        game = cls.__new__(cls)
        game._recipe = (cls.from_source, (source, params, engine))
        game._open(find_library(), "abg_game_open_bytes", [contents, len(contents)], params, engine)
        return game

    @classmethod
    def from_library(cls, path: str | os.PathLike[str], engine: Engine = "auto") -> "Game":
        """Opens the game in a library from `abg build --library`, which needs no libabg."""
        game = cls.__new__(cls)
        game._recipe = (cls.from_library, (path, engine))
        game._open(os.path.abspath(path), "abg_game_open_built", [], None, engine)
        return game

    def _open(self, path: str, opener: str, arguments: list[object], params: Params | None, engine: Engine) -> None:
        if engine not in ENGINES:
            raise UsageError(f"the engine is one of {', '.join(ENGINES)}, not {engine!r}")
        library = self._library = load(path)
        settings = strings(encode(name) + b"=" + encode(value) for name, value in (params or {}).items())
        options = COptions(ctypes.sizeof(COptions), ENGINES.index(engine), settings)
        handle = self._handle = Handle(call(getattr(library, opener), *arguments, options), library.abg_game_free)
        self.title = decode(library.abg_game_title(handle))
        self.sides = decode(library.abg_game_side(handle, 0)), decode(library.abg_game_side(handle, 1))
        self.engine = ENGINES[library.abg_game_engine(handle)]
        self.action_count = library.abg_game_action_count(handle)
        extents = SIZE()
        rank = library.abg_game_shape(handle, extents)
        self.shape = tuple(extents[:rank])

    def start(self, position: str | None = None, seed: int = 0) -> State:
        """Returns the game's start, or the state of a position text or a FEN. The seed is for its random play."""
        state = State(self, call(self._library.abg_state_new, self._handle, seed), seed)
        if position is not None:
            state.reset(position)
        return state

    @functools.cached_property
    def description(self) -> Answer:
        """The keys title, sides, params, kinds, cells, planes and actions."""
        return take_answer(self._library, call(self._library.abg_game_describe, self._handle))

    @property
    def planes(self) -> list[str]:
        """The name of each plane of an observation."""
        return list(self.description["planes"])

    @property
    def cells(self) -> list[str | None]:
        """The point at each place of a plane, in row-major order; None for a hole."""
        return list(self.description["cells"])

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe

    def __repr__(self) -> str:
        return f"<abg.Game {self.title!r}>"
