"""The site, in a browser, from plain files."""

import json
import re
import tarfile
import tomllib
from urllib.parse import unquote

import chess
import pytest
from playwright.sync_api import expect

from harness import ROOT, database, endlab, write_pipeline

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


def links_on(page, path):
    page.goto(path.as_uri())
    return {unquote(link) for link in page.evaluate("[...document.links].map(link => link.href)")}


def test_the_index_links_every_play_page(studies, page):
    games = {path.as_uri() for path in studies.glob("site/play/*/*.html")}
    assert games
    assert games <= links_on(page, studies / "site/index.html")


def test_an_appendix_links_the_card_of_each_of_its_datasets(studies, page):
    for name, dataset in json.loads((studies / "manifest.json").read_text())["datasets"].items():
        if dataset["study"] in ("kpk", "king-race"):
            appendix = studies / f"site/reports/{dataset['study']}/appendix.html"
            assert (studies / f"site/cards/{name}.html").as_uri() in links_on(page, appendix)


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


def test_the_card_is_stated_with_the_line_that_decides_each_square(studies, page):
    rules = tomllib.loads((ROOT / "pipelines/kpk.toml").read_text())["rule"]
    card = next(rule for rule in rules if rule["name"] == "card")
    numbers = iter(range(1, 9))
    line = re.sub(r"THEN '\w+'", lambda _: f"THEN {next(numbers)}", card["sql"])
    line = re.sub(r"ELSE '\w+'", f"ELSE {next(numbers)}", line)
    with database(studies) as connection:
        where = "wk = sq('f3') AND wp = sq('c4') AND NOT white_to_move"
        lines = dict(connection.sql(f"SELECT bk, {line} FROM kpk_card WHERE {where}").fetchall())
    assert len(set(lines.values())) > 3

    page.goto(explorer(studies, "kpk-2", "#wk=f3&wp=c4&bk=g6&turn=b&map=bk"))
    for square, number in lines.items():
        title = page.get_attribute(f"[data-square={chess.square_name(square)}]", "title")
        assert title.endswith(f"line {number} decides")

    words = page.inner_text(".statement [aria-current=true]")
    assert f"{lines[chess.G6]}. {words}" in card["search"]["words"]
    assert f"Line {lines[chess.G6]} decides: {words}" in page.inner_text("#status")
    assert "A pawn outruns a king if" in page.inner_text(".statement")


def test_a_rule_in_sql_is_stated_with_its_terms_its_arms_and_its_domain(tmp_path, page):
    text = """features.far = { sql = "gap > 3", meaning = "Black's king is far off" }
        features.gap = "dist(bk, wp)"
        dataset = [{ name = "rows", table = "KPvK", where = "wp = sq('b5')" }]
        explorer = [{ title = "Both" }]
        [[rule]]
        name = "plain"
        description = "Distance wins."
        sql = "far"
        predicts = "white_wins"
        [[rule]]
        name = "list"
        where = "white_to_move"
        sql = "CASE WHEN far THEN 'white_wins' WHEN gap = 1 THEN 'draw' END"
        """
    endlab("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out")
    page.goto(explorer(tmp_path / "out", "study-1", "#wk=h1&wp=b5&bk=b6&turn=w&map=bk"))
    for words in ["Distance wins.", "predicts “White wins”", "far: Black's king is far off", "gap: dist(bk, wp)"]:
        expect(page.locator(".statement:visible")).to_contain_text(words)

    page.select_option("[name=rule]", "list")
    assert "Line 2 decides: WHEN gap = 1 THEN 'draw'" in page.inner_text("#status")
    page.click("[data-square=b7]")
    assert "decides" not in page.inner_text("#status")

    page.click("[data-square=h8]")
    page.get_by_label("Black", exact=True).check()
    assert "not meant for it" in page.inner_text("#status")
    assert "decides" not in page.inner_text("#status")

    page.select_option("[name=rule]", "None")
    expect(page.locator(".statement:visible")).to_have_count(0)


@pytest.mark.parametrize("screen", [(360, 740), (1280, 720)])
def test_a_tall_board_is_all_on_the_screen(studies, page, screen):
    page.set_viewport_size({"width": screen[0], "height": screen[1]})
    page.goto(explorer(studies, "king-race-1", "#board=8x14"))
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)

    page.select_option("[name=board]", "14x8")
    page.locator("#help").scroll_into_view_if_needed()
    page.select_option("[name=board]", "8x14")
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)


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


def test_a_released_explorer_works_with_the_programs_that_replace_its_own(tmp_path, page):
    with tarfile.open(ROOT / "tests/releases/3b87acb.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    page.goto(explorer(tmp_path / "output", "sample-1"))
    before = shown(page)

    endlab("export", "5x4", "--output", tmp_path / "output")
    page.reload()
    expect(page.locator(".board")).to_be_visible()
    assert shown(page) == before != {}
