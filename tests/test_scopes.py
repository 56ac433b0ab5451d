"""A report says which positions each verdict was tested on, and its diagrams say what they are to their claims."""

import re
import tomllib

import pytest

from harness import ROOT, endlab, refusal, write_pipeline
from reports import appendix_of, article_of

DATASET = """[[dataset]]
name = "rows"
table = "KPvK"
where = "file_of(wp) = 2"
report_where = "rank_of(wp) >= 6"
"""
SCOPE = "White's pawn against Black's bare king, where White's pawn is on file b and is on or above rank 6"
CLAIM = """[[claim]]
statement = "White wins."
where = "white_to_move"
holds = "outcome = 'white_wins'"
"""
BEFORE_PROMOTION = "8/1k6/8/1PK5/8/8/8/8 w"


def run(tmp_path, text):
    endlab("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out")
    return article_of(tmp_path / "out").replace("\\", "")


def test_every_kind_of_part_has_all_its_filters_beside_it(tmp_path):
    parts = """
    rule = [{ name = "far", sql = "dist(bk, wp) > 4", predicts = "white_wins", where = "wk = sq('h1')" }]
    map = [{ title = "Map", man = "bk", where = "NOT white_to_move" }]
    chart = [{ title = "Chart", percent = "far", x = "file_of(bk)", where = "dist(wk, bk) > 2" }]
    strategy = [{ name = "push", where = "dist(wk, wp) = 1", step = [{ name = "push", sql = "move_man = 'P'" }] }]
    """
    article = run(tmp_path, parts + DATASET + CLAIM)

    assert f"Tested on: {SCOPE}; White is to move." in article
    assert f"Tested on: {SCOPE}; White's king is on h1." in article
    assert f"Drawn from: {SCOPE}; Black is to move." in article
    assert f"Drawn from: {SCOPE}; White's king is more than 2 king moves from Black's king." in article
    # `report_where` does not narrow a strategy.
    assert "is on file b; White's king is next to White's pawn; White is to move and can win." in article


def test_a_claim_that_is_left_to_the_appendix_has_its_scope_in_both(tmp_path):
    article = run(tmp_path, 'chapter = [{ title = "Nothing" }]\n' + DATASET + CLAIM)

    assert f"| {SCOPE}; White is to move |" in article
    assert f"Tested on: {SCOPE}; White is to move." in appendix_of(tmp_path / "out")


def test_a_figure_with_other_rows_than_its_claim_says_which(tmp_path):
    figures = f"""figure = [
        {{ label = "Same" }},
        {{ label = "Fewer", where = "outcome = 'draw'" }},
        {{ label = "Other", position = "{BEFORE_PROMOTION}" }},
    ]"""
    article = run(tmp_path, DATASET + CLAIM + figures)

    assert re.findall(r"(?m)^For .*", article) == [
        "For “Fewer”: only those where it is a draw.",
        f"For “Other”: the one position `{BEFORE_PROMOTION}`.",
    ]


def test_a_claim_with_no_exception_is_not_said_to_fail_in_all_its_positions(tmp_path):
    claim = 'claim = [{ statement = "s", holds = "true", figure = [{ label = "Rows", claimed = 1 }] }]\n'
    assert "Verdict: **fails**, since a figure is not as claimed." in run(tmp_path, claim + DATASET)


def test_a_caption_says_what_its_position_is_to_the_claim(tmp_path):
    show = f'show = ["8/1P6/8/8/8/8/8/K6k w", "1k6/1P6/8/8/8/8/8/K7 w", "{BEFORE_PROMOTION}"]'
    article = run(tmp_path, DATASET + CLAIM + show)

    openings = re.findall(r"\| White to move\. (White wins|The claim says|The claim does not cover)", article)
    assert openings == ["White wins", "The claim says", "The claim does not cover"]
    assert len(set(re.findall(r"claim-1-\d.svg", article))) == article.count(".svg")


def test_the_example_of_a_claim_has_its_commonest_outcome(tmp_path):
    text = """dataset = [{ name = "rows", table = "KRvK", where = "NOT white_to_move" }]
    claim = [{ statement = "Black does not win.", holds = "outcome <> 'black_wins'" }]"""
    assert "Black to move. White wins" in run(tmp_path, text)


def test_a_line_of_the_pipelines_own_is_printed_as_the_table_writes_it(tmp_path):
    article = run(tmp_path, DATASET + CLAIM + f'show = "{BEFORE_PROMOTION}"\nmoves = "b6 Kb8 2.Kc6! Kc8 b7"')
    assert "<br>1. b6 Kb8 2. Kc6 Kc8 3. b7+<br>" in article


@pytest.mark.parametrize(
    ("position", "moves", "message"),
    [
        (BEFORE_PROMOTION, '"b6 Kc7"', "legal move"),
        (BEFORE_PROMOTION, '"b6 Ka6"', "Ka6 changes the result: after it White wins"),
        (BEFORE_PROMOTION, '["b6", "Kb4"]', "more lines than"),
        ("8/1P6/8/8/8/8/8/K6k w", '"b8=Q Kg1"', "left the dataset's tables before Kg1"),
    ],
)
def test_a_wrong_line_is_refused(tmp_path, position, moves, message):
    text = DATASET + CLAIM + f'show = "{position}"\nmoves = {moves}'
    assert message in refusal("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out")


@pytest.mark.parametrize("study", sorted(path.stem for path in ROOT.glob("pipelines/*.toml")))
def test_each_verdict_of_a_bundled_study_has_its_scope(studies, study):
    claims = tomllib.loads((ROOT / f"pipelines/{study}.toml").read_text())["claim"]
    verdicts = re.findall(r".*Verdict: .*", appendix_of(studies, study))

    assert len(verdicts) == len(claims)
    assert all("Tested on: " in verdict for verdict in verdicts)


def test_the_classic_diagrams_show_their_claims(studies):
    textbook = article_of(studies, "textbook")
    assert all(moves in textbook for moves in ["2. d6 Rb1", "6. Kb5 Rb1+ 7. Rb4", "5. a7 Ra6"])
    assert len(re.findall(r"White wins after [bc]8=R, and after nothing else", article_of(studies, "kpk"))) == 3
