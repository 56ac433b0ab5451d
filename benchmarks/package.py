"""The Python package: how soon it loads, probes and hands rows to Polars, and the memory of a function's score."""

import os
import sys
import time
from pathlib import Path

import chess
import chess.syzygy
import polars

from benchmarks.label import mixed_fens
from benchmarks.measure import REPEATS, endlab, fastest, print_head, print_row, run

TIMED_IMPORT = "import time; start = time.perf_counter(); import endlab; print(time.perf_counter() - start)"
SCORED_FUNCTION = """
import endlab
print(endlab.score("KRBvKR", lambda batch: batch["white_to_move"], predicts="white_wins").rows)
"""


PROBES = 20_000


def from_python(scratch: Path) -> None:
    compare_with_parquet(scratch)
    print()
    compare_probes(mixed_fens(scratch)[:PROBES])
    print()

    print_head("In a new interpreter", "Seconds", "Peak MB")
    imports = [run(sys.executable, "-c", TIMED_IMPORT) for _ in range(REPEATS)]
    print_row("import endlab", min(float(done.output) for done in imports), imports[0].peak_megabytes)

    scored = run(sys.executable, "-c", SCORED_FUNCTION)
    title = f"KRBvKR's {int(scored.output):,} rows through a function, from nothing"
    print_row(title, scored.seconds, scored.peak_megabytes)


def compare_probes(fens: list[str]) -> None:
    from endlab import configure, probe

    configure(threads=1, progress=False)
    ours = fastest(lambda: [probe(fen, outcome_only=True) for fen in fens], time.process_time)
    print_head("The outcome of one FEN", "CPU microseconds", "Ratio")
    print_row("endlab.probe", ours / len(fens) * 1e6, "")

    folder = Path(os.environ.get("ORACLES", ""), "syzygy")
    if not folder.is_dir():
        print_row("python-chess", "set ORACLES", "")
        return

    with chess.syzygy.open_tablebase(str(folder)) as syzygy:
        theirs = fastest(lambda: [syzygy.probe_wdl(chess.Board(fen)) for fen in fens], time.process_time)
    print_row("python-chess", theirs / len(fens) * 1e6, theirs / ours)


def compare_with_parquet(scratch: Path) -> None:
    # The other benchmarks run without the package.
    from endlab import configure, table

    endlab("export", "KBPvK", "--output", scratch)
    files = sorted(scratch.glob("data/KBPvK/*"), key=lambda path: int(path.stem.split("-")[1]))
    if not polars.DataFrame(table("KBPvK")).equals(polars.read_parquet(files)):
        raise SystemExit("the stream and the Parquet files have different rows")

    parquet_seconds = fastest(lambda: polars.read_parquet(files))
    print_head("KBPvK to a frame of Polars", "Seconds", "Ratio")
    print_row("From Parquet", parquet_seconds, "")

    for title, cache in [("From the stream, with no cache", False), ("From the stream, with the cache", True)]:
        configure(cache=cache)
        seconds = fastest(lambda: polars.DataFrame(table("KBPvK")))
        print_row(title, seconds, parquet_seconds / seconds)
