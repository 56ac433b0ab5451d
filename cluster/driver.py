"""Running the parts of one export, and joining them."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle
from distributed import Client, Future, LocalCluster, as_completed
from distributed.system import MEMORY_LIMIT

from cluster import parts
from cluster.parts import Refusal

# Dask cannot see the memory of a child process, so a part books it as a resource of this name.
MEMORY = "MEMORY"
CONNECT_SECONDS = 30


class RefusedError(Exception):
    """Input that `endlab` refused."""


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


def run(client: Client, export: Export) -> dict[str, Any]:
    """Writes every part and joins them. A part that was finished before is only checked."""
    cloudpickle.register_pickle_by_value(parts)
    if not client.scheduler_info()["workers"]:
        print("waiting for a worker", file=sys.stderr)
        client.wait_for_workers(1)
    options = {"pure": False, "retries": export.retries, "resources": memory_hint(client, export.memory)}

    def submit(*flags: str) -> Future[Any]:
        future: Future[Any] = client.submit(parts.call, export.command(*flags), **options)
        return future

    def result(future: Future[Any]) -> dict[str, Any]:
        answer: dict[str, Any] | Refusal = future.result()
        if isinstance(answer, Refusal):
            raise RefusedError(answer.message)
        return answer

    shares = {submit("--part", f"{part}/{export.parts}"): part for part in range(1, export.parts + 1)}
    for done, future in enumerate(as_completed(shares), 1):
        rows = result(future)["rows"]
        print(f"part {shares[future]}: {rows:,} rows; {done} of {export.parts} done", file=sys.stderr, flush=True)
    return result(submit("--join", str(export.parts)))
