"""Finds libabg and declares its functions, as abg.h does."""

import ctypes
import functools
import os
import shutil
import threading
import weakref
from collections.abc import Callable, Iterable
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any, TypeVar

SONAME = "libabg.so.1"
Result = TypeVar("Result")


class Error(Exception):
    """What libabg reports. This class itself means that the system refused something."""


class InputError(Error):
    """A fault in the game's file, in a position or in a move."""


class UsageError(Error):
    """A wrong call, such as an unknown param or option."""


class CError(ctypes.Structure):
    _fields_ = [("kind", c_int), ("message", ctypes.c_char * 4096)]


class COptions(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("engine", c_int), ("params", POINTER(c_char_p))]


class COutcome(ctypes.Structure):
    _fields_ = [("result", c_int), ("winner", c_int), ("margin", c_int64)]


class CTally(ctypes.Structure):
    _fields_ = [("wins", c_uint64 * 2), ("draws", c_uint64), ("unfinished", c_uint64), ("moves", c_uint64)]


ERROR, OPTIONS, STOP, SIZE = POINTER(CError), POINTER(COptions), POINTER(c_int), POINTER(c_size_t)

# Each function's result, and then its arguments.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "abg_game_open": (c_void_p, c_char_p, OPTIONS, ERROR),
    "abg_game_open_bytes": (c_void_p, c_char_p, c_size_t, OPTIONS, ERROR),
    "abg_game_open_built": (c_void_p, OPTIONS, ERROR),
    "abg_game_free": (None, c_void_p),
    "abg_game_title": (c_char_p, c_void_p),
    "abg_game_side": (c_char_p, c_void_p, c_int),
    "abg_game_engine": (c_int, c_void_p),
    "abg_game_shape": (c_size_t, c_void_p, POINTER(SIZE)),
    "abg_game_action_count": (c_uint64, c_void_p),
    "abg_game_describe": (c_void_p, c_void_p, ERROR),
    "abg_state_new": (c_void_p, c_void_p, c_uint64, ERROR),
    "abg_state_copy": (c_void_p, c_void_p, c_uint64, ERROR),
    "abg_state_free": (None, c_void_p),
    "abg_state_read": (c_bool, c_void_p, c_char_p, ERROR),
    "abg_state_text": (c_char_p, c_void_p, ERROR),
    "abg_state_hash": (c_uint64, c_void_p),
    "abg_state_mover": (c_int, c_void_p),
    "abg_state_give_turn": (c_bool, c_void_p, c_int, ERROR),
    "abg_state_outcome": (c_bool, c_void_p, POINTER(COutcome), ERROR),
    "abg_state_moves": (c_bool, c_void_p, POINTER(POINTER(c_int64)), SIZE, ERROR),
    "abg_state_random_move": (c_bool, c_void_p, POINTER(c_int64), ERROR),
    "abg_state_apply": (c_bool, c_void_p, c_int64, ERROR),
    "abg_state_play": (c_bool, c_void_p, c_char_p, ERROR),
    "abg_state_undo": (c_bool, c_void_p),
    "abg_state_length": (c_size_t, c_void_p),
    "abg_state_playouts": (c_bool, c_void_p, c_uint64, c_uint32, c_uint, STOP, POINTER(CTally), ERROR),
    "abg_state_observe": (c_bool, c_void_p, c_int, c_void_p, c_size_t, ERROR),
    "abg_state_actions": (c_bool, c_void_p, POINTER(POINTER(c_uint64)), SIZE, ERROR),
    "abg_state_mask": (c_bool, c_void_p, c_void_p, c_size_t, ERROR),
    "abg_state_ask": (c_void_p, c_void_p, POINTER(c_char_p), STOP, ERROR),
    "abg_move_text": (c_char_p, c_void_p, c_int64, ERROR),
    "abg_move_read": (c_bool, c_void_p, c_char_p, POINTER(c_int64), ERROR),
    "abg_move_of_action": (c_bool, c_void_p, c_uint64, POINTER(c_int64), ERROR),
    "abg_move_action": (c_bool, c_void_p, c_int64, POINTER(c_uint64), ERROR),
    "abg_answer_json": (c_char_p, c_void_p),
    "abg_answer_text": (c_char_p, c_void_p),
    "abg_answer_free": (None, c_void_p),
}


def find_library() -> str:
    """Returns ABG_LIBRARY, or the libabg that belongs with this package or with `abg`, or else the system's."""
    package = Path(__file__).resolve().parent
    folders = [package, package.parent.parent / "build"]
    if program := shutil.which("abg"):
        folders += Path(program).resolve().parents[:2]
    found = [str(folder / SONAME) for folder in folders if (folder / SONAME).is_file()]
    return os.environ.get("ABG_LIBRARY") or (found[0] if found else SONAME)


@functools.cache
def load(path: str) -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(path)
        for name, (result, *arguments) in SIGNATURES.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as cause:
        raise Error(f"cannot load libabg ({cause}); install abg, or set ABG_LIBRARY to the library's path") from None
    return library


def call(function: Any, *arguments: object) -> Any:
    """Calls a function whose last argument is the error, and raises that if it fails."""
    error = CError()
    result = function(*arguments, error)
    if result is None or result is False:
        raise {1: InputError, 2: UsageError}.get(error.kind, Error)(decode(error.message))
    return result


def call_patiently(work: Callable[[c_int], Result]) -> Result:
    """Runs work that takes a stop flag, so that Ctrl-C ends it. Python hears no signal during a call into C."""
    stop = c_int(0)
    if threading.current_thread() is not threading.main_thread():
        return work(stop)
    results: list[Result] = []
    failures: list[BaseException] = []
    done = threading.Event()

    def run() -> None:
        try:
            results.append(work(stop))
        except BaseException as failure:
            failures.append(failure)
        done.set()

    try:
        threading.Thread(target=run).start()
        done.wait()
    finally:
        stop.value = 1
    if failures:
        raise failures[0]
    return results[0]


class Handle:
    """Owns an object of the library. Its owner outlives it, even where a cycle of garbage holds them both."""

    def __init__(self, pointer: int, free: Any, owner: "Handle | None" = None) -> None:
        self._as_parameter_ = c_void_p(pointer)
        finalizer = weakref.finalize(self, lambda _: free(pointer), owner)
        finalizer.atexit = False  # another thread may still be using it


def encode(value: object) -> bytes:
    """Returns a value as the command line would have it."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if "\0" in text:
        raise UsageError(f"{text!r} holds a NUL character")
    return text.encode("utf-8", "surrogateescape")


def decode(text: bytes) -> str:
    return text.decode("utf-8", "replace")


def strings(values: Iterable[bytes]) -> "ctypes.Array[c_char_p]":
    """Returns an array that ends in NULL."""
    items = list(values)
    return (c_char_p * (len(items) + 1))(*items)
