"""A small and a large use of every command and Python function. Words in braces stand for files that are made first."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.games import given_files, random_games
from benchmarks.label import mixed_fens
from benchmarks.measure import BINARY, endlab, run


@dataclass(frozen=True)
class Case:
    """What is timed. Its yardstick is a plain scan of `table`."""

    table: str
    text: str

    @property
    def is_python(self) -> bool:
        return "endlab." in self.text

    def command(self, binary: str, files: dict[str, Path]) -> list[str]:
        if self.is_python:
            call = self.text.format_map({name: repr(str(path)) for name, path in files.items()})
            script = f"import endlab; endlab.configure(threads=1, progress=False); {call}"
            return [sys.executable, "-c", script]

        words = [word.format_map(files) for word in shlex.split(self.text)]
        return [binary, *words, "--threads", "1", "--quiet"]


SMALL_FEN = "8/8/8/2k5/8/8/1P6/1K6 w"
LARGE_FEN = "8/8/8/2k5/8/1r6/5R2/3KB3 w"
NEAR_KINGS = "dist(wk, bk) <= 2"
BEST_PLAY = "move_outcome = outcome AND after_dtm < dtm"

CASES = [
    Case("KQvKR", "solve KQvKR"),
    Case("KRBvKR", "solve KRBvKR"),
    Case("KPvK", "export KPvK --output {output}"),
    Case("KBPvK", "export KBPvK --columns dtm --output {output}"),
    Case("KRvK", "export KRvK --moves --output {output}"),
    Case("KPvK", f"score KPvK --rule '{NEAR_KINGS}' --by 'file_of(wp)'"),
    Case("KRBvKR", f"score KRBvKR --rule '{NEAR_KINGS}'"),
    Case("KQvKR", "score KQvKR --rule 'good_moves = 1'"),
    Case("KPvK", "score KPvK --moves --rule after_wp_attacked"),
    Case("KRvKB", "score KRvKB --moves --rule after_wr_attacked"),
    Case("KRvKB", "find KRvKB --moves --sample 10"),
    Case("KRBvKR", "find KRBvKR --sample 10"),
    Case("KRBvKR", "find KRBvKR --limit 1"),
    Case("KRBvKR", "find KRBvKR --moves --limit 1"),
    Case("KQvKR", "find KQvKR --order-by dtz --descending --limit 10"),
    Case("KRvK", f"prove KRvK --step '{BEST_PLAY}'"),
    Case("KRvKB", f"prove KRvKB --step '{BEST_PLAY}'"),
    Case("KQvKR", f"prove KQvKR --step '{BEST_PLAY}'"),
    Case("KBNvK", f"prove KBNvK --step '{BEST_PLAY}'"),
    Case("KBNvK", "prove KBNvK --step 'move_outcome = outcome'"),
    Case("KPvK", "discover KPvK --max-rules 2 --budget 1"),
    Case("KRvKP", "discover KRvKP --max-rules 2 --budget 1"),
    Case("KPvK", f"probe '{SMALL_FEN}'"),
    Case("KRBvKR", f"probe '{LARGE_FEN}'"),
    Case("KPvK", f"map '{SMALL_FEN}' --man bk"),
    Case("KRBvKR", f"map '{LARGE_FEN}' --man bk"),
    Case("KPvK", "label {few_fens}"),
    Case("KQvKR", "label {fens}"),
    Case("KQvKR", "label {fens} --columns good_moves"),
    Case("KQvKR", "label {fens} --columns holding_moves"),
    Case("KPvK", "games KPvK {games}"),
    Case("KPvK", "run kpk --output {output}"),
    Case("KBPvK", "run wrong-bishop --output {output}"),
    Case("KPvK", "rediscover {pipeline}"),
    Case("KBPvK", "verify {exported}"),
    Case("KBPvK", "remove KBPvK --output {exported}"),
    Case("KPvK", "init KRvKN"),
    Case("KPvK", "columns KRvKN"),
    Case("KPvK", "cache"),
    Case("KPvK", "macros"),
    Case("KPvK", "completions bash"),
    Case("KPvK", "endlab.columns('KPvK')"),
    Case("KPvK", "endlab.table('KPvK').to_arrow()"),
    Case("KRBvKR", "sum(1 for _ in endlab.table('KRBvKR').batches())"),
    Case("KPvK", f"endlab.score('KPvK', '{NEAR_KINGS}')"),
    Case("KRBvKR", f"endlab.score('KRBvKR', '{NEAR_KINGS}')"),
    Case("KRvKB", "endlab.find('KRvKB', moves=True, sample=10)"),
    Case("KRBvKR", "endlab.find('KRBvKR', limit=1)"),
    Case("KRvK", f"endlab.prove('KRvK', '{BEST_PLAY}')"),
    Case("KRvKB", f"endlab.prove('KRvKB', '{BEST_PLAY}')"),
    Case("KPvK", "endlab.discover('KPvK', max_rules=2, budget=1)"),
    Case("KRvKP", "endlab.discover('KRvKP', max_rules=2, budget=1)"),
    Case("KPvK", f"endlab.probe('{SMALL_FEN}')"),
    Case("KRBvKR", f"endlab.probe('{LARGE_FEN}')"),
    Case("KPvK", f"endlab.map('{SMALL_FEN}', 'bk')"),
    Case("KRBvKR", f"endlab.map('{LARGE_FEN}', 'bk')"),
    Case("KPvK", "endlab.label({few_fens})"),
    Case("KQvKR", "endlab.label({fens})"),
    Case("KPvK", "endlab.run('kpk', output={output})"),
    Case("KBPvK", "endlab.run('wrong-bishop', output={output})"),
]

SEARCHING_PIPELINE = """
format = 1
title = "A search"

[[dataset]]
name = "every_position"
description = "Every position."
table = "KPvK"

[[rule]]
name = "found"
predicts = "draw"
sql = "true"
search.max_rules = 1
search.budget = 1
"""


def make_files(scratch: Path) -> dict[str, Path]:
    """The files that the cases name. `output` and `exported` are made anew for each timing."""
    files = {name: scratch / name for name in ["output", "exported"]}
    files["games"] = next(iter(given_files()), None) or random_games(scratch / "games.pgn", 200)

    fens = mixed_fens(scratch)
    texts = {"fens.txt": "\n".join(fens), "few_fens.txt": "\n".join(fens[:100]), "pipeline.toml": SEARCHING_PIPELINE}
    for name, text in texts.items():
        path = scratch / name
        path.write_text(text)
        files[path.stem] = path

    run(BINARY, "rediscover", files["pipeline"], "--update", "--quiet")
    return files


def prepare(case: Case, files: dict[str, Path]) -> None:
    if "{exported}" in case.text:
        endlab("export", case.table, "--output", files["exported"])
