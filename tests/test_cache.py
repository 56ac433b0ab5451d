"""The cache of solved tables."""

import concurrent.futures
import json
import subprocess
import time

import pytest

from harness import BINARY, as_json, endlab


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
