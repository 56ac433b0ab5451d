"""The shared king, against a plain search that knows neither values nor symmetries."""

import functools

import pytest

from harness import as_json, database, endlab, matrix, refusal


def searched_outcome(gaps, kings, spare, steps):
    @functools.cache
    def mover_wins(files, kings, spare, side):
        def changed(values, index, value):
            return (*values[:index], value, *values[index + 1 :])

        gap, owner = files[kings[side]]
        later = [(changed(files, kings[side], (gap - 1, side)), kings, spare)] if gap and owner != 1 - side else []
        for file in range(len(files) if spare[side] else 0):
            if abs(file - kings[side]) == 1 or (file != kings[side] and not steps):
                later.append((files, changed(kings, side, file), changed(spare, side, spare[side] - 1)))
        return any(not mover_wins(*position, 1 - side) for position in later)

    wins = tuple(mover_wins(tuple((gap, None) for gap in gaps), kings, (spare, spare), side) for side in (0, 1))
    return {(1, 1): "first_wins", (1, 0): "white_wins", (0, 1): "black_wins", (0, 0): "second_wins"}[wins]


@pytest.mark.parametrize(("files", "spare", "walk"), [(3, 2, "jump"), (4, 1, "jump"), (4, 2, "step"), (5, 1, "step")])
def test_outcomes_agree_with_a_plain_search(tmp_path, files, spare, walk):
    endlab("export", f"shared-king:files={files},gap=2,spare={spare},walk={walk}", "--name", "rows", "-o", tmp_path)
    with database(tmp_path) as connection:
        rows = connection.sql("SELECT outcome, wk_file - 1, bk_file - 1, COLUMNS('gap') FROM rows").fetchall()
    assert len(rows) == 2**files * files**2
    for outcome, white, black, *gaps in rows:
        assert outcome == searched_outcome(gaps, (white, black), spare, walk == "step"), (gaps, white, black)


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ("files=9,gap=3,spare=1", "from 2 to 8"),
        ("files=3,gap=3,spare=999", "from 0 to 4"),
        ("files=8,gap=6,spare=1", "2,000,000"),
        ("files=8,gap=3,spare=3,walk=step", "30,000"),
        ("files=5,gap=3,spare=unlimited", "4 files"),
        ("files=3,gap=3,spare=2,counter=4", "spare=unlimited"),
        ("files=3,spare=2", "needs `gap`"),
    ],
)
def test_a_model_past_the_limits_is_refused(settings, limit):
    assert limit in refusal("solve", f"shared-king:{settings}")


@pytest.mark.parametrize(
    ("table", "rule"),
    [
        ("king-race:7x11", "wk_rank + bk_rank > 12"),
        ("shared-king:files=4,gap=4,spare=2", "sum_outcome"),
        ("shared-king:files=4,gap=3,spare=1,walk=step", "value = '*' OR mean > 0.5 AND temperature < 1"),
    ],
)
def test_every_command_works_on_every_game(tmp_path, table, rule):
    on_request = ",".join(column["name"] for column in as_json("columns", table)["columns"] if not column["default"])
    endlab("export", table, "--name", "rows", "--columns", on_request, "--output", tmp_path)
    endlab("export", table, "--name", "classes", "--canonical", "--output", tmp_path)
    solved = as_json("solve", table)
    assert all(("white_to_move" in count) == table.startswith("king-race") for count in solved["counts"])
    with database(tmp_path) as connection:
        cells = connection.sql(f"SELECT ({rule}), outcome, count(*) FROM rows GROUP BY ALL").fetchall()
        weights = dict(connection.sql("SELECT outcome, sum(weight) FROM classes GROUP BY 1").fetchall())
    assert matrix(as_json("score", table, "--rule", rule)) == {cell[:2]: cell[2] for cell in cells}
    assert weights == {name: sum(c["rows"] for c in solved["counts"] if c["outcome"] == name) for name in weights}
    assert sum(weights.values()) == solved["rows"]
