"""Large questions stay within `--memory`, or are refused at once with a size that does.

The command watches its own memory, and fails if that passes the budget.
"""

import re

import duckdb
import pytest

from harness import endlab, refusal


@pytest.mark.parametrize(
    "command",
    [
        ["find", "KRvKN", "--sample", 2_000_000, "--output", "a.parquet"],
        ["find", "KRvKN", "--where", "wk < 8", "--order-by", "dtz", "--output", "a.parquet"],
        ["find", "KPvK", "KRvK", "KQvK", "--limit", 1_200_000, "--json"],
        ["prove", "KPvKP", "--step", "move_outcome = outcome"],
    ],
    ids=["sample", "order", "json", "prove"],
)
def test_the_size_that_a_refusal_names_is_enough(tmp_path, command):
    message = refusal(*command, "--memory", "200M", cwd=tmp_path)
    size = re.search(r"needs (\S+) of memory", message)[1]

    assert endlab(*command, "--memory", size, cwd=tmp_path).stdout


def test_label_counts_more_groups_than_fit_in_memory(tmp_path):
    endlab("find", "KPvK", "KRvK", "--output", tmp_path / "once.csv")
    files = [tmp_path / "once.csv"] * 2
    endlab("label", *files, "--by", "fen", "--memory", "120M", "--output", tmp_path / "groups.parquet")

    counts = duckdb.sql(f"SELECT min(rows), max(rows), count(DISTINCT fen) FROM '{tmp_path}/groups.parquet'")
    assert counts.fetchall() == [(2, 2, 331_352 + 399_112)]
