import marimo

app = marimo.App(app_title="From nothing")

with app.setup:
    import os
    import subprocess
    import tempfile
    from pathlib import Path

    import duckdb
    import marimo as mo
    import pandas as pd
    import polars as pl

    from common import axes, boards, connect, lines

    scratch = tempfile.TemporaryDirectory()


@app.cell
def _() -> tuple[mo.ui.dropdown]:
    table = mo.ui.dropdown(["KRvKN", "KRvKB", "KQvKR", "KQvKP", "KPvKP"], value="KRvKN", label="Ending")
    mo.vstack(
        [
            mo.md("# From nothing\nThe `endlab` binary solves an ending, and writes it to a temporary folder."),
            table,
        ]
    )
    return (table,)


@app.cell
def _(table: mo.ui.dropdown) -> tuple[Path, duckdb.DuckDBPyConnection]:
    folder = Path(scratch.name) / table.value
    _flags = ["--canonical", "--columns", "dtm", "--name", "ending", "--output", str(folder)]
    _printed = subprocess.check_output([os.environ.get("ENDLAB", "endlab"), "export", table.value, *_flags], text=True)
    db = connect(folder)
    mo.plain_text(_printed)
    return folder, db


@app.cell
def _(folder: Path) -> None:
    _rows = pd.read_parquet(folder / "data/ending", dtype_backend="pyarrow")
    _wins = _rows.query("outcome == 'white_wins'").groupby("dtm")["weight"].sum()
    _plot = axes("plies to mate", "White's wins")
    _plot.bar(_wins.index.to_list(), _wins.to_list())
    mo.vstack(
        [
            mo.md(
                "## pandas: how long the wins are\nA row stands for `weight` positions: itself and its mirror images."
            ),
            _plot,
        ]
    )


@app.cell
def _(folder: Path) -> None:
    _file, _rank, _weight = pl.col("bk") % 8, pl.col("bk") // 8, pl.col("weight")
    _won = (
        pl.scan_parquet(folder / "data/ending")
        .group_by("white_to_move", from_edge=pl.min_horizontal(_file, 7 - _file, _rank, 7 - _rank))
        .agg(won=100 * _weight.filter(pl.col("outcome") == "white_wins").sum() / _weight.sum())
    )
    _title = "## Polars: White's wins, in percent, by the distance of Black's king from the edge"
    mo.vstack([mo.md(_title), lines(_won.collect(), "from_edge", "won", "white_to_move")])


@app.cell
def _() -> tuple[mo.ui.text]:
    rule = mo.ui.text("white_to_move AND dist(wk, bk) = 2", label="White wins if", full_width=True)
    _note = "A row stands for its mirror images too, so the counts are right only for a rule that treats them alike."
    mo.vstack([mo.md(f"## DuckDB: try a rule of your own\n{_note}"), rule])
    return (rule,)


@app.cell
def _(db: duckdb.DuckDBPyConnection, rule: mo.ui.text) -> None:
    _fires = db.table("ending").filter(rule.value)
    _matrix = _fires.aggregate("outcome, sum(weight)::BIGINT AS positions").order("outcome")
    mo.vstack([_matrix.pl(), boards(_fires.filter("outcome <> 'white_wins'").limit(3).pl())])


if __name__ == "__main__":
    app.run()
