"""`python -m endlab.cluster TABLE [--output DIR] [options] [flags of endlab solve or endlab export]`"""

import argparse
import logging
import os
import re
import sys
from pathlib import Path

from distributed import KilledWorker

from .connection import connect
from .errors import BAD_INPUT, FailedError, RefusedError, SchedulerError
from .exporting import Export, write
from .runner import Runner, Task
from .solving import solve_tables

INTERRUPTED = 130
USUAL_MEMORY = 4 << 30
LEAST_MEMORY = 64 << 20
UNITS = ["", "k", "m", "g", "t"]


def count(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return number


def size(text: str) -> int:
    """The bytes of a size, read as `endlab --memory` reads it: each unit is 1024 of the one before."""
    parts = re.fullmatch(r"([\d.]+)\s*([kmgt]?)i?b?", text.strip().lower())
    total = int(float(parts[1]) * 1024 ** UNITS.index(parts[2])) if parts else 0
    if total < LEAST_MEMORY:
        raise argparse.ArgumentTypeError(f"give a size of at least {LEAST_MEMORY >> 20}M, such as 500M or 8G")
    return total


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"python -m {__package__}",
        description="Solve a table on a Dask cluster, and count its rows or export them in parts.",
        epilog="Other flags, such as --columns and --where, go to `endlab`. Put them after the table.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("table", help="the table, such as KRBvKR")
    add("--output", "-o", type=Path, help="export to this folder, which every worker sees at this path")
    add("--scheduler", help="an existing cluster's address, such as tcp://HOST:8786 (default: start local workers)")
    add("--workers", type=count, default=2, help="local workers to start (default: %(default)s)")
    add("--parts", type=count, default=8, help="parts to write (default: %(default)s)")
    add("--threads", type=count, default=1, help="threads of each task (default: %(default)s)")
    add("--memory", type=size, help="the memory of each task (default: 4G, or what a table needs)")
    add("--retries", type=int, default=3, help="further tries of a task that fails (default: %(default)s)")
    add(
        "--endlab",
        default=os.environ.get("ENDLAB", "endlab"),
        help="the binary on the workers (default: $ENDLAB, or endlab)",
    )
    return parser


def work(options: argparse.Namespace, flags: list[str]) -> str:
    """Does all that was asked, and gives the text to print."""
    # A worker has a working folder of its own.
    endlab = os.path.abspath(options.endlab) if os.sep in options.endlab else options.endlab
    memory = options.memory or USUAL_MEMORY
    may_take_more_memory = options.memory is None
    # The driver adds this flag where it reads the answer, and endlab refuses it twice.
    question_flags = [flag for flag in flags if flag != "--json"]

    with connect(options.scheduler, options.workers, memory) as client:
        runner = Runner(client, endlab, options.threads, memory, options.retries)

        if options.output is None:
            question = ["solve", options.table, *question_flags]
            runner = solve_tables(runner, question, may_take_more_memory=may_take_more_memory)
            return runner.run(Task("counting", ["solve", options.table, *flags])).stdout.rstrip()

        export = Export(options.table, options.output.absolute(), question_flags, options.parts)
        runner = solve_tables(runner, export.question(), may_take_more_memory=may_take_more_memory)
        joined = write(runner, export)
        return f"{joined['rows']:,} rows, {len(joined['files'])} files, in {joined['path']}"


def main() -> int:
    options, flags = parser().parse_known_args()

    # Dask logs a traceback for each failure that it then raises, and those are reported below.
    logging.disable(logging.CRITICAL)
    try:
        print(work(options, flags))
    except RefusedError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except SchedulerError as error:
        print(f"{error}; finished tables and parts are kept: run the same command to go on", file=sys.stderr)
        return 1
    except (FailedError, KilledWorker, OSError, ValueError) as error:
        print(f"{error}\nFinished tables and parts are kept: run the same command to go on.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
