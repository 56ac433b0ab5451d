"""A function for each question. Each shapes its arguments, and leaves the rest to the native module."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from . import _native
from ._answers import Columns, Discovery, Found, Labelled, Map, Probe, Proof, Runs, Score
from ._arguments import (
    EngineOptions,
    FilePath,
    GivenRule,
    Paths,
    Position,
    Rule,
    Selection,
    Step,
    Texts,
    given_engine,
    given_rule,
    named_engines,
    optional_text,
    own_rows,
    paths,
    position_text,
    rows_to_keep,
    select,
    text,
    texts,
)
from ._errors import InputError

SHOWN_POSITIONS = 20


def configure(
    *,
    threads: int | None = None,
    memory: str | None = None,
    budget: float | None = None,
    cache: bool = True,
    progress: bool = True,
) -> None:
    """Sets what later questions may use. What is left out goes back to its default.

    Args:
        threads: One for each core by default.
        memory: The most that a question takes, such as "8G". By default `ENDLAB_MEMORY`, or three quarters of the
            machine's. A question that needs more, or more than `ulimit -v` leaves, raises `Error`.
        budget: The most work to spend on proving one pawn ending, in units of about a second. 10 by default.
        cache: Whether to keep solved tables on the disk, where `ENDLAB_CACHE` says.
        progress: Whether work of more than a second shows a bar, on a terminal or in a notebook.
    """
    _native.configure(threads, optional_text("memory", memory), budget, cache, progress)


def columns(table: Texts, *, moves: bool = False) -> Columns:
    """The columns and the functions that SQL on a table may use, with their meanings."""
    return Columns(_native.columns(select(table, moves=moves)))


def score(
    table: Texts,
    rule: Rule | Iterable[Rule] | Mapping[str, Rule] | None = None,
    *,
    predicts: Texts | None = None,
    where: str | None = None,
    columns: Texts | None = None,
    features: Mapping[str, str] | None = None,
    file: FilePath | None = None,
    canonical: bool = False,
    moves: bool = False,
    rows: Any = None,
    either_colour: bool = False,
    max_pawns: int | None = None,
    fen_column: str | None = None,
    move_column: str | None = None,
    by: Texts | None = None,
    examples: int = 3,
    sample: int | None = None,
    seed: int = 0,
    games: Paths | None = None,
    errors: FilePath | None = None,
    engine: FilePath | None = None,
    engine_options: EngineOptions | None = None,
    go: str | None = None,
    engine_timeout: float | None = None,
) -> Score:
    """Measures a rule against the truth, in every position. Rows are chosen as for `table`.

    Args:
        rule: SQL, the name of a rule in `file`, or a function; or several, as a list or by name. By default, the
            rules of `file`. A function gets the batches of `table(...)` in any order, one at a time and on this
            thread. It gives an array with a verdict for each row: true or false, 1 or 0, an outcome's name, or None.
            With `moves` it is judged by `move_outcome`.
        predicts: The outcomes that a rule predicts where it is true, such as "white_wins".
        columns: Columns that a function's batches have besides the usual ones and the features.
        by: Expressions to break the score down by. Commas within one cross several.
        examples: How many counterexamples to give of each rule.
        sample: Scores only so many rows of each table: those that `find` draws with the same `seed`.
        games: PGN files. The rule is also scored on the positions that they reach. A function is judged on each
            as it was played, but with the colours swapped where the table needs that.
        errors: A new .epd or .parquet file for every position where a rule is wrong.

    >>> score("KPvK", lambda batch: batch["white_to_move"], predicts="white_wins").fires
    163328
    """
    own = rows_to_keep(rows, fen_column, move_column, either_colour, max_pawns)
    searcher = given_engine(engine, engine_options, go, engine_timeout)
    selection = select(table, where, columns, features, file, canonical, moves, own, searcher)
    outcomes = texts("predicts", predicts)
    asked = {
        "predicts": outcomes,
        "by": texts("by", by),
        "examples": examples,
        "sample": sample,
        "seed": seed,
        "games": paths(games),
        "errors": errors,
    }
    return Score(_native.score(selection, given_rules(rule, outcomes), asked))


def given_rules(rules: Any, predicts: list[str]) -> list[GivenRule]:
    if rules is None:
        return []
    if isinstance(rules, Mapping):
        return [given_rule(str(name), rule, predicts) for name, rule in rules.items()]

    is_one = isinstance(rules, str) or callable(rules) or not isinstance(rules, Iterable)
    numbered = enumerate([rules] if is_one else rules, start=1)
    return [given_rule(f"rule {number}", rule, predicts) for number, rule in numbered]


def probe(
    position: Position,
    *,
    outcome_only: bool = False,
    depths: bool = False,
    budget: float | None = None,
    syzygy: FilePath | None = None,
) -> Probe:
    """A position's result, its moves and best play. For many positions, `label` is far quicker.

    Args:
        position: A FEN, a board of python-chess, or a position of the king race.
        outcome_only: Gives only `position` and `outcome`, which are far quicker to solve for.
        depths: Solves for the depths of a pawn ending of six men too, which may take hours, and in spite of `syzygy`.
        budget: The most work to spend on proving a pawn ending, in place of what `configure` has set.
        syzygy: A folder of Syzygy files to read the outcomes from. By default `ENDLAB_SYZYGY`.

    >>> probe("8/1P6/k7/8/K7/8/8/8 w").moves[0].san
    'b8=R'
    """
    asked = {"outcome_only": bool(outcome_only), "depths": bool(depths), "budget": budget, "syzygy": syzygy}
    return Probe(_native.probe(position_text(position), asked))


def label(
    rows: Any,
    *,
    columns: Texts | None = None,
    where: str | None = None,
    features: Mapping[str, str] | None = None,
    by: str | None = None,
    fen_column: str | None = None,
    move_column: str | None = None,
    either_colour: bool = False,
    max_pawns: int | None = None,
    max_men: int | None = None,
    budget: float | None = None,
    syzygy: FilePath | None = None,
    output: FilePath | None = None,
    engine: FilePath | None = None,
    engine_options: EngineOptions | None = None,
    go: str | None = None,
    engine_timeout: float | None = None,
    annotate: bool = False,
) -> Labelled:
    """The same rows, in order, with `table`, `outcome`, any `columns`, and `label_error`.

    A row that is unreadable or illegal has no answers, says why in `label_error`, and is warned of.

    Args:
        rows: A frame, or any other Arrow stream, with a column of FENs; a list of FENs or boards; the name of a
            file of FENs, CSV, JSON Lines, Parquet or PGN, or of a folder; or a list of such names.
        columns: More answers, such as "dtz".
        where: Keeps only the rows where this SQL holds. It may use the rows' own columns.
        features: Names for SQL expressions, which become columns.
        by: Counts the rows for each value of this expression instead.
        fen_column: The column of positions, if it is not `fen`.
        move_column: The column of moves, if it is not `move` or `moves`.
        either_colour: Turns a position round where Black is the stronger side, so that one SQL serves both.
        max_pawns: A position of kings and up to so many pawns is answered, whatever `max_men` says. 3 by default.
        max_men: A position with more men is left unanswered. Six may take hours to solve for. By default 5, or as
            many as the Syzygy files have.
        budget: The most work to spend on proving one pawn ending, in place of what `configure` has set.
        syzygy: A folder of Syzygy files to read the outcomes from. By default `ENDLAB_SYZYGY`.
        output: A new .csv or .parquet file, for rows that would not fit in memory; or a new .pgn or .html file, for
            an exercise from each row.
        annotate: Writes the whole games to `output`, a .pgn file, with `$4` on each blunder and the right line as a
            variation.
        engine: A UCI engine. It, `engine_options`, `go` and `engine_timeout` are as for `table`.

    >>> label(["7k/8/6K1/8/8/8/8/R7 w"], columns=["dtm"]).to_arrow()["dtm"].to_pylist()
    [1]
    """
    if annotate and output is None:
        raise InputError("annotate= needs output=")

    own = own_rows(rows, fen_column, move_column, either_colour, max_pawns)
    searcher = given_engine(engine, engine_options, go, engine_timeout)
    selection = select([], where, columns, features, own=own, engine=searcher)
    asked = {"by": optional_text("by", by), "max_men": max_men, "budget": budget, "syzygy": syzygy, "output": output}
    return Labelled(_native.label(selection, asked | {"annotate": bool(annotate)}))


def find(
    table: Texts,
    *,
    where: str | None = None,
    columns: Texts | None = None,
    features: Mapping[str, str] | None = None,
    file: FilePath | None = None,
    canonical: bool = False,
    moves: bool = False,
    rows: Any = None,
    either_colour: bool = False,
    max_pawns: int | None = None,
    fen_column: str | None = None,
    move_column: str | None = None,
    order_by: str | None = None,
    descending: bool = False,
    limit: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    count: bool = False,
    output: FilePath | None = None,
    engine: FilePath | None = None,
    engine_options: EngineOptions | None = None,
    go: str | None = None,
    engine_timeout: float | None = None,
) -> Found:
    """Lists positions of one table or of several. Rows are chosen as for `table`.

    Without `limit` or `sample`, the answer has all the rows. It shows the first 20, and lists the others when they
    are first read, or at once with `rows` or `engine`.

    Args:
        order_by: Sorts by this expression, with NULL last.
        limit: Only the first so many.
        sample: Draws so many rows of each table at random instead, none twice, and the same for the same `seed`.
        count: Counts all the rows that match, however long that takes. Otherwise, with `limit` or `sample`, `rows` is
            None unless the count takes only a moment.
        output: A new .epd, .csv or .parquet file; or a new .pgn or .html file, for an exercise from each row.

    >>> find("KQvK", order_by="dtm", descending=True, limit=1).positions[0].dtm
    20
    """
    if sample is not None and limit is not None:
        raise InputError("give limit= or sample=, not both")
    if descending and order_by is None:
        raise InputError("descending= needs order_by=")

    own = rows_to_keep(rows, fen_column, move_column, either_colour, max_pawns)
    searcher = given_engine(engine, engine_options, go, engine_timeout)
    selection = select(table, where, columns, features, file, canonical, moves, own, searcher)
    asked = {
        "order_by": optional_text("order_by", order_by),
        "descending": bool(descending),
        "limit": limit,
        "sample": sample,
        "seed": seed,
        "count": bool(count),
    }
    if limit is None and sample is None and output is None and own is None and searcher is None:
        shown = _native.find(selection, asked | {"limit": SHOWN_POSITIONS, "count": True}, None)
        return Found(shown, partial(list_all, selection, asked))
    return Found(_native.find(selection, asked, output))


def list_all(rows: Selection, asked: dict[str, Any]) -> _native.Answer:
    return _native.find(rows, asked, None)


def map(
    position: Position,
    man: str | None = None,
    *,
    value: str | None = None,
    rule: Rule | None = None,
    predicts: Texts | None = None,
    columns: Texts | None = None,
    features: Mapping[str, str] | None = None,
    file: FilePath | None = None,
    output: FilePath | None = None,
    colour: bool = True,
) -> Map:
    """Lifts one man from a position, and gives the outcome with it on each square.

    Args:
        man: Its column, such as "bk", or its square. With none, any legal position is drawn as a plain diagram.
        value: Shows this SQL instead of the outcome.
        rule: Shows how this rule fares instead. It, `predicts` and `columns` are as for `score`.
        output: A new .svg or .png file to draw it in, in `colour` or for paper.

    >>> map("7k/8/8/P7/8/8/8/7K w", "bk").squares["d8"]
    'draw'
    """
    if value is not None and rule is not None:
        raise InputError("give value= or rule=, not both")
    if predicts is not None and rule is None:
        raise InputError("predicts= needs rule=")
    if man is None:
        if value is not None or rule is not None:
            raise InputError("value= and rule= need man=")
        return Map(_native.diagram(position_text(position), output, bool(colour)))

    asked = {
        "position": position_text(position),
        "man": text("man", man),
        "value": optional_text("value", value),
        "rule": None if rule is None else given_rule("rule", rule, texts("predicts", predicts)),
        "output": output,
        "in_colour": bool(colour),
    }
    return Map(_native.map(select([], None, columns, features, file), asked))


def prove(
    table: str,
    steps: str | Iterable[str | Step] | Mapping[str, str] | None = None,
    *,
    side: str | None = None,
    goal: str | None = None,
    where: str | None = None,
    features: Mapping[str, str] | None = None,
    file: FilePath | None = None,
    strategy: str | None = None,
    examples: int = 3,
) -> Proof:
    """Plays a strategy against every defence, from every position in which its goal is within reach.

    Args:
        steps: Conditions on a row of moves, in order: as SQL, as `Step`s, or by name. In a position, the first that
            some move fits decides.
        side: "white", the default, or "black".
        goal: "win", the default, or "hold".
        where: Starts only from the positions where this holds.
        strategy: The name of a `[[strategy]]` in `file`, instead of `steps`.
        examples: How many counterexamples to give.

    >>> prove("KQvK", "move_outcome = outcome AND after_dtm < dtm").longest
    19
    """
    if (steps is None) == (strategy is None):
        raise InputError("give either steps, or strategy= with file=")
    if strategy is not None and file is None:
        raise InputError("strategy= needs file=")

    given = {
        "steps": given_steps(steps or []),
        "strategy": optional_text("strategy", strategy),
        "side": optional_text("side", side),
        "goal": optional_text("goal", goal),
    }
    return Proof(_native.prove(select(text("table", table), where, None, features, file), given, examples))


def given_steps(steps: str | Iterable[str | Step] | Mapping[str, str]) -> list[Step]:
    if isinstance(steps, Mapping):
        return [Step(text("a step", sql), str(name)) for name, sql in steps.items()]

    listed = [steps] if isinstance(steps, str | Step) else steps
    as_steps = (step if isinstance(step, Step) else Step(text("a step", step)) for step in listed)
    return [replace(step, name=step.name or f"step {number}") for number, step in enumerate(as_steps, start=1)]


def discover(
    table: str,
    *,
    predicts: Texts | None = None,
    max_rules: int | None = None,
    repair: str | None = None,
    teach: bool = False,
    strategy: bool = False,
    side: str | None = None,
    goal: str | None = None,
    budget: int | None = None,
    where: str | None = None,
    columns: Texts | None = None,
    features: Mapping[str, str] | None = None,
    file: FilePath | None = None,
    canonical: bool = False,
    rows: Any = None,
    either_colour: bool = False,
    max_pawns: int | None = None,
    fen_column: str | None = None,
    move_column: str | None = None,
    name: str | None = None,
) -> Discovery:
    """Searches for a short list of rules: by default, an exact one. Rows are chosen as for `table`.

    Args:
        predicts: Finds a recogniser of these outcomes: never wrong, and silent where it is not sure.
        max_rules: Finds the most accurate list of so many rules.
        repair: Finds the exceptions that make this rule sound: SQL, or the name of a rule in `file`.
        teach: Finds a card: 4 rules by default, each one sentence of at most three named ideas.
        strategy: Finds a way of playing, of at most `max_rules` steps, and proves it. `side`, `goal` and `where` are
            as for `prove`.
        budget: How much to search. A unit is about a second on one core, and the same on any machine. By default 60;
            6 for a card, and 200 for a strategy.
        columns: Columns that conditions may use besides the men's squares and the features.
        name: What to call the function in C and Rust, if not `endgame_rule`.

    >>> discover("king-race:4x4", budget=1).wrong
    0
    """
    if strategy and (teach or any(it is not None for it in (predicts, repair, columns, rows, name))):
        raise InputError("strategy= takes none of predicts=, repair=, teach=, columns=, rows= and name=")
    if not strategy and (side is not None or goal is not None):
        raise InputError("side= and goal= need strategy=True")

    own = rows_to_keep(rows, fen_column, move_column, either_colour, max_pawns)
    selection = select(text("table", table), where, columns, features, file, canonical, own=own)
    asked = {
        "predicts": texts("predicts", predicts),
        "max_rules": max_rules,
        "repair": optional_text("repair", repair),
        "budget": budget,
        "teach": bool(teach),
        "strategy": bool(strategy),
        "side": optional_text("side", side),
        "goal": optional_text("goal", goal),
        "name": optional_text("name", name),
    }
    return Discovery(_native.discover(selection, asked))


def run(
    pipelines: Paths,
    *,
    output: FilePath = "output",
    games: Paths | None = None,
    engine: FilePath | Mapping[str, FilePath] | None = None,
    engine_options: EngineOptions | None = None,
    go: str | None = None,
    engine_timeout: float | None = None,
) -> Runs:
    """Runs studies: writes their datasets and reports, and checks their claims.

    Args:
        pipelines: Pipeline files, or the names of bundled studies, such as "kpk".
        output: The folder to write to.
        games: PGN files. Rules are also scored by how often these reach each position.
        engine: A UCI engine, or several by the names that datasets choose them by. `engine_options`, `go` and
            `engine_timeout` are as for `table`, but a dataset's own come first.
    """
    if not (files := paths(pipelines)):
        raise InputError("name at least one pipeline")
    engines = named_engines(engine, engine_options, go, engine_timeout)
    return Runs(_native.run({"pipelines": files, "output": output, "games": paths(games), "engines": engines}))
