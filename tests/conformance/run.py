#!/usr/bin/env python3
"""Checks abg against the outside data in ../shared/data: run.py [--quick] [WORD...].

Every test_*.py module in this folder is run, by the runner of the command tests. The ABG environment
variable names the program. With words, only the tests whose names hold one run.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMMAND_TESTS = HERE.parent / "commands"
DATA = HERE.parents[2] / "shared" / "data"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="check only a sample")
    parser.add_argument("words", nargs="*")
    options = parser.parse_args()
    if not DATA.is_dir():
        print("Conformance skipped: there is no ../shared/data.")
        return 0
    environment = os.environ | {"CONFORMANCE_DATA": str(DATA), "CONFORMANCE_QUICK": "yes" if options.quick else ""}
    call = [sys.executable, "-B", str(COMMAND_TESTS / "run.py"), "--folder", str(HERE), *options.words]
    return subprocess.run(call, env=environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
