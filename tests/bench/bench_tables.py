"""Retrograde analysis and endgame tables, from an empty cache. tests/conformance checks their answers."""

import resource
import sys
import tempfile
from pathlib import Path

from measure import Failure, abg, report

ENDINGS = Path(__file__).resolve().parents[3] / "shared" / "data" / "chess-endings"
EXACT_FILES = ["classics.epd", "pawns-3-4.epd", "pieces-4.epd"]


def solve(title: str, cache: Path, seconds: float, megabytes: float, *arguments: object) -> None:
    """The system tells only the greatest memory of any run so far, so the larger runs must come later."""
    done = abg("solve", *arguments, "--all", ABG_CACHE=str(cache))
    report(title, [done.elapsed], "s", most=seconds)
    report("  processor time", [done.processor], "s")
    if megabytes:
        report("  memory", [resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024], "MB", most=megabytes)


def measure(folder: Path) -> None:
    solve("air_combat_3d, retrograde", folder / "first", 20, 1024, "air_combat_3d", "--method", "retrograde")
    solve("air_combat_3d, any method", folder / "second", 20, 1024, "air_combat_3d")
    if not ENDINGS.is_dir():
        print(f"  Skipped the chess endings: there is no {ENDINGS}.")
        return
    positions = folder / "endings.epd"
    positions.write_text("".join((ENDINGS / name).read_text() for name in EXACT_FILES))
    cache = folder / "chess"
    solve("91 chess endings, from nothing", cache, 600, 4096, "chess", "--each", positions)
    report("  on disk", [sum(file.stat().st_size for file in (cache / "tables").iterdir()) / 2**20], "MB")
    solve("91 chess endings, again", cache, 0, 0, "chess", "--each", positions)


if __name__ == "__main__":
    print("Solving backwards, on all cores")
    try:
        with tempfile.TemporaryDirectory() as name:
            measure(Path(name))
    except Failure as failure:
        sys.exit(f"bench: {failure}")
