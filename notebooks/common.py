"""What the notebooks share: the output folder, and boards."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import chess
import chess.svg
import duckdb
import marimo
import polars
from matplotlib.axes import Axes
from matplotlib.figure import Figure

OUTPUT = Path(os.environ.get("OUTPUT", Path(__file__).parent.parent / "output")).resolve()

# From the palette of Okabe and Ito.
BLUE, ORANGE, GREY = "#0072b2", "#e69f00", "#d9d9d9"


def connect(folder: Path = OUTPUT) -> duckdb.DuckDBPyConnection:
    """DuckDB, with the macros and a view for each dataset."""
    if not (folder / "data").is_dir():
        raise FileNotFoundError(f"{folder} has no data yet: run `make all`")
    connection = duckdb.connect()
    # The views name their files from the output folder.
    os.chdir(folder)
    connection.execute(Path("endlab.sql").read_text(encoding="utf-8"))
    return connection


def board_of(row: Mapping[str, int]) -> chess.Board:
    """The position of a row, whose columns are such as `wk` and `bp2`."""
    board = chess.Board.empty()
    board.turn = bool(row["white_to_move"])
    for name, square in row.items():
        if len(man := name.rstrip("123")) == 2 and man[0] in "wb" and man[1] in "kqrbnp":
            board.set_piece_at(square, chess.Piece.from_symbol(man[1].upper() if man[0] == "w" else man[1]))
    return board


def boards(rows: polars.DataFrame) -> marimo.Html:
    """A diagram for each row, with its FEN and its outcome."""

    def diagram(board: chess.Board, outcome: str) -> marimo.Html:
        return marimo.vstack([marimo.Html(chess.svg.board(board, size=240)), marimo.md(f"`{board.epd()}`: {outcome}")])

    diagrams = [diagram(board_of(row), row["outcome"]) for row in rows.iter_rows(named=True)]
    return marimo.hstack(diagrams, wrap=True, justify="start") if diagrams else marimo.md("There is no such position.")


def axes(x_label: str, y_label: str) -> Axes:
    made = Figure(figsize=(7, 3.8), layout="constrained").add_subplot(xlabel=x_label, ylabel=y_label)
    made.spines[["top", "right"]].set_visible(False)
    return made


def lines(frame: polars.DataFrame, x: str, y: str, series: str) -> Axes:
    """A line for each value of a column, each with a marker of its own."""
    plot = axes(x, y)
    groups: Iterable[tuple[tuple[object, ...], polars.DataFrame]] = frame.sort(series, x).group_by(
        series, maintain_order=True
    )
    for number, ((value,), group) in enumerate(groups):
        plot.plot(group[x], group[y], marker="os^Dv"[number % 5], label=f"{series} = {value}")
    plot.legend(frameon=False)
    return plot
