"""Discovered rules, re-checked by DuckDB and by compilers."""

import re
import subprocess

import duckdb
import pytest

from harness import ROOT, SQUARE, as_json, database, endlab, refusal, write_pipeline
from reports import report_of

LEFT = ["KPvK", "--where", "file_of(wp) <= 4"]
OUTCOMES = ["white_wins", "draw", "black_wins", "first_wins", "second_wins"]
FEATURES = [
    "--feature",
    "type=dist(bk, wp) = 1 AND NOT white_to_move",
    "--feature",
    "odd=(wk - bk) % 3 + wp // (rank_of(wk) - 4)",
]

# The rows, the question, and the outcomes of a recogniser.
SEARCHES = {
    "exact": (["king-race:6x6"], [], None),
    "short": (LEFT, ["--max-rules", 4], None),
    "card": (["KPvK"], ["--max-rules", 8, "--teach"], None),
    "sound": (["KPvK"], ["--max-rules", 3], ["draw"]),
    "several outcomes": (["KPvKP", "--where", "wp = sq('c5') AND bp > 40"], ["--max-rules", 3], ["draw", "black_wins"]),
    "no pawns": (["KRvKN", "--canonical", "--where", "bn = sq('b2')"], ["--max-rules", 4], None),
    "twins": (["KPPvK", "--where", "wp1 = sq('a5')"], ["--max-rules", 3], None),
    "features": (LEFT, ["--max-rules", 3, *FEATURES], None),
    "repair": (LEFT, ["--repair", f"{SQUARE} AND odd IS NOT NULL", *FEATURES], ["white_wins"]),
    "no board": (["shared-king:files=3,gap=3,spare=1"], ["--max-rules", 5], None),
    "one outcome": (["KBvK", "--canonical"], [], None),
    "nothing to avoid": (["KQvK", "--canonical", "--where", "white_to_move"], [], ["white_wins"]),
    "sixteen rows": (["shared-king:files=2,gap=2,spare=1"], [], None),
    "one odd row": (["KQvK", "--where", "white_to_move OR bk = 0 AND wq = 17 AND wk = 40"], [], None),
}


def compiled_verdicts(folder, language, source, rows):
    """What the function says of each row, as a number."""
    count = len(rows[0])
    if language == "c":
        call = ", ".join(f"row[{place}]" for place in range(count))
        main = f"""#include <stdio.h>\nint main(void) {{ int row[{count}];
            for (int n = 0; scanf("%d", &row[n % {count}]) == 1; n++)
                if (n % {count} == {count - 1}) printf("%d\\n", (int)endgame_rule({call}));
            return 0; }}"""
        compiler = ["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-O1"]
    else:
        kinds = re.findall(r": (\w+)", re.search(r"fn endgame_rule\((.*)\)", source)[1])
        call = ", ".join(f"row[{place}]{' != 0' * (kind == 'bool')}" for place, kind in enumerate(kinds))
        main = f"""fn main() {{ for line in std::io::stdin().lines() {{
            let row: Vec<i32> = line.unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
            println!("{{}}", endgame_rule({call}) as i32); }} }}"""
        compiler = ["rustc", "-D", "warnings"]
    (path := folder / f"rule.{language}").write_text(f"{source}\n{main}\n")
    subprocess.run([*compiler, path, "-o", folder / "rule"], check=True)
    lines = "".join(" ".join(str(int(value)) for value in row) + "\n" for row in rows)
    return list(map(int, subprocess.check_output(folder / "rule", input=lines, text=True).split()))


def test_two_functions_with_their_own_names_are_linked_together(tmp_path):
    for name in ["one", "two"]:
        source = endlab("discover", "king-race:4x4", "--budget", 1, "--name", name, "--format", "c").stdout
        (tmp_path / f"{name}.c").write_text(source)
    (tmp_path / "main.c").write_text("int main(void) { return 0; }")

    subprocess.run(["cc", "one.c", "two.c", "main.c"], cwd=tmp_path, check=True)


