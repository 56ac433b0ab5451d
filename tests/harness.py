"""Running the release binary, and reading what it writes."""

import contextlib
import csv
import io
import json
import os
import subprocess
from pathlib import Path

import duckdb
import pyarrow.parquet

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("ENDLAB", str(ROOT / "target" / "release" / "endlab"))
# Whether the longest checks take a seeded sample of their cases.
IS_SAMPLE = bool(os.environ.get("SAMPLE"))
READER_THREADS = 2
DUCKDB_LIMITS = {"threads": READER_THREADS, "memory_limit": "1GB"}
# The textbook rule of the square.
SQUARE = "dist(bk, square(file_of(wp), 8)) - (NOT white_to_move)::INT > least(8 - rank_of(wp), 5)"


def endlab(*arguments, status=0, env=None, **options):
    command = [BINARY, *map(str, arguments)]
    environment = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=3000, **options)
    assert done.returncode == status, done.stderr + done.stdout[-2000:]
    assert "internal error" not in done.stderr
    return done


def as_json(*arguments, **options):
    return json.loads(endlab(*arguments, "--json", **options).stdout)


def refusal(*arguments, **options):
    """The message with which bad input is refused."""
    done = endlab(*arguments, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def matrix(score, count="rows"):
    return {(cell["verdict"], cell["outcome"]): cell[count] for cell in score["matrix"]}


@contextlib.contextmanager
def database(folder):
    """DuckDB, started in an output folder as its users start it."""
    with contextlib.chdir(folder), duckdb.connect(config=DUCKDB_LIMITS) as connection:
        connection.execute(Path("endlab.sql").read_text())
        yield connection


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_pipeline(folder, text, name="study"):
    path = folder / f"{name}.toml"
    path.write_text("format = 1\n" + text)
    return path


def published(folder):
    """What readers see: all but endlab's own notes."""
    return {path: data for path, data in contents(folder).items() if not path.startswith(".endlab")}


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def found(folder, *arguments):
    """The rows that `find` writes to a Parquet file."""
    path = folder / "found.parquet"
    path.unlink(missing_ok=True)
    endlab("find", *arguments, "--output", path)
    return pyarrow.parquet.read_table(path).to_pylist()
