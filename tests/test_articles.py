"""A report is an article that a player would read, with its proof in an appendix."""

import re
import tomllib

import chess
import pytest

from harness import ROOT, as_json, endlab, refusal, write_pipeline
from reports import appendix_of, article_of

STUDIES = sorted(path.stem for path in ROOT.glob("pipelines/*.toml"))
CAPTION = re.compile(r"\| ([^|<]+)<br>(?:[^|`]*<br>)?`([^`]+ [wb] - - 0 1)`")
STUDY = """title = "Pawns"
summary = "Far kings lose. That is all."
dataset = [{ name = "rows", table = "KPvK" }]
rule = [{ name = "far", title = "A far king", sql = "dist(bk, wp) > 4", predicts = "white_wins" }]
map = [{ title = "The king", man = "bk", where = "wp = 20 AND wk = 0" }]

[[claim]]
title = "Always a win"
statement = "White always wins."
holds = "outcome = 'white_wins'"
figure = [{ label = "Results", where = "wp > 53", by = "wp", values = "outcome" }]

[[claim]]
statement = "Black never wins."
holds = "outcome <> 'black_wins'"
"""


def run(tmp_path, text):
    endlab("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out")
    return article_of(tmp_path / "out")


def headings(page):
    return re.findall(r"(?m)^#+ (.*)", page)


@pytest.mark.parametrize("study", STUDIES)
def test_a_bundled_article_is_short_and_opens_with_its_finding_and_a_picture(studies, study):
    article = article_of(studies, study)
    pipeline = tomllib.loads((ROOT / f"pipelines/{study}.toml").read_text())

    _, finding, picture, *_ = article.split("\n\n")
    assert finding == "> " + " ".join(pipeline["finding"].split())
    assert picture.count(".svg") == 1
    story = article.split("## What else was tested")[0]
    assert len(re.sub(r"(Tested on: |Drawn from: |For “)[^|\n]*", "", story).split()) <= 4200
    assert all("title" in part for kind in ["claim", "rule"] for part in pipeline.get(kind, []))
    assert not re.search(r"white_wins|black_wins|white_to_move|Claim \d|An exception\.|SELECT", article)


@pytest.mark.parametrize("study", STUDIES)
def test_every_link_and_picture_is_there(studies, study):
    for page in [studies / f"reports/{study}.md", studies / f"reports/{study}/appendix.md"]:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", page.read_text()):
            assert (page.parent / path).exists(), path
            assert not anchor or f'<a id="{anchor}">' in (page.parent / path).read_text()


@pytest.mark.parametrize("study", ["kpk", "textbook", "engine-rules"])
def test_a_caption_tells_what_a_probe_does(studies, study):
    captions = CAPTION.findall(article_of(studies, study))
    told = [
        (words, fen) for words, fen in captions if "nothing else" in words and len(chess.Board(fen).piece_map()) < 5
    ]
    assert told

    for words, fen in told:
        probe = as_json("probe", fen)
        result, moves = re.search(r"(White wins|Black wins|t is a draw) after (.*), and after", words).groups()
        good = {move["san"] for move in probe["moves"] if move["outcome"] == probe["outcome"]}

        assert words.startswith("White" if chess.Board(fen).turn else "Black")
        assert result.lower().replace(" ", "_").endswith(probe["outcome"])
        assert set(re.split(", | or ", moves.replace("\\", ""))) == good


def test_a_pipeline_with_no_story_gets_one(tmp_path):
    article = run(tmp_path, STUDY.replace('title = "Always a win"\n', ""))

    assert article.split("\n\n")[1] == "> Far kings lose."
    assert "study/map-1.svg" in article.split("\n\n")[2]
    assert {"White always wins", "Black never wins", "A far king"} < set(headings(article))
    assert "The claim says that White wins, but it is " in article
    assert "| g7 | Draw, White wins |" in article


def test_chapters_order_the_story_and_leave_the_rest_to_the_appendix(tmp_path):
    opening = 'finding = "It depends."\nquestion = { text = "Who wins?", position = "8/1P6/k7/8/K7/8/8/8 w" }\n'
    chapters = 'chapter = [{ title = "First", show = ["far", "always a win"] }, { title = "Next", compare = "far" }]\n'
    article = run(tmp_path, opening + chapters + STUDY)

    order = ["Pawns", "First", "A far king", "Always a win", "Next", "What else was tested", "Check it yourself"]
    assert headings(article) == order
    assert "White wins after b8=R, and after nothing else" in article
    assert ("map-1.svg" in article, "map-1.svg" in appendix_of(tmp_path / "out")) == (False, True)


def test_the_appendix_has_a_sheet_twice_only_to_name_its_values(tmp_path):
    claim = """[[claim]]
    statement = "Kings stand apart."
    holds = "dist(wk, bk) > 1"
    figure = [{ label = "Drawn", count = "outcome = 'draw'" }, { label = "Rows", by = "outcome" }]"""
    run(tmp_path, f'chapter = [{{ title = "First", show = "far" }}]\n{STUDY}\n{claim}')
    appendix = appendix_of(tmp_path / "out")

    assert appendix.count("| Drawn |") == 1
    assert "| White wins | 222,564 |" in appendix
    assert "| white_wins | 222,564 |" in appendix.replace("\\", "")


@pytest.mark.parametrize(
    ("story", "message"),
    [
        ('chapter = [{ title = "a", show = "A fat king" }]', "no claim, rule, strategy, map or chart has this"),
        ('chapter = [{ title = "a", show = ["far", "A far king"] }]', "shows this already"),
        ('chapter = [{ title = "a", compare = "The king" }]', "no rule has this"),
        ('picture = "far"', "no map or chart has this"),
        ('question = { text = "a", position = "8/8 w" }', "8/8 w"),
    ],
)
def test_a_story_that_names_nothing_is_refused(tmp_path, story, message):
    assert message in refusal("run", write_pipeline(tmp_path, f"{story}\n{STUDY}"), "--output", tmp_path / "out")


def test_a_dataset_of_unlike_endings_draws_their_own_positions(tmp_path):
    text = """dataset = [{ name = "rows", table = ["KQvK", "KRvK", "KPvK"] }]
        claim = [{ statement = "s", where = "wr IS NOT NULL", holds = "outcome = 'white_wins'" }]"""
    boards = [chess.Board(fen) for _, fen in CAPTION.findall(run(tmp_path, text))]
    assert {"".join(sorted(map(str, board.piece_map().values()))) for board in boards} == {"KRk"}
