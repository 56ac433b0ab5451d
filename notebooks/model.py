import marimo

app = marimo.App(app_title="A model against a list of rules")

with app.setup:
    import marimo as mo
    import polars as pl
    import pyarrow as pa
    from sklearn.tree import DecisionTreeClassifier, export_text

    import endlab
    from common import axes

    TABLE = "KPvK"
    FEATURES = {
        "pawn_rank": "rank_of(wp)",
        "pawn_from_edge": "least(file_of(wp), 9 - file_of(wp))",
        "white_king_to_pawn": "dist(wk, wp)",
        "black_king_to_pawn": "dist(bk, wp)",
        "white_king_ahead": "rank_of(wk) - rank_of(wp)",
        "black_king_ahead": "rank_of(bk) - rank_of(wp)",
        "black_king_to_promotion": "dist(bk, square(file_of(wp), 8))",
    }
    INPUTS = ["white_to_move", *FEATURES]


@app.cell
def _() -> tuple[mo.ui.slider, mo.ui.slider]:
    rules = mo.ui.slider(2, 16, value=6, label="Rules", show_value=True, debounce=True)
    rows = mo.ui.slider(steps=[200, 2_000, 20_000], value=2_000, label="Sample", show_value=True, debounce=True)
    _opening = """
    # A model against a list of rules
    A decision tree learns king and pawn from a sample. Then it is scored on every position, beside a list that endlab
    discovers. The list has a rule for each leaf of the tree but one, which stands for its "otherwise".
    """
    mo.vstack([mo.md(_opening), rules, rows])
    return rules, rows


@app.cell
def _(rules: mo.ui.slider, rows: mo.ui.slider) -> tuple[endlab.Score]:
    _sample = pl.DataFrame(endlab.find(TABLE, features=FEATURES, sample=int(rows.value)))
    _tree = DecisionTreeClassifier(max_leaf_nodes=int(rules.value) + 1, random_state=0)
    _tree.fit(_sample[INPUTS], _sample["outcome"] == "white_wins")

    def _decision_tree(batch: pa.RecordBatch) -> object:
        return _tree.predict(pl.DataFrame(batch)[INPUTS])

    learnt = endlab.score(TABLE, _decision_tree, features=FEATURES, predicts="white_wins")
    mo.vstack([mo.md("## The tree"), mo.plain_text(export_text(_tree, feature_names=INPUTS)), learnt])
    return (learnt,)


@app.cell
def _(rules: mo.ui.slider) -> tuple[endlab.Discovery]:
    found = endlab.discover(TABLE, max_rules=int(rules.value), features=FEATURES, budget=5)
    _note = "The search has two advantages: it sees every position, and one rule may hold several conditions."
    mo.vstack([mo.md(f"## The list\n{_note}"), found])
    return (found,)


@app.cell
def _(learnt: endlab.Score, found: endlab.Discovery) -> None:
    _accuracies = {"the commonest outcome": learnt.baseline, "the tree": learnt.accuracy, "the list": found.accuracy}
    _plot = axes("positions judged wrongly, %", "")
    _bars = _plot.barh(list(_accuracies), [100 - (share or 0) for share in _accuracies.values()])
    _plot.bar_label(_bars, fmt="%.1f", padding=3)
    mo.vstack([mo.md(f"## On all {learnt.rows:,} positions"), _plot])


if __name__ == "__main__":
    app.run()
