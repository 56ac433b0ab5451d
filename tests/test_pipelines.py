"""Pipelines that users write."""

import json
import re

import pytest

from harness import as_json, contents, database, endlab, refusal, write_pipeline
from reports import assert_queries_give_their_tables, report_of

DATASET = '[[dataset]]\nname = "rows"\ntable = "KPvK"\n'
CLAIM = DATASET + '[[claim]]\nstatement = "s"\n'


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (DATASET + 'filter = "true"\n', 5, "unknown key `filter`"),
        (DATASET + '[features]\na = "b + 1"\nb = "a + 1"\n', 7, "a → b → a"),
        (DATASET + '[features]\nleading = "wk"\n', 6, "reserved"),
        (DATASET + '[features]\nBoth = "wk"\n', 6, "reserved"),
        (DATASET + '[features]\nwk = "bk"\n', 6, "already a column"),
        (DATASET + '[features]\nfar = """\nwk > 1\nAND wq > 1"""\n', 8, "`wq`"),
        (DATASET + 'partition_by = "white_to_move"\n', 5, "cannot be a partition key"),
        (DATASET + 'columns = ["dtm", "dtx"]\n', 5, "near names: dtm"),
        (DATASET + '[[rule]]\nname = "r"\nsql = "wk > 1"\n', 7, "predicts"),
        (DATASET + '[[rule]]\nname = "r"\nsql = "wk > 1"\npredicts = "win"\n', 8, "not an outcome"),
        (DATASET + DATASET, 6, "already a dataset"),
        (DATASET.replace("rows", "../rows"), 3, "cannot name a file"),
        ('name = "/tmp/study"\n' + DATASET, 2, "cannot name a file"),
        (DATASET.replace("KPvK", "KQQQvKRR"), 4, "limit is 6"),
        (CLAIM, 6, "nothing tests this claim"),
        (CLAIM + 'holds = "true"\nwhere = "wk = bk"\n', 6, "about no row"),
        (CLAIM + 'holds = "true"\nposition = "8/8/8/8/8/8/8/K6k w"\n', 8, "belongs to KvK"),
        (CLAIM + 'holds = "true"\ndataset = "row"\n', 8, "near names: rows"),
    ],
)
def test_a_slip_is_refused_with_its_file_and_line(tmp_path, text, line, message):
    error = refusal("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out")
    assert f"study.toml:{line}:" in error
    assert message in error
    assert not (tmp_path / "out" / "data").exists()


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("canonical\u00a0= true", "no-break space"),
        ("canonical =\u00a0true", "no-break space"),
        ('where = "wk > 1"\u202f', "no-break space"),
        ("\u00a0", "no-break space"),
        ("\u200bcanonical = true", "zero-width space"),
        ("where = “wk > 1”", "curly quote"),
    ],
)
def test_a_character_that_looks_like_another_is_named(tmp_path, line, named):
    error = refusal("run", write_pipeline(tmp_path, DATASET + line + "\n"), "--output", tmp_path / "out")
    assert (named in error, "study.toml:5:" in error) == (True, True), error


@pytest.mark.parametrize(
    "rows",
    [
        'table = "KRvKP"',
        'table = "KRBvKR"\ncanonical = true',
        'table = "KRvKN"\nwhere = "dist(wk, bk) < 4"',
        'table = "king-race:{20..24}x{20..24}"',
    ],
)
def test_an_explorer_past_its_limit_is_refused_before_any_solving(tmp_path, rows):
    study = write_pipeline(tmp_path, f'[[dataset]]\nname = "rows"\n{rows}\n[[explorer]]\ntitle = "All"\n')
    assert "limit of 4194304" in refusal("run", study, "-o", tmp_path / "out", env={"ENDLAB_CACHE": tmp_path / "cache"})
    assert list(tmp_path.iterdir()) == [study]


