"""An output folder changes whole or not at all: on a full disk, after a kill, and when something is removed."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BINARY, IS_SAMPLE, as_json, contents, endlab, published, refusal, write_pipeline
from preload import compiled

RULE = '[[rule]]\nname = "near"\nsql = "wk_rank > 2"\npredicts = "white_wins"\n'
CLAIM = '[[claim]]\nstatement = "Kings exist."\nholds = "wk_file > 0"\n'
EXPORT = ["export", "king-race:5x5", "--name", "race", "--feature", "half=wk_file // 3", "--partition-by", "half"]
# Every disturbed run is checked, and every so many are also run again.
RERUN_EVERY = 5
CALLS_APART = 3 if IS_SAMPLE else 1
OTHER_EXPORT = ["export", "king-race:4x4", "--name", "race"]


def dataset(name, board="4x5"):
    return f'[[dataset]]\nname = "{name}"\ntable = "king-race:{board}"\n'


def study(folder, text, name="study"):
    """The command that runs a pipeline. Each has a folder of its own, so that several may share a name."""
    return ["run", write_pipeline(Path(tempfile.mkdtemp(dir=folder)), text, name)]


def fill(output, *commands):
    for command in commands:
        endlab(*command, "--output", output)
    return output


def seen(folder):
    """What readers see, empty folders too."""
    return published(folder), {
        path.relative_to(folder) for path in folder.rglob("*") if path.is_dir() and ".endlab" not in path.parts
    }


@pytest.fixture(
    params=["first run", "rerun", "export", "share", "join", "join over a dataset", "remove", "remove shares"]
)
def case(request, tmp_path):
    """The commands that set a folder up, and the one that is disturbed."""
    old = study(tmp_path, dataset("kept") + dataset("dropped") + CLAIM)
    new = study(tmp_path, dataset("kept", "5x5") + dataset("added") + RULE)
    share, join = [*EXPORT, "--part", "1/1"], [*EXPORT, "--join", 1]
    return {
        "first run": ([], new),
        "rerun": ([old], new),
        "export": ([OTHER_EXPORT], EXPORT),
        "share": ([OTHER_EXPORT[:2]], share),
        "join": ([share], join),
        "join over a dataset": ([OTHER_EXPORT, share], join),
        "remove": ([old, EXPORT, OTHER_EXPORT[:2]], ["remove", "study", "race"]),
        "remove shares": ([share], ["remove", "race"]),
    }[request.param]


@pytest.fixture(scope="module")
def faulty_disk(tmp_path_factory):
    return compiled("faulty_disk", tmp_path_factory)


def disturbed_runs(library, fault, command, start, output):
    """Runs a command on copies of `start`, with a fault at each of its calls in turn."""
    mark = output.with_name("reached")
    for call in itertools.count(1, CALLS_APART):
        shutil.rmtree(output, ignore_errors=True)
        mark.unlink(missing_ok=True)
        if start.exists():
            shutil.copytree(start, output)

        faults = {"LD_PRELOAD": str(library), "FAULT": fault, "FAULT_AT": str(call), "FAULT_MARK": str(mark)}
        arguments = [BINARY, *map(str, command), "--output", output, "--threads", "1"]
        done = subprocess.run(arguments, env=os.environ | faults, capture_output=True, text=True)
        if not mark.exists():
            assert (done.returncode, call > 3) == (0, True), done.stderr
            return
        yield done


def before_and_after(tmp_path, case):
    setup, command = case
    before = fill(tmp_path / "before", *setup)
    return before, fill(tmp_path / "after", *setup, command)


@pytest.mark.parametrize("fault", ["once", "full"])
def test_a_full_disk_at_any_call_leaves_the_old_folder_or_the_new(tmp_path, faulty_disk, case, fault):
    before, after = before_and_after(tmp_path, case)
    command, output = case[1], tmp_path / "out"

    for number, done in enumerate(disturbed_runs(faulty_disk, fault, command, before, output)):
        if output.exists():
            assert as_json("verify", output)["interrupted"] is False
        if done.returncode == 0:
            assert seen(output) == seen(after)
            continue

        assert (done.returncode, "No space left" in done.stderr) == (1, True), done.stderr
        if "--part" not in command:
            assert seen(output) == seen(before)
        if number % RERUN_EVERY == 0:
            assert contents(fill(output, command)) == contents(after)


def test_the_next_command_undoes_a_change_that_was_killed(tmp_path, faulty_disk, case):
    before, after = before_and_after(tmp_path, case)
    command, output = case[1], tmp_path / "out"

    for number, done in enumerate(disturbed_runs(faulty_disk, "kill", command, before, output)):
        assert done.returncode == -signal.SIGKILL
        if "--part" not in command and published(output) not in [published(before), published(after)]:
            assert as_json("verify", output, status=1 if published(output) else 0)["interrupted"]
            # Even a command that is refused.
            assert "undoing" in refusal("remove", "nothing", "--output", output)
            assert seen(output) == seen(before)

        is_removed = command[0] == "remove" and published(output) == published(after)
        if number % RERUN_EVERY == 0 and not is_removed:
            assert published(fill(output, command)) == published(after)
            assert as_json("verify", output)["ok"]


def test_an_undoing_that_is_killed_is_taken_up_again(tmp_path, faulty_disk):
    before = fill(tmp_path / "before", study(tmp_path, dataset("kept") + dataset("dropped") + CLAIM))
    command = study(tmp_path, dataset("kept", "5x5") + dataset("added") + RULE)
    half_made, output = tmp_path / "half made", tmp_path / "out"

    for _ in disturbed_runs(faulty_disk, "kill", command, before, output):
        shutil.rmtree(half_made, ignore_errors=True)
        output.rename(half_made)
    assert "interrupted" in endlab("verify", half_made, status=1).stdout

    for _ in disturbed_runs(faulty_disk, "kill", ["remove", "study"], half_made, output):
        refusal("remove", "nothing", "--output", output)
        assert seen(output) == seen(before)

    mine = half_made / "data/added/notes.txt"
    mine.write_text("mine")
    assert "notes.txt is in the way" in endlab(*command, "--output", half_made, status=1).stderr
    assert mine.read_text() == "mine"


def on_small_disk(disk, options, script, *arguments):
    """Runs a shell script that alone sees a file system of its own at `disk`."""
    disk.mkdir(exist_ok=True)
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    setup = f'mount -t tmpfs -o {options} tmpfs "$0"'
    if not shutil.which("unshare") or subprocess.run([*mount, setup, disk], capture_output=True).returncode != 0:
        pytest.skip("mounting is not permitted")
    return subprocess.run([*mount, f"{setup} && {script}", disk, *map(str, arguments)], capture_output=True, text=True)


@pytest.mark.parametrize("scarce", ["bytes", "files"])
def test_a_disk_that_is_really_full(tmp_path, scarce):
    before = fill(tmp_path / "before", study(tmp_path, dataset("kept") + dataset("dropped") + CLAIM))
    command = study(tmp_path, dataset("kept", "5x5") + dataset("added") + RULE)
    disk, output = tmp_path / "disk", tmp_path / "out"
    script = 'cp -r "$1" "$0/out" || exit 99; out=$2; shift 2; "$@" -o "$0/out"; s=$?; cp -r "$0/out" "$out"; exit $s'

    failures = 0
    for room in itertools.count(10):
        shutil.rmtree(output, ignore_errors=True)
        options = f"size={4 * room}k" if scarce == "bytes" else f"nr_inodes={room}"
        done = on_small_disk(disk, options, script, before, output, BINARY, *command)
        if done.returncode == 99:
            continue

        assert as_json("verify", output)["ok"]
        if done.returncode == 0:
            break
        assert "No space left" in done.stderr
        assert seen(output) == seen(before)
        failures += 1
    assert failures > 10


@pytest.mark.parametrize("subfolder", ["data", "reports", "cards", "site/reports"])
def test_a_subfolder_on_another_disk_is_refused_before_any_solving(tmp_path, subfolder):
    link = tmp_path / "out" / subfolder
    link.parent.mkdir(parents=True)
    link.symlink_to(tmp_path / "disk")
    command = study(tmp_path, dataset("rows"))

    done = on_small_disk(tmp_path / "disk", "size=1m", '"$@"', BINARY, *command, "--output", tmp_path / "out")
    assert (done.returncode, f"{link} is on another disk" in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "out/.endlab/work").exists()


@pytest.mark.parametrize("subfolder", ["", "data", "reports", "summaries/study", "site", ".endlab"])
def test_a_link_is_followed_and_a_dangling_one_is_named(tmp_path, subfolder):
    output, target = tmp_path / "out", tmp_path / "elsewhere"
    link = output / subfolder
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target)
    command = study(tmp_path, dataset("rows") + RULE)

    assert f"{link} is a link to {target}, which is not there" in refusal(*command, "--output", output)
    assert not (output / ".endlab/work").exists()

    target.mkdir()
    fill(output, command, study(tmp_path, dataset("rows", "5x5") + RULE))
    assert (as_json("verify", output)["ok"], bool(contents(target))) == (True, True)
    (output / "data/stray").touch()
    assert as_json("verify", output, status=1)["extra"] == ["data/stray"]

    (output / "data/stray").unlink()
    fill(output, ["remove", "study"])
    assert link.is_symlink()


def test_names_that_clash_are_refused_before_any_solving(tmp_path):
    output = tmp_path / "out"
    first, twin = study(tmp_path, dataset("one"), "s"), study(tmp_path, dataset("two"), "S")
    rival = study(tmp_path, dataset("One"), "rival")

    assert "letter case" in refusal(*first, twin[1], "--output", output)
    assert "already has a dataset `one`" in refusal(*first, rival[1], "--output", output)
    assert published(output) == {}

    fill(output, first)
    for command in [twin, rival, [*OTHER_EXPORT[:3], "one"]]:
        assert f"endlab remove s --output {output}" in refusal(*command, "--output", output)
    fill(output, ["remove", "s"], twin, rival)


def test_a_dataset_may_pass_from_one_study_to_the_next_in_one_run(tmp_path):
    output = fill(tmp_path / "out", study(tmp_path, dataset("one"), "a"))
    fill(output, [*study(tmp_path, dataset("two"), "a"), study(tmp_path, dataset("one"), "b")[1]])
    assert json.loads((output / "manifest.json").read_text())["datasets"]["one"]["study"] == "b"


@pytest.mark.parametrize("command", [["export", "KPvK"], ["run", "kpk"], ["init", "KPvK"], ["remove", "kpk"]])
def test_a_dash_is_no_path(tmp_path, command):
    assert "standard output" in refusal(*command, "--output", "-", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_remove_leaves_the_folder_as_if_they_had_never_been(tmp_path):
    other = study(tmp_path, dataset("others"), "other")
    output = fill(tmp_path / "output", other, study(tmp_path, dataset("a") + dataset("b") + RULE), EXPORT)
    manifest = json.loads((output / "manifest.json").read_text())

    assert as_json("remove", "study", "race", "study", cwd=tmp_path)["removed"] == [
        {"name": "study", "kind": "study", "files": len(manifest["studies"]["study"]["files"]) + 2},
        {"name": "race", "kind": "export", "files": 2},
    ]
    clean = fill(tmp_path / "clean", other)
    assert (contents(output), seen(output)) == (contents(clean), seen(clean))

    assert "removed the study other" in endlab("remove", "other", cwd=tmp_path).stdout
    assert sorted(published(output)) == ["datapackage.json", "endlab.sql", "manifest.json"]
    assert as_json("verify", output)["ok"]


def test_remove_explains_a_wrong_name_and_then_removes_nothing(tmp_path):
    output = fill(tmp_path / "out", study(tmp_path, dataset("rows"), "race"), EXPORT, OTHER_EXPORT[:2])
    before = contents(output)

    assert "near names: race" in refusal("remove", "king-race_4x4", "rase", "--output", output)
    assert "endlab remove race" in refusal("remove", "rows", "--output", output)
    assert "--study or --export" in refusal("remove", "race", "--output", output)
    assert "has no manifest" in refusal("remove", "race", "--output", tmp_path / "nowhere")
    assert (contents(output), (tmp_path / "nowhere").exists()) == (before, False)

    fill(output, ["remove", "race", "--export"])
    assert sorted(path.name for path in (output / "data").iterdir()) == ["king-race_4x4", "rows"]


def test_an_edited_report_is_kept_when_its_study_runs_again(tmp_path):
    command = study(tmp_path, dataset("rows") + RULE)
    output = fill(tmp_path / "out", command)
    before = published(output)
    (output / "reports/study.md").write_text("my notes")

    assert ".endlab/edited" in endlab(*command, "--output", output).stderr
    assert (output / ".endlab/edited/reports/study.md").read_text() == "my notes"
    assert published(output) == before


def test_a_dataset_is_replaced_after_version_control_has_brought_another_manifest(tmp_path):
    theirs = fill(tmp_path / "theirs", study(tmp_path, dataset("rows", "5x5")))
    output = fill(tmp_path / "out", study(tmp_path, dataset("rows")))
    shutil.copy(theirs / "manifest.json", output)

    fill(output, study(tmp_path, dataset("rows", "5x5")))
    assert published(output) == published(theirs)


def test_remove_spares_the_users_files(tmp_path):
    output = fill(tmp_path / "out", study(tmp_path, dataset("rows") + RULE))
    for path in ["data/rows/mine", "summaries/study/mine"]:
        (output / path).write_text("mine")
    before = published(output)

    assert "data/rows/mine is in the way" in endlab("remove", "study", "--output", output, status=1).stderr
    assert published(output) == before

    (output / "data/rows/mine").unlink()
    assert as_json("verify", fill(output, ["remove", "study"]), status=1)["extra"] == ["summaries/study/mine"]


@pytest.mark.parametrize("setup", [[], [OTHER_EXPORT]], ids=["shown", "staged"])
def test_remove_takes_shares_that_were_never_joined(tmp_path, setup):
    output = fill(tmp_path / "out", *setup, [*EXPORT, "--part", "1/2"])
    assert len(as_json("verify", output)["unjoined"]) == (0 if setup else 2)

    fill(output, ["remove", "race"])
    assert [path for path in contents(output) if "race" in path or "journal" in path] == []
    assert "1/2" in endlab(*EXPORT, "--join", 2, "--output", output, status=1).stderr


def test_remove_takes_a_study_that_never_finished(tmp_path):
    output = tmp_path / "out"
    (output / "reports").mkdir(parents=True)
    (output / "reports/study.md").write_text("mine")
    endlab(*study(tmp_path, dataset("rows")), "--output", output, status=1)

    assert as_json("remove", "study", "--output", output)["removed"] == [{"name": "study", "kind": "study", "files": 0}]
    assert sorted(contents(output)) == [".endlab/lock", "reports/study.md"]
