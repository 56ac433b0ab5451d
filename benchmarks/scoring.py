"""Scoring a rule, against DuckDB on the exported Parquet."""

import contextlib
import os
from pathlib import Path

import duckdb

from benchmarks.measure import REPEATS, endlab, fastest, print_head, print_row

PROMO = "square(file_of(wp), 8)"
WALK = f"dist(bk, {PROMO}) + white_to_move::INT"
WRONG_BISHOP = f"file_of(wp) IN (1, 8) AND is_dark(wb) <> is_dark({PROMO})"
URI = f"{WALK} < dist(wk, {PROMO}) AND {WALK} < least(8 - rank_of(wp), 5) + (file_of(bk) = file_of(wp))::INT"


def against_duckdb(scratch: Path) -> None:
    endlab("export", "KBPvKP", "--where", WRONG_BISHOP, "--output", scratch)
    print_head("Uri's rule on KBPvKP, seconds", "endlab score", "DuckDB", "Ratio")
    for threads in sorted({1, os.cpu_count() or 1}):
        compare(scratch, threads)


def compare(folder: Path, threads: int) -> None:
    arguments = ["score", "KBPvKP", "--where", WRONG_BISHOP, "--rule", URI, "--predicts", "draw", "--threads", threads]
    with contextlib.chdir(folder), duckdb.connect(config={"threads": threads}) as connection:
        connection.execute(Path("endlab.sql").read_text())
        query = f"SELECT {URI}, outcome, count(*) FROM KBPvKP GROUP BY ALL"
        their_cells = set(connection.sql(query).fetchall())
        theirs = fastest(lambda: connection.sql(query).fetchall())
    if their_cells != {(c["verdict"], c["outcome"], c["rows"]) for c in endlab(*arguments).json()["matrix"]}:
        raise SystemExit("the two matrices differ")
    ours = min(endlab(*arguments).seconds for _ in range(REPEATS))
    print_row(f"Threads: {threads}", ours, theirs, theirs / ours)
