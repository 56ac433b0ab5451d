import subprocess
import sys

THREADS_IN_TURN = """
import threading, time

def ask():
    import endlab
    print(endlab.probe("7k/8/8/P7/8/8/8/7K w").outcome)

for _ in range(4):
    thread = threading.Thread(target=ask)
    thread.start()
    thread.join()
    # The system frees a thread's identity a little after Python has joined it.
    time.sleep(0.2)
"""


def test_the_thread_that_imported_endlab_may_end():
    done = subprocess.run([sys.executable, "-c", THREADS_IN_TURN], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()) == (0, ["white_wins"] * 4), done.stderr
