import marimo

app = marimo.App(app_title="Engines' rules")

with app.setup:
    import marimo as mo
    import pandas as pd
    import polars as pl

    from common import BLUE, ORANGE, OUTPUT, axes, boards, connect

    db = connect()


@app.cell
def _() -> None:
    _scores = pd.read_parquet(OUTPUT / "summaries/engine-rules/scores.parquet").query("breakdown.isna()")
    _plot = axes("coverage, %", "")
    _bars = _plot.barh(
        _scores["rule"], _scores["coverage"], color=[ORANGE if wrong else BLUE for wrong in _scores["wrong"]]
    )
    _plot.bar_label(_bars, [f" {wrong:,} wrong" for wrong in _scores["wrong"]])
    _plot.set_xlim(0, 130)
    _opening = "# Engines' rules\n## pandas: what each rule finds, and how often it errs, in quiet positions or not"
    mo.vstack([mo.md(_opening), _plot])


@app.cell
def _() -> None:
    _errors = (
        pl.scan_parquet(OUTPUT / "data/engine_krkp")
        .filter("rook_wins")
        .group_by("quiet", pawn_rank=pl.col("bp") // 8 + 1)
        .agg(fires=pl.len(), wrong=(pl.col("outcome") != "white_wins").sum())
        .sort("quiet", "pawn_rank")
    )
    mo.vstack([mo.md("## Polars: Stockfish's rule that the rook beats the pawn"), _errors.collect()])


@app.cell
def _() -> None:
    _rows = db.sql("""
        SELECT wk, bk, wr, bp, white_to_move, outcome FROM engine_krkp
        WHERE rook_wins AND quiet AND white_to_move AND outcome <> 'white_wins'
        QUALIFY row_number() OVER (PARTITION BY rank_of(bp) ORDER BY dist(wk, bp) + dist(bk, bp), bp, wk, bk, wr) = 1
        ORDER BY bp""")
    _title = "## DuckDB: a quiet position where it errs with White to move, for each rank of the pawn"
    mo.vstack([mo.md(_title), boards(_rows.pl())])


if __name__ == "__main__":
    app.run()
