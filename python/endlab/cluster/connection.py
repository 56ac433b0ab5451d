"""Reaching a cluster, or starting one."""

import contextlib
import logging
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError

from distributed import Client, LocalCluster
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError
from distributed.system import MEMORY_LIMIT

from .errors import FailedError, RefusedError, SchedulerError

# Dask cannot see the memory of a child process, so a task books it as a resource of this name.
MEMORY = "MEMORY"
CONNECT_SECONDS = 30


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
            if not client.scheduler_info()["workers"]:
                print("waiting for a worker", file=sys.stderr)
                client.wait_for_workers(1)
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
        resources={MEMORY: max(memory, MEMORY_LIMIT // workers)},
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
            f"a task books {memory} bytes, and no worker offers more than {max(offered):.0f}; "
            "lower --memory, or give each worker more, as by starting fewer --workers"
        )
    return {MEMORY: memory} if offered else {}
