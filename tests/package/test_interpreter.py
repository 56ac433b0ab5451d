"""Whatever happens to a question, the interpreter goes on."""

import os
import pty
import signal
import subprocess
import sys
import termios
import threading

import pytest
from programs import printed_by

import endlab
from endlab import _native

FEN = "7k/8/6K1/8/8/8/8/R7 w"
SLOW_QUESTIONS = [
    'endlab.probe("8/7p/4k3/8/8/P7/1P2K3/8 w")',
    'endlab.table("KPPvKP", columns="dtm").to_polars()',
    'endlab.discover("KRvKP", budget=600)',
    'endlab.prove("KBNvK", "after_dtm < dtm")',
]
INTERRUPTED = """
import threading, endlab
threading.Timer(1, print, ["working"], {{"flush": True}}).start()
try:
    {question}
except KeyboardInterrupt:
    print(endlab.probe("{fen}").dtm)
"""


@pytest.mark.parametrize("question", SLOW_QUESTIONS)
def test_ctrl_c_stops_a_question_that_lets_other_threads_run(question):
    program = INTERRUPTED.format(question=question, fen=FEN)
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "working\n"
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[0], process.returncode) == ("1\n", 0)


def test_long_work_shows_its_progress_on_a_terminal():
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    program = f"import endlab; {SLOW_QUESTIONS[0]}"

    with subprocess.Popen([sys.executable, "-c", program], stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"%" not in shown:
            shown += os.read(screen, 1000)
        process.kill()
    assert b"solving" in shown


def test_a_panic_is_an_ordinary_exception():
    with pytest.raises(endlab.Error, match="internal error: on purpose"):
        _native.panic("on purpose")
    assert endlab.probe(FEN).dtm == 1


def test_a_functions_exception_is_raised_as_it_is():
    with pytest.raises(ZeroDivisionError) as caught:
        endlab.score("KRvKP", lambda batch: 1 / 0, predicts="draw")

    assert caught.traceback[-1].name == "<lambda>"
    assert endlab.probe(FEN).dtm == 1


def test_threads_may_ask_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("ENDLAB_CACHE", str(tmp_path))
    counts = []

    def count():
        counts.append(endlab.score("KRvKP", "white_to_move", predicts="draw").wrong)

    threads = [threading.Thread(target=count) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    count()
    assert counts == counts[-1:] * 5


def test_a_program_may_end_in_the_middle_of_a_stream():
    program = "import endlab; batches = endlab.table('KBPvK').batches(); next(batches)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    "work",
    [
        "for batch in rows.batches(): pass",
        "endlab.score('KPvK', lambda batch: time.sleep(0.001) or batch['white_to_move'], predicts='draw')",
        "endlab.score('KPvK', lambda batch: [True for _ in range(batch.num_rows)], predicts='draw')",
        "endlab.label(SlowSource())",
    ],
)
def test_a_program_may_end_while_a_daemon_thread_works(work):
    program = f"""
    import sys, threading, time, pyarrow, endlab

    class SlowSource:
        def __arrow_c_stream__(self, requested_schema=None):
            time.sleep(0.01)
            return pyarrow.table({{"fen": ["{FEN}"]}}).__arrow_c_stream__()

    class Lingering:
        # Keeps Python in the middle of its exit until the thread has asked for the GIL.
        def __del__(self, sleep=time.sleep):
            sleep(0.1)

    def work():
        while True:
            {work}
            started.set()

    rows, started, sys.lingering = endlab.table("KPvK"), threading.Event(), Lingering()
    threading.Thread(target=work, daemon=True).start()
    started.wait()
    time.sleep(0.005)
    print("ending")
    """
    assert [printed_by(program) for _ in range(5)] == [["ending"]] * 5


def test_importing_loads_no_large_library():
    program = "import sys, endlab; print({'numpy', 'pandas', 'polars', 'pyarrow', 'tqdm'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
