"""The site, in a browser, from plain files."""

import json
from pathlib import Path
from urllib.parse import unquote, urlparse

import chess
import pytest

from harness import database, endlab, write_pipeline

FILLS = {"white_wins": "rgb(142, 203, 240)", "draw": "rgb(217, 217, 217)", "black_wins": "rgb(240, 181, 77)"}
SIGNS = {"white_wins": "+", "draw": "=", "black_wins": "−"}
SQUARES = """[...document.querySelectorAll('#board button')].filter(cell => cell.dataset.outcome).map(cell =>
    [cell.dataset.square, getComputedStyle(cell).backgroundColor, cell.innerText.trim(), cell.dataset.mark])"""


def explorer(studies, name, address=""):
    return (studies / f"site/explorers/{name}.html").as_uri() + address


def shown(page):
    return {square: tuple(look) for square, *look in page.evaluate(SQUARES)}


def expected(studies, query):
    """From rows of a file, a rank, the outcome, whether the rule fires and whether it should."""
    with database(studies) as connection:
        rows = connection.sql(query).fetchall()
    assert len(rows) > 20
    marks = {(True, True): "right", (True, False): "wrong", (False, True): "missed", (False, False): ""}
    return {
        f"{chr(96 + file)}{rank}": (FILLS[outcome], SIGNS[outcome], marks[fires, should])
        for file, rank, outcome, fires, should in rows
    }


def pawn_ending(studies, king, rule, where):
    return expected(
        studies,
        f"SELECT file_of({king}), rank_of({king}), outcome, {rule}, outcome = 'white_wins' FROM kpk WHERE {where}",
    )


def test_every_page_opens_fits_a_phone_and_has_no_broken_link(studies, page):
    page.set_viewport_size({"width": 360, "height": 740})
    pages, anchors, links = sorted(studies.glob("site/**/*.html")), {}, set()
    for path in pages:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        anchors[path] = {"", *page.evaluate("[...document.querySelectorAll('[id]')].map(part => part.id)")}
        links |= set(map(urlparse, page.evaluate("[...document.links].map(link => link.href)")))
    inner = {(Path(unquote(link.path)), link.fragment) for link in links if link.scheme == "file"}
    assert all(path.is_dir() or fragment in anchors[path] for path, fragment in inner)
    assert {path for path, _ in inner if path.is_file()} == set(pages)
    assert {link.netloc for link in links} == {"", "lichess.org"}


def test_moving_a_king_recolours_the_board_and_changes_the_address(studies, page):
    page.goto(explorer(studies, "kpk-1", "#wk=e1&bk=e8&wp=e2&turn=w&map=wk&rule=r1"))
    before = shown(page)
    assert before == pawn_ending(studies, "wk", "r1", "bk = sq('e8') AND wp = sq('e2') AND white_to_move")

    page.click("[data-square=e8]")
    page.click("[data-square=c5]")
    page.get_by_label("Black", exact=True).check()
    after = pawn_ending(studies, "wk", "r1", "bk = sq('c5') AND wp = sq('e2') AND NOT white_to_move")
    assert shown(page) == after != before
    assert "bk=c5" in page.url
    page.reload()
    assert shown(page) == after
    link = page.get_by_text("Analyse on Lichess").get_attribute("href")
    assert chess.Board(link.split("standard/")[1].replace("_", " ")).epd() == "8/8/8/2k5/8/8/4P3/4K3 b - -"


def test_it_works_by_keyboard(studies, page):
    page.goto(explorer(studies, "kpk-1", "#wk=b1&bk=h8&wp=b2&turn=w&map=bk&rule=square_textbook"))
    page.focus("[data-square=b1]")
    for key in ["Enter", "ArrowRight", "ArrowUp", "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    assert shown(page) == pawn_ending(
        studies, "bk", "square_textbook", "wk = sq('c3') AND wp = sq('b2') AND white_to_move"
    )


def test_any_man_can_be_mapped(studies, page):
    page.goto(explorer(studies, "kpk-1", "#wk=b1&bk=h8&wp=b2&turn=w&rule=r1"))
    page.get_by_role("group", name="Colour each square").get_by_label("White's pawn").check()
    assert shown(page) == pawn_ending(studies, "wp", "r1", "wk = sq('b1') AND bk = sq('h8') AND white_to_move")


def test_the_fortress(studies, page):
    page.goto(explorer(studies, "wrong-bishop-1", "#bk=a1&bb=d4&turn=b"))
    columns = "file_of(wk), rank_of(wk), outcome, fortress, outcome <> 'black_wins'"
    where = "wp = sq('a2') AND bk = sq('a1') AND bb = sq('d4') AND NOT white_to_move"
    assert shown(page) == expected(studies, f"SELECT {columns} FROM fortress WHERE {where}")


def test_the_king_race_on_another_board(studies, page):
    page.goto(explorer(studies, "king-race-1", "#rule=diagonal&turn=w"))
    page.select_option("[name=board]", "14x8")
    page.get_by_role("group", name="Tap a square").get_by_label("Black's king").check()
    page.click("[data-square=c8]")
    query = """SELECT wk_file, wk_rank, outcome, true, diagonal = outcome FROM king_race
        WHERE board = '14x8' AND bk_file = 3 AND bk_rank = 8 AND white_to_move"""
    assert shown(page) == expected(studies, query)


@pytest.mark.parametrize("address", ["#wk=z9&wp=a1&rule=<b>&board=1", "#%", "#wk=e2&bk=e2&wp=e2"])
def test_a_bad_address_still_shows_a_board(studies, page, address):
    page.goto(explorer(studies, "kpk-1", address))
    assert "to move" in page.inner_text("#status")


def test_users_text_stays_text(tmp_path, page):
    hostile = "</script></title><script>alert(1)</script> | \"a\" 'b' <img src=x> ../c"
    quoted = json.dumps(hostile)
    text = f"""title = {quoted}\nsummary = {quoted}\nfinding = {quoted}
        question = {{ text = {quoted}, position = "7k/8/8/8/8/8/P7/K7 w" }}
        chapter = [{{ title = {quoted}, text = {quoted}, show = "best" }}]
        dataset = [{{ name = "rows", table = "KPvK", description = {quoted}, where = "wp = 8" }}]
        rule = [{{ name = {quoted}, description = {quoted}, sql = "wk > 9", predicts = "draw" }}]
        claim = [{{ title = {quoted}, statement = {quoted}, holds = "true" }}]
        explorer = [{{ title = {quoted}, note = {quoted} }}]
        [[strategy]]
        name = "best"
        title = {quoted}
        step = [{{ name = {quoted}, text = {quoted}, sql = "after_dtm < dtm" }}]"""
    endlab("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out")
    for name in [
        "index",
        "reports/study",
        "reports/study/appendix",
        "play/study/best",
        "cards/rows",
        "explorers/study-1",
    ]:
        page.goto((tmp_path / f"out/site/{name}.html").as_uri())
        assert hostile in page.inner_text("main")
        assert page.locator("img").count() == 0
    assert page.locator("[name=rule] option").all_inner_texts() == ["None", hostile]
