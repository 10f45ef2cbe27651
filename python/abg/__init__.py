"""Play, observe and search abstract board games, through libabg.

    state = abg.Game("connect_four", {"width": 5}).start()
    state.play("3 3")
    print(state.best(time=0.5)["move"])
"""

from ._game import Game
from ._library import Error, InputError, UsageError
from ._state import Answer, Outcome, State, Tally

__version__ = "0.1.0"
__all__ = ["Answer", "Error", "Game", "InputError", "Outcome", "State", "Tally", "UsageError"]
