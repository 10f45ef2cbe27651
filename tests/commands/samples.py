#!/usr/bin/env python3
"""Keeps one file of each stored format, as this abg writes them, in a new folder of tests/data/stored.

Run it when a format's version changes, and commit the folder. test_stored.py opens them all.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import ABG, ROOT

STORED = ROOT / "tests" / "data" / "stored"
ENDING = ["--position", "white: pawn a1; black: pawn c4", "--method", "tables"]
# By method, the nodes after which it is saved, which are about half of those that it needs.
CHECKPOINTS = {"retrograde": 300, "pns": 100}
OPENING = ["--moves", "b2", "--memory", "1"]


def sets() -> list[Path]:
    """Returns the folders, oldest first."""
    return sorted((path for path in STORED.iterdir() if path.is_dir()), key=lambda path: int(path.name))


def write_set(folder: Path, cache: Path) -> None:
    def abg(*arguments: object, status: int = 0) -> None:
        done = subprocess.run([ABG, *map(str, arguments)], cwd=folder, env=os.environ | {"ABG_CACHE": str(cache)},
                              capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr

    abg("compile", "tic_tac_toe", "-o", "noughts.abgc")
    abg("compile", STORED / "pawns.abg", "-o", "pawns.abgc")
    abg("solve", "noughts.abgc", "--moves", "a1 b1", "--certificate", "certificate.txt")
    for method, nodes in CHECKPOINTS.items():
        abg("solve", "noughts.abgc", *OPENING, "--method", method, "--nodes", nodes,
            "--checkpoint", "checkpoint", status=3)
    (folder / "checkpoint" / "rank.0.lock").unlink()
    abg("solve", "pawns.abgc", *ENDING)
    shutil.copytree(cache / "tables", folder / "tables")


if __name__ == "__main__":
    new = STORED / str(len(sets()) + 1)
    new.mkdir()
    with tempfile.TemporaryDirectory() as temporary:
        write_set(new, Path(temporary))
    print(f"wrote {new}")