def test_a_search_with_no_rows_blames_the_users_own_filter():
    message = endlab("discover", "KPvK", "--where", "wp = 3", status=2).stderr

    assert "wp = 3" in message
    assert "file_of" not in message


@pytest.mark.parametrize("search", SEARCHES)
def test_the_sql_the_figures_and_the_code_agree(tmp_path, search):
    table, question, predicts = SEARCHES[search]
    flags = ["--predicts", ",".join(predicts)] if predicts else []
    found = as_json("discover", *table, *question, *flags, "--budget", 10 if search == "exact" else 2)
    on_request = ["--columns", "in_check,can_capture,wp_attacked,wp_defended"] if search == "card" else []
    endlab("export", *table, *on_request, "--name", "rows", "--output", tmp_path)
    columns = re.findall(r"int (\w+)", re.search(r"endgame_rule\((.*)\)", found["c"])[1])
    with database(tmp_path) as connection:
        rows = connection.sql(f"SELECT {', '.join(columns)}, {found['sql']}, outcome FROM rows").fetchall()

    said = [(verdict, outcome) for *_, verdict, outcome in rows if verdict]
    wrong = sum(outcome not in (predicts or [verdict]) for verdict, outcome in said)
    assert (found["rows"], found["wrong"], found["abstained"]) == (len(rows), wrong, len(rows) - len(said))
    assert as_json("score", *table, "--rule", found["sql"], *flags)["matrix"] == found["matrix"]
    assert len(said) > len(rows) / 10
    assert wrong == 0 or "--max-rules" in question and not predicts
    assert found["rules"] == len(found["each_rule"][:-1]) <= (question[1] if "--max-rules" in question else 6)

    verdicts = [int(bool(row[-2])) if predicts else OUTCOMES.index(row[-2]) for row in rows]
    for language, source in [("c", found["c"]), ("rs", found["rust"])]:
        assert compiled_verdicts(tmp_path, language, source, [row[:-2] for row in rows]) == verdicts


def test_king_and_pawn_is_exact_in_twenty_rules():
    found = as_json("discover", *LEFT)
    assert (found["wrong"], found["abstained"], found["rules"] <= 20) == (0, 0, True)
    assert found["conditions"] == len(re.findall(r"(?m)^ +(WHEN|AND) ", found["sql"])) <= 100


def test_a_recogniser_finds_most_of_the_wrong_bishops_draws():
    where = "file_of(wp) = 1 AND is_dark(wb)"
    found = as_json("discover", "KBPvK", "--where", where, "--predicts", "draw", "--max-rules", 8, "--budget", 10)
    assert (found["wrong"], found["rules"], found["coverage"] > 80) == (0, 8, True)


def test_the_rules_depend_on_neither_threads_nor_instructions():
    def sql(threads, simd):
        return endlab(
            "discover",
            "KPvK",
            "--predicts",
            "draw",
            "--budget",
            1,
            "--format",
            "sql",
            "--threads",
            threads,
            env={"ENDLAB_SIMD": simd},
        ).stdout

    assert sql(1, "") == sql(2, "") == sql(3, "portable")


def test_a_feature_counts_as_the_conditions_that_it_hides():
    takes = "takes=can_capture AND NOT white_to_move"
    found = as_json("discover", "KRvK", "--where", "bk = sq('d4')", "--feature", takes, "--budget", 1)
    assert (found["wrong"], found["rules"], found["conditions"], "can_capture" in found["sql"]) == (0, 1, 2, True)


@pytest.mark.parametrize("leak", ["outcome = 'draw'", "dtm IS NULL", "coalesce(inner_leak, 0)"])
def test_the_answer_is_never_used(leak):
    flags = ["--feature", "inner_leak=dtz", "--feature", f"leak={leak}", "--max-rules", 1, "--budget", 1]
    done = endlab("discover", "KPvK", *flags, "--format", "sql")
    assert "`leak` is left out" in done.stderr
    assert not re.search("outcome|dt[mz]", done.stdout)


