"""Running the parts of one export, and joining them."""

import contextlib
import hashlib
import json
import logging
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from distributed import Client, Future, LocalCluster, as_completed
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError
from distributed.system import MEMORY_LIMIT

BAD_INPUT = 2

# Dask cannot see the memory of a child process, so a part books it as a resource of this name.
MEMORY = "MEMORY"
CONNECT_SECONDS = 30
# The note of a part that found all its work done.
ALL_WRITTEN = re.compile(r"resuming, with (\d+) of \1 units written")


class RefusedError(Exception):
    """Bad input, which another try would not mend."""


class FailedError(Exception):
    """A run of `endlab` that failed on every try."""


class SchedulerError(Exception):
    """The scheduler could not be reached, or went away."""


@dataclass(frozen=True)
class Finished:
    """A run of `endlab` that succeeded."""

    printed: dict[str, Any]
    was_kept: bool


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
        common = ["--output", str(self.output), "--threads", str(self.threads), "--json"]
        return [self.endlab, "export", self.table, *common, *self.flags, *more]

    def join_marker(self) -> Path:
        """A file that is there from the start of this export's join until the driver has heard of its end."""
        digest = hashlib.sha256(json.dumps([self.table, *self.flags]).encode()).hexdigest()
        return self.output / ".endlab" / f"joining-{digest[:16]}"


@contextlib.contextmanager
def watching(client: Client) -> Iterator[Client]:
    """Names the loss of the scheduler, which Dask reports in many ways, by what it was doing at the time."""
    assert client.scheduler is not None
    address = client.scheduler.address
    try:
        yield client
    except (RefusedError, FailedError):
        raise
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError | ClosedClientError | CommClosedError):
            raise
        raise SchedulerError(f"lost the scheduler at {address}") from error


@contextlib.contextmanager
def connect(scheduler: str | None, workers: int, memory: int) -> Iterator[Client]:
    """A client of the scheduler at an address, or else of new workers that listen on loopback alone."""
    if scheduler:
        try:
            client = Client(scheduler, timeout=CONNECT_SECONDS)
        except OSError as error:
            raise SchedulerError(f"cannot reach a scheduler at {scheduler}") from error
        with client, watching(client):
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
    with cluster, Client(cluster) as client, watching(client):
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


def run_all(client: Client, export: Export, commands: list[list[str]]) -> Iterator[Finished]:
    """Each command's result, as they finish. The task is Python's own, so the workers need none of this code."""
    options = {"pure": False, "resources": memory_hint(client, export.memory)}
    capture = {"capture_output": True, "encoding": "utf-8", "errors": "replace", "stdin": subprocess.DEVNULL}
    running = as_completed()
    retries_left = {}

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
            yield Finished(json.loads(done.stdout), was_kept=ALL_WRITTEN.search(done.stderr) is not None)
        elif done.returncode == BAD_INPUT:
            raise RefusedError(cause)
        elif retries_left[future] > 0:
            print(f"trying {' '.join(done.args[-2:])} again, after: {cause}", file=sys.stderr)
            submit(done.args, retries_left[future] - 1)
        else:
            raise FailedError(cause)


def join(client: Client, export: Export) -> dict[str, Any]:
    """Joins the parts. Only the workers are sure to see the output folder, so they keep the marker."""
    marker = export.join_marker()
    client.submit(Path.touch, marker, pure=False).result()
    [joined] = run_all(client, export, [export.command("--join", str(export.parts))])
    client.submit(Path.unlink, marker, missing_ok=True, pure=False).result()
    return joined.printed


def run(client: Client, export: Export) -> dict[str, Any]:
    """Writes every part and joins them. A part that was finished before is only checked."""
    if not client.scheduler_info()["workers"]:
        print("waiting for a worker", file=sys.stderr)
        client.wait_for_workers(1)

    # A join goes on without its scheduler, and clears the records by which the parts would know that they are done.
    if client.submit(Path.exists, export.join_marker(), pure=False).result():
        with contextlib.suppress(FailedError):
            joined = join(client, replace(export, retries=0))
            print(f"all {export.parts} parts kept from an earlier run", file=sys.stderr)
            return joined

    parts = [export.command("--part", f"{part}/{export.parts}") for part in range(1, export.parts + 1)]
    for done, part in enumerate(run_all(client, export, parts), 1):
        origin = ", kept from an earlier run" if part.was_kept else ""
        print(f"{done} of {export.parts} done: {part.printed['rows']:,} rows{origin}", file=sys.stderr, flush=True)

    return join(client, export)
