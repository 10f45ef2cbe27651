"""What the command tests share: the program, a folder for each test, and ways to call."""

import json
import os
import subprocess
import tempfile
import unittest
from functools import cached_property
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
ABG = str(Path(os.environ.get("ABG", ROOT / "build" / "abg")).resolve())
HAS_LLVM = (Path(ABG).parent / "abg-llvm.so").exists()
IS_SANITIZED = b"__asan_init" in Path(ABG).read_bytes()
PATIENCE = 300  # seconds for one call


def abg(*arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    """Runs abg and returns what it did. The options are those of subprocess.run."""
    defaults: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": PATIENCE}
    return subprocess.run([ABG, *map(str, arguments)], encoding="utf-8", check=False, **defaults | options)


class CommandTest(unittest.TestCase):
    maxDiff = None
    patience = PATIENCE

    @cached_property
    def folder(self) -> Path:
        """An empty folder that goes when the test ends."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def write(self, name: str, contents: str | bytes) -> Path:
        """Writes a file in that folder and returns its path."""
        path = self.folder / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def output(self, *arguments: object, status: int = 0) -> str:
        """Returns the standard output of a call that must end with `status`."""
        done = abg(*arguments, timeout=self.patience)
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stdout}{done.stderr}")
        return done.stdout

    def answer(self, *arguments: object, status: int = 0) -> Any:
        """Returns the JSON answer of such a call."""
        return json.loads(self.output(*arguments, "--json", status=status))

    def answers(self, *arguments: object, status: int = 0) -> list[Any]:
        """Returns the JSON answers of a call with --each."""
        return [json.loads(line) for line in self.output(*arguments, "--json", status=status).splitlines()]

    def refusal(self, *arguments: object, status: int = 1) -> str:
        """Returns the standard error of a call that must fail with `status`."""
        done = abg(*arguments, timeout=self.patience)
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stdout}{done.stderr}")
        self.assertTrue(done.stderr, arguments)
        return done.stderr
