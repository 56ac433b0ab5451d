"""The solver, for outcome and dtz, with the smaller tables ready."""

import os
import statistics
from pathlib import Path

from benchmarks.measure import REPEATS, Run, endlab, print_head, print_row, run

ALL_TABLES = ["KQvKR", "KBNvK", "KBPvK", "KRvKP", "KRBvKR", "KBBvKN", "KBPPvK", "KBPvKP"]


TABLES = os.environ.get("TABLES", "").split() or ALL_TABLES


def solve_again(table: str, threads: int) -> tuple[Run, dict[str, float]]:
    """The whole command, and the solver's own account of the one table."""
    # Its outcomes go too, since they would spare the solver work.
    for pack in Path(os.environ["ENDLAB_CACHE"]).glob(f"*/{table}.*"):
        pack.unlink()
    done = endlab("solve", table, "--columns", "dtz", "--threads", threads)
    return done, done.json()["solved"][-1]


def syzygy_seconds(table: str, scratch: Path) -> float | None:
    if not (folder := os.environ.get("SYZYGY_TB")):
        return None
    name = "rtbgenp" if "P" in table else "rtbgen"
    program = next((path for path in [Path(folder, name), Path(folder, "src", name)] if path.is_file()), None)
    if program is None:
        raise SystemExit(f"SYZYGY_TB is {folder}, which holds no built {name}")
    repeats = REPEATS if len(table) == len("KQvKR") else 1
    return min(run(program.resolve(), "-t", 1, "-g", table, cwd=scratch).cpu_seconds for _ in range(repeats))


def against_syzygy(scratch: Path) -> None:
    print_head("CPU seconds, one thread", "Solver", "Whole command", "Syzygy", "Ratio, solver", "Ratio, command")
    ratios = []
    for table in TABLES:
        endlab("solve", table, "--columns", "dtz")
        runs = [solve_again(table, 1) for _ in range(REPEATS)]
        ours = min(solved["cpu_seconds"] for _, solved in runs), min(done.cpu_seconds for done, _ in runs)
        if (theirs := syzygy_seconds(table, scratch)) is None:
            print_row(table, *ours, "set SYZYGY_TB", "", "")
        else:
            ratios.append([theirs / seconds for seconds in ours])
            print_row(table, *ours, theirs, *ratios[-1])
    if ratios:
        print_row("Geometric mean", "", "", "", *map(statistics.geometric_mean, zip(*ratios, strict=True)))


def on_two_threads(_: Path) -> None:
    print_head("Solver's seconds", "One thread", "Two threads", "Ratio")
    for table in [table for table in TABLES if len(table) > len("KQvKR")]:
        endlab("solve", table, "--columns", "dtz")
        runs = [[solve_again(table, threads)[1]["seconds"] for threads in (1, 2)] for _ in range(REPEATS)]
        one, two = map(min, zip(*runs, strict=True))
        print_row(table, one, two, one / two)
