"""Writing Parquet, against DuckDB and Polars with the same rows in memory."""

import os
import shutil
from pathlib import Path

import duckdb
import polars

from benchmarks.measure import REPEATS, Run, endlab, fastest, print_head, print_row

THREADS = os.cpu_count() or 1


def export(folder: Path, table: str, *flags: str) -> Run:
    """The quickest of a few exports, each from nothing."""

    def once() -> Run:
        shutil.rmtree(folder, ignore_errors=True)
        return endlab("export", table, "--output", folder, "--no-cache", "--threads", THREADS, *flags)

    return min((once() for _ in range(REPEATS)), key=lambda run: run.seconds)


def against_duckdb_and_polars(scratch: Path) -> None:
    ours = export(scratch / "endlab", "KBPvK", "--columns", "dtm")
    files, theirs = f"{scratch}/endlab/data/KBPvK/*.parquet", scratch / "theirs.parquet"
    print_head(f"KBPvK with dtm, {THREADS} threads", "Seconds", "MB", "Ratio")
    print_row("endlab export, solving included", ours.seconds, ours.json()["bytes"] / 1e6, "")

    with duckdb.connect(config={"threads": THREADS}) as connection:
        connection.read_parquet(files).create("positions")
        seconds = fastest(
            lambda: connection.table("positions").write_parquet(str(theirs), compression="zstd", overwrite=True)
        )
    print_row("DuckDB COPY", seconds, theirs.stat().st_size / 1e6, seconds / ours.seconds)

    frame = polars.read_parquet(files)
    seconds = fastest(lambda: frame.write_parquet(theirs, compression="zstd"))
    print_row("Polars write_parquet", seconds, theirs.stat().st_size / 1e6, seconds / ours.seconds)


def from_four_men_to_five(scratch: Path) -> None:
    print_head("Export from nothing", "Million rows", "Seconds", "ns a row", "Bytes a row", "Peak MB")
    for table, *flags in [["KRvKR"], ["KRBvKR"], ["KBPvK"], ["KBPvKP"], ["KRBvKR", "--columns", "dtm"]]:
        run = export(scratch / "out", table, *flags)
        rows, size = run.json()["rows"], run.json()["bytes"]
        print_row(
            " ".join([table, *flags]),
            round(rows / 1e6),
            run.seconds,
            run.seconds * 1e9 / rows,
            size / rows,
            round(run.peak_megabytes),
        )
