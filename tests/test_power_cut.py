"""What a command has reported as written is on the disk: each file's bytes, and each name that leads to it."""

import pytest

from harness import endlab, write_pipeline
from preload import compiled

EXPORT = ["export", "king-race:5x5", "--name", "race", "--partition-by", "outcome,wk_file", "--output", "new/out"]
OTHER_EXPORT = ["export", "king-race:4x4", "--name", "race", "--output", "new/out"]
RUN = ["run", "study.toml", "--output", "new/out"]
STUDY = """
[[dataset]]
name = "rows"
table = "king-race:4x4"

[[rule]]
name = "found"
sql = "wk_rank > 9"
predicts = "white_wins"
search = { budget = 1 }
"""


@pytest.fixture(scope="module")
def sync_log(tmp_path_factory):
    return compiled("sync_log", tmp_path_factory)


def versions(folder):
    """Each path but those of the locks, with what tells a new file or folder from the one that was there."""
    paths = [path for path in folder.rglob("*") if path.name not in ["lock", ".turn"]]
    return {path: (path.stat().st_ino, path.is_file() and path.read_bytes()) for path in paths}


@pytest.mark.parametrize(
    ("setup", "command"),
    [
        pytest.param([], EXPORT, id="export"),
        pytest.param([OTHER_EXPORT], EXPORT, id="export over another"),
        pytest.param([], [*EXPORT, "--part", "1/1"], id="share"),
        pytest.param([OTHER_EXPORT], [*EXPORT, "--part", "1/1"], id="share that waits"),
        pytest.param([[*EXPORT, "--part", "1/1"]], [*EXPORT, "--join", 1], id="join"),
        pytest.param([], RUN, id="run"),
        pytest.param([RUN, EXPORT], ["remove", "race", "--output", "new/out"], id="remove"),
        pytest.param([], ["find", "KPvK", "--output", "found.csv"], id="find"),
        pytest.param([], ["label", "list.fen", "--output", "labelled.parquet"], id="label"),
        pytest.param([], ["init", "KPvK", "--output", "mine.toml"], id="init"),
        pytest.param([], ["rediscover", "study.toml", "--update"], id="rediscover"),
    ],
)
def test_all_that_a_command_wrote_is_synced(tmp_path, sync_log, setup, command):
    work, log = tmp_path / "work", tmp_path / "log"
    work.mkdir()
    write_pipeline(work, STUDY)
    (work / "list.fen").write_text("8/8/8/3k4/8/8/8/KR6 w\n")
    for earlier in setup:
        endlab(*earlier, cwd=work)
    before = versions(work)

    endlab(*command, cwd=work, env={"LD_PRELOAD": sync_log, "SYNC_LOG": log})

    synced = [line.split(" ", 3) for line in log.read_text().splitlines()]
    names = {(int(folder), int(inode), name) for kind, folder, inode, name in synced if kind == "name"}
    files = {(int(inode), int(size)): path for kind, inode, size, path in synced if kind == "file"}
    written = [path for path, version in versions(work).items() if before.get(path) != version]
    written_files = [path for path in written if path.is_file()]
    assert written_files

    for file in written_files:
        # The bytes are safe before the file gets the name at which readers look for it.
        path_when_synced = files[file.stat().st_ino, file.stat().st_size]
        assert path_when_synced != str(file) or ".endlab" in file.parts

        for path in set(written) & {file, *file.parents}:
            assert (path.parent.stat().st_ino, path.stat().st_ino, path.name) in names, path
