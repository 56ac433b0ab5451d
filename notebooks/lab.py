import marimo

app = marimo.App(app_title="endlab", width="medium")

with app.setup:
    import html

    import marimo as mo

    import endlab
    from board import Board, first_position

    OUTCOMES = {
        "White wins": ["white_wins"],
        "a draw": ["draw"],
        "Black wins": ["black_wins"],
        "White does not lose": ["white_wins", "draw"],
        "Black does not lose": ["draw", "black_wins"],
    }


@app.function
def problem(error: endlab.Error) -> mo.Html:
    text = html.escape(str(error))
    return mo.callout(mo.Html(f'<pre role="alert" style="white-space: pre-wrap">{text}</pre>'), kind="danger")


@app.cell
def _() -> tuple[mo.ui.text, mo.ui.text, mo.ui.dropdown]:
    start = mo.ui.text("KPvK", label="Table or position", placeholder="KRvKP, king-race:9x10, or a FEN")
    rule = mo.ui.text("dist(bk, wp) > 8 - rank_of(wp)", label="A rule, in SQL", full_width=True)
    predicts = mo.ui.dropdown(OUTCOMES, value="White wins", label="Where it holds, it predicts")

    _opening = """
    # The lab
    Type a table, such as `KRvKP` or `king-race:9x10`, or paste a FEN. Then type a rule, and press Enter.
    """
    mo.vstack([mo.md(_opening), mo.hstack([start, predicts], justify="start", gap=2, wrap=True), rule])
    return start, rule, predicts


@app.cell
def _(start: mo.ui.text) -> tuple[mo.ui.anywidget, str]:
    try:
        _board = Board(first_position(start.value.strip()))
    except endlab.Error as _error:
        mo.stop(True, problem(_error))

    board = mo.ui.anywidget(_board)
    table = _board.map.table
    return board, table


@app.cell
def _(board: mo.ui.anywidget, rule: mo.ui.text, predicts: mo.ui.dropdown) -> None:
    _shown = board.widget.map
    try:
        _judged = endlab.map(_shown.position, _shown.man, rule=rule.value, predicts=predicts.value)
        _svg = _judged.svg(with_man=True).replace("<svg ", '<svg style="width: 100%; height: auto" ', 1)
        _picture = mo.Html(f'<div id="judged">{_svg}</div>')
    except endlab.Error as _error:
        _picture = problem(_error)

    _truth = mo.vstack([mo.md("## The truth\nDrag the men. Click one to map it: its square is framed."), board])
    _rule = mo.vstack([mo.md("## The rule\nHow it fares with that man on each square."), _picture])
    mo.hstack([_part.style(width="min(420px, 85vw)") for _part in (_truth, _rule)], justify="start", gap=3, wrap=True)


@app.cell
def _(table: str, rule: mo.ui.text, predicts: mo.ui.dropdown) -> None:
    try:
        _score = endlab.score(table, rule.value, predicts=predicts.value)
    except endlab.InputError:
        # The map beside the board has said what is wrong with the rule.
        mo.stop(True)
    except endlab.Error as _error:
        mo.stop(True, problem(_error))

    mo.vstack([mo.md("## In every position"), _score])


@app.cell
def _(table: str) -> None:
    mo.accordion({"The columns and functions that a rule may use": mo.plain_text(str(endlab.columns(table)))})


if __name__ == "__main__":
    app.run()
