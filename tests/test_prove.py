"""`endlab prove` and `[[strategy]]`, against a plain checker and python-chess."""

import json
import random
from dataclasses import dataclass

import chess
import pytest

import strategy_reference as reference
from harness import IS_SAMPLE, ROOT, as_json, database, endlab, refusal, write_pipeline
from reports import assert_queries_give_their_tables, report_of

STRATEGIES = ROOT / "pipelines/strategies.toml"
KEEPS = "move_outcome = outcome"


@dataclass
class Arena:
    """Rows that play cannot leave but by leaving the table, and what a step may say of their moves."""

    table: str
    where: str
    men: list
    conditions: list
    preferences: list
    twins: tuple = ()


RACE = Arena(
    "king-race:7x6",
    "true",
    ["wk_file", "wk_rank", "bk_file", "bk_rank"],
    ["move_ranks = 1", "move_ranks = -1", "move_files = 0", "after_dtm < dtm", "after_wk_file > after_bk_file"],
    ["after_dtm", "move_files", "-move_ranks", "after_wk_file = 3"],
)
PAWN = Arena(
    "KPvK",
    "wp IN (sq('b6'), sq('b7'))",
    ["wk", "bk", "wp"],
    ["move_ranks = 1", "after_wp > wp", "after_wp IS NULL", "after_dtz < dtz", "dist(after_wk, after_bk) = 2"],
    ["after_dtm", "dist(after_bk, after_wp)", "dist(after_wk, wp)", "after_in_check"],
)
TWINS = Arena(
    "KPPvK",
    "wp1 = sq('c6') AND wp2 = sq('b7') OR wp1 = sq('b7') AND wp2 = sq('c7')",
    ["wk", "bk", "wp1", "wp2"],
    ["after_wp1 > wp1", "after_wp2 IS NULL", "after_dtz < dtz", "move_man = 'K'", "after_in_check"],
    ["after_dtm", "after_legal_moves", "-after_wp1"],
    twins=("wp1", "wp2"),
)


def random_steps(arena, rng):
    def condition():
        terms = rng.sample(arena.conditions, rng.randint(0, 2))
        # Steps that never look at the outcome would nearly all fail everywhere.
        terms.append(KEEPS if rng.random() < 0.7 else "true")
        return " AND ".join(terms)

    steps = [{"sql": condition()} for _ in range(rng.randint(1, 3))]
    if rng.random() < 0.7:
        steps.append({"sql": KEEPS})
    for step in steps:
        if rng.random() < 0.6:
            step["prefer"] = rng.choice(arena.preferences)
    return steps


def strategy_text(name, steps, **keys):
    lines = ["[[strategy]]", *(f"{key} = {json.dumps(value)}" for key, value in {"name": name, **keys}.items())]
    for number, step in enumerate(steps):
        lines.append("[[strategy.step]]")
        lines.extend(f"{key} = {json.dumps(value)}" for key, value in {"name": f"s{number}", **step}.items())
    return "\n".join(lines) + "\n"


def datasets_text(arena):
    rows = f"table = '{arena.table}'\nwhere = \"{arena.where}\"\n"
    named = {word for sql in arena.conditions + arena.preferences for word in sql.replace("(", " ").split()}
    columns = {word.strip("-,)") for word in named if "after_" in word or word.startswith("dt")}
    columns = sorted(columns | {f"after_{man}" for man in arena.men})
    return f"[[dataset]]\nname = 'rows'\n{rows}[[dataset]]\nname = 'moves'\nmoves = true\ncolumns = {columns}\n{rows}"


def key_of(men, turn="white_to_move"):
    return f"concat_ws(' ', {', '.join(men)}, {turn})"


def fetched(connection, query):
    """Through Arrow, which is many times faster than DuckDB's own tuples."""
    return zip(*(column.to_pylist() for column in connection.sql(query).to_arrow_table().columns), strict=True)


