"""Limits on memory, and stray files in the checkout."""

import os
import resource
import shutil
import subprocess
import sys

import pytest

from harness import BINARY, ROOT, as_json, endlab

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce `ulimit -v`")


def within(megabytes):
    """Options that run a command as under `ulimit -v`."""
    limit = megabytes * 1_000_000
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit))}


@linux_only
@pytest.mark.parametrize("threads", [1, 64])
@pytest.mark.parametrize(
    "command",
    [
        ["probe", "8/8/8/2k5/8/8/1P6/1K6 w"],
        ["score", "KRvKN", "--rule", "dist(wk, bk) < 3", "--predicts", "white_wins", "--by", "file_of(wk)"],
    ],
    ids=["probe", "score"],
)
def test_two_gigabytes_of_address_space_are_enough(command, threads):
    assert as_json(*command, "--threads", threads, "--no-cache", **within(2000)) == as_json(*command)


@linux_only
def test_an_export_fits_in_two_gigabytes(tmp_path):
    endlab("export", "KRvKN", "--output", tmp_path, "--threads", 32, **within(2000))
    assert as_json("verify", tmp_path)["ok"]


@linux_only
@pytest.mark.parametrize("threads", [1, 4])
def test_running_out_of_memory_is_said_once_with_a_cure(threads):
    command = ["solve", "KRRvKRR", "--no-cache", "--threads", threads]
    message = endlab(*command, status=1, **within(400)).stderr
    assert message.count("out of memory") == 1
    assert "ulimit -v" in message


@linux_only
def test_threads_that_cannot_start_are_no_internal_error():
    message = endlab("solve", "KvK", "--threads", 1024, status=1, **within(600)).stderr
    assert "fewer --threads" in message


@linux_only
def test_a_container_whose_group_is_mounted_at_the_root_keeps_to_its_own_memory(tmp_path):
    group = tmp_path / "memory"
    group.mkdir()
    (group / "memory.limit_in_bytes").write_text(str(400 << 20))
    (group / "memory.usage_in_bytes").write_text("0")
    (group / "memory.stat").write_text("total_rss 0\n")

    # Only the command sees these files in place of the machine's control groups.
    container = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount --bind "$0" /sys/fs/cgroup && exec "$@"']
    if not shutil.which("unshare") or subprocess.run([*container, tmp_path, "true"], capture_output=True).returncode:
        pytest.skip("mounting is not permitted")

    environment = {name: value for name, value in os.environ.items() if name != "ENDLAB_MEMORY"}
    command = [*container, tmp_path, BINARY, "solve", "KRRvKRR", "--no-cache"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "300M is allowed" in done.stderr) == (2, True), done.stderr


def test_the_build_ignores_stray_files(tmp_path):
    script = tmp_path / "build-script"
    subprocess.run(["rustc", "--edition", "2024", ROOT / "crates/6-front/endlab/build.rs", "-o", script], check=True)

    sources = tmp_path / "crates/6-front/endlab/src"
    pipelines = tmp_path / "pipelines"
    sources.mkdir(parents=True)
    (pipelines / "old.toml").mkdir(parents=True)
    for path in [tmp_path / "Cargo.lock", sources / "main.rs", pipelines / "a.toml", pipelines / "a.csv"]:
        path.write_text("text")

    def build():
        environment = {**os.environ, "CARGO_MANIFEST_DIR": str(sources.parent), "OUT_DIR": str(tmp_path)}
        done = subprocess.run([script], env=environment, check=True, capture_output=True, text=True)
        return done.stdout, (tmp_path / "bundled.rs").read_text()

    clean = build()
    assert clean[1].count("include_str!") == 2

    for name in ["board.png", ".DS_Store", "._a.toml", "sheet.csv", "../crates/.DS_Store"]:
        (pipelines / name).write_bytes(b"\x89\xff\x00")
    for name in ["a.toml~", "#a.toml#", "old.toml/a.toml"]:
        (pipelines / name).write_text("a backup")
    for link in [pipelines / "gone.toml", pipelines / ".#a.toml", sources / "gone.rs"]:
        link.symlink_to("nowhere")
    assert build() == clean
