"""Running `endlab` on the workers. A task is Python's own `subprocess.run`, so they need none of this code."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import Any

from distributed import Client, Future, as_completed

from .connection import memory_hint
from .errors import BAD_INPUT, FailedError, RefusedError


@dataclass(frozen=True)
class Task:
    """One run of `endlab`."""

    name: str
    arguments: list[str]
    # The names of the tasks that must finish first.
    needs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Finished:
    """A task that succeeded."""

    name: str
    stdout: str
    stderr: str

    def json(self) -> Any:
        return json.loads(self.stdout)


@dataclass(frozen=True)
class Runner:
    """Where tasks run, and with what."""

    client: Client
    endlab: str
    threads: int
    memory: int
    retries: int

    def run(self, task: Task) -> Finished:
        [finished] = self.run_all([task])
        return finished

    def run_all(self, tasks: list[Task]) -> Iterator[Finished]:
        """Each task's result, as they finish. A task starts when all that it needs have finished."""
        by_name = {task.name: task for task in tasks}
        retries_left = dict.fromkeys(by_name, self.retries)
        order = TopologicalSorter({task.name: task.needs for task in tasks})
        order.prepare()

        resources = memory_hint(self.client, self.memory)
        running = as_completed()
        name_of = {}

        def start(*names: str) -> None:
            for name in names:
                future = self._submit(by_name[name], resources)
                name_of[future] = name
                running.add(future)

        start(*order.get_ready())
        for future in running:
            name = name_of[future]
            done = self._result(future)

            if done.returncode == 0:
                order.done(name)
                start(*order.get_ready())
                yield Finished(name, done.stdout, done.stderr)
            elif done.returncode == BAD_INPUT:
                raise RefusedError(cause_of(done))
            elif retries_left[name] > 0:
                print(f"trying {name} again, after: {cause_of(done)}", file=sys.stderr)
                retries_left[name] -= 1
                start(name)
            else:
                raise FailedError(cause_of(done))

    def _submit(self, task: Task, resources: dict[str, int]) -> "Future[subprocess.CompletedProcess[str]]":
        command = [self.endlab, *task.arguments, "--threads", str(self.threads), "--memory", str(self.memory)]
        capture = {"capture_output": True, "encoding": "utf-8", "errors": "replace", "stdin": subprocess.DEVNULL}
        future: Future[subprocess.CompletedProcess[str]]
        future = self.client.submit(subprocess.run, command, **capture, pure=False, resources=resources)
        return future

    def _result(self, future: "Future[subprocess.CompletedProcess[str]]") -> "subprocess.CompletedProcess[str]":
        try:
            return future.result()
        except (FileNotFoundError, PermissionError) as error:
            raise RefusedError(f"a worker cannot run {self.endlab}; name the binary with --endlab") from error


def cause_of(failed: "subprocess.CompletedProcess[str]") -> str:
    return failed.stderr.rstrip() if failed.returncode > 0 else "endlab was killed; if memory ran out, raise --memory"
