"""Random expressions with odd spacing and at the edges of each type: what endlab accepts, DuckDB values alike.

`RULE_SEEDS=50` makes a longer run.
"""

import json
import os
import random
import subprocess

import duckdb
import pytest

from harness import BINARY, database, endlab, write_pipeline

SEEDS = int(os.environ.get("RULE_SEEDS", 1))
TEXTS_OF_A_SEED = 200

# In a shape, a capital letter stands for a whole number, a condition, a fraction or a text, and a space may be any gap.
EDGES = [0, 1, 2, 3, 64, 100, 127, 128, 129, 32768, 2**31 - 1, 2**31, 2**31 + 1, 2**32, 2**62, 2**63 - 1, 2**63]
LITERALS = ["#", "#", "#", "- #", "- #", "- #", "+ #", "- ( # )", "( - # )", "- - #", "coalesce ( - # )", "00#"]
ODD_LITERALS = ["NULL", "NULL", "NULL :: INT", "- NULL", "- 1", "- 1", "1e", "1e2", "1_000", "0x10", "1."]
NUMBERS = [
    *(f"N {sign} N" for sign in ["+", "-", "*", "//", "%"]),
    *(f"( N {sign} N )" for sign in ["+", "-", "*", "//", "%"]),
    *["- N", "+ N", "N // - 1", "N % - 1", "abs ( N )", "sign ( N )", "sign ( N ) * N", "N % sign ( N )"],
    *["N :: INT", "N :: BIGINT", "CAST ( N AS INTEGER )", "( C ) :: INT", "C :: INT", "CAST ( C AS BIGINT )"],
    *["least ( N )", "least ( N , N )", "greatest ( N , N , N )", "coalesce ( N )", "coalesce ( N , N , N )"],
    *["CASE WHEN C THEN N END", "CASE WHEN C THEN N ELSE N END", "CASE N WHEN N THEN N WHEN N THEN N ELSE N END"],
]
CONDITIONS = [
    *(f"N {sign} N" for sign in ["=", "==", "<>", "!=", "<", "<=", ">", ">="]),
    *["N IN ( N , N )", "N NOT IN ( N )", "N BETWEEN N AND N", "N NOT BETWEEN N AND N", "N IS NULL", "N NOT NULL"],
    *["C AND C", "C OR C", "NOT C", "( C )", "( C ) = ( C )", "C < C", "C IS NOT TRUE", "C IS FALSE", "C IS NOT NULL"],
    *["C IN ( C , C )", "C BETWEEN C AND C", "least ( C , C )", "coalesce ( C , C )", "CASE C WHEN C THEN C END"],
    *["T = T", "T IN ( T , T )"],
]
TEXTS = ["coalesce ( T , T )", "CASE WHEN C THEN T ELSE T END", "CASE T WHEN T THEN T END"]
FRACTIONS = ["F + F", "F - N", "N * F", "F * F", "- F", "abs ( F )", "least ( F , N , F )", "coalesce ( F , F )"]
DECIMALS = ["0.5", "- .25", "1.", "0.1", "1.5e1", "1.0e308", "0.49999999999999997", "1.00000000000000011", "NULL"]
GAPS = ["\t", "\n", "\r\n", "  ", "\f", "/**/", "/* it's */", "--\n", "-- it's\n", "\u00a0", "\u2003", "\u3000"]
BAD_GAPS = ["\v", "\u0085", "\u1680", "\u2028", "\u200b", "/* /* */", "/*/*/", "--\r+1\n"]

CHESS = {
    "table": "KPvK",
    "where": "wp = 52 AND wk % 5 = 0",
    "columns": ["dtm", "in_check"],
    "leaves": {
        "N": ["wk", "BK", '"wk"', "dtm", "( wk - 30 )", "sign ( wk - bk )", "sign ( dtm - 9 )", "sq ( 'H8' )"],
        "C": ["white_to_move", "in_check", "dtm > 9", "true", "NULL"],
    },
    "shapes": {
        "N": [*NUMBERS, "file_of ( N )", "rank_of ( N )", "square ( N , N )", "dist ( N , N )", "manhattan ( N , N )"],
        "C": [*CONDITIONS, "is_dark ( N )"],
    },
}
# Overflow needs a narrow type and its least value to meet, which they seldom do among all the shapes above.
LEAST_VALUES = {
    **CHESS,
    "leaves": {
        "N": [*["sign ( wk - bk )"] * 6, "wk % 3 - 1", "- 128", "- 128", "- ( 127 )", "- 2147483648", "- 2147483647"],
        "C": ["white_to_move"],
    },
    "shapes": {"N": NUMBERS + NUMBERS[:10] * 3, "C": ["N < N", "N = N", "N IN ( N , N )", "N BETWEEN N AND N"]},
}
SHARED_KING = {
    "table": "shared-king:files=2,gap=3,spare=1",
    "where": "true",
    "columns": ["mean", "temperature", "counter"],
    "leaves": {
        "N": ["gap1", "counter", "sign ( gap1 - gap2 )"],
        "C": ["exact", "false"],
        "F": ["mean", "temperature", "mean * 1.0e308 * 9.0", *DECIMALS],
    },
    "shapes": {
        "N": [*NUMBERS, *["sign ( F )"] * 4],
        "C": [*CONDITIONS, *["F < F", "F = F", "N >= F", "F IN ( F , N )", "F BETWEEN F AND F"] * 5],
        "F": [*FRACTIONS, "greatest ( F , F )", "CASE WHEN C THEN F ELSE F END"],
    },
}


