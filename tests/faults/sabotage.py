"""Runs the abg that has tests/faults/saboteur.c in it. FAULTS=all asks for every case, and not a sample."""

import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

from harness import ABG

SABOTAGED = str(Path(ABG).with_name("abg-sabotaged"))
IS_THOROUGH = os.environ.get("FAULTS") == "all"


def run(call, folder, **orders):
    """Runs a call in the folder, which also holds its cache."""
    settings = {f"FAULT_{name.upper()}": str(value) for name, value in orders.items()}
    return subprocess.run([SABOTAGED, *map(str, call), "--json"], cwd=folder, timeout=120, check=False,
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace",
                          env=os.environ | {"ABG_CACHE": str(Path(folder) / "cache")} | settings)


def survey(call, folder, kind):
    """Returns what an untroubled call did, and its places or its steps."""
    with tempfile.NamedTemporaryFile("r") as listing:
        done = run(call, folder, list=listing.name)
        return done, [line.split()[-1] for line in listing if line.startswith(kind)]


def some(cases, most):
    """Returns a seeded sample, or all of them."""
    cases = list(cases)
    return cases if IS_THOROUGH or len(cases) <= most else random.Random(len(cases)).sample(cases, most)


def substance(output, effort=()):
    """Returns the JSON answers without the figures of how they were found."""
    dropped = {"seconds", "nodes", "local_nodes", "resumed_nodes", "bytes_written", "engine", *effort}
    return [json.loads(line, object_hook=lambda found: {key: found[key] for key in found.keys() - dropped})
            for line in output.splitlines()]


def name_place(place):
    names = subprocess.run(["addr2line", "-fs", "-e", SABOTAGED, *place.split(",")], text=True, check=False,
                           capture_output=True).stdout.split()
    return " < ".join(names[::2])
