"""Fits the numbers of stdlib/go_strategy.abg with `abg learn`, and writes them into that file.

Each model that is worth `N + urgency(p, change)` becomes a pattern with the features below. Since they all have the
same features they share their terms, which become `appeal`. Every third game is left for bench_strategy.py.
"""

import re
import sys
import tempfile
from pathlib import Path

from bench_strategy import GAMES, ROOT, SEEN, go_with
from measure import abg

RULES = ROOT / "stdlib" / "go_strategy.abg"
MOVES = 60
REGIONS = {
    "near": "boxed(p)",
    "close": "boxed(near)",
    "wide": "vicinity(close)",
}
FEATURES = {
    "height": "min(axis in 1..2: min(coord(p, axis), extent(axis) + 1 - coord(p, axis)))",
    "mine_near": "count(near & my.pieces)",
    "theirs_near": "count(near & their.pieces)",
    "mine_close": "count(close & my.pieces)",
    "theirs_close": "count(close & their.pieces)",
    "all_close": "count(close & pieces)",
    "mine_wide": "count(wide & my.pieces)",
    "theirs_wide": "count(wide & their.pieces)",
    "outnumbered": "count(wide & their.pieces) - count(wide & my.pieces)",
    "mine_touched": "count(close & my.pieces & orthogonal(their.pieces) - orthogonal(my.pieces))",
    "theirs_touched": "count(close & their.pieces & orthogonal(my.pieces) - orthogonal(their.pieces))",
    "mine_alone": "count(close & loners(my.pieces))",
    "theirs_alone": "count(close & loners(their.pieces))",
    "my_air": "count(liberties(flood(p, orthogonal, my.pieces | p), orthogonal) - p)",
    "their_air": "count(liberties(flood(orthogonal(p), orthogonal, their.pieces), orthogonal))",
}
# These are switched off for the fit, which then makes a difference of 100 stand for a factor of e in the odds.
NOT_FITTED = ("join_sector", "cut_sector", "kill", "protect", "make_eyes", "fill", "clean_up", "finish")
VALUE = r"    value -?\d+ \+ urgency\(p, change\)\n"


def lets(definitions: dict[str, str]) -> str:
    return "".join(f"    let {name} = {meaning}\n" for name, meaning in definitions.items())


def learn(source: str, games: list[Path]) -> dict[str, str]:
    """Returns the formula for the value of each pattern."""
    features = lets(REGIONS | FEATURES) + f"    features {', '.join(FEATURES)}\n"
    patterns = re.sub(VALUE, features, source).replace(" for foothold(p)", "")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "patterns.abg").write_text(patterns, encoding="utf-8")
        game = go_with("patterns", folder / "game.abg")
        with game.open("a", encoding="utf-8") as file:
            file.writelines(f"model {model} {{ when false }}\n" for model in NOT_FITTED)
        answer = abg("learn", game, *games, "--at", MOVES, "-o", folder / "learned.abg").answer
    return {rule["pattern"]: rule["formula"] for rule in answer["rules"]}


def with_values(source: str, formulas: dict[str, str]) -> str:
    terms = ""
    for model, formula in formulas.items():
        base, terms = formula.split(" ", 1)
        value = f"    value {base} + urgency(p, change)\n"
        source = re.sub(rf"(model {model}\(.*?){VALUE}", rf"\1{value}", source, count=1, flags=re.S)
    used = {name: meaning for name, meaning in FEATURES.items() if re.search(rf"\b{name}\b", terms)}
    appeal = f"fn appeal(p, change) {{\n{lets(REGIONS | used)}    return 2 * change {terms}\n}}\n"
    return re.sub(r"fn appeal\(.*?\n}\n", appeal, source, count=1, flags=re.S)


def main() -> None:
    if not GAMES:
        sys.exit("the professional games are not in ../shared/data/go-games/even")
    source = RULES.read_text(encoding="utf-8")
    RULES.write_text(with_values(source, learn(source, SEEN)), encoding="utf-8")


if __name__ == "__main__":
    main()