class Texts:
    """Random texts, of which many must be refused."""

    def __init__(self, game, seed):
        self.random = random.Random(seed)
        self.leaves = {"T": ["outcome", "'draw'", "NULL"], **game["leaves"]}
        self.shapes = {"T": TEXTS, **game["shapes"]}

    def leaf(self, kind):
        if kind != "N" or self.random.random() < 0.5:
            return self.random.choice(self.leaves[kind])
        if self.random.random() < 0.2:
            return self.random.choice(ODD_LITERALS)
        edges = self.random.choice([EDGES, EDGES[:9]])
        return self.random.choice(LITERALS).replace("#", str(self.random.choice(edges)))

    def words(self, kind, depth):
        shape = self.random.choice(self.shapes[kind]) if depth > 0 else self.leaf(kind)
        for word in shape.split():
            yield from self.words(word, depth - self.random.randint(1, 2)) if word in self.shapes else [word]

    def gap(self, left, right, oddness):
        if self.random.random() < oddness:
            return self.random.choice(BAD_GAPS if self.random.random() < 0.1 else GAPS)
        would_join = (left[-1].isalpha() or left[-1] == "_") and right[0].isalnum()
        return " " if would_join or self.random.random() < 0.3 else ""

    def text(self):
        words = list(self.words(self.random.choice("NC"), self.random.randint(1, 3)))
        oddness = self.random.choice([0, 0, 0.15])
        return "".join(
            left + self.gap(left, right, oddness) for left, right in zip(words, [*words[1:], ")"], strict=True)
        )


def is_accepted(game, *definition):
    command = [BINARY, "columns", game["table"], "--where", "f IS NULL", *definition]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode in (0, 2), (definition, done.stderr)
    return done.returncode == 0


def features_file(folder, features):
    lines = "".join(f"features.{name} = {json.dumps(text)}\n" for name, text in features.items())
    return write_pipeline(folder, lines)


def disagreement(connection, name, sql):
    """DuckDB's error, or how many rows it values otherwise."""
    try:
        return connection.sql(f"SELECT count(*) FROM copied WHERE {name} IS DISTINCT FROM ({sql}\n)").fetchall()[0][0]
    except duckdb.Error as error:
        return str(error).splitlines()[0]


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("game", [CHESS, LEAST_VALUES, SHARED_KING], ids=["chess", "least-values", "shared-king"])
def test_what_is_accepted_has_the_same_value_in_duckdb(tmp_path, game, seed):
    make = Texts(game, seed)
    texts = {f"f{number}": make.text() for number in range(TEXTS_OF_A_SEED)}

    as_flags = {name for name, text in texts.items() if is_accepted(game, "--feature", f"f={text}")}
    accepted = {
        name: text
        for name, text in texts.items()
        if name in as_flags or is_accepted(game, "--file", features_file(tmp_path, {"f": text}))
    }
    assert TEXTS_OF_A_SEED / 4 < len(as_flags) <= len(accepted) < TEXTS_OF_A_SEED

    rows = [game["table"], "--where", game["where"], "--columns", ",".join(game["columns"]), "--name", "rows"]
    endlab("export", *rows, "--file", features_file(tmp_path, accepted), "--output", tmp_path / "out")
    columns = json.loads((tmp_path / "out/manifest.json").read_text())["datasets"]["rows"]["columns"]

    # A flag's text must run as it was typed, and every text as it is printed.
    printed = [(column["name"], column["sql"]) for column in columns if column["name"] in accepted]
    typed = [(name, texts[name]) for name in as_flags]
    assert len(printed) == len(accepted)
    with database(tmp_path / "out") as connection:
        connection.execute("CREATE TABLE copied AS FROM rows")
        found = {sql: disagreement(connection, name, sql) for name, sql in {*printed, *typed}}
    assert {sql: fault for sql, fault in found.items() if fault} == {}
