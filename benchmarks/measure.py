"""Timing commands, and printing the figures."""

import json
import os
import subprocess
import tempfile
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

    def json(self) -> Any:
        return json.loads(self.output)


def run(*command: object, env: Mapping[str, str] | None = None, cwd: os.PathLike[str] | None = None) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, env={**os.environ, **(env or {})}, cwd=cwd)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{output.read()[-2000:]}")
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def endlab(*arguments: object, env: Mapping[str, str] | None = None) -> Run:
    return run(BINARY, *arguments, "--json", "--quiet", env=env)


def fastest(work: Callable[[], object]) -> float:
    """The least of a few timings, since noise only ever adds."""

    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(REPEATS))


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print_row("---", *["--:"] * (len(cells) - 1))
