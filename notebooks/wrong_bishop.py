import marimo

app = marimo.App(app_title="Wrong bishop and rook pawn")

with app.setup:
    import marimo as mo
    import pandas as pd
    import polars as pl

    from common import OUTPUT, axes, boards, connect, lines

    db = connect()


@app.cell
def _() -> None:
    _found = (
        pl.scan_parquet(OUTPUT / "data/kbpk")
        .filter(pl.col("wrong_bishop"), pl.col("outcome") == "draw")
        .group_by(pawn_rank=pl.col("wp") // 8 + 1)
        .agg(pl.col("corner", "uri", "sound_8").mean() * 100)
        .unpivot(index="pawn_rank", variable_name="rule", value_name="draws found, %")
        .collect()
    )
    _opening = "# Wrong bishop and rook pawn\n## Polars: the draws that three rules find against a bare king"
    mo.vstack([mo.md(_opening), lines(_found, "pawn_rank", "draws found, %", "rule")])


@app.cell
def _() -> tuple[mo.ui.radio]:
    winner = mo.ui.radio(
        ["white_wins", "black_wins"], value="white_wins", inline=True, label="Uri's rule says draw, but"
    )
    mo.vstack([mo.md("## DuckDB: its errors once the defender has a pawn"), winner])
    return (winner,)


@app.cell
def _(winner: mo.ui.radio) -> None:
    _errors = db.sql(
        "SELECT wk, bk, wb, wp, bp, white_to_move, outcome FROM kbpkp WHERE pawn_file = 8 AND uri AND outcome = ?",
        params=[winner.value],
    )
    _rows = _errors.order("dist(wk, wp) + dist(wb, wp) + dist(bk, wp) + dist(bp, wp), wp, bp, wk, bk, wb").pl()
    _squares = dict(_rows.group_by("bp").len().rows())
    _plot = axes("file of the defender's pawn", "its rank")
    _image = _plot.imshow(
        [[_squares.get(8 * rank + file, 0) for file in range(8)] for rank in range(8)], origin="lower", cmap="Blues"
    )
    _plot.set(xticks=range(8), xticklabels=list("abcdefgh"), yticks=range(8), yticklabels=range(1, 9))
    _plot.figure.colorbar(_image, label="errors, with White's pawn on the h-file")
    mo.vstack([_plot, boards(_rows.head(3))])


@app.cell
def _() -> None:
    _fortress = pd.read_parquet(OUTPUT / "data/fortress").query("wp == 8")
    _lost = _fortress.assign(lost=_fortress["outcome"] == "black_wins").groupby("wk")["lost"].sum().nsmallest(6)
    _table = pd.DataFrame(
        {"king": ["abcdefgh"[wk % 8] + str(wk // 8 + 1) for wk in _lost.index], "lost": _lost.to_list()}
    )
    mo.vstack(
        [mo.md("## pandas: the squares where White's king loses the fewest positions, with pawns on a2 and a3"), _table]
    )


if __name__ == "__main__":
    app.run()
