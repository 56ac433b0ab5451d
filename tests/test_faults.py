"""Exports that are split, killed, crowded or short of room."""

import concurrent.futures
import json
import os
import pty
import random
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import duckdb
import pyarrow.dataset
import pytest

from benchmarks import measure
from harness import BINARY, as_json, contents, endlab, published

OLD = ["export", "KBPvK", "--feature", "pawn_rank=rank_of(wp)", "--partition-by", "pawn_rank"]
NEW = ["export", "KBPvK", "--columns", "dtm"]


def start(*arguments, **options):
    return subprocess.Popen(
        [BINARY, *map(str, arguments)], **{"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **options}
    )


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """The folders of undisturbed runs."""
    folders = {name: tmp_path_factory.mktemp(name) for name in ["old", "new"]}
    endlab(*OLD, "--output", folders["old"])
    endlab(*NEW, "--output", folders["new"])
    return folders


def test_parts_join_to_the_bytes_of_a_whole_run(tmp_path, clean):
    for part in [3, 1]:
        endlab(*NEW, "--output", tmp_path, "--part", f"{part}/3", "--no-cache")
    assert "2/3" in endlab(*NEW, "--output", tmp_path, "--join", 3, status=1).stderr
    assert not (tmp_path / "manifest.json").exists()
    endlab(*NEW, "--output", tmp_path, "--part", "2/3", "--threads", 1)
    for _ in range(2):
        endlab(*NEW, "--output", tmp_path, "--join", 3)
        assert contents(tmp_path) == contents(clean["new"])
    endlab(*OLD, "--output", tmp_path, "--join", 3, status=1)


def test_fifty_kills_leave_one_whole_dataset_and_a_rerun_ends_clean(tmp_path, clean):
    wholes = [contents(folder / "data") for folder in clean.values()]
    moments, kills, span = random.Random(1), 0, 0.5
    while kills < 50:
        # Each round replaces the old dataset anew, so that kills land in the swap too.
        shutil.rmtree(tmp_path)
        shutil.copytree(clean["old"], tmp_path)
        while True:
            run = start(*NEW, "--output", tmp_path)
            time.sleep(moments.random() * span)
            run.kill()
            run.communicate()
            assert contents(tmp_path / "data") in wholes
            json.loads((tmp_path / "manifest.json").read_text())
            # The span follows the machine's speed, so that about one run in four ends by itself.
            span *= 0.7 if run.returncode == 0 else 1.13
            if run.returncode != -signal.SIGKILL:
                break
            kills += 1
        assert run.returncode == 0
        assert contents(tmp_path) == contents(clean["new"])


def test_a_rerun_redoes_only_unfinished_files(tmp_path, clean):
    finished = as_json(*NEW, "--output", tmp_path, "--part", "1/2")["files"]
    before = [(tmp_path / file["path"]).stat().st_ino for file in finished]
    assert "resuming" in endlab(*NEW, "--output", tmp_path).stderr
    assert [(tmp_path / file["path"]).stat().st_ino for file in finished] == before
    assert contents(tmp_path) == contents(clean["new"])


@pytest.mark.parametrize("room", [0, 1000, 300_000])
def test_after_a_full_disk_a_rerun_ends_clean(tmp_path, clean, room):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    shutil.copytree(clean["old"], tmp_path / "out")
    options = {"env": {"ENDLAB_CACHE": tmp_path / "cache"}, "restore_signals": False}
    assert (
        "cannot write" in endlab(*NEW, "--output", tmp_path / "out", status=1, preexec_fn=limit_files, **options).stderr
    )
    assert published(tmp_path / "out") == published(clean["old"])
    endlab(*NEW, "--output", tmp_path / "out", **options)
    assert contents(tmp_path / "out") == contents(clean["new"])


def test_runs_on_one_folder_take_turns(tmp_path, clean):
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda command: endlab(*command, "--output", tmp_path), [OLD, NEW, OLD, NEW]))
    assert contents(tmp_path) in [contents(folder) for folder in clean.values()]


@pytest.mark.parametrize("partitions", [[], ["--partition-by", "outcome"]], ids=["whole", "partitioned"])
def test_a_reader_that_an_export_overtakes_gets_no_row_of_the_new_version(tmp_path, partitions):
    def export(version):
        endlab("export", "KBPvK", "--feature", f"version=wk - wk + {version}", *partitions, "--output", tmp_path)

    export(1)
    files = list(pyarrow.dataset.dataset(tmp_path / "data/KBPvK").get_fragments())
    assert len(files) > 1

    # An export of the same bytes disturbs no reader.
    export(1)
    assert all(file.head(1)["version"].to_pylist() == [1] for file in files)

    export(2)
    for file in files:
        with pytest.raises(FileNotFoundError):
            file.head(1)


def test_a_read_only_folder_is_named():
    # Root may write anywhere, and other users cannot reach pytest's folders, nor perhaps the binary.
    with tempfile.TemporaryDirectory() as name:
        binary = shutil.copy(BINARY, name)
        Path(name).chmod(0o555)
        command = [binary, "export", "KPvK", "--no-cache", "--output", name]
        done = subprocess.run(command, capture_output=True, text=True, user=65534 if os.geteuid() == 0 else None)
    assert (done.returncode, f"cannot write in {name}" in done.stderr) == (1, True), done.stderr


def test_ctrl_c_on_a_terminal_ends_at_once_and_loses_nothing(tmp_path, clean):
    terminal, far_end = pty.openpty()
    options = {
        "stderr": far_end,
        "env": {**os.environ, "TERM": "xterm"},
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    }
    run, shown = start(*NEW, "--output", tmp_path, "--no-cache", "--threads", 1, **options), b""
    os.close(far_end)
    while b"writing KBPvK" not in shown:
        shown += os.read(terminal, 4096)
    run.send_signal(signal.SIGINT)
    assert run.wait() == -signal.SIGINT
    os.close(terminal)
    assert not (tmp_path / "data").exists()
    endlab(*NEW, "--output", tmp_path)
    assert contents(tmp_path) == contents(clean["new"])


@pytest.mark.parametrize(
    "command", [["macros"], ["columns", "KPvK"], ["solve", "KPvK", "--json"], ["completions", "bash"], ["--help"]]
)
def test_a_closed_pipe_is_no_error(command):
    reader, writer = os.pipe()
    os.close(reader)
    run = start(*command, stdout=writer)
    os.close(writer)
    assert (run.communicate()[1], run.returncode) == (b"", 0)


def test_five_men_export_within_two_gibibytes(tmp_path):
    export = measure.run(BINARY, "export", "KRBvKR", "--output", tmp_path, "--threads", 2)
    assert "million rows in about" in export.messages
    assert export.peak_megabytes < 2048

    counts = duckdb.sql(f"SELECT white_to_move, outcome, count(*) FROM '{tmp_path}/data/KRBvKR/*.parquet' GROUP BY ALL")
    assert set(counts.fetchall()) == {tuple(count.values()) for count in as_json("solve", "KRBvKR")["counts"]}
