"""Running the parts of one export, and joining them."""

import contextlib
import hashlib
import json
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .errors import FailedError
from .runner import Runner, Task

# The note of a part that found all its work done.
ALL_WRITTEN = re.compile(r"resuming, with (\d+) of \1 units written")


@dataclass(frozen=True)
class Export:
    table: str
    output: Path
    flags: list[str]
    parts: int

    def question(self) -> list[str]:
        return ["export", self.table, "--output", str(self.output), *self.flags]

    def task(self, flag: str, value: str) -> Task:
        return Task(f"{flag} {value}", [*self.question(), "--json", flag, value])

    def join_marker(self) -> Path:
        """A file that is there from the start of this export's join until the driver has heard of its end."""
        digest = hashlib.sha256(json.dumps([self.table, *self.flags]).encode()).hexdigest()
        return self.output / ".endlab" / f"joining-{digest[:16]}"


def join(runner: Runner, export: Export) -> Any:
    """Joins the parts. Only the workers are sure to see the output folder, so they keep the marker."""
    marker = export.join_marker()
    runner.client.submit(Path.touch, marker, pure=False).result()
    joined = runner.run(export.task("--join", str(export.parts)))
    runner.client.submit(Path.unlink, marker, missing_ok=True, pure=False).result()
    return joined.json()


def write(runner: Runner, export: Export) -> Any:
    """Writes every part and joins them. A part that was finished before is only checked."""
    # A join goes on without its scheduler, and clears the records by which the parts would know that they are done.
    if runner.client.submit(Path.exists, export.join_marker(), pure=False).result():
        with contextlib.suppress(FailedError):
            joined = join(replace(runner, retries=0), export)
            print(f"all {export.parts} parts kept from an earlier run", file=sys.stderr)
            return joined

    parts = [export.task("--part", f"{part}/{export.parts}") for part in range(1, export.parts + 1)]
    for done, part in enumerate(runner.run_all(parts), 1):
        origin = ", kept from an earlier run" if ALL_WRITTEN.search(part.stderr) else ""
        print(f"{done} of {export.parts} done: {part.json()['rows']:,} rows{origin}", file=sys.stderr, flush=True)

    return join(runner, export)
