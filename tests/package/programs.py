"""Running a program in an interpreter of its own, which a test may fork, starve or end."""

import os
import signal
import subprocess
import sys
import textwrap

# Far more than any program here takes. One that hangs fails its test, and not the whole run.
PATIENCE = 600
# One call of each function, and of each way to read its answer. `folder` is a new one.
EVERY_QUESTION = """
import pathlib, tempfile, endlab

FEN = "7k/8/8/P7/8/8/8/7K w"
GAME = '[FEN "7k/8/8/P7/8/8/8/7K w - - 0 1"] 1. a6 Kg7 2. a7 Kf7 *'

def in_games(folder):
    (folder / "game.pgn").write_text(GAME)
    return endlab.score("KPvK", lambda batch: batch["white_to_move"], predicts="draw", games=folder / "game.pgn")

QUESTIONS = {
    "columns": lambda folder: endlab.columns("KPvK"),
    "score": lambda folder: endlab.score("KPvK", "dist(bk, wp) > 4", predicts="white_wins", by="wp, bk"),
    "score a function": in_games,
    "probe": lambda folder: endlab.probe(FEN),
    "label": lambda folder: endlab.label([FEN] * 5000, columns="dtz"),
    "label by": lambda folder: endlab.label([FEN] * 5, by="outcome"),
    "find": lambda folder: endlab.find("KRvK", where="dtm = 1"),
    "map": lambda folder: endlab.map(FEN, "bk", rule="dist(bk, wp) > 4", predicts="white_wins"),
    "prove": lambda folder: endlab.prove("KQvK", "move_outcome = outcome"),
    "discover": lambda folder: endlab.discover("king-race:4x4", budget=1),
    "run": lambda folder: [study.name for study in endlab.run("kpk", output=folder / "output").studies],
    "table": lambda folder: endlab.table("KPvK", columns="dtm"),
}

def ask(name):
    with tempfile.TemporaryDirectory() as folder:
        return QUESTIONS[name](pathlib.Path(folder))

def seen(answer):
    shown = [repr(answer)]
    if isinstance(answer, endlab.Answer):
        shown += [answer.to_dict(), answer._repr_html_()]
    if isinstance(answer, endlab.Rows):
        shown += [answer.to_arrow()]
    return shown
"""


def printed_by(*parts, **environment):
    """The lines that a program prints. It must end by itself, with status 0 and no panic."""
    program = "\n".join(map(textwrap.dedent, parts))
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": os.environ | environment}

    with subprocess.Popen([sys.executable, "-c", program], start_new_session=True, **options) as process:
        try:
            printed, complaints = process.communicate(timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert (process.returncode, "panicked" in complaints) == (0, False), complaints
    return printed.splitlines()
