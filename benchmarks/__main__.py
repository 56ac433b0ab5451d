"""`python -m benchmarks [NAME]...` runs some benchmarks, or all."""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks import commands, engine, export, games, label, package, pawns, scoring, solver, traps

BENCHMARKS = {
    "solver": solver.against_syzygy,
    "threads": solver.on_two_threads,
    "score": scoring.against_duckdb,
    "games": games.against_python_chess,
    "label": label.against_syzygy_readers,
    "prover": pawns.against_another_prover,
    "settled": pawns.shares_settled,
    "engine": engine.against_the_engine_alone,
    "traps": traps.against_a_weak_engine,
    "export": export.against_duckdb_and_polars,
    "scale": export.from_four_men_to_five,
    "python": package.from_python,
    "commands": commands.of_every_kind,
}
# These take hours.
ONLY_BY_NAME = ["settled"]

if __name__ == "__main__":
    names = sys.argv[1:] or [name for name in BENCHMARKS if name not in ONLY_BY_NAME]
    if unknown := [name for name in names if name not in BENCHMARKS]:
        sys.exit(f"there is no benchmark {unknown[0]}; there are {', '.join(BENCHMARKS)}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ENDLAB_CACHE"] = str(Path(scratch) / "cache")
        for name in names:
            print(f"\n## {name}\n", flush=True)
            (Path(scratch) / name).mkdir()
            BENCHMARKS[name](Path(scratch) / name)
