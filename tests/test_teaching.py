"""Lists that a coach could teach."""

import re
import tomllib

import pytest

from harness import ROOT, as_json, database, endlab, refusal, write_pipeline


def committed_card(study):
    rules = tomllib.loads((ROOT / f"pipelines/{study}.toml").read_text())["rule"]
    [words] = [rule["search"]["words"] for rule in rules if rule["name"] == "card"]
    return re.findall(r"(?m)^\d+\. (.*)", words)


def test_the_card_of_king_and_pawn(studies):
    rules = committed_card("kpk")
    with database(studies) as connection:
        [(rows, right)] = connection.sql("SELECT count(*), avg((card = outcome)::INT) FROM kpk_card").fetchall()

    assert (len(rules) <= 8, rows, right >= 0.99) == (True, 331_352, True)
    assert max(rule.count(", and ") for rule in rules) <= 2


def test_the_card_of_the_wrong_bishop(studies):
    rules = committed_card("wrong-bishop")
    with database(studies) as connection:
        found = dict(connection.sql("SELECT outcome, avg(card::INT) FROM kbpk_card GROUP BY 1").fetchall())

    assert (len(rules) <= 4, found["draw"] >= 0.8, found["white_wins"]) == (True, True, 0)
    assert max(rule.count(", and ") for rule in rules) <= 2


def test_each_rule_has_its_share_and_a_position_that_it_decides():
    found = as_json("discover", "KPvK", "--teach", "--max-rules", 3, "--budget", 2)
    each = found["each_rule"]

    assert [sum(rule[count] for rule in each) for count in ["rows", "wrong"]] == [found["rows"], found["wrong"]]
    assert (len(each), found["accuracy"] > 93, bool(found["terms"])) == (4, True, True)
    for rule in each:
        outcome = as_json("probe", rule["position"], "--outcome")["outcome"]
        assert ("is a draw" in rule["words"]) == (outcome == "draw")

    printed = endlab("discover", "KPvK", "--teach", "--max-rules", 3, "--budget", 2, "--threads", 1).stdout
    assert printed.startswith("For KPvK:\nThe first rule that fits decides.")
    assert all(rule["words"] in printed and rule["position"] in printed for rule in each)


@pytest.mark.parametrize("table", ["KvKP", "KRvKP", "KPPvK", "KRvKN", "king-race:5x6"])
def test_a_recogniser_card_is_never_wrong(table):
    where = ["--where", "wk < 16 AND bk > 39"] if len(table) == 5 else []
    found = as_json("discover", table, *where, "--teach", "--predicts", "black_wins,white_wins", "--budget", 1)
    assert (found["wrong"], found["fires"] > 0) == (0, True)


def test_blacks_pawn_has_the_ideas_of_whites():
    white, black = (as_json("discover", it, "--teach", "--max-rules", 1, "--budget", 1) for it in ["KPvK", "KvKP"])
    assert white["wrong"] == black["wrong"]


def test_a_pipeline_adds_ideas_in_its_own_words(tmp_path):
    feature = """[features.even]
        sql = "(wk + bk) % 2 = 0"
        if_true = "the kings' squares add up evenly"
        meaning = "Squares are counted from a1 as 0"
        [[dataset]]
        name = "rows"
        table = "KPvK"
    """
    # Here no other idea tells a win from a draw.
    where = "(outcome = 'draw') = ((wk + bk) % 2 = 0)"
    flags = ["--file", write_pipeline(tmp_path, feature), "--where", where, "--max-rules", 1, "--budget", 1]
    found = as_json("discover", "KPvK", "--teach", *flags)

    assert "the kings' squares add up evenly" in found["each_rule"][0]["words"]
    assert (found["wrong"], found["terms"]) == (0, ["Squares are counted from a1 as 0."])


@pytest.mark.parametrize("table", ["KPvK", "KBPvK"])
def test_a_list_found_on_files_a_to_d_does_as_well_on_the_others(table):
    found = as_json("discover", table, "--where", "file_of(wp) <= 4", "--max-rules", 4, "--budget", 3)
    mirrored = as_json("score", table, "--where", "file_of(wp) > 4", "--rule", found["sql"])

    assert (found["mirrored"], mirrored["wrong"]) == (True, found["wrong"])
    assert "mirror images" in found["english"]


def test_a_race_in_words_is_the_race_in_sql(studies):
    """Each race to the square in front of the pawn, in the exact list, read as its terms define it."""
    rules = tomllib.loads((ROOT / "pipelines/kpk.toml").read_text())["rule"]
    exact = next(rule for rule in rules if rule["name"] == "found_exact")
    clauses = re.findall(r"(?m)^   - (.*?)(?:, and|\.)$", exact["search"]["words"])
    conditions = re.findall(r"(?m)^ +(?:WHEN|AND) (.*)", exact["sql"])

    race = r"(\w+)'s king wins the race to the square in front of White's pawn( with a move to spare)?"
    races = [
        (match, sql) for clause, sql in zip(clauses, conditions, strict=True) if (match := re.fullmatch(race, clause))
    ]
    assert races

    for match, sql in races:
        own, other, turn = ("wk", "bk", "") if match[1] == "White" else ("bk", "wk", "NOT")
        mine, theirs = f"dist({own}, wp + 8) + {int(bool(match[2]))}", f"dist({other}, wp + 8)"
        wins = f"{mine} < {theirs} OR {mine} = {theirs} AND {turn} white_to_move"
        with database(studies) as connection:
            assert connection.sql(f"SELECT bool_and(({wins}) = ({sql})) FROM kpk").fetchall() == [(True,)]


def test_a_game_with_no_ideas_is_refused():
    assert "no named ideas" in refusal("discover", "shared-king:files=2,gap=2,spare=1", "--teach")
