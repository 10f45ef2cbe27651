"""Launches ranks with Open MPI, on this machine alone."""

import os
import shutil
import subprocess

MPIRUN = shutil.which("mpirun.openmpi") or "mpirun"
LOOPBACK = ["--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
            "--mca", "oob_tcp_if_include", "lo", *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]


def on_ranks(count: int, *call: object, timeout: float = 300) -> subprocess.CompletedProcess[str]:
    """Runs the call on so many ranks and returns what it did."""
    return subprocess.run([MPIRUN, *LOOPBACK, "--timeout", str(int(timeout)), "-n", str(count), *map(str, call)],
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False)
