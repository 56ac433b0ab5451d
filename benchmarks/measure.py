"""Timing commands, and printing the figures."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

BINARY = os.environ.get("ENDLAB", "target/release/endlab")
REPEATS = int(os.environ.get("REPEATS", "3"))


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str
    messages: str

    def json(self) -> Any:
        return json.loads(self.output)


# A child starts with its parent's peak of memory, so a small process stands between.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=sys.stderr)
sys.exit(status != 0)
"""


def run(*command: object, env: Mapping[str, str] | None = None, cwd: os.PathLike[str] | None = None) -> Run:
    launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, capture_output=True, text=True, env={**os.environ, **(env or {})}, cwd=cwd)
    if done.returncode:
        raise SystemExit(f"{' '.join(launch[4:])} failed:\n{done.stdout[-2000:]}{done.stderr}")

    messages, _, usage = done.stderr.rstrip().rpartition("\n")
    seconds, cpu_seconds, peak_megabytes = map(float, usage.split()[-3:])
    return Run(seconds, cpu_seconds, peak_megabytes, done.stdout, messages)


def run_within(seconds: float, *command: str, env: Mapping[str, str]) -> bool:
    """Whether the command ends in time. If it does not, it is stopped."""
    try:
        subprocess.run(command, env={**os.environ, **env}, timeout=seconds, stdout=subprocess.DEVNULL, check=True)
    except subprocess.TimeoutExpired:
        return False
    return True


def endlab(*arguments: object, env: Mapping[str, str] | None = None) -> Run:
    return run(BINARY, *arguments, "--json", "--quiet", env=env)


def fastest(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    """The least of a few timings, since noise only ever adds."""

    def once() -> float:
        start = clock()
        work()
        return clock() - start

    return min(once() for _ in range(REPEATS))


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print_row("---", *["--:"] * (len(cells) - 1))
