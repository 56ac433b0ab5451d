import marimo

app = marimo.App(app_title="One king, several files")

with app.setup:
    import marimo as mo
    import pandas as pd
    import polars as pl

    from common import OUTPUT, connect, lines

    db = connect()


@app.cell
def _() -> None:
    _wrong = db.sql("""
        SELECT files, spare, 100 * avg((outcome <> sum_outcome)::INT) AS "wrong winner, %"
        FROM shared_king GROUP BY ALL""")
    _opening = "# One king, several files\n## DuckDB: how often adding the files up names the wrong winner"
    mo.vstack([mo.md(_opening), lines(_wrong.pl(), "files", "wrong winner, %", "spare")])


@app.cell
def _() -> tuple[mo.ui.slider, mo.ui.slider]:
    files = mo.ui.slider(2, 8, value=3, label="Files", show_value=True)
    spare = mo.ui.slider(0, 3, value=1, label="Spare moves", show_value=True)
    mo.hstack([files, spare], justify="start")
    return files, spare


@app.cell
def _(files: mo.ui.slider, spare: mo.ui.slider) -> None:
    _rows = pl.scan_parquet(OUTPUT / "data/shared_king").filter(files=files.value, spare=spare.value)
    _pairs = (
        _rows.filter(~pl.col("exact"))
        .group_by("sum_value", "value")
        .len()
        .sort("len", "sum_value", "value", descending=True)
    )
    mo.vstack([mo.md("## Polars: the commonest errors of value"), _pairs.head(10).collect()])


@app.cell
def _(files: mo.ui.slider, spare: mo.ui.slider) -> None:
    _filters = [("files", "=", files.value), ("spare", "=", spare.value)]
    _rows = pd.read_parquet(OUTPUT / "data/shared_king", columns=["sum_outcome", "outcome"], filters=_filters)
    mo.vstack(
        [mo.md("## pandas: the sum's winner, by the true one"), pd.crosstab(_rows["sum_outcome"], _rows["outcome"])]
    )


if __name__ == "__main__":
    app.run()
