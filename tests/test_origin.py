"""An output folder says what made it, and is enough to repeat its studies."""

import hashlib
import json
import zipfile

from harness import as_json, contents, database, endlab, published, write_pipeline
from reports import appendix_of, article_of
from test_pgn import BOTH

RULE = 'rule = [{ name = "turn", sql = "white_to_move", predicts = "white_wins" }]\n'
STUDY = RULE + '[[dataset]]\nname = "rows"\ntable = "KPvK"\nwhere = "wp < 24"\n'
COUNTS = b"\xef\xbb\xbf# games: 2\r\nfen,occurrences\r\n8/8/8/8/2k5/8/3P4/K7 b - -,5\r\n"
# The first game passes from one ending into the other. Its two endings' rows have equal keys in the second.
TWO_ENDINGS = """[FEN "8/1P6/8/8/8/8/8/K6k w - - 0 1"]
1. Kb1 Kg1 2. b8=R Kf1 *

[FEN "8/1R6/8/8/8/8/8/K6k w - - 0 1"]
1. Kb1 *
"""
KEPT = "reports/study/source/study.toml"


def entry_of(folder):
    return json.loads((folder / "manifest.json").read_text())["studies"]["study"]


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def assert_names_no_folder(output, folder):
    assert [path for path, data in contents(output).items() if str(folder).encode() in data] == []


def test_a_run_with_games_lists_them_and_is_repeated_from_its_folder(tmp_path):
    plain, packed, output = tmp_path / "club.pgn", tmp_path / "more.zip", tmp_path / "out"
    plain.write_text(TWO_ENDINGS)
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("games.pgn", BOTH * 200)
    pipeline = write_pipeline(tmp_path, STUDY)
    endlab("run", pipeline, "-o", output, "--games", packed, plain)

    entry = entry_of(output)
    assert entry["inputs"] == [
        {"kind": "games", "name": "club.pgn", "sha256": sha256(plain.read_bytes()), "games": 2},
        {"kind": "games", "name": "more.zip", "sha256": sha256(packed.read_bytes()), "games": 400},
    ]
    assert all(each["sha256"] in article_of(output) for each in entry["inputs"])
    assert (output / entry["pipeline"]).read_text() == pipeline.read_text()
    assert_names_no_folder(output, tmp_path)

    assert f"endlab run {KEPT} --output ../again --games" in article_of(output)
    endlab("run", KEPT, "--output", "../again", "--games", plain, packed, cwd=output)
    assert published(tmp_path / "again") == published(output)


def test_games_from_a_pipe_get_their_checksum_and_other_games_are_not_current(tmp_path):
    def run(games):
        return as_json("run", write_pipeline(tmp_path, STUDY), "-o", tmp_path / "out", "--games", "-", input=games)

    renamed = BOTH.replace("Club", "Open")
    assert [run(games)["studies"][0]["was_current"] for games in [BOTH, BOTH, renamed]] == [False, True, False]
    assert entry_of(tmp_path / "out")["inputs"][0]["sha256"] == sha256(renamed.encode())


def test_counts_are_kept_without_the_path_that_led_to_them(tmp_path):
    output = tmp_path / "out"
    (tmp_path / "club.csv").write_bytes(COUNTS)
    endlab("run", write_pipeline(tmp_path, STUDY + f'occurrences = "{tmp_path}/club.csv"'), "-o", output)
    (tmp_path / "club.csv").unlink()

    listed = {"kind": "counts", "name": "club.csv", "sha256": sha256(COUNTS), "games": 2, "occurrences": 5}
    assert entry_of(output)["inputs"] == [listed]
    assert_names_no_folder(output, tmp_path)

    endlab("run", output / KEPT, "-o", tmp_path / "again")
    assert published(tmp_path / "again") == published(output)


def test_the_kept_pipeline_is_verified_and_removed_with_its_study(tmp_path):
    output = tmp_path / "out"
    endlab("run", write_pipeline(tmp_path, STUDY), "-o", output)
    assert as_json("verify", output)["ok"]

    (output / KEPT).write_text("title = 'Another'")
    assert KEPT in endlab("verify", output, status=1).stdout

    endlab("remove", "study", "-o", output)
    assert not (output / "reports/study").exists()


def test_authors_are_named_wherever_the_study_is_described(tmp_path):
    authors = ["Žofie Šimek", "<b>The club</b>"]
    output = tmp_path / "out"
    endlab("run", write_pipeline(tmp_path, f"authors = {json.dumps(authors)}\n{STUDY}"), "-o", output)

    contributors = json.loads((output / "datapackage.json").read_text())["contributors"]
    assert entry_of(output)["authors"] == [each["title"] for each in contributors] == authors
    for page in ["reports/study.md", "cards/rows.md", "site/reports/study.html", "site/cards/rows.html"]:
        text = (output / page).read_text()
        assert (authors[0] in text, "The club" in text, authors[1] in text) == (True, True, False)


def test_a_dataset_of_several_endings_gets_the_counts_that_each_gets_alone(tmp_path):
    tables = {"both": ["KRvK", "KvKQ", "KPvK"], "rook": "KRvK", "pawn": "KPvK"}
    datasets = "".join(f'[[dataset]]\nname = "{name}"\ntable = {table!r}\n' for name, table in tables.items())
    output = tmp_path / "out"
    endlab("run", write_pipeline(tmp_path, RULE + datasets), "-o", output, "--games", "-", input=TWO_ENDINGS)

    with database(output) as connection:

        def reached(rows, man):
            query = f"SELECT wk, bk, {man}, white_to_move, occurrences FROM {rows} AND occurrences > 0 ORDER BY ALL"
            return connection.sql(query).fetchall()

        assert reached("\"both\" WHERE variant = 'KRvK'", "wr") == reached("rook WHERE true", "wr")
        assert reached("\"both\" WHERE variant = 'KPvK'", "wp") == reached("pawn WHERE true", "wp")
        assert connection.sql('SELECT sum(occurrences) FROM "both"').fetchall() == [(7,)]

    assert "Of the 7 times that games reached such a position, it applies in 4 and is wrong in 0" in article_of(output)
    # Two games, though three times a game was in an ending.
    assert "| turn | 2 | " in appendix_of(output)


def test_rules_that_get_no_score_on_the_games_are_warned_of(tmp_path):
    pipeline = write_pipeline(tmp_path, STUDY + "moves = true")
    done = endlab("run", pipeline, "-o", tmp_path / "out", "--quiet", "--games", "-", input=BOTH)

    assert "the rules of `rows` get no score on the games" in done.stderr
    assert "inputs" not in entry_of(tmp_path / "out")
