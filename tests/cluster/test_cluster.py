"""The Dask driver, on real worker processes on loopback."""

import argparse
import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from typing import NamedTuple

import psutil
import pytest

from endlab.cluster.__main__ import size
from harness import BINARY, ROOT, as_json, endlab, published

EXPORT = ["KBPvK", "--columns", "dtm,fen"]
SERVER = """import sys
from distributed import LocalCluster
sys.modules["endlab"] = None  # Neither the scheduler nor its workers can import the package.
if __name__ == "__main__":
    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": options}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        print(cluster.scheduler_address, flush=True)
        input()"""


class Scheduler(NamedTuple):
    process: subprocess.Popen
    address: str


@pytest.fixture
def scheduler(tmp_path):
    """A scheduler with two workers, started apart from the driver and far from its code."""
    (tmp_path / "serve.py").write_text(SERVER)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "serve.py"], cwd=tmp_path, **pipes) as process:
        address = process.stdout.readline().strip()
        workers = psutil.Process(process.pid).children(recursive=True)
        yield Scheduler(process, address)

        for started in [process, *workers]:
            with contextlib.suppress(psutil.NoSuchProcess):
                started.kill()


def written_at(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("data/**/*.parquet")}


def drive(*arguments, env=None):
    command = [sys.executable, "-m", "endlab.cluster", "--memory", "1GiB", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=ROOT, env={"ENDLAB": BINARY, **os.environ, **(env or {})}, **pipes)


def busy_worker(driver):
    """One of the driver's workers, and the part that it is running, which is held still."""
    for _ in range(6000):
        for part in psutil.Process(driver.pid).children(recursive=True):
            try:
                if "--part" in part.cmdline():
                    part.suspend()
                    time.sleep(0.1)
                    if part.status() == psutil.STATUS_STOPPED:
                        return part.parent(), part
            except psutil.Error:
                continue
        time.sleep(0.01)
    raise AssertionError("no part was started")


@pytest.fixture(scope="module")
def single_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("single")
    endlab("export", *EXPORT, "--output", folder)
    return published(folder)


@pytest.mark.parametrize("victims", [["worker"], ["worker", "part"], ["part"]])
def test_a_kill_on_the_way_changes_no_byte(tmp_path, single_run, victims):
    driver = drive(*EXPORT, "--output", tmp_path, "--parts", 6, "--workers", 2)
    assert "1 of 6 done" in driver.stderr.readline()
    worker, part = busy_worker(driver)
    sockets = worker.net_connections() + psutil.Process(driver.pid).net_connections()
    if "worker" in victims:
        worker.kill()
    # A part that outlives its worker runs on beside its replacement.
    part.send_signal(signal.SIGKILL if "part" in victims else signal.SIGCONT)
    log = driver.communicate(timeout=600)[1]
    assert driver.returncode == 0, log
    assert published(tmp_path) == single_run
    assert {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_an_existing_cluster_needs_none_of_our_python(tmp_path, single_run, scheduler):
    driver = drive(*EXPORT, "--output", tmp_path / "out", "--scheduler", scheduler.address)
    log = driver.communicate(timeout=600)[1]
    assert driver.returncode == 0, log
    assert published(tmp_path / "out") == single_run


def test_two_workers_solve_a_plan_in_order_and_count_as_one_process_does(tmp_path):
    question = ["KRPvKR", "--columns", "dtm", "--json"]
    shared = {"ENDLAB_CACHE": str(tmp_path / "cache")}
    plan = as_json("solve", *question[:-1], "--plan", env=shared)["tables"]

    driver = drive(*question, "--workers", 2, env=shared)
    printed, log = driver.communicate(timeout=600)
    order = [line.split()[-1] for line in log.splitlines() if " tables solved: " in line]
    assert sorted(order) == sorted(step["step"] for step in plan), log
    assert all(order.index(need) < order.index(step["step"]) for step in plan for need in step["needs"])

    spread = json.loads(printed)
    assert (spread["counts"], spread["solved"]) == (as_json("solve", *question[:-1])["counts"], [])


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_lost_scheduler_is_one_line_and_finished_parts_are_kept(tmp_path, single_run, scheduler, ending):
    export = [*EXPORT, "--output", tmp_path / "out", "--parts", 6]
    # The last part never finishes, or else the export could end before the scheduler does.
    wrapper = tmp_path / "endlab"
    stall = f'case "$*" in *6/6*) while [ -e "{wrapper}" ]; do sleep 0.1; done; exit 1 ;; esac'
    wrapper.write_text(f'#!/bin/sh\n{stall}\nexec "{BINARY}" "$@"\n')
    wrapper.chmod(0o755)

    driver = drive(*export, "--scheduler", scheduler.address, "--endlab", wrapper)
    assert "1 of 6 done" in driver.stderr.readline()
    scheduler.process.send_signal(ending)

    log = driver.communicate(timeout=600)[1]
    wrapper.unlink()
    [line] = [line for line in log.splitlines() if " done: " not in line]
    assert (driver.returncode, f"lost the scheduler at {scheduler.address}" in line) == (1, True), log

    finished = written_at(tmp_path / "out")
    log = drive(*export).communicate(timeout=600)[1]
    assert "kept from an earlier run" in log
    assert finished
    assert finished.items() <= written_at(tmp_path / "out").items()
    assert published(tmp_path / "out") == single_run


def test_a_join_that_outlives_its_scheduler_is_not_done_again(tmp_path, scheduler):
    wrapper = tmp_path / "endlab"
    then_lose_the_scheduler = f'case "$*" in *--join*) kill -9 {scheduler.process.pid} ;; esac'
    wrapper.write_text(f'#!/bin/sh\n"{BINARY}" "$@" || exit\n{then_lose_the_scheduler}\n')
    wrapper.chmod(0o755)

    export = ["KRvK", "--output", tmp_path / "out", "--parts", 2]
    log = drive(*export, "--scheduler", scheduler.address, "--endlab", wrapper).communicate(timeout=600)[1]
    assert "lost the scheduler" in log
    finished = written_at(tmp_path / "out")

    log = drive(*export).communicate(timeout=600)[1]
    assert log == "all 2 parts kept from an earlier run\n"
    assert written_at(tmp_path / "out") == finished
    endlab("verify", tmp_path / "out")


@pytest.mark.parametrize(
    "text", ["64M", "64 mb", "0.0625GiB", "65536k", "67108864", "63.9M", "64", "8X", "G", "1.2.3G"]
)
def test_a_size_is_read_as_endlab_reads_it(text):
    by_endlab = subprocess.run([BINARY, "columns", "KPvK", "--memory", text], capture_output=True)
    if by_endlab.returncode == 0:
        assert size(text) == 64 << 20
    else:
        with pytest.raises((argparse.ArgumentTypeError, ValueError)):
            size(text)


def test_the_least_memory_is_enough_for_a_small_table():
    driver = drive("KPvK", "--memory", "64M", "--workers", 1, "--json")
    printed, log = driver.communicate(timeout=600)
    assert driver.returncode == 0, log
    assert json.loads(printed)["counts"] == as_json("solve", "KPvK")["counts"]


@pytest.mark.parametrize(
    ("flags", "message"), [(["--columns", "dtx"], "no column `dtx`"), (["--endlab", "./none"], "cannot run")]
)
def test_bad_input_is_passed_on(tmp_path, flags, message):
    driver = drive("KPvK", "--output", tmp_path, *flags)
    log = driver.communicate(timeout=600)[1]
    assert (driver.returncode, message in log, "Traceback" in log) == (2, True, False), log
