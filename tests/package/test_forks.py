"""A forked worker can ask whatever its parent has asked, and send the answer back."""

import pickle

import pytest
from programs import EVERY_QUESTION, printed_by

import endlab

FORK = """
import multiprocessing, os, threading, endlab
fork = multiprocessing.get_context("fork")
"""


@pytest.mark.parametrize("cache", [True, False])
def test_every_question_has_the_same_answer_in_a_worker(cache):
    program = f"""
    endlab.configure(cache={cache})
    def seen_in_worker(name):
        return seen(ask(name))

    expected = [seen(ask(name)) for name in QUESTIONS]
    with fork.Pool(2) as pool:
        print(pool.map(seen_in_worker, QUESTIONS) == expected)
        print([seen(answer) for answer in pool.map(ask, QUESTIONS)] == expected)
    print(seen(ask("score")) == expected[1])
    """
    assert printed_by(EVERY_QUESTION, FORK, program) == ["True"] * 3


def test_a_workers_worker_answers_too():
    program = """
    def descend(depth):
        print(ask("score").wrong == wrong, flush=True)
        if depth:
            child = fork.Process(target=descend, args=[depth - 1])
            child.start()
            child.join()

    wrong = ask("score").wrong
    descend(2)
    """
    assert printed_by(EVERY_QUESTION, FORK, program) == ["True"] * 3


def test_a_worker_makes_the_frames_that_its_parent_made():
    program = """
    def heights(_):
        sources = [endlab.table("KPvK", columns="fen"), ask("find"), ask("label")]
        return [(len(rows.to_polars()), len(rows.to_pandas())) for rows in sources]

    expected = heights(None)
    with fork.Pool(1) as pool:
        print(pool.map(heights, [None]) == [expected], expected[0])
    """
    assert printed_by(EVERY_QUESTION, FORK, program) == ["True (331352, 331352)"]


def test_a_stream_from_before_the_fork_raises_and_goes_on_in_the_parent():
    program = """
    import pyarrow

    rows, held = endlab.table("KRvKN"), endlab.find("KQvK", limit=7).batches()
    batches, reader, unread = rows.batches(), pyarrow.RecordBatchReader.from_stream(rows), rows.batches()
    first = next(batches)

    def read():
        global unread
        del unread
        print(sum(batch.num_rows for batch in held))
        for stream, error in [(batches, endlab.Error), (reader, pyarrow.ArrowException)]:
            try:
                list(stream)
            except error as caught:
                print("before the process forked" in str(caught))
        print(next(rows.batches()).equals(first), flush=True)

    worker = fork.Process(target=read)
    worker.start()
    worker.join()
    print(first.num_rows + sum(batch.num_rows for batch in batches) == reader.read_all().num_rows)
    """
    assert printed_by(FORK, program) == ["7", "True", "True", "True", "True"]


def test_a_fork_may_come_while_other_threads_ask():
    program = """
    endlab.configure(cache=False)
    def score():
        return endlab.score("KPvK", "wk < 9", predicts="draw", by="wp").rows

    def keep_asking():
        while True:
            score()

    for _ in range(2):
        threading.Thread(target=keep_asking, daemon=True).start()
    for _ in range(20):
        if (child := os.fork()) == 0:
            os._exit(score() != 331_352)
        print(os.waitpid(child, 0)[1])
    """
    assert printed_by(FORK, program) == ["0"] * 20


def test_a_worker_forked_during_a_run_does_not_keep_its_folder_locked(tmp_path):
    program = f"""
    import pathlib, time

    output = pathlib.Path({str(tmp_path)!r}) / "output"
    def run():
        return len(endlab.run("kpk", output=output).studies)

    running = threading.Thread(target=run)
    running.start()
    while not any(output.rglob("*.parquet")):
        time.sleep(0.001)

    with fork.Pool(1) as pool:
        running.join()
        print(pool.apply(run), run())
    """
    assert printed_by(FORK, program) == ["1 1"]


def test_a_workers_error_reaches_the_parent():
    program = """
    with fork.Pool(1) as pool:
        try:
            pool.apply(endlab.table, ["KXvK"])
        except endlab.InputError as error:
            print("KXvK" in str(error))
    """
    assert printed_by(FORK, program) == ["True"]


def test_a_pickled_answer_keeps_its_parts_and_pictures():
    score = endlab.score("KPvK", "wk < 9", predicts="draw", by="white_to_move")
    group = pickle.loads(pickle.dumps(score.breakdowns[0].groups[0]))
    assert (type(group), group.values) == (endlab.Record, [False])

    drawn = endlab.map("7k/8/8/P7/8/8/8/7K w", "bk")
    twice = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(drawn))))
    assert twice.svg(colour=False, with_man=True) == drawn.svg(colour=False, with_man=True) != twice.svg()