def positions_of(connection, arena, steps):
    """DuckDB works out the steps."""
    rows = fetched(connection, f"SELECT {key_of(arena.men)}, white_to_move, outcome::TEXT FROM rows")
    positions = {key: reference.Position(turn, outcome, []) for key, turn, outcome in rows}

    after = {man: f"after_{man}" for man in arena.men}
    stays = " AND ".join(f"{name} IS NOT NULL" for name in after.values())
    for twin, pick in zip(arena.twins, ["least", "greatest"], strict=False):
        after[twin] = f"{pick}(after_{arena.twins[0]}, after_{arena.twins[1]})"
    target = f"CASE WHEN {stays} THEN {key_of(after.values(), 'NOT white_to_move')} END"
    fits = ", ".join(step["sql"] for step in steps)
    costs = ", ".join(f"({step.get('prefer', 0)})::INT" for step in steps)

    query = f"SELECT {key_of(arena.men)}, {target}, move_outcome::TEXT, [{fits}], [{costs}] FROM moves"
    for source, to, *rest in fetched(connection, query):
        # A king of the race that reaches its goal is in no row.
        positions[source].moves.append(reference.Move(to if to in positions else None, *rest))
    return positions


@pytest.mark.parametrize("arena", [RACE, PAWN, TWINS], ids=lambda arena: arena.table)
def test_a_plain_checker_agrees_on_random_strategies(tmp_path, arena):
    rng = random.Random(15)
    tasks = [("white", "win"), ("white", "hold"), ("black", "hold"), ("black" if arena is RACE else "white", "win")]
    cases = [(random_steps(arena, rng), *task) for task in tasks * (2 if IS_SAMPLE else 5)]
    if IS_SAMPLE and arena is TWINS:
        # Each proof goes through a whole ending of four men, so one of each goal must do.
        cases = cases[2:4]
    strategies = [strategy_text(f"x{n}", steps, side=side, goal=goal) for n, (steps, side, goal) in enumerate(cases)]
    endlab("run", write_pipeline(tmp_path, datasets_text(arena) + "".join(strategies)), "--output", tmp_path / "out")

    seen = set()
    with database(tmp_path / "out") as connection:
        for number, (steps, side, goal) in enumerate(cases):
            positions = positions_of(connection, arena, steps)
            plies = reference.plies_to_win(positions, side) if goal == "win" else {}
            proved = plies if goal == "win" else reference.held_positions(positions, side)
            wanted = {f"{side}_wins", "draw"} if goal == "hold" else {f"{side}_wins"}

            columns = f"{key_of(arena.men)}, x{number}_step::TEXT, x{number}_proved, x{number}_plies"
            for key, *ours in fetched(connection, f"SELECT {columns} FROM rows"):
                position = positions[key]
                is_start = position.outcome in wanted and position.white_to_move == (side == "white")
                step = reference.deciding_step(position) if is_start else None

                theirs = [None if step is None else f"s{step}", key in proved if is_start else None, plies.get(key)]
                assert ours == theirs, (steps, side, goal, key)
                seen.add((goal, ours[1]))

        assert_queries_give_their_tables(report_of(tmp_path / "out"), connection)
    assert seen >= {("win", True), ("win", False), ("hold", True), ("hold", False)}


def replayed(counterexample):
    board = chess.Board(counterexample["position"])
    for move in counterexample["line"]:
        board.push_san(move)
    return board


def test_keeping_the_win_is_caught_going_round():
    proof = as_json("prove", "KRvK", "--step", KEEPS)

    assert proof["proved"] < proof["positions"] == 175_168
    assert [it["reason"] for it in proof["counterexamples"]] == ["play goes round"] * 3
    assert all(replayed(it).is_repetition(2) for it in proof["counterexamples"])


def test_best_play_is_proved_and_takes_the_longest_mate():
    proof = as_json("prove", "KRvK", "--step", "after_dtm < dtm", "--fail-on-error")

    assert (proof["proved"], proof["longest"], proof["counterexamples"]) == (175_168, 31, [])
    assert len(proof["game"]["line"]) == 31
    assert replayed(proof["game"]).is_checkmate()


