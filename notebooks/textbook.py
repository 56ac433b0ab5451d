import marimo

app = marimo.App(app_title="The textbook")

with app.setup:
    import marimo as mo
    import pandas as pd
    import polars as pl

    from common import OUTPUT, boards, connect, lines

    db = connect()


@app.cell
def _() -> None:
    _won = db.sql("""
        SELECT rank_of(wp) AS pawn_rank, if(behind, 'behind', 'in front') AS rook,
            100 * avg(white_wins::INT) AS "won, %"
        FROM rook_on_file GROUP BY ALL
    """).pl()
    _opening = "# The textbook\n## DuckDB: does the rook belong behind its pawn?"
    mo.vstack([mo.md(_opening), lines(_won, "pawn_rank", "won, %", "rook")])


@app.cell
def _() -> None:
    _escapes = pl.scan_parquet(OUTPUT / "data/troitsky").filter(pl.col("outcome") != "white_wins").collect()
    _title = f"## Polars: three of the {_escapes.height:,} exceptions to Troitsky's line"
    mo.vstack([mo.md(_title), boards(_escapes.sample(3, seed=1))])


@app.cell
def _() -> None:
    _rows = pd.read_parquet(OUTPUT / "data/philidor")
    _counts = pd.crosstab(_rows["white_to_move"], _rows["outcome"])
    mo.vstack([mo.md("## pandas: the outcomes of Philidor's defence"), _counts])


if __name__ == "__main__":
    app.run()
