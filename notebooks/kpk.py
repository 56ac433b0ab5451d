import marimo

app = marimo.App(app_title="King and pawn against king")

with app.setup:
    import marimo as mo
    import pandas as pd
    import polars as pl

    from common import OUTPUT, axes, boards, connect, lines

    db = connect()


@app.cell
def _() -> tuple[mo.ui.dropdown]:
    _scores = pl.read_parquet(OUTPUT / "summaries/kpk/scores.parquet")
    _scores = _scores.filter(pl.col("breakdown").is_null(), dataset="kpk")
    _conditions = [name for name in _scores["rule"] if db.table("kpk").select(name).dtypes == ["BOOLEAN"]]
    rule = mo.ui.dropdown(_conditions, value="square_textbook", label="Rule")
    mo.vstack(
        [
            mo.md(
                "# King and pawn against king\nEach rule is a column, scored with the pawn on files a to d. Pick one."
            ),
            _scores.drop("breakdown", "group_value"),
            rule,
        ]
    )
    return (rule,)


@app.cell
def _(rule: mo.ui.dropdown) -> None:
    _matrix = db.sql(
        f"SELECT {rule.value}, outcome, count(*) AS rows FROM kpk WHERE pawn_file <= 4 GROUP BY ALL ORDER BY ALL"
    )
    _wrong = db.sql(f"""
        FROM kpk WHERE pawn_file <= 4 AND {rule.value} AND outcome = 'draw'
        ORDER BY dist(wk, wp) + dist(bk, wp), wp, wk, bk LIMIT 3""")
    mo.vstack(
        [
            mo.md("## DuckDB: its matrix on files a to d, and where it wrongly says that White wins"),
            _matrix.pl(),
            boards(_wrong.pl()),
        ]
    )


@app.cell
def _(rule: mo.ui.dropdown) -> None:
    _accuracy = (
        pl.scan_parquet(OUTPUT / "data/kpk")
        .filter(pl.col("pawn_file") <= 4)
        .group_by("pawn_rank", "white_to_move")
        .agg(accuracy=100 * (pl.col(rule.value) == (pl.col("outcome") == "white_wins")).mean())
        .collect()
    )
    mo.vstack(
        [
            mo.md("## Polars: its accuracy by the pawn's rank"),
            lines(_accuracy, "pawn_rank", "accuracy", "white_to_move"),
        ]
    )


@app.cell
def _() -> None:
    _depths = pd.read_parquet(OUTPUT / "data/kpk", columns=["dtc"], dtype_backend="pyarrow")["dtc"].value_counts()
    _plot = axes("plies to promotion", "won positions")
    _plot.bar(_depths.index.to_list(), _depths.to_list(), log=True)
    mo.vstack(
        [
            mo.md("## pandas: how long the wins are, on all eight files"),
            _plot,
            boards(db.sql("FROM kpk ORDER BY dtc DESC, wp, bk LIMIT 2").pl()),
        ]
    )


if __name__ == "__main__":
    app.run()