def test_a_careless_step_loses_the_goal_at_once():
    proof = as_json("prove", "KQvK", "--step", "true", "--where", "dist(wq, bk) = 2", "--examples", 10)

    lost = [it for it in proof["counterexamples"] if it["reason"] == "the goal is lost"]
    assert lost
    for board in map(replayed, lost):
        assert board.is_stalemate() or any(map(board.is_capture, board.legal_moves))


def test_bratko_without_a_step_gives_a_line_to_where_none_fits(tmp_path):
    text = STRATEGIES.read_text()
    last_step = text.index('[[strategy.step]]\nname = "rook away"')
    (tmp_path / "short.toml").write_text(text[:last_step])
    command = ["prove", "KRvK", "--file", tmp_path / "short.toml", "--strategy", "bratko"]

    proof = as_json(*command)
    assert 0 < proof["proved"] < proof["positions"]
    for counterexample in proof["counterexamples"]:
        end = replayed(counterexample)
        assert (counterexample["reason"], end.turn) == ("no step fits", chess.WHITE)

    assert "fails" in endlab(*command, "--fail-on-error", status=1).stderr


def test_the_published_race_needs_its_knights_move():
    towards = "move_files = sign(bk_file - wk_file)"
    steps = [f"move_ranks = 1 AND {towards}", "move_ranks = 1 AND move_files = 0", f"move_ranks = 0 AND {towards}"]

    proof = as_json("prove", "king-race:8x8", *(f"--step={step}" for step in [*steps, "true"]))
    assert (proof["positions"], proof["proved"]) == (1_318, 546)


def test_five_men_are_proved_as_far_as_the_starts_reach():
    near_mate = "wk = 42 AND bk = 56 AND dtm <= 5"
    best_play = f"{KEEPS} AND after_dtm < dtm"
    proof = as_json("prove", "KRRvKR", "--where", near_mate, "--step", best_play, "--memory", "1G")

    starts = as_json(
        "find", "KRRvKR", "--where", f"{near_mate} AND white_to_move AND outcome = 'white_wins'", "--count"
    )
    assert proof["proved"] == proof["positions"] == starts["rows"] > 1000
    assert proof["longest"] == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["KRPvKRP", "--step", "true"], "up to five men"),
        (["KQRvKR", "--step", "true", "--memory", "1G"], "--memory"),
        (["shared-king:files=2,gap=2,spare=0", "--step", "true"], "side to move"),
        (["KRvK", "--step", "after_rook = 1"], "after_rook"),
        (["KRvK", "--step", "wk + 1"], "condition"),
        (["KRvK", "--step", "true", "--side", "black"], "no position to start from"),
        (["KRvK", "--step", "true", "--where", "move_man = 'K'"], "move_man"),
        (["KRvK", "--file", STRATEGIES, "--strategy", "bratco"], "bratko"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, arguments, cause):
    assert cause in refusal("prove", *arguments, env={"ENDLAB_CACHE": tmp_path})
    assert not list(tmp_path.rglob("*KRP*"))


@pytest.mark.parametrize(
    ("keys", "steps", "cause"),
    [
        ({}, [{"sql": "true", "name": "a"}, {"sql": "true", "name": "a"}], "already a step"),
        ({}, [{"sql": "true", "prefer": "move_man"}], "text"),
        ({"goal": "draw"}, [{"sql": "true"}], "`win` or `hold`"),
        ({"game": "8/8/8/8/8/k7/8/K6R w"}, [{"sql": KEEPS}], "not proved from this position"),
    ],
)
def test_a_bad_strategy_in_a_pipeline_is_refused_at_its_place(tmp_path, keys, steps, cause):
    text = "[[dataset]]\nname = 'rows'\ntable = 'KRvK'\n" + strategy_text("mine", steps, **keys)

    message = refusal("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out")
    assert cause in message
    assert "study.toml:" in message


def test_an_unmet_expectation_names_the_step(tmp_path):
    text = "[[dataset]]\nname = 'rows'\ntable = 'KRvK'\n"
    text += strategy_text("mine", [{"sql": "after_dtm = 0", "name": "it's <mate>", "expect.positions": 1_511}])

    message = endlab("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out", status=1).stderr
    assert "it's <mate>" in message
    assert "1512" in message
