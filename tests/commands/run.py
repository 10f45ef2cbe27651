#!/usr/bin/env python3
"""Runs the command tests on two workers: run.py [--folder DIR] [WORD...].

The ABG environment variable names the program. With words, only the tests whose names hold one run.
"""

import argparse
import os
import signal
import sys
import tempfile
import unittest
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKERS = 2


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from flatten(member)
        else:
            yield member


def find_classes(folder: Path, words: list[str]) -> list[list[unittest.TestCase]]:
    """Returns the tests by class, since a class shares its set-up and so stays on one worker."""
    classes: dict[type, list[unittest.TestCase]] = {}
    for test in flatten(unittest.defaultTestLoader.discover(str(folder))):
        if not words or any(word in test.id() for word in words):
            classes.setdefault(type(test), []).append(test)
    return list(classes.values())


def run_class(folder: Path, words: list[str], index: int) -> tuple[int, int, str]:
    """Returns how many of one class's tests passed and failed, and what there is to say about them."""
    tests = find_classes(folder, words)[index]
    result = unittest.TestResult()
    unittest.TestSuite(tests).run(result)
    failures = result.failures + result.errors
    failures += [(test, "it was expected to fail\n") for test in result.unexpectedSuccesses]
    report = "".join(f"FAILED {test}\n{trace}\n" for test, trace in failures)
    report += "".join(f"skipped {test}: {reason}\n" for test, reason in result.skipped)
    failed = {getattr(test, "test_case", test).id() for test, _ in failures}
    unpassed = failed | {getattr(test, "test_case", test).id() for test, _ in result.skipped}
    passed = sum(test.id() not in unpassed for test in tests) if result.testsRun else 0
    return passed, len(failed), report


def main() -> int:
    # A background job ignores Ctrl-C and passes that on, and the tests that interrupt abg would wait for ever.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=HERE, help="where the test_*.py files are")
    parser.add_argument("words", nargs="*")
    options = parser.parse_args()
    classes = find_classes(options.folder, options.words)
    names = [test.id() for tests in classes for test in tests]
    for word in options.words or [""]:
        if not any(word in name for name in names):
            parser.error(f"no test's name holds `{word}`")
    passed = failed = 0
    # Unlike a multiprocessing.Pool, this fails if a worker crashes, as one that has loaded libabg might.
    with ProcessPoolExecutor(WORKERS) as pool:
        work = partial(run_class, options.folder, options.words)
        for class_passed, class_failed, report in pool.map(work, range(len(classes))):
            passed += class_passed
            failed += class_failed
            print(report, end="", flush=True)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    # The tests share a cache that starts empty, and leave the user's own alone.
    with tempfile.TemporaryDirectory() as cache:
        os.environ["ABG_CACHE"] = cache
        status = main()
    sys.exit(status)
