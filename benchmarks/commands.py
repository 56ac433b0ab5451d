"""Every command and Python function on one thread, from an empty cache and from a full one.

Each stands beside a plain scan of its table, and beside the endlab binary that BASELINE names, if any. ONLY is a
regular expression that picks some of them.
"""

import os
import re
import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path

from benchmarks.cases import CASES, Case, make_files, prepare
from benchmarks.measure import BINARY, REPEATS, Run, print_head, print_row, run, run_within

# A quick command is noisier, so it is repeated until this long has been spent on it. A slow one is not repeated.
LEAST_SECONDS = 1
MOST_SECONDS = 30
# A baseline that takes longer than this is stopped.
PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Contestant:
    """One binary, with a cache of its own."""

    binary: str
    cache: Path

    def ready(self, case: Case, files: dict[str, Path]) -> list[str]:
        """The case's command, with its files as it expects them."""
        shutil.rmtree(files["output"], ignore_errors=True)
        prepare(case, files)
        return case.command(self.binary, files)

    def time(self, case: Case, files: dict[str, Path]) -> Run:
        return run(*self.ready(case, files), env={"ENDLAB_CACHE": str(self.cache)})

    def warms_up(self, case: Case, files: dict[str, Path]) -> bool:
        return run_within(PATIENCE_SECONDS, *self.ready(case, files), env={"ENDLAB_CACHE": str(self.cache)})


def median(runs: list[Run]) -> Run:
    return Run(
        seconds=statistics.median(done.seconds for done in runs),
        cpu_seconds=statistics.median(done.cpu_seconds for done in runs),
        peak_megabytes=statistics.median(done.peak_megabytes for done in runs),
        output="",
        messages="",
    )


def take_turns(contestants: list[Contestant], case: Case, files: dict[str, Path]) -> list[Run]:
    """Each one's medians. They take turns at going first, so that a drift in the machine's speed favours neither."""
    runs: dict[Contestant, list[Run]] = {contestant: [] for contestant in contestants}
    order = list(contestants)
    seconds = 0.0
    while seconds < LEAST_SECONDS or (len(runs[order[0]]) < REPEATS and seconds < MOST_SECONDS):
        for contestant in order:
            done = contestant.time(case, files)
            runs[contestant].append(done)
            seconds += done.seconds
        order.reverse()
    return [median(runs[contestant]) for contestant in contestants]


def plain_scan_seconds(table: str, contestant: Contestant, files: dict[str, Path]) -> float:
    scan = Case(table, f"score {table} --rule white_to_move")
    contestant.time(scan, files)
    return take_turns([contestant], scan, files)[0].cpu_seconds


def time_case(case: Case, ours: Contestant, baseline: Contestant | None, files: dict[str, Path]) -> list[object]:
    shutil.rmtree(ours.cache, ignore_errors=True)
    cold = ours.time(case, files)

    comparison: list[object] = []
    if baseline is None or case.is_python:
        [warm] = take_turns([ours], case, files)
    elif baseline.warms_up(case, files):
        warm, theirs = take_turns([ours, baseline], case, files)
        speed = theirs.cpu_seconds / warm.cpu_seconds
        comparison = [theirs.cpu_seconds, speed, round(theirs.peak_megabytes)]
    else:
        [warm] = take_turns([ours], case, files)
        comparison = [f"over {PATIENCE_SECONDS}"]
    return [cold.cpu_seconds, warm.cpu_seconds, round(warm.peak_megabytes), *comparison]


def of_every_kind(scratch: Path) -> None:
    baseline = None
    headings = ["CPU seconds, one thread", "Plain scan", "Cold", "Warm", "Peak MB"]
    if binary := os.environ.get("BASELINE"):
        if not shutil.which(binary):
            raise SystemExit(f"BASELINE is {binary}, which is no program")
        baseline = Contestant(binary, scratch / "their-cache")
        headings += ["Baseline, warm", "Ratio", "Its peak MB"]

    ours = Contestant(BINARY, scratch / "our-cache")
    files = make_files(scratch)
    cases = [case for case in CASES if re.search(os.environ.get("ONLY", ""), case.text)]
    scans = {table: plain_scan_seconds(table, ours, files) for table in {case.table for case in cases}}

    print_head(*headings)
    for case in cases:
        print_row(f"`{case.text}`", scans[case.table], *time_case(case, ours, baseline, files))
