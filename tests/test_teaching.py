"""Lists that a coach could teach."""

import re
import tomllib

import pytest

from harness import ROOT, as_json, database, endlab, refusal, write_pipeline


def committed_card(study, name="card"):
    """The card's rules, and its terms."""
    rules = tomllib.loads((ROOT / f"pipelines/{study}.toml").read_text())["rule"]
    [words] = [rule["search"]["words"] for rule in rules if rule["name"] == name]
    return re.findall(r"(?m)^\d+\. (.*)", words), re.findall(r"(?m)^- (.*)", words)


def test_the_card_of_king_and_pawn_is_found_again_and_holds_in_games(studies):
    found = as_json("discover", "KPvK", "--teach")
    right = "(card = outcome)::INT"
    with database(studies) as connection:
        query = f"SELECT avg({right}), sum({right} * occurrences) / sum(occurrences) FROM kpk_card"
        [shares] = connection.sql(query).fetchall()

    rules, terms = committed_card("kpk")
    assert ([rule["words"] for rule in found["each_rule"][:-1]], found["terms"]) == (rules, terms)
    assert (len(rules) <= 4, len(terms) <= 6, min(shares) >= 0.97) == (True, True, True)
    assert max(rule.count(", and ") for rule in rules) <= 2


def test_the_card_of_the_wrong_bishop(studies):
    rules, _ = committed_card("wrong-bishop")
    with database(studies) as connection:
        found = dict(connection.sql("SELECT outcome, avg(card::INT) FROM kbpk_card GROUP BY 1").fetchall())

    assert (len(rules) <= 4, found["draw"] >= 2 / 3, found["white_wins"]) == (True, True, 0)


def test_the_card_of_the_queen_against_a_pawn(studies):
    rules, _ = committed_card("textbook", "queen_card")
    with database(studies) as connection:
        [(right,)] = connection.sql("SELECT avg((queen_card = outcome)::INT) FROM queen_and_any_pawn").fetchall()

    assert (len(rules) <= 3, right >= 0.99) == (True, True)


def test_a_zone_is_fitted_stated_and_drawn():
    """Here the result depends on nothing but a rectangle, which no usual idea describes."""
    in_zone = "rank_of(wk) BETWEEN 2 AND 4 AND abs(file_of(wk) - file_of(wp)) BETWEEN 2 AND 5"
    rows = f"wp IN (sq('a4'), sq('h4')) AND (outcome = 'draw') = ({in_zone})"
    question = ["discover", "KPvK", "--teach", "--where", rows, "--max-rules", 1, "--budget", 1]
    found = as_json(*question)

    assert found["wrong"] == 0
    assert "With White's pawn on a4, it is c2 to f4." in found["terms"][0]
    assert "Zone A, with the pawn on a4:" in endlab(*question).stdout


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
