"""`endlab discover --strategy`, and a pipeline's searches for strategies."""

import re
import tomllib

import pytest

from harness import IS_SAMPLE, ROOT, as_json, endlab, refusal, write_pipeline

ANSWERS = r"\b(after_|move_)?(outcome\w*|dt[mcz]|blunder\w*|good_moves|holding_moves|difficulty)\b"
MATES = r"after_dtm IN \(0, 2\)|after_dtm = 0"


def discovered(table, *flags, budget=4, **options):
    return as_json("discover", table, "--strategy", "--budget", budget, *flags, **options)


def proof_of(found, folder):
    path = folder / "found.toml"
    path.write_text(found["pipeline"])
    return as_json("prove", found["table"], "--file", path, "--strategy", "found")


def figures(answer):
    return [answer[figure] for figure in ["side", "goal", "positions", "proved", "longest"]]


@pytest.mark.parametrize(("table", "side"), [("KQvK", "white"), ("KvKQ", "black")])
def test_a_queen_mates_in_four_steps_that_see_no_answer(tmp_path, table, side):
    found = discovered(table, "--side", side, "--max-rules", 4, budget=8)

    assert found["proved"] == found["positions"] == 144_508
    assert figures(proof_of(found, tmp_path)) == figures(found)
    assert len(found["steps"]) <= 4
    assert all(step["name"] and step["words"].endswith(".") for step in found["steps"])

    [strategy] = tomllib.loads(found["pipeline"])["strategy"]
    sql = [step[key] for step in strategy["step"] for key in ["sql", "prefer"] if key in step]
    sql += [feature["sql"] for feature in strategy["features"].values()]
    assert not re.search(ANSWERS, re.sub(MATES, "", " ".join(sql)))


def test_a_defence_holds_from_the_starts_of_a_filter_that_names_a_feature(tmp_path):
    task = ["--side", "black", "--goal", "hold", "--feature", "blocks=bk = wp + 8", "--where", "blocks"]
    found = discovered("KPvK", *task, budget=10)

    assert (found["proved"], found["longest"]) == (found["positions"], None)
    assert figures(proof_of(found, tmp_path)) == figures(found)
    endlab("run", tmp_path / "found.toml", "--output", tmp_path / "out")


@pytest.mark.parametrize("table", ["KRvK", "king-race:6x7"])
def test_the_best_of_an_incomplete_search_says_where_it_fails(tmp_path, table):
    found = discovered(table, "--max-rules", 1, budget=1)
    warning = endlab("discover", table, "--strategy", "--max-rules", 1, "--budget", 1).stderr

    assert figures(proof_of(found, tmp_path)) == figures(found)
    assert bool(found["counterexamples"]) == (found["proved"] < found["positions"]) == ("can fail from" in warning)


def test_the_steps_depend_on_neither_threads_nor_instructions():
    one = discovered("KRvK", "--threads", 1, budget=2, env={"ENDLAB_SIMD": "portable"})
    assert one["pipeline"] == discovered("KRvK", "--threads", 3, budget=2)["pipeline"]


def test_a_feature_that_gives_the_answer_away_is_left_out():
    done = endlab("discover", "KQvK", "--strategy", "--budget", 1, "--feature", "best=after_dtm < dtm")

    assert "`best` is left out" in done.stderr
    assert "after_dtm < dtm" not in done.stdout


def test_a_pipeline_gets_its_steps_and_keeps_its_own_features(tmp_path):
    text = """[[dataset]]
        name = "rows"
        table = "KQvK"
        [[strategy]]
        name = "mine"  # to be found
        where = "box"
        features.box = "wk < 32"
        search = { budget = 2 }
    """
    path = write_pipeline(tmp_path, text)

    endlab("rediscover", path, status=1)
    endlab("rediscover", path, "--update")
    [again] = as_json("rediscover", path)["rules"]

    [strategy] = tomllib.loads(path.read_text())["strategy"]
    assert (again["same"], strategy["features"]["box"]) == (True, "wk < 32")
    assert "# to be found" in path.read_text()
    endlab("run", path, "--output", tmp_path / "out")


@pytest.mark.skipif(IS_SAMPLE, reason="each search takes a minute or two")
def test_the_published_strategies_are_found_again():
    endlab("rediscover", ROOT / "pipelines/strategies.toml")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["KRvK", "--side", "black"], "--strategy"),
        (["KRvK", "--strategy", "--teach"], "--teach"),
        (["KRvK", "--strategy", "--format", "c"], "--format pipeline"),
        (["KRvK", "--strategy", "--side", "black"], "no position to start from"),
        (["KRvK", "KQvK", "--strategy"], "one table"),
        (["KRvK", "--strategy", "--canonical"], "canonical"),
        (["KRPvKR", "--strategy"], "up to four men"),
        (["shared-king:files=2,gap=2,spare=0", "--strategy"], "two kings"),
    ],
)
def test_a_search_that_cannot_be_made_is_refused(arguments, cause):
    assert cause in refusal("discover", *arguments)


def test_a_draw_is_held_where_every_move_stalemates_or_leaves_a_man_to_be_taken():
    found = discovered("KBvK", "--goal", "hold", budget=1)
    assert found["proved"] == found["positions"] == 193_284


def test_the_words_say_what_becomes_of_an_idea_whose_man_is_taken():
    found = discovered("KRvK", "--side", "black", "--goal", "hold", budget=2)
    [step] = found["steps"]

    assert ("coalesce" in step["prefer"], "(0 if it has no value)" in step["words"]) == (True, True)
    assert "once its man is taken" in step["words"]


def test_the_words_say_which_starts_they_are_for():
    words = endlab("discover", "KRvK", "--strategy", "--budget", 1, "--where", "dtm <= 3", "--format", "english").stdout
    assert words.startswith("For KRvK where dtm <= 3, with White to win.")
