"""Solved chess endings as data frames, and rules of thumb measured against them.

>>> import endlab
>>> endlab.probe("7k/8/6K1/8/8/8/8/R7 w").dtm
1
>>> endlab.score("KPvK", "rank_of(wp) = 7 AND white_to_move AND dist(bk, wp) > 2", predicts="white_wins").precision
100.0

Each function answers as the command of its name does, and an answer's attributes are that command's JSON fields.
"""

import os as _os

from . import _loading  # noqa: F401
from ._answers import Answer, Columns, Discovery, Found, Labelled, Map, Probe, Proof, Record, Runs, Score
from ._arguments import Step
from ._errors import EndlabWarning, Error, InputError
from ._forks import prepare_to_fork as _prepare_to_fork
from ._native import VERSION
from ._questions import columns, configure, discover, find, label, map, probe, prove, run, score
from ._rows import Rows
from ._table import Table, table

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(before=_prepare_to_fork)

__version__ = VERSION
__all__ = [
    "Answer",
    "Columns",
    "Discovery",
    "EndlabWarning",
    "Error",
    "Found",
    "InputError",
    "Labelled",
    "Map",
    "Probe",
    "Proof",
    "Record",
    "Rows",
    "Runs",
    "Score",
    "Step",
    "Table",
    "columns",
    "configure",
    "discover",
    "find",
    "label",
    "map",
    "probe",
    "prove",
    "run",
    "score",
    "table",
]
