"""`python -m cluster TABLE --output DIR [options] [flags of endlab export]`"""

import argparse
import logging
import os
import sys
from pathlib import Path

from dask.utils import parse_bytes
from distributed import KilledWorker

from cluster.driver import BAD_INPUT, Export, FailedError, RefusedError, SchedulerError, connect, run

INTERRUPTED = 130


def count(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return number


def size(text: str) -> int:
    return count(str(parse_bytes(text)))


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m cluster",
        description="Export a table in parts on a Dask cluster.",
        epilog="Other flags, such as --columns and --where, go to `endlab export`. Put them after the table.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("table", help="the table, such as KRBvKR")
    add("--output", "-o", type=Path, required=True, help="a folder that every worker sees at this path")
    add("--scheduler", help="an existing cluster's address, such as tcp://HOST:8786 (default: start local workers)")
    add("--workers", type=count, default=2, help="local workers to start (default: %(default)s)")
    add("--parts", type=count, default=8, help="parts to write (default: %(default)s)")
    add("--threads", type=count, default=1, help="threads of each part (default: %(default)s)")
    add("--memory", type=size, default="4GiB", help="the memory that a part books (default: %(default)s)")
    add("--retries", type=int, default=3, help="further tries of a part that fails (default: %(default)s)")
    add(
        "--endlab",
        default=os.environ.get("ENDLAB", "endlab"),
        help="the binary on the workers (default: $ENDLAB, or endlab)",
    )
    return parser


def main() -> int:
    options, flags = parser().parse_known_args()
    # A worker has a working folder of its own.
    endlab = os.path.abspath(options.endlab) if os.sep in options.endlab else options.endlab
    sizes = options.parts, options.threads, options.memory, options.retries
    export = Export(endlab, options.table, options.output.absolute(), flags, *sizes)

    # Dask logs a traceback for each failure that it then raises, and those are reported below.
    logging.disable(logging.CRITICAL)
    try:
        with connect(options.scheduler, options.workers, options.memory) as client:
            joined = run(client, export)
    except RefusedError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except SchedulerError as error:
        print(f"{error}; finished parts are kept: run the same command to go on", file=sys.stderr)
        return 1
    except (FailedError, KilledWorker, OSError, ValueError) as error:
        print(f"{error}\nFinished parts are kept: run the same command to go on.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    print(f"{joined['rows']:,} rows, {len(joined['files'])} files, in {joined['path']}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
