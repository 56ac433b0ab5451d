"""endlab as people install it, far from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

import pytest

from harness import IS_SAMPLE, ROOT, contents

TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
# A sample of the tests, with some for each dependency.
WITH_LOWEST_VERSIONS = [
    ["tests/package", "-k", "test_streams or test_functions or labelled or progress or pickled"],
    ["tests/cluster", "-k", "least_memory or existing_cluster"],
]


def same_parquet(binary, folder, studies):
    folder.mkdir()
    subprocess.run([binary, "run", "kpk"], cwd=folder, check=True, env={"ENDLAB_CACHE": str(folder / "cache")})
    written = {path: data for path, data in contents(folder / "output").items() if path.endswith(".parquet")}
    assert len(written) > 8
    return all(data == (studies / path).read_bytes() for path, data in written.items())


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(["make", "dist", f"DIST={folder}"], cwd=ROOT, check=True)
    return folder


def newest_glibc(program):
    symbols = subprocess.check_output(["objdump", "--dynamic-syms", program], text=True)
    return max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", symbols))


def test_from_the_archive(tmp_path, studies, dist):
    [path] = dist.glob("*.tar.gz")
    with tarfile.open(path) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    [top] = (tmp_path / "unpacked").iterdir()
    assert all((top / name).is_file() for name in ["LICENSE", "README.md", "docs/cli.md", "completions/endlab.bash"])
    assert same_parquet(top / "endlab", tmp_path / "empty", studies)
    assert newest_glibc(top / "endlab") <= 28


def test_the_wheel_runs_with_an_old_glibc(tmp_path, dist):
    [wheel] = dist.glob("*-manylinux_2_28_*.whl")
    with zipfile.ZipFile(wheel) as files:
        assert newest_glibc(files.extract("endlab/_native.abi3.so", tmp_path)) <= 28


def check_package(tmp_path, studies, requirements, environment):
    """Installs it in a new environment, and runs the README's example and a study."""
    programs = tmp_path / "venv/bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    pins = ["--constraint", ROOT / "requirements/data.txt"]
    subprocess.run([programs / "pip", "install", "--quiet", *pins, *requirements], env=environment, check=True)

    [example] = re.findall(r"```python\n(import endlab\n.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    without_rust = {"ENDLAB_CACHE": str(tmp_path / "cache"), "PATH": str(programs)}
    printed = subprocess.check_output([programs / "python", "-c", example], cwd=tmp_path, env=without_rust)
    assert b"white_wins" in printed
    assert same_parquet(programs / "endlab", tmp_path / "empty", studies)


def test_from_the_wheel(tmp_path, studies, dist):
    [wheel] = dist.glob("*-abi3-*.whl")
    check_package(tmp_path, studies, [f"{wheel}[polars]"], {**os.environ, "PATH": ""})


def test_with_the_lowest_versions_that_the_wheel_allows(tmp_path, dist):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    bounds = sum(project["optional-dependencies"].values(), project["dependencies"])
    lowest = dict(bound.split(">=") for bound in bounds)

    # The tests' own libraries keep their usual versions.
    usual = [line.split("==") for name in ["data", "test"] for line in pins_of(name)]
    versions = {name: version for name, version in usual if name not in ["frictionless", "pyffish"]} | lowest

    [wheel] = dist.glob("*-abi3-*.whl")
    programs = tmp_path / "venv/bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    pins = [f"{name}=={version}" for name, version in versions.items()]
    subprocess.run([programs / "pip", "install", "--quiet", wheel, *pins], check=True)

    for tests in WITH_LOWEST_VERSIONS if IS_SAMPLE else [["tests/package", "-k", "not stubs"], ["tests/cluster"]]:
        subprocess.run([programs / "pytest", *tests], cwd=ROOT, check=True)


def pins_of(requirements):
    return [line for line in (ROOT / f"requirements/{requirements}.txt").read_text().splitlines() if "==" in line]


@pytest.fixture(scope="module")
def built_dependencies():
    """A target folder with copies of other people's crates as built. In the real one, cargo would replace endlab."""
    # /tmp may be held in memory, and this is over a gigabyte.
    with tempfile.TemporaryDirectory(dir=TARGET, prefix="install-") as name:
        for part in [".fingerprint", "build", "deps"]:
            shutil.copytree(
                TARGET / "release" / part, Path(name, "release", part), ignore=shutil.ignore_patterns("*endlab*")
            )
        yield name


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The address of a repository of its own, since the checkout may be shallow or hold changes."""
    source = tmp_path_factory.mktemp("source")
    for folder in ["crates", "pipelines", "python"]:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    for file in ["Cargo.toml", "Cargo.lock", "pyproject.toml", "README.md", "LICENSE"]:
        shutil.copy(ROOT / file, source)

    if IS_SAMPLE:
        # Optimising endlab's own crates takes most of the time, and what `make dist` built has been through it.
        manifest = source / "Cargo.toml"
        unoptimised = re.sub(r"(?m)^endlab\S*\.opt-level.*\n", "", manifest.read_text())
        manifest.write_text(f"{unoptimised}\n[profile.release]\nopt-level = 0\n")

    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for step in [["init"], ["add", "--all"], ["commit", "--message", "Snapshot"]]:
        subprocess.run([*git, *step], cwd=source, check=True)
    return source.as_uri()


def test_from_git_with_cargo(tmp_path, studies, repository, built_dependencies):
    command = ["cargo", "install", "--locked", "--git", repository, "--root", tmp_path]
    subprocess.run(command, cwd=tmp_path, check=True, env={**os.environ, "CARGO_TARGET_DIR": built_dependencies})
    assert same_parquet(tmp_path / "bin/endlab", tmp_path / "empty", studies)


def test_from_git_with_pip(tmp_path, studies, repository, built_dependencies):
    environment = {**os.environ, "CARGO_TARGET_DIR": built_dependencies}
    check_package(tmp_path, studies, [f"git+{repository}", "polars"], environment)
