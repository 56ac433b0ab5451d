import marimo

app = marimo.App(app_title="Ways of playing")

with app.setup:
    import marimo as mo
    import pandas as pd
    import polars as pl

    from common import OUTPUT, boards, connect, lines

    db = connect()


@app.cell
def _() -> None:
    _lengths = (
        pl.scan_parquet(OUTPUT / "data/rook_mate")
        .filter(pl.col("bratko_proved"))
        .select(perfect="dtm", bratko="bratko_plies", found="rook_plies")
        .unpivot(variable_name="play", value_name="plies to mate")
        .group_by("play", "plies to mate")
        .len("positions")
        .collect()
    )
    _opening = "# Ways of playing\n## Polars: how long king and rook take to mate"
    mo.vstack([mo.md(_opening), lines(_lengths, "plies to mate", "positions", "play")])


@app.cell
def _() -> None:
    _slowest = db.sql("FROM rook_mate WHERE bratko_proved ORDER BY bratko_plies - dtm DESC, wk, bk, wr LIMIT 3").pl()
    _title = "## DuckDB: where Bratko's strategy is furthest from perfect"
    mo.vstack([mo.md(_title), boards(_slowest), _slowest.select("dtm", "bratko_plies", "bratko_step")])


@app.cell
def _() -> None:
    _steps = pd.read_parquet(OUTPUT / "data/rook_mate")["bratko_step"].value_counts()
    mo.vstack([mo.md("## pandas: how many positions each of its steps decides"), _steps.to_frame()])


if __name__ == "__main__":
    app.run()
