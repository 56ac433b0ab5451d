"""Files as people have them: each is read, and its columns come back as they were."""

import bz2
import datetime
import decimal
import gzip
import io
import json
import lzma
import resource
import subprocess
import uuid
import zipfile

import duckdb
import pyarrow
import pyarrow.parquet
import pytest

from harness import BINARY, as_json, csv_rows, endlab, refusal

WON = "k7/8/1K6/8/8/8/8/7R w - - 0 1"
DRAWN = "k7/8/8/8/8/8/P7/K7 w - - 0 1"
OUTCOMES = ["white_wins", "draw"]
ANSWERS = ["table", "outcome", "label_error"]
ONLY_WON = ["--where", "outcome = 'white_wins'"]
GAME = f'[Event "Club"]\n[FEN "{WON}"]\n\n1. Rh7 Kb8 *\n'


@pytest.fixture
def saved(tmp_path):
    def save(content, name="rows"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pyarrow.Table):
            pyarrow.parquet.write_table(content, path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def own_cells(*arguments, **options):
    rows = as_json("label", *arguments, **options)
    assert [row["outcome"] for row in rows] == OUTCOMES
    return [{name: cell for name, cell in row.items() if name not in ANSWERS} for row in rows]


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in members.items():
            writer.writestr(name, content)
    return archive.getvalue()


# Packing and encoding.

PACKINGS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda data: zipped({"README": "My rows, of May.\n1. Read them", "a/rows": data, "logo": b"\x89PNG\0"}),
}
TEXTS = {
    "list": f"{WON}\n{DRAWN}\n",
    "csv": f"id,fen\n1,{WON}\n2,{DRAWN}\n",
    "jsonl": f'{{"fen": "{WON}"}}\n{{"fen": "{DRAWN}"}}\n',
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("kind", TEXTS)
def test_every_reader_takes_every_packing(saved, kind, packing):
    path = saved(PACKINGS[packing](TEXTS[kind].encode()))

    assert own_cells(path) == own_cells(saved(TEXTS[kind], "plain"))
    assert [line["outcome"] for line in as_json("probe", "--file", path)] == OUTCOMES


def test_a_pipe_may_hold_what_must_be_read_twice(saved):
    parquet = saved(pyarrow.table({"fen": [WON, DRAWN]})).read_bytes()

    for content in [parquet, zipped({"a.parquet": parquet}), gzip.compress(TEXTS["jsonl"].encode())]:
        done = subprocess.run([BINARY, "label", "-"], input=content, capture_output=True, check=True)
        assert [row["outcome"] for row in csv_rows(done.stdout.decode())] == OUTCOMES


def test_a_code_page_stays_in_csv_and_is_decoded_elsewhere(saved, tmp_path):
    names = ["Ботвинник, Михаил", "Смыслов, Василий"]
    path = saved(f"игрок;fen\n{names[0]};{WON}\n{names[1]};{DRAWN}\n".encode("cp1251"))

    assert [row["игрок"] for row in own_cells(path)] == names
    endlab("label", path, "--output", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("cp1251").startswith(f"игрок;fen;{';'.join(ANSWERS)}\n{names[0]};")


def test_a_line_to_probe_is_answered_while_the_input_is_open():
    command = [BINARY, "probe", "--file", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as probe:
        for text, start in [(f"{WON}\n", "1: "), (f"# next\r\n{DRAWN}\r\n\r\n", "3: ")]:
            probe.stdin.write(text)
            probe.stdin.flush()
            assert probe.stdout.readline().startswith(start)
        probe.stdin.close()
    assert probe.returncode == 0


# Texts.

TUNING = {
    "book": (f"{WON} [1.0] 900\n{DRAWN} [0.5] -3\n", {"fen": DRAWN, "column2": "0.5", "column3": "-3"}),
    "fen": (f"{WON} 1-0\r\n{DRAWN} 1/2-1/2\r\n", {"fen": DRAWN, "column2": "1/2-1/2"}),
    "txt": (f"{WON} | 900 | 1.0\n{DRAWN} | -3 | 0.5\n", {"fen": DRAWN, "column2": "-3", "column3": "0.5"}),
    "no header.txt": (f'a,{WON},"x, y"\nb,{DRAWN},z\n', {"column1": "b", "fen": DRAWN, "column3": "z"}),
    "epd": (f'{WON} bm Rh8#; id "a, b";\n{DRAWN} c0 1\'20";\n', {"fen": f"{DRAWN} c0 1'20\";"}),
    "plain": (
        f"fen {WON}\nmove h1h8\nscore 900\ne\nfen {DRAWN}\nmove a2a4\nscore -3\ne\n",
        {"fen": DRAWN, "move": "a2a4", "score": "-3"},
    ),
}


@pytest.mark.parametrize("ending", TUNING)
def test_a_list_has_a_column_for_each_field_and_comes_back_in_its_form(saved, tmp_path, ending):
    text, last_row = TUNING[ending]
    path, out = saved(text), tmp_path / f"kept.{ending}"

    assert own_cells(path)[-1] == last_row

    endlab("label", path, *ONLY_WON, "--output", out)
    lines = text.splitlines(keepends=True)
    assert out.read_bytes().decode() == "".join(lines[: len(lines) // 2])


def test_a_negative_number_shows_that_a_lone_one_after_the_fen_is_no_clock(saved):
    rows = own_cells(saved(f"{WON[:-4]} 120\n{DRAWN[:-4]} -3\n"))

    assert rows[0] == {"fen": WON[:-4], "column2": "120"}


def test_a_header_names_the_fields_between_bars(saved):
    assert own_cells(saved(f"fen | score\n{WON} | 900\n{DRAWN} | 0\n"))[0] == {"fen": WON, "score": "900"}


def test_a_table_gives_a_list_of_its_positions(saved, tmp_path):
    endlab("label", saved(TEXTS["csv"]), "--output", tmp_path / "out.fen")

    assert (tmp_path / "out.fen").read_text() == TEXTS["list"]


def test_the_position_may_be_the_last_of_many_columns(saved):
    header = ",".join(f"a_long_name_of_feature_{number}" for number in range(5000))
    zeros = "0," * 5000

    assert len(own_cells(saved(f"{header},fen\n{zeros}{WON}\n{zeros}{DRAWN}\n"))[0]) == 5001


def test_a_spreadsheets_csv_comes_back_in_its_dialect(saved, tmp_path):
    path = saved(f"\ufefffen;p\r\n{WON};0,5\r\n")

    endlab("label", path, "--feature", "half=p", "--output", tmp_path / "out.csv")

    expected = f"\ufefffen;p;table;outcome;half;label_error\r\n{WON};0,5;KRvK;white_wins;0,5;\r\n"
    assert (tmp_path / "out.csv").read_bytes().decode() == expected


def test_json_lines_keep_their_nesting_and_a_key_that_comes_late(saved, tmp_path):
    first = {"fen": WON, "evals": [{"cp": 1, "line": ["a"]}], "hash": 2**64 - 1}
    last = {"fen": DRAWN, "evals": [], "late": 0.5, "odd": float("nan")}
    files = saved((json.dumps(first) + "\n") * 3000, "1.jsonl"), saved(json.dumps(last), "2.jsonl")

    endlab("label", *files, "--output", tmp_path / "out.jsonl")

    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert (len(rows), rows[0]["evals"], int(rows[0]["hash"])) == (3001, first["evals"], first["hash"])
    assert (rows[-1]["late"], rows[-1]["odd"], rows[-1]["outcome"]) == (0.5, "NaN", "draw")


def test_a_broken_line_of_json_is_named(saved):
    assert "line 3 of" in refusal("label", saved(TEXTS["jsonl"] + '{"fen": '))


@pytest.mark.parametrize(
    ("text", "name"),
    [('id,pgn\n1,"' + GAME.replace('"', '""') + '"\n', "CSV"), (json.dumps({"pgn": GAME}), "JSON")],
)
def test_games_in_cells_are_not_taken_for_pgn(saved, text, name):
    assert f"is {name} with games" in refusal("games", "KRvK", saved(text))
    assert "pgn" in refusal("label", saved(text)).lower()


# Several files.


def test_shards_that_differ_in_width_order_and_nullability_are_one_input(saved):
    schema = pyarrow.schema([pyarrow.field("fen", "string", False), pyarrow.field("cp", "int8", False), ("p", "null")])
    first = pyarrow.table({"fen": [WON], "cp": [5], "p": [None]}, schema)
    second = pyarrow.table({"cp": [2**40], "fen": pyarrow.array([DRAWN], "large_string"), "p": [0.5]})

    assert own_cells(saved(first, "1"), saved(second, "2")) == [
        {"fen": WON, "cp": 5, "p": None},
        {"fen": DRAWN, "cp": 2**40, "p": 0.5},
    ]


def test_files_that_cannot_be_one_input_are_refused_before_any_row(saved):
    files = [saved(pyarrow.table({"fen": [WON], "cp": [cp]}), f"{cp}.parquet") for cp in [1, "mate"]]
    done = endlab("label", *files, status=2)

    assert (done.stdout, "`cp`" in done.stderr) == ("", True)


def test_a_hive_folder_gives_its_partitions(saved, tmp_path):
    saved(pyarrow.table({"fen": [WON]}), "hive/year=2020/site=a%2Fb/0.parquet")
    saved(pyarrow.table({"fen": [DRAWN]}), "hive/year=2021/site=__HIVE_DEFAULT_PARTITION__/0.parquet")
    saved("", "hive/_SUCCESS")

    expected = [{"fen": WON, "year": 2020, "site": "a/b"}, {"fen": DRAWN, "year": 2021, "site": None}]
    assert own_cells(tmp_path / "hive") == expected
    assert own_cells(*sorted(tmp_path.glob("hive/*/*/*.parquet"))) == expected


@pytest.mark.parametrize("text", [WON, GAME])
def test_more_files_are_read_than_can_be_open(saved, text):
    files = [saved(text.replace("1. Rh7", f'[White "{number}"] 1. Rh7'), str(number)) for number in range(300)]

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))

    done = subprocess.run([BINARY, "label", *files], capture_output=True, text=True, preexec_fn=few_files, check=True)
    assert done.stdout.count(WON) == 300


# Parquet's types.

NAME = uuid.UUID("123e4567-e89b-12d3-a456-426614174000")
FENS = [DRAWN, WON, WON]


def by_pyarrow(path):
    def categorical(ordered):
        keys = pyarrow.array([1, 2, None], pyarrow.int8())
        return pyarrow.DictionaryArray.from_arrays(keys, ["low", "mid", "high", "unused"], ordered=ordered)

    columns = {
        "fen": FENS,
        "ordered": categorical(True),
        "unordered": categorical(False),
        "day": pyarrow.array([None, datetime.date(2020, 2, 29), None], pyarrow.date64()),
        "paris": pyarrow.array([0, 1, None], pyarrow.timestamp("s", "Europe/Paris")),
        "id": pyarrow.array([None, NAME.bytes, None], pyarrow.uuid()),
        "price": [None, decimal.Decimal("12345678901234567890.12"), None],
        "wait": pyarrow.array([0, 90, None], pyarrow.duration("s")),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns, metadata={"made by": "me"}), path)
    return {"ordered": "high", "day": "2020-02-29", "paris": "1970-01-01T00:00:01Z", "id": str(NAME)}


def by_spark(path):
    early = datetime.datetime(1475, 1, 2, 3, 4, 5)
    columns = {
        "fen": FENS,
        "fine": pyarrow.array([0, 1_000_000_001, None], pyarrow.timestamp("ns")),
        "early": [None, early, None],
        "times": [[], [early], None],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), path, use_deprecated_int96_timestamps=True, store_schema=False)
    return {"fine": "1970-01-01T00:00:01.000000001", "early": early.isoformat(), "times": [early.isoformat()]}


def by_duckdb(path):
    duckdb.sql(f"""
        COPY (SELECT unnest({FENS}) AS fen, INTERVAL '14 months 3 days' AS span, UUID '{NAME}' AS id,
                     {{'spans': [INTERVAL '1 month'], 'id': UUID '{NAME}'}} AS nested, '{{"a": 1}}'::JSON AS doc,
                     TIMETZ '01:02:03+00' AS noon, MAP {{1: 'a'}} AS lookup) TO '{path}'
    """)
    return {"span": "14 mons 3 days", "id": str(NAME), "nested": {"spans": ["1 mons"], "id": str(NAME)}}


@pytest.mark.parametrize("filtered", [False, True])
@pytest.mark.parametrize("write", [by_pyarrow, by_spark, by_duckdb])
def test_parquet_comes_back_as_pyarrow_and_duckdb_saw_it(tmp_path, write, filtered):
    before, after = tmp_path / "in.parquet", tmp_path / "out.parquet"
    write(before)

    endlab("label", before, *(ONLY_WON if filtered else []), "--output", after)

    own = pyarrow.parquet.read_table(before).slice(int(filtered))
    back = pyarrow.parquet.read_table(after).select(own.column_names)
    assert back.equals(own)
    assert (back.schema.metadata or {}) == (own.schema.metadata or {})

    own = duckdb.sql(f"FROM '{before}' OFFSET {int(filtered)}")
    back = duckdb.sql(f"SELECT * EXCLUDE (\"table\", outcome, label_error) FROM '{after}'")
    assert back.types == own.types
    assert back.select("COLUMNS(*)::VARCHAR").fetchall() == own.select("COLUMNS(*)::VARCHAR").fetchall()


@pytest.mark.parametrize("write", [by_pyarrow, by_spark, by_duckdb])
def test_parquets_values_are_right_as_text(tmp_path, write):
    expected = write(tmp_path / "in.parquet")

    in_json = as_json("label", tmp_path / "in.parquet")[1]
    in_csv = csv_rows(endlab("label", tmp_path / "in.parquet").stdout)[1]

    for name, value in expected.items():
        assert in_json[name] == value
        assert (in_csv[name] if isinstance(value, str) else json.loads(in_csv[name])) == value


def test_a_categorical_keeps_its_order_through_many_row_groups(tmp_path):
    categories = [str(number) for number in range(700, 0, -1)]
    keys = pyarrow.array([None if row % 11 == 0 else row * 7 % 700 for row in range(150_000)], pyarrow.int16())
    own = pyarrow.table({"fen": [WON] * len(keys), "grade": pyarrow.DictionaryArray.from_arrays(keys, categories)})
    pyarrow.parquet.write_table(own, tmp_path / "in.parquet", row_group_size=40_000)

    endlab("label", tmp_path / "in.parquet", "--output", tmp_path / "out.parquet")

    back = pyarrow.parquet.read_table(tmp_path / "out.parquet")["grade"]
    assert back.to_pylist() == own["grade"].to_pylist()
    assert all(chunk.dictionary.to_pylist() == categories for chunk in back.chunks)
