"""The outside data, as run.py hands it to the tests, and a kind of test that may take long."""

import csv
import os
from pathlib import Path

from harness import CommandTest

DATA = Path(os.environ["CONFORMANCE_DATA"])
QUICK = bool(os.environ.get("CONFORMANCE_QUICK"))


class LongTest(CommandTest):
    patience = 3600


def table(path: Path) -> list[dict[str, str]]:
    """Returns the rows of a tab-separated file with a heading."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
