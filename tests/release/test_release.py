"""endlab as people install it, far from the checkout."""

import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest

from harness import IS_SAMPLE, ROOT, contents

TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")


def same_parquet(binary, folder, studies):
    folder.mkdir()
    subprocess.run([binary, "run", "kpk"], cwd=folder, check=True, env={"ENDLAB_CACHE": str(folder / "cache")})
    written = {path: data for path, data in contents(folder / "output").items() if path.endswith(".parquet")}
    assert len(written) > 8
    return all(data == (studies / path).read_bytes() for path, data in written.items())


def test_from_the_archive(tmp_path, studies):
    subprocess.run(["make", "dist", f"DIST={tmp_path}"], cwd=ROOT, check=True)
    [path] = tmp_path.glob("*.tar.gz")
    with tarfile.open(path) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    [top] = (tmp_path / "unpacked").iterdir()
    assert all((top / name).is_file() for name in ["LICENSE", "README.md", "docs/cli.md", "completions/endlab.bash"])
    assert same_parquet(top / "endlab", tmp_path / "empty", studies)


@pytest.fixture
def built_dependencies():
    """A target folder with copies of other people's crates as built. In the real one, cargo would replace endlab."""
    # /tmp may be held in memory, and this is over a gigabyte.
    with tempfile.TemporaryDirectory(dir=TARGET, prefix="install-") as name:
        for part in [".fingerprint", "build", "deps"]:
            shutil.copytree(
                TARGET / "release" / part, Path(name, "release", part), ignore=shutil.ignore_patterns("*endlab*")
            )
        yield name


def test_from_git(tmp_path, studies, built_dependencies):
    # A repository of its own, since the checkout may be shallow or hold changes.
    source = tmp_path / "source"
    for folder in ["crates", "pipelines"]:
        shutil.copytree(ROOT / folder, source / folder)
    for file in ["Cargo.toml", "Cargo.lock"]:
        shutil.copy(ROOT / file, source)

    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for step in [["init"], ["add", "--all"], ["commit", "--message", "Snapshot"]]:
        subprocess.run([*git, *step], cwd=source, check=True)

    command = ["cargo", "install", "--locked", "--git", source.as_uri(), "--root", tmp_path]
    if IS_SAMPLE:
        # Optimising endlab's own crates takes most of the time, and the archive's binary has been through it.
        command += ["--config", "profile.release.opt-level=0"]
    subprocess.run(command, cwd=tmp_path, check=True, env={**os.environ, "CARGO_TARGET_DIR": built_dependencies})
    assert same_parquet(tmp_path / "bin/endlab", tmp_path / "empty", studies)
