"""The cache of solved tables."""

import bisect
import collections
import concurrent.futures
import fcntl
import itertools
import json
import resource
import shutil
import subprocess
import time

import pytest

from harness import BINARY, as_json, contents, csv_rows, endlab
from preload import compiled


@pytest.fixture(scope="module")
def faulty_cache(tmp_path_factory):
    return compiled("faulty_cache", tmp_path_factory)


def solved(table, cache, **options):
    done = endlab("solve", table, "--columns", "dtz", "--json", env={"ENDLAB_CACHE": cache, **options})
    result = json.loads(done.stdout)
    return result["counts"], [entry["table"] for entry in result["solved"]], done.stderr


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: data[:99] + b"?!" + data[101:]])
def test_a_damaged_entry_is_solved_again_with_a_warning(tmp_path, damage):
    counts, _, _ = solved("KRvKN", tmp_path)
    assert solved("KRvKN", tmp_path) == (counts, [], "")
    (pack,) = tmp_path.glob("*/KRvKN.*")
    pack.write_bytes(damage(pack.read_bytes()))
    again, tables, warnings = solved("KRvKN", tmp_path)
    assert (again, tables, "damaged" in warnings) == (counts, ["KRvKN"], True)


def test_two_processes_share_a_cache_within_its_limit(tmp_path):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: solved("KRvKP", tmp_path, ENDLAB_CACHE_LIMIT="1M"), range(4)))
    assert all((counts, warnings) == (runs[0][0], "") for counts, _, warnings in runs)
    assert as_json("cache", env={"ENDLAB_CACHE": tmp_path})["bytes"] <= 1 << 20

    # Between them, they may have evicted everything.
    solved("KRvK", tmp_path)
    (tmp_path / "v2" / "mine.txt").write_text("mine")
    endlab("cache", "clear", env={"ENDLAB_CACHE": tmp_path})
    assert [path.name for path in tmp_path.glob("*/*")] == ["mine.txt"]


def test_a_probe_notices_damage_in_the_block_that_it_reads(tmp_path):
    fen, cache = "8/8/8/3k4/8/8/8/KR6 w", {"ENDLAB_CACHE": tmp_path}
    expected = as_json("probe", fen, env=cache)
    (pack,) = tmp_path.glob("*/KRvK.dtm.*")
    data = pack.read_bytes()
    pack.write_bytes(bytes(byte ^ 1 for byte in data[:-48]) + data[-48:])

    done = endlab("probe", fen, "--json", env=cache)
    assert (json.loads(done.stdout), done.stderr.count("damaged")) == (expected, 1)


def test_a_table_and_its_colour_swapped_twin_are_solved_once(tmp_path):
    counts, _, _ = solved("KRvKP", tmp_path)
    swapped, tables, _ = solved("KPvKR", tmp_path)

    assert tables == []
    assert sorted(count["rows"] for count in swapped) == sorted(count["rows"] for count in counts)


def test_a_question_larger_than_the_limit_solves_each_table_once(tmp_path):
    _, tables, _ = solved("KPvKP", tmp_path, ENDLAB_CACHE_LIMIT="1k")

    assert len(tables) == len(set(tables)) > 20
    assert as_json("cache", env={"ENDLAB_CACHE": tmp_path})["bytes"] <= 1024


def test_a_solve_that_is_killed_goes_on_from_its_finished_slices(tmp_path):
    question = ["solve", "KBPvKN", "--columns", "dtm", "--memory", "300M"]
    cache = {"ENDLAB_CACHE": str(tmp_path)}
    all_slices = as_json(*question, "--plan", env=cache)["tables"][-1]["slices"]

    with subprocess.Popen([BINARY, *question, "--threads", "1"], env=cache) as process:
        while not any(tmp_path.glob("*/KBPvKN.*.pack")):
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()

    (left,) = as_json(*question, "--plan", env=cache)["tables"][-1:]
    assert 0 < left["slices"] < all_slices
    assert as_json(*question, env=cache)["counts"] == as_json(*question)["counts"]