def test_an_explorer_that_only_its_filter_makes_small_is_written(tmp_path):
    explorer = '[[explorer]]\ntitle = "Few"\nwhere = "wk + wr < 9"\n'
    endlab("run", write_pipeline(tmp_path, DATASET.replace("KPvK", "KRvKN") + explorer), "-o", tmp_path / "out")
    assert (tmp_path / "out/site/explorers/study-1.html").is_file()


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "new.toml").write_text("format = 2\nnovelty = true\n")
    assert "upgrade" in refusal("run", tmp_path / "new.toml", "--output", tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_pipeline_as_windows_saves_it(tmp_path, encoding):
    text = DATASET + '[[rule]]\nname = "far"\nsql = """\ndist(bk, wp) -- ü\n> 3"""\npredicts = "White_Wins"\n'
    path = write_pipeline(tmp_path, text)
    endlab("run", path, "--output", tmp_path / "plain")
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    endlab("run", path, "--output", tmp_path / "saved")
    assert contents(tmp_path / "plain") == contents(tmp_path / "saved")


def test_users_text_stays_text(tmp_path):
    hostile = "<script>alert(1)</script> | \"a\" 'b' ../c `d"
    quoted, literal = json.dumps(hostile), hostile.replace("'", "''")
    key = json.dumps(f"CASE WHEN wk < 9 THEN '{literal}' ELSE 'x' END")
    rule = f'[[rule]]\nname = {quoted}\ndescription = {quoted}\nsql = "wk > 9"\npredicts = "draw"\n'
    claim = f'[[claim]]\nstatement = {quoted}\nholds = "true"\n[[map]]\ntitle = {quoted}\nman = "wk"\nvalue = "zone"\n'
    text = f'title = {quoted}\n{DATASET}partition_by = "zone"\nfeatures.zone = {key}\n{rule}{claim}'
    endlab("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "study.toml"]
    prose = report_of(tmp_path / "out").split("```")[::2]
    assert "<script>" not in "".join(prose) + (tmp_path / "out/reports/study/map-1.svg").read_text()
    with database(tmp_path / "out") as connection:
        assert connection.sql("SELECT DISTINCT zone FROM rows ORDER BY 1").fetchall() == [(hostile,), ("x",)]


def test_a_claim_about_moves(tmp_path):
    moves = "moves = true\nwhere = \"wp = sq('b7') AND wk = sq('a4') AND white_to_move\"\n"
    claim = """[[claim]]
statement = "Only a rook wins."
position = "8/1P6/k7/8/K7/8/8/8 w"
figure = [{ label = "Winning moves", where = "move_outcome = 'white_wins'", values = "move", expect = ["b8=R"] }]
"""
    done = endlab("run", write_pipeline(tmp_path, DATASET + moves + claim), "--output", tmp_path / "out")
    assert "1 expected value matches" in done.stdout


@pytest.mark.parametrize(
    "definition",
    [
        'features.Quiet = "white_to_move"\n',
        '[features]\nquiet = "white_to_move"\n',
        'lookups.quiet = { column = "white_to_move" }\n',
        '[[rule]]\nname = "quiet"\nsql = "white_to_move"\npredicts = "draw"\n',
    ],
)
def test_a_users_name_shadows_a_column_that_the_first_release_lacked(tmp_path, definition):
    claim = '[[claim]]\nstatement = "s"\nholds = "quiet = white_to_move"\nexpect.exceptions = 0\n'
    endlab("run", write_pipeline(tmp_path, DATASET + definition + claim), "--output", tmp_path / "out")
    with database(tmp_path / "out") as connection:
        assert connection.sql("SELECT bool_and(quiet = white_to_move) FROM rows").fetchall() == [(True,)]


def test_a_shadowed_column_is_never_read_in_place_of_the_users(tmp_path):
    score = as_json("score", "KPvK", "--feature", "can_promote=wk < 0", "--rule", "can_promote", "--predicts", "draw")
    assert score["fires"] == 0
    lookup = write_pipeline(tmp_path, DATASET + 'lookups.quiet = { column = "white_to_move" }\n')
    assert "`quiet`" in refusal("score", "KPvK", "--file", lookup, "--rule", "quiet")


@pytest.mark.parametrize(
    ("sql", "truth"),
    [
        ("move_man = 'P'", "move_outcome"),
        ("backwards", "move_outcome"),
        ("move = 'Kd2'", "move_outcome"),
        ("move_number > 9", "outcome"),
    ],
)
def test_a_rule_about_moves_is_judged_by_the_move(tmp_path, sql, truth):
    rows = 'moves = true\nwhere = "wp = sq(\'e2\') AND white_to_move"\nbreakdowns = "move_man"\n'
    features = 'features.backwards = "move_ranks < 0"\nfeatures.move_number = "wk"\n'
    rule = f'[[rule]]\nname = "r"\nsql = "{sql}"\npredicts = "white_wins"\n'
    endlab("run", write_pipeline(tmp_path, DATASET + rows + features + rule), "--output", tmp_path / "out")

    report = report_of(tmp_path / "out")
    with database(tmp_path / "out") as connection:
        [(wrong,)] = connection.sql(f"SELECT count(*) FROM rows WHERE r AND {truth} <> 'white_wins'").fetchall()
        scores = connection.sql("SELECT wrong FROM 'summaries/study/scores.parquet' WHERE breakdown IS NULL")
        assert scores.fetchall() == [(wrong,)]
        assert_queries_give_their_tables(report, connection)
    assert bool(re.search(r"says that White wins, but it is a draw after \w+\.<", report)) == (truth == "move_outcome")


def test_a_report_names_squares_and_crosses_breakdowns(tmp_path):
    rule = '[[rule]]\nname = "r"\nsql = "wk > 30"\npredicts = "draw"\nbreakdowns = "wp, white_to_move"\n'
    endlab("run", write_pipeline(tmp_path, DATASET + rule), "--output", tmp_path / "out")
    report = report_of(tmp_path / "out")
    assert report.index("| h2 | true |") < report.index("| a3 | false |")
    with database(tmp_path / "out") as connection:
        assert_queries_give_their_tables(report, connection)


def test_a_filter_on_occurrences_solves_only_what_games_reached(tmp_path):
    (tmp_path / "counts.csv").write_text("fen,occurrences\n8/8/8/8/1k6/8/K6p/7R w - -,3\n7k/8/8/8/8/8/p7/K6R b - -,1\n")
    for name, where in [("reached", "occurrences > 0"), ("on_a2", "bp = sq('a2')")]:
        text = DATASET.replace("KPvK", "KRvKP") + f'occurrences = "counts.csv"\nwhere = "{where}"\n'
        cache = {"ENDLAB_CACHE": tmp_path / f"cache-{name}"}
        endlab("run", write_pipeline(tmp_path, text), "--output", tmp_path / name, env=cache)

    reached, on_a2 = (
        as_json("cache", env={"ENDLAB_CACHE": tmp_path / f"cache-{name}"}) for name in ["reached", "on_a2"]
    )
    assert reached["entries"] == on_a2["entries"]
    with database(tmp_path / "reached") as connection:
        assert connection.sql("SELECT count(*), sum(occurrences) FROM rows").fetchall() == [(2, 4)]


def test_a_changed_pipeline_leaves_nothing_of_the_old_one(tmp_path):
    endlab("run", write_pipeline(tmp_path, CLAIM.replace("rows", "old") + 'holds = "true"'), "-o", tmp_path / "out")
    for folder in ["out", "clean"]:
        endlab("run", write_pipeline(tmp_path, DATASET), "--output", tmp_path / folder)
    assert contents(tmp_path / "out") == contents(tmp_path / "clean")


@pytest.mark.parametrize("path", ["data/rows/notes.txt", "reports/study.md", "endlab.sql", "manifest.json"])
def test_a_users_file_is_never_replaced(tmp_path, path):
    mine = tmp_path / "out" / path
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert mine.name in endlab("run", write_pipeline(tmp_path, DATASET), "-o", tmp_path / "out", status=1).stderr
    assert mine.read_text() == "mine"
