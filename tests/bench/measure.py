"""What the benchmarks share: running programs, timing them, and printing a figure beside its target."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ABG = os.environ.get("ABG", "build/abg")


class Failure(Exception):
    """A program could not be built or run, or gave a wrong answer."""


@dataclass
class Run:
    output: str
    elapsed: float
    processor: float  # seconds, on all threads

    @property
    def answer(self) -> Any:
        return json.loads(self.output)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*arguments: object, text: str = "", **variables: str) -> Run:
    """Runs a program to its end, with `text` as its input and `variables` added to its environment."""
    call = [str(each) for each in arguments]
    began, used = time.perf_counter(), processor_seconds()
    try:
        done = subprocess.run(call, input=text, env=os.environ | variables, capture_output=True, text=True, check=False)
    except OSError as cause:
        raise Failure(f"cannot run {call[0]}: {cause.strerror}") from cause
    if done.returncode:
        raise Failure(f"`{' '.join(call)}` ended with status {done.returncode}\n{done.stderr.strip()}")
    return Run(done.stdout, time.perf_counter() - began, processor_seconds() - used)


def abg(*arguments: object, **variables: str) -> Run:
    return run(ABG, *arguments, "--json", text="", **variables)


def peak_megabytes(*arguments: object) -> float:
    """Watches abg as it runs, since the system's own total includes the memory of its parent."""
    peak = 0
    with subprocess.Popen([ABG, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak = int(line.split()[1])
            time.sleep(0.001)
    if process.returncode:
        raise Failure(f"abg {arguments[0]} ended with status {process.returncode}")
    return peak / 1024


def find_program(name: str) -> str | None:
    """Looks in Debian's folder of games too."""
    return shutil.which(name, path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")


def report(what: str, figures: Sequence[float], unit: str = "", least: float = 0, most: float = 0) -> None:
    """Prints the median of the rounds, their range, and the target if there is one."""
    median = statistics.median(figures)
    spread = f"({min(figures):.3g}-{max(figures):.3g})" if len(figures) > 1 else ""
    target = f"{least:g} or more" if least else f"under {most:g}" if most else ""
    is_met = median >= least if least else median < most
    verdict = f"target {target}: {'met' if is_met else 'MISSED'}" if target else ""
    print(f"  {what:54}{median:8.3g} {unit:3}{spread:16}{verdict}".rstrip(), flush=True)
