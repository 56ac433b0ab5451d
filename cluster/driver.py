"""Running the parts of one export, and joining them."""

import contextlib
import json
import logging
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import Client, Future, LocalCluster, as_completed
from distributed.system import MEMORY_LIMIT

BAD_INPUT = 2

# Dask cannot see the memory of a child process, so a part books it as a resource of this name.
MEMORY = "MEMORY"
CONNECT_SECONDS = 30


class RefusedError(Exception):
    """Bad input, which another try would not mend."""


class FailedError(Exception):
    """A run of `endlab` that failed on every try."""


@dataclass(frozen=True)
class Export:
    endlab: str
    table: str
    output: Path
    flags: list[str]
    parts: int
    threads: int
    memory: int
    retries: int

    def command(self, *more: str) -> list[str]:
        common = ["--output", str(self.output), "--threads", str(self.threads), "--json", "--quiet"]
        return [self.endlab, "export", self.table, *common, *self.flags, *more]


@contextlib.contextmanager
def connect(scheduler: str | None, workers: int, memory: int) -> Iterator[Client]:
    """A client of the scheduler at an address, or else of new workers that listen on loopback alone."""
    if scheduler:
        with Client(scheduler, timeout=CONNECT_SECONDS) as client:
            yield client
        return
    if workers * memory > MEMORY_LIMIT:
        workers = max(1, MEMORY_LIMIT // memory)
        print(f"this machine has memory for {workers} of the workers", file=sys.stderr)
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=quiet,
        worker_dashboard_address=None,
        resources={MEMORY: memory},
        # The driver reports each failure itself.
        silence_logs=logging.CRITICAL,
    )
    with cluster, Client(cluster) as client:
        yield client


def memory_hint(client: Client, memory: int) -> dict[str, int]:
    """A task that books a resource which no worker has would wait for ever."""
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
    offered = [worker["resources"][MEMORY] for worker in workers if MEMORY in worker["resources"]]
    if offered and max(offered) < memory:
        raise RefusedError(
            f"a part books {memory} bytes, and no worker offers more than {max(offered):.0f}; lower --memory"
        )
    return {MEMORY: memory} if offered else {}


def run_all(client: Client, export: Export, commands: list[list[str]]) -> Iterator[dict[str, Any]]:
    """What each command prints, as they finish. The task is Python's own, so the workers need none of this code."""
    options = {"pure": False, "resources": memory_hint(client, export.memory)}
    capture = {"capture_output": True, "encoding": "utf-8", "errors": "replace", "stdin": subprocess.DEVNULL}
    running, retries_left = as_completed(), {}

    def submit(command: list[str], retries: int) -> None:
        future: Future[subprocess.CompletedProcess[str]] = client.submit(subprocess.run, command, **capture, **options)
        retries_left[future] = retries
        running.add(future)

    for command in commands:
        submit(command, export.retries)
    for future in running:
        try:
            done = future.result()
        except (FileNotFoundError, PermissionError) as error:
            raise RefusedError(f"a worker cannot run {export.endlab}; name the binary with --endlab") from error
        cause = done.stderr.rstrip() if done.returncode > 0 else "endlab was killed; if memory ran out, raise --memory"
        if done.returncode == 0:
            yield json.loads(done.stdout)
        elif done.returncode == BAD_INPUT:
            raise RefusedError(cause)
        elif retries_left[future] > 0:
            print(f"trying {' '.join(done.args[-2:])} again, after: {cause}", file=sys.stderr)
            submit(done.args, retries_left[future] - 1)
        else:
            raise FailedError(cause)


def run(client: Client, export: Export) -> dict[str, Any]:
    """Writes every part and joins them. A part that was finished before is only checked."""
    if not client.scheduler_info()["workers"]:
        print("waiting for a worker", file=sys.stderr)
        client.wait_for_workers(1)
    parts = [export.command("--part", f"{part}/{export.parts}") for part in range(1, export.parts + 1)]
    for done, part in enumerate(run_all(client, export, parts), 1):
        print(f"{done} of {export.parts} done: {part['rows']:,} rows", file=sys.stderr, flush=True)
    [joined] = run_all(client, export, [export.command("--join", str(export.parts))])
    return joined
