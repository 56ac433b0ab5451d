"""Pipelines that users write."""

import json

import pytest

from harness import as_json, contents, database, endlab, refusal, write_pipeline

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
        (DATASET.replace("KPvK", "KQQQvKR"), 4, "limit is 5"),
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
    prose = (tmp_path / "out/reports/study.md").read_text().split("```")[::2]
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
