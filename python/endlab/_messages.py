"""How the native module's progress, notes and warnings reach the user."""

import inspect
import os
import sys
import warnings
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, NoReturn, TypedDict

from ._errors import EndlabWarning

if TYPE_CHECKING:
    from tqdm import tqdm

BAR_FORMAT = "{desc} {percentage:3.0f}% {bar} {elapsed}, {remaining} left"


class Stage(TypedDict):
    """How far one piece of work has come."""

    label: str
    detail: str
    done: int
    steps: int


def note(message: str) -> None:
    print(message, file=sys.stderr)


def warn(message: str) -> None:
    """Warns in the name of the user's line that asked the question."""
    package = os.path.dirname(__file__)
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame = frame.f_back
        level += 1
    warnings.warn(message, EndlabWarning, stacklevel=level)


@cache
def bar_class() -> "type[tqdm[NoReturn]]":
    """tqdm without its monitor thread, which would outlive the bar, and could hold tqdm's lock at a fork."""
    from tqdm import tqdm

    return type("tqdm", (tqdm,), {"monitor_interval": 0})


class Bar:
    """The progress of one question, on a terminal or in a notebook."""

    def __init__(self) -> None:
        self._label = ""
        self._bar: tqdm[NoReturn] | None = None

    def show(self, stage: Stage) -> None:
        # When memory runs out, it is for the question to say so, and not for its bar.
        with suppress(MemoryError, ImportError):
            self._show(stage)

    def _show(self, stage: Stage) -> None:
        if self._bar is None or self._label != stage["label"] or stage["done"] < self._bar.n:
            self._begin(stage)
        assert self._bar is not None

        self._bar.set_description_str(f"{stage['label']} {stage['detail']}".strip(), refresh=False)
        self._bar.update(min(stage["done"], stage["steps"]) - self._bar.n)

    def _begin(self, stage: Stage) -> None:
        self.close()
        in_notebook = "ipykernel" in sys.modules or "marimo" in sys.modules
        self._label = stage["label"]
        self._bar = bar_class()(
            desc=stage["label"],
            total=stage["steps"],
            initial=stage["done"],
            bar_format=BAR_FORMAT,
            leave=False,
            miniters=0,
            # With None, only a terminal gets a bar.
            disable=False if in_notebook else None,
        )

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
