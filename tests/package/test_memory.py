"""Whatever memory a question has, it answers or raises, and the interpreter goes on."""

import sys

import pytest
from programs import EVERY_QUESTION, printed_by

import endlab

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce `ulimit -v`")

MEASURES = """
import os, resource, pyarrow, endlab

def mebibytes(field):
    [line] = [line for line in open("/proc/self/status") if line.startswith(field)]
    return int(line.split()[1]) >> 10

def leave(room, limit=resource.RLIMIT_AS, field="VmSize"):
    resource.setrlimit(limit, ((mebibytes(field) + room) << 20, resource.RLIM_INFINITY))

def lift(limit=resource.RLIMIT_AS):
    resource.setrlimit(limit, (resource.RLIM_INFINITY,) * 2)

def attempt(question):
    try:
        question()
        print("answered")
    except endlab.Error as error:
        print("refused:", *str(error).splitlines())
"""
SMALL = 'attempt(lambda: endlab.probe("7k/8/6K1/8/8/8/8/R7 w").dtm)'
LARGE = {
    "a sample": 'endlab.find("KRvKP", sample=5_000_000)',
    "a sorted list": 'endlab.find("KRvKP", order_by="dtm").to_arrow()',
    "a proof": 'endlab.prove("KQvKR", "move_outcome = outcome")',
    "a breakdown": 'endlab.score("KRvKP", "true", predicts="draw", by="wk, bk, wr, bp")',
    "a whole stream": 'endlab.table("KRvKP", columns="fen").to_arrow()',
}


@pytest.mark.parametrize("memory", ["64M", "1000T"])
def test_every_question_answers_or_raises_under_any_budget(memory):
    program = f"""
    endlab.configure(memory="{memory}")
    for name in QUESTIONS:
        attempt(lambda: seen(ask(name)))
    """
    lines = printed_by(EVERY_QUESTION, MEASURES, program)
    assert "answered" in lines
    assert all(line == "answered" or (memory == "64M" and "memory" in line) for line in lines), lines


@pytest.mark.parametrize("room", [1, 30, 200, 2000])
def test_every_question_answers_or_raises_under_any_limit(room):
    program = f"""
    endlab.configure(threads=2)
    # pyarrow loads pandas when it makes its first array.
    pyarrow.array([0])
    for name in set(QUESTIONS) - {{"label", "label by"}} if {room} < 2000 else QUESTIONS:
        leave({room})
        attempt(lambda: ask(name))
    lift()
    """
    *lines, afterwards = printed_by(EVERY_QUESTION, MEASURES, program, SMALL)
    assert all(line == "answered" or "memory" in line for line in lines), lines
    assert afterwards == "answered"
    assert room < 2000 or set(lines) == {"answered"}


@pytest.mark.parametrize("question", LARGE)
def test_a_large_question_under_a_limit_leaves_room_for_the_next(question):
    program = f"""
    endlab.configure(threads=2)
    leave(600 + 5 * len(os.sched_getaffinity(0)))
    attempt(lambda: {LARGE[question]})
    """
    large, small = printed_by(MEASURES, program, SMALL)
    assert (large.startswith("refused:"), "memory" in large, small) == (True, True, "answered"), large


def test_a_limit_on_data_counts_too():
    program = f"""
    leave(500, resource.RLIMIT_DATA, "VmData")
    attempt(lambda: {LARGE["a whole stream"]})
    """
    assert "out of memory" in printed_by(MEASURES, program)[0]


def test_memory_that_the_system_takes_away_on_the_way_is_an_exception():
    program = """
    def starve(batch):
        verdicts = batch["white_to_move"]
        if not starved:
            starved.append(leave(20))
        return verdicts

    starved = []
    leave(4000)
    attempt(lambda: endlab.score("KRvKP", starve, predicts="draw", by="wk, bk, wr, bp"))
    lift()
    """
    starved, afterwards = printed_by(MEASURES, program, SMALL)
    assert ("out of memory" in starved, afterwards) == (True, "answered")


def test_threads_that_cannot_start_are_an_exception():
    program = f"""
    endlab.configure(threads=1024)
    leave(2000)
    {SMALL}
    endlab.configure()
    """
    too_many, usual = printed_by(MEASURES, program, SMALL)
    assert ("threads=1024" in too_many, usual) == (True, "answered")


def test_a_stage_that_cannot_plan_is_stopped_within_a_batch_of_the_budget():
    """The budget is checked after each batch, and here each thread's batch makes about 200 MB of groups."""
    program = f"""
    endlab.configure(memory="200M", threads=2)
    before = mebibytes("VmHWM")
    attempt(lambda: {LARGE["a breakdown"]})
    print(mebibytes("VmHWM") - before < 200 + 2 * 200)
    """
    refusal, stayed_near = printed_by(MEASURES, program)
    assert ("more than its 200M" in refusal, stayed_near) == (True, "True")


def test_a_refusal_names_the_budget_that_would_do():
    endlab.configure(memory="100M")
    with pytest.raises(endlab.Error, match=r'endlab\.configure\(memory="[\d.]+[MG]"\)'):
        endlab.find("KRvKP", sample=5_000_000)


def test_millions_of_found_rows_take_little_more_than_their_arrays():
    program = """
    endlab.configure(threads=2)
    endlab.find("KRvKP", sample=1).to_arrow()
    before = mebibytes("VmHWM")
    found = endlab.find("KRvKP", limit=4_000_000)
    print(len(found.positions), found.positions[-1].fen == found.to_arrow()["fen"][-1].as_py(), bool(repr(found)))
    print(mebibytes("VmHWM") - before < 2.5 * (found.to_arrow().nbytes >> 20))
    """
    assert printed_by(MEASURES, program) == ["4000000 True True", "True"]
