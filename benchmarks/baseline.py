"""Whole commands, against the endlab binary that BASELINE names. A ratio above 1 means that this one is faster."""

import os
import shutil
import statistics
from pathlib import Path

from benchmarks.games import given_files
from benchmarks.measure import BINARY, REPEATS, Run, print_head, print_row, run

# A quick command is noisier, so it is repeated until both binaries together have spent this long on it.
LEAST_SECONDS = 3


def commands(output: Path) -> dict[str, list[object]]:
    rule = ["--rule", "dist(bk, square(file_of(wp), 8)) <= 1", "--predicts", "draw"]
    by_name: dict[str, list[object]] = {
        "solve KRBvKR": ["solve", "KRBvKR", "--no-cache"],
        "solve KBPvK": ["solve", "KBPvK", "--no-cache"],
        "score": ["score", "KBPvK", *rule, "--by", "file_of(wp)"],
        "export": ["export", "KBPvK", "--columns", "dtm", "--output", output],
        "probe": ["probe", "8/8/8/2k5/8/8/1P6/1KB5 w"],
        "discover": ["discover", "KPvK", "--where", "file_of(wp) <= 4", "--max-rules", 2, "--budget", 1],
        "run kpk": ["run", "kpk", "--output", output],
    }
    if files := given_files():
        by_name["games"] = ["games", "KPvK", *files]
    return by_name


class Contestant:
    """One binary, with a cache of its own."""

    def __init__(self, binary: str, cache: Path) -> None:
        self.binary = binary
        self.cache = cache

    def time(self, arguments: list[object], output: Path) -> Run:
        shutil.rmtree(output, ignore_errors=True)
        return run(self.binary, *arguments, "--json", "--quiet", env={"ENDLAB_CACHE": str(self.cache)})


def median(runs: list[Run]) -> Run:
    return Run(
        seconds=statistics.median(done.seconds for done in runs),
        cpu_seconds=statistics.median(done.cpu_seconds for done in runs),
        peak_megabytes=statistics.median(done.peak_megabytes for done in runs),
        output="",
        messages="",
    )


def take_turns(contestants: list[Contestant], arguments: list[object], output: Path) -> list[Run]:
    """Each one's medians. They take turns at going first, so that a drift in the machine's speed favours neither."""
    if "--no-cache" not in arguments:
        for contestant in contestants:
            contestant.time(arguments, output)

    runs: dict[Contestant, list[Run]] = {contestant: [] for contestant in contestants}
    order = list(contestants)
    seconds = 0.0
    while len(runs[order[0]]) < REPEATS or seconds < LEAST_SECONDS:
        for contestant in order:
            done = contestant.time(arguments, output)
            runs[contestant].append(done)
            seconds += done.seconds
        order.reverse()
    return [median(runs[contestant]) for contestant in contestants]


def against_another_endlab(scratch: Path) -> None:
    if not (baseline := os.environ.get("BASELINE")):
        print("Set BASELINE to another endlab binary.")
        return
    if not shutil.which(baseline):
        raise SystemExit(f"BASELINE is {baseline}, which is no program")

    contestants = [Contestant(BINARY, scratch / "our-cache"), Contestant(baseline, scratch / "their-cache")]
    output = scratch / "output"
    print_head("Medians", "endlab, s", "Baseline, s", "Ratio", "Ratio, CPU", "Ratio, peak memory")
    for name, arguments in commands(output).items():
        ours, theirs = take_turns(contestants, arguments, output)
        print_row(
            name,
            ours.seconds,
            theirs.seconds,
            theirs.seconds / ours.seconds,
            theirs.cpu_seconds / ours.cpu_seconds,
            theirs.peak_megabytes / ours.peak_megabytes,
        )
