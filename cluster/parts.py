"""What a worker runs. It is sent by value, so a worker needs only Dask and the `endlab` binary."""

import json
import subprocess
from dataclasses import dataclass
from typing import Any

BAD_INPUT = 2


class EndlabError(Exception):
    """A run that failed, perhaps for a reason that passes."""


@dataclass(frozen=True)
class Refusal:
    """Bad input. It is returned and not raised, since another try would end in the same way."""

    message: str


def call(command: list[str]) -> dict[str, Any] | Refusal:
    """Runs `endlab`, and gives the JSON that it prints."""
    try:
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", stdin=subprocess.DEVNULL
        )
    except (FileNotFoundError, PermissionError) as error:
        return Refusal(f"a worker cannot run {command[0]}: {error.strerror}; name the binary with --endlab")
    if done.returncode == BAD_INPUT:
        return Refusal(done.stderr.rstrip())
    if done.returncode < 0:
        raise EndlabError(f"endlab was ended by signal {-done.returncode}; if memory ran out, raise --memory")
    if done.returncode:
        raise EndlabError(done.stderr.rstrip())
    result: dict[str, Any] = json.loads(done.stdout)
    return result
