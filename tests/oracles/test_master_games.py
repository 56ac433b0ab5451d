"""The committed counts, against the games that they were made from."""

import os
from pathlib import Path

from harness import ROOT, as_json, endlab

GAMES = sorted((Path(os.environ["ORACLES"]).resolve().parent / "games").glob("*.pgn*"))


def test_the_games_give_the_committed_counts():
    result = as_json("games", "KPvK", *GAMES)
    assert (result["reading"]["games"], result["games"], result["occurrences"]) == (51_334, 165, 781)
    committed = (ROOT / "pipelines/kpk-games.csv").read_text().splitlines()
    assert endlab("games", "KPvK", *GAMES).stdout.splitlines() == [line for line in committed if "source:" not in line]
