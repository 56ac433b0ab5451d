import marimo

app = marimo.App(app_title="King against king")

with app.setup:
    import marimo as mo
    import pandas as pd
    import polars as pl

    from common import BLUE, ORANGE, OUTPUT, axes, connect, lines

    db = connect()


@app.cell
def _() -> tuple[mo.ui.slider, mo.ui.slider]:
    files = mo.ui.slider(4, 16, value=10, label="Files", show_value=True)
    ranks = mo.ui.slider(4, 16, value=8, label="Ranks", show_value=True)
    mo.vstack(
        [
            mo.md("# King against king\n## Polars: who wins by the square of White's king, with White to move"),
            files,
            ranks,
        ]
    )
    return files, ranks


@app.cell
def _(files: mo.ui.slider, ranks: mo.ui.slider) -> None:
    _board = pl.read_parquet(OUTPUT / f"data/king_race/board={files.value}x{ranks.value}")
    _rows = _board.filter(white_to_move=True, bk_file=3, bk_rank=ranks.value - 1)
    _plot = axes("file", "rank")
    for _outcome, _colour, _marker in [("white_wins", BLUE, "P"), ("black_wins", ORANGE, "o")]:
        _won = _rows.filter(outcome=_outcome)
        _plot.scatter(
            _won["wk_file"],
            _won["wk_rank"],
            c=_colour,
            marker=_marker,
            s=80,
            label=_outcome,
        )
    _wrong = _rows.filter(pl.col("diagonal") != pl.col("outcome"))
    _plot.scatter(
        _wrong["wk_file"], _wrong["wk_rank"], s=260, c="none", edgecolors="black", label="the diagonal rule is wrong"
    )
    _plot.text(3, ranks.value - 1, "k", ha="center", va="center", size=18, weight="bold")
    _plot.set_aspect("equal")
    _plot.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    mo.as_html(_plot)


@app.cell
def _() -> None:
    _errors = db.sql("""
        SELECT excess, rule, 100 * avg((verdict <> outcome)::INT) AS "wrong, %"
        FROM (UNPIVOT (FROM king_race WHERE NOT passed AND excess > 0) ON diagonal, band INTO NAME rule VALUE verdict)
        GROUP BY ALL""")
    mo.vstack(
        [
            mo.md("## DuckDB: errors before the kings pass, by the board's long side less its short side"),
            lines(_errors.pl(), "excess", "wrong, %", "rule"),
        ]
    )


@app.cell
def _() -> None:
    _rows = pd.read_parquet(OUTPUT / "data/king_race", columns=["files", "ranks", "dtm"])
    mo.vstack(
        [
            mo.md("## pandas: the longest game of best play on each board, in plies"),
            _rows.pivot_table("dtm", "ranks", "files", "max").rename(columns=str),
        ]
    )


if __name__ == "__main__":
    app.run()
