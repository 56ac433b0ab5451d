"""Writing Parquet, against DuckDB and Polars with the same rows in memory."""

import os
import shutil
import sys
from pathlib import Path

from benchmarks.measure import REPEATS, Run, endlab, print_head, print_row, run

THREADS = os.cpu_count() or 1

# Polars fixes its threads when it is imported, so each writer has a process of its own.
WRITERS = {
    "DuckDB COPY": """
import duckdb
duckdb.execute("SET threads = 1; SET enable_progress_bar = false")
duckdb.read_parquet(files).create("positions")
write = lambda: duckdb.table("positions").write_parquet(target, compression="zstd", overwrite=True)
""",
    "Polars write_parquet": """
import polars
frame = polars.read_parquet(files)
write = lambda: frame.write_parquet(target, compression="zstd")
""",
}
TIMED_WRITER = """
import sys, time
from benchmarks.measure import fastest
files, target = sys.argv[1:]
{writer}
print(fastest(write, time.process_time))
"""


def export(folder: Path, threads: int, table: str, *flags: str) -> Run:
    """The quickest of a few exports, each from nothing."""

    def once() -> Run:
        shutil.rmtree(folder, ignore_errors=True)
        return endlab("export", table, "--output", folder, "--no-cache", "--threads", threads, *flags)

    return min((once() for _ in range(REPEATS)), key=lambda done: done.cpu_seconds)


def against_duckdb_and_polars(scratch: Path) -> None:
    ours = export(scratch / "endlab", 1, "KBPvK", "--columns", "dtm")
    files, target = f"{scratch}/endlab/data/KBPvK/*.parquet", scratch / "theirs.parquet"
    print_head("KBPvK with dtm, one thread", "CPU seconds", "MB", "Ratio")
    print_row("endlab export, solving included", ours.cpu_seconds, ours.json()["bytes"] / 1e6, "")

    for name, writer in WRITERS.items():
        script = TIMED_WRITER.format(writer=writer)
        seconds = float(run(sys.executable, "-c", script, files, target, env={"POLARS_MAX_THREADS": "1"}).output)
        print_row(name, seconds, target.stat().st_size / 1e6, seconds / ours.cpu_seconds)


def from_four_men_to_five(scratch: Path) -> None:
    print_head("Export from nothing", "Million rows", "Seconds", "ns a row", "Bytes a row", "Peak MB")
    for table, *flags in [["KRvKR"], ["KRBvKR"], ["KBPvK"], ["KBPvKP"], ["KRBvKR", "--columns", "dtm"]]:
        done = export(scratch / "out", THREADS, table, *flags)
        rows, size = done.json()["rows"], done.json()["bytes"]
        print_row(
            " ".join([table, *flags]),
            round(rows / 1e6),
            done.seconds,
            done.seconds * 1e9 / rows,
            size / rows,
            round(done.peak_megabytes),
        )