def test_many_single_probes_leave_few_packs(tmp_path):
    # Each pair of squares is another slice, and those of the further pawns are solved first.
    ranks = itertools.product(range(1, 4), range(6, 3, -1))
    fens = []
    for (white_rank, black_rank), white_file, black_file in itertools.product(ranks, range(4), [5, 7]):
        rows = ["7k", *["8"] * 6, "K7"]
        rows[white_rank] = f"{white_file + 1}P{6 - white_file}"
        rows[black_rank] = f"{black_file}p{7 - black_file or ''}"
        fens.append("/".join(rows) + " w")
    cache = {"ENDLAB_CACHE": tmp_path / "cache"}
    outcomes = [as_json("probe", fen, "--outcome", env=cache)["outcome"] for fen in fens]

    packs = collections.Counter(path.name.split(".")[0] for path in tmp_path.glob("cache/*/*.pack"))
    assert max(packs.values()) <= 5

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

    (tmp_path / "list.fen").write_text("\n".join(fens))
    done = endlab("label", tmp_path / "list.fen", "--columns", "outcome", env=cache, preexec_fn=few_files)
    assert [row["outcome"] for row in csv_rows(done.stdout)] == outcomes
    assert "cache" not in done.stderr


@pytest.mark.parametrize(("locks", "left"), [("nfs", {"KRvK"}), ("none", {"KRvK", "KQvK", "KvK"})])
def test_only_a_pack_that_is_known_to_be_unused_is_evicted(tmp_path, faulty_cache, locks, left):
    for table in ["KRvK", "KQvK"]:
        endlab("solve", table, env={"ENDLAB_CACHE": tmp_path})
    (in_use,) = tmp_path.glob("*/KRvK.*")

    with in_use.open() as reader:
        fcntl.flock(reader, fcntl.LOCK_SH)
        faults = {"LD_PRELOAD": faulty_cache, "LOCKS": locks}
        endlab("solve", "KvK", env={"ENDLAB_CACHE": tmp_path, "ENDLAB_CACHE_LIMIT": 1, **faults})
    assert {path.name.split(".")[0] for path in tmp_path.glob("*/*")} == left


@pytest.mark.parametrize(
    "command",
    [
        ["solve", "KQvKR", "--columns", "dtm"],
        ["export", "KQvKR", "--columns", "dtm", "--where", "wk = 0", "--output", "out"],
        ["score", "KQvKR", "--where", "wk = 0", "--rule", "good_moves > 1 AND dtm > 9", "--predicts", "white_wins"],
        ["probe", "8/8/2k5/5r2/8/8/1Q6/K7 w"],
    ],
    ids=lambda command: command[0],
)
def test_a_pack_that_is_cut_short_during_a_run_is_solved_again(tmp_path, faulty_cache, command):
    warm, cache, work = tmp_path / "warm", tmp_path / "cache", tmp_path / "work"

    def run(**environment):
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        done = endlab(*command, "--json", "--threads", 2, cwd=work, env=environment)
        answer = json.loads(done.stdout)
        answer.pop("solved", None)
        return answer, contents(work), done.stderr

    *expected, _ = run(ENDLAB_CACHE=warm)

    def is_reached(read):
        """Whether the command makes so many reads. It must give the same answer if that one fails."""
        shutil.rmtree(cache, ignore_errors=True)
        shutil.copytree(warm, cache)
        *found, messages = run(ENDLAB_CACHE=cache, LD_PRELOAD=faulty_cache, CUT_AT=read)
        assert found == expected
        return "solving it again" in messages

    # A search by halves comes to the last reads, which follow the solver's own check of the pack.
    first_unreached = bisect.bisect(range(1 << 12), False, lo=4, key=lambda read: not is_reached(read))
    assert 4 < first_unreached < 1 << 12