@pytest.mark.parametrize("form", ["sql", "english", "c", "rust"])
def test_a_list_is_printed_with_its_rows_and_its_tables_outcomes(form):
    printed = endlab("discover", *LEFT, "--max-rules", 1, "--budget", 1, "--format", form).stdout
    assert "KPvK where file_of(wp) <= 4" in printed
    assert not re.search("first_?wins", printed, re.I)


def test_a_list_that_is_not_exact_says_so():
    done = endlab("discover", "KRvKP", "--where", "bp = sq('d4')", "--budget", 1)
    assert "no exact list was found" in done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--repair", "wk > 1"], "--predicts"),
        (["--repair", "dtm < 9", "--predicts", "draw"], "gives the answer away"),
        (["--repair", "wk = bk", "--predicts", "draw"], "fires in none"),
        (["--repair", "true", "--predicts", "black_wins"], "never right"),
        (["--where", "wk = bk"], "no row"),
        (["--predicts", "won"], "not an outcome"),
        (["--max-rules", 201], "1..=200"),
    ],
)
def test_a_bad_question_is_refused(flags, message):
    assert message in refusal("discover", "KPvK", *flags)


def test_a_pipelines_rules_are_found_anew(tmp_path):
    rule = '[[rule]]\nname = "r"\nsql = "true" # kept\npredicts = "draw"\n'
    rule += 'search = { max_rules = 2, budget = 1, words = "" }\n'
    path = write_pipeline(tmp_path, f'[[dataset]]\nname = "rows"\ntable = "KPvK"\n{rule}expect.wrong = 0\n')
    assert "DIFFERENT" in endlab("rediscover", path, status=1).stdout
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    path.chmod(0o600)
    endlab("rediscover", path, "--update")
    assert (path.stat().st_mode & 0o777, path.read_bytes().count(b"\r\n")) == (0o600, path.read_bytes().count(b"\n"))
    assert ("the same" in endlab("rediscover", path).stdout, "# kept" in path.read_text()) == (True, True)
    endlab("run", path, "--output", tmp_path / "out")
    assert "| Draw, if" in report_of(tmp_path / "out")


def test_a_search_over_unlike_endings_is_refused(tmp_path):
    text = 'dataset = [{ name = "d", table = ["KQvK", "KPvK"] }]\nrule = [{ name = "r", sql = "NULL", search = {} }]'
    assert "the same men" in refusal("rediscover", write_pipeline(tmp_path, text))


@pytest.mark.parametrize(
    ("sql", "size"),
    [
        ("(case_a OR wk = 2 OR wk IN (3, 4))", "3 | 4"),
        ("case_a AND (wk = 2 OR white_to_move)", "1 | 3"),
        ("CASE wk WHEN 1 THEN true WHEN 2 THEN wp BETWEEN 9 AND 12 OR case_a END", "2 | 5"),
    ],
)
def test_a_report_counts_rules_and_conditions(tmp_path, sql, size):
    rule = f'rule = [{{ name = "r", sql = "{sql}", predicts = "draw", search = {{}} }}]\nfeatures.case_a = "wk = 1"'
    endlab("run", write_pipeline(tmp_path, f'dataset = [{{ name = "d", table = "KPvK" }}]\n{rule}'), "-o", tmp_path)
    assert f"| r | {size} | 331,352 |" in report_of(tmp_path)


def test_a_committed_list_is_what_its_search_gives():
    endlab("rediscover", ROOT / "pipelines/kpk.toml", "--rule", "best_1,best_2")


def test_the_repair_keeps_the_draws(studies):
    query = f"SELECT avg(uri_repaired::INT) FROM '{studies}/data/kbpkp/*/*.parquet' WHERE uri AND outcome = 'draw'"
    assert duckdb.sql(query).fetchall()[0][0] > 0.95
