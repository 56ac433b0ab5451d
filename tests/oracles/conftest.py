import os
from pathlib import Path

import chess.syzygy
import pytest


@pytest.fixture(scope="session")
def syzygy():
    with chess.syzygy.open_tablebase(str(Path(os.environ["ORACLES"], "syzygy"))) as tables:
        yield tables
