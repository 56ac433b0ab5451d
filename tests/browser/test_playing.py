"""Moving the men: in a line, against a strategy, and in an explorer."""

import itertools
import random
import re

import chess
import pytest
from playwright.sync_api import expect

from harness import endlab, write_pipeline
from touch import PHONE, drag_with_a_finger

MEN_IN_FIGURE = """figure => Object.fromEntries([...figure.querySelectorAll('g[data-square]')].map(
    man => [man.dataset.square, man.querySelector('[data-man]').dataset.man]))"""
MEN_ON_BOARD = """() => Object.fromEntries([...document.querySelectorAll('#board button:has(.man)')].map(
    cell => [cell.dataset.square, cell.querySelector('[data-man]').dataset.man]))"""
START = "#wk=e1&bk=e8&wp=e2&turn=w&map=bk&rule=r1"


def men_of(board):
    return {chess.square_name(square): man.symbol() for square, man in board.piece_map().items()}


def cell(page, square):
    return page.locator(f"#board [data-square={square}]")


def open_page(page, studies, path, address=""):
    page.goto((studies / "site" / path).as_uri() + address)


def test_a_line_is_played_through(studies, page):
    open_page(page, studies, "reports/kpk.html")
    figure = page.locator("figure[data-line]").first
    board = chess.Board(figure.locator("code").inner_text())
    moves = re.sub(r"\d+\.+ ", "", figure.locator("figcaption > span").nth(1).inner_text()).split()

    for move in moves:
        assert figure.evaluate(MEN_IN_FIGURE) == men_of(board)
        figure.get_by_label("On one move").click()
        board.push_san(move)
    assert (figure.evaluate(MEN_IN_FIGURE), board.is_checkmate()) == (men_of(board), True)

    page.keyboard.press("ArrowLeft")
    board.pop()
    assert figure.evaluate(MEN_IN_FIGURE) == men_of(board)
    page.keyboard.press("Home")
    assert figure.evaluate(MEN_IN_FIGURE) == men_of(board.root())


def board_on(page, turn):
    board = chess.Board.empty()
    board.turn = turn
    for square, letter in page.evaluate(MEN_ON_BOARD).items():
        board.set_piece_at(chess.parse_square(square), chess.Piece.from_symbol(letter))
    return board


@pytest.mark.parametrize("seed", [1, 2])
def test_a_strategy_mates_whatever_the_reader_plays(studies, page, seed):
    page.set_viewport_size(PHONE["viewport"])
    open_page(page, studies, "reports/strategies.html")
    page.get_by_text("Play against it").first.click()
    page.get_by_text("Your move").wait_for()
    chance, board = random.Random(seed), board_on(page, chess.BLACK)

    while moves := list(board.legal_moves):
        offered = page.locator("[data-mark=target]").evaluate_all("cells => cells.map(cell => cell.dataset.square)")
        assert set(offered) == {chess.square_name(move.to_square) for move in moves}

        board.push(move := chance.choice(moves))
        cell(page, chess.square_name(move.to_square)).click()
        board.push_san(re.match(r"White played (\S+), by step \d", page.inner_text("#status"))[1])
        assert page.evaluate(MEN_ON_BOARD) == men_of(board)

    assert (board.is_checkmate(), "White wins" in page.inner_text("#status")) == (True, True)
    assert page.inner_text("#steps [aria-current=true]").startswith("mate")

    page.get_by_text("Take back").click()
    board.pop()
    board.pop()
    assert page.evaluate(MEN_ON_BOARD) == men_of(board)


def test_the_reader_may_attack_a_defence_by_dragging(studies, page):
    open_page(page, studies, "play/strategies/distant.html")
    board = board_on(page, chess.WHITE)
    king = chess.square_name(board.king(chess.WHITE))

    cell(page, king).drag_to(cell(page, chess.square_name(board.king(chess.BLACK))))
    assert "no legal move" in page.inner_text("#status")

    move = next(iter(board.legal_moves))
    cell(page, move.uci()[:2]).drag_to(cell(page, move.uci()[2:4]))
    assert board.san(move) in page.inner_text("#moves")


def test_a_reload_keeps_the_game(studies, page):
    open_page(page, studies, "play/strategies/bratko.html")
    for _ in range(3):
        page.locator("[data-mark=target]").first.click()
    before = page.evaluate(MEN_ON_BOARD), page.inner_text("#moves"), page.inner_text("#status")

    page.reload()
    assert (page.evaluate(MEN_ON_BOARD), page.inner_text("#moves"), page.inner_text("#status")) == before

    page.goto(f"{page.url}+Qz9")
    expect(page.locator("#status")).to_contain_text("Qz9, which cannot be played")
    assert page.inner_text("#moves") == before[1]


@pytest.mark.parametrize(
    ("strategy", "definitions"),
    [
        ("rook", ["could walk to if the other men stood still", "counted in files plus ranks"]),
        ("escort", ["two ranks ahead of it", "then has the opposition"]),
        ("band", ["kings may not touch", "long side less its short side"]),
    ],
)
def test_a_play_page_defines_its_terms(studies, page, strategy, definitions):
    open_page(page, studies, f"play/strategies/{strategy}.html")
    for words in definitions:
        assert words in page.inner_text("#about")


def defence(folder, page, table, start, steps, moves):
    """The status after some moves against Black's steps, each of which must hold the draw too."""
    steps = ", ".join(
        f'{{ name = "step {number}", sql = "move_outcome <> \'white_wins\' AND {sql}" }}'
        for number, sql in enumerate([*steps, "true"])
    )
    text = f"""dataset = [{{ name = "rows", table = "{table}" }}]
        strategy = [{{ name = "hold", side = "black", goal = "hold", game = "{start}", step = [{steps}] }}]"""
    endlab("run", write_pipeline(folder, text), "--output", folder / "out")

    open_page(page, folder / "out", "play/study/hold.html")
    for move in moves.split():
        cell(page, move[:2]).drag_to(cell(page, move[2:]))
    return page.inner_text("#status")


@pytest.mark.parametrize(
    ("start", "steps", "moves", "ending"),
    [
        ("1k6/8/PK6/8/8/8/8/8 b", ["after_bk = sq('a8')"], "a6a7", "a draw by stalemate"),
        ("8/8/8/8/8/1k6/P7/7K b", ["after_wp IS NULL"], "", "a draw, since only the kings are left"),
        (
            "1k6/8/8/P7/8/8/8/7K b",
            ["after_bk IN (sq('a8'), sq('b8'))"],
            "h1g1 g1h1 h1g1 g1h1",
            "a draw by threefold repetition",
        ),
    ],
)
def test_a_draw_is_called_a_draw(tmp_path, page, start, steps, moves, ending):
    assert ending in defence(tmp_path, page, "KPvK", start, steps, moves)
    assert page.locator("[data-mark=target]").count() == 0


def test_fifty_quiet_moves_are_a_draw(tmp_path, page):
    tour = [f"{file}{rank}" for rank in (1, 2, 3, 4) for file in ("bcdefgh" if rank % 2 else "hgfedcb")]
    walk = [*tour, *reversed(tour[:-1])][:51]
    moves = " ".join(start + end for start, end in itertools.pairwise(walk))

    steps = ["after_bk IN (sq('a8'), sq('b8'))"]
    status = defence(tmp_path, page, "KPvK", "1k6/8/8/P7/8/8/8/1K6 b", steps, moves)
    assert "a draw by the fifty-move rule" in status
    assert page.inner_text("#moves").endswith(f"51. K{walk[-1]}")


def test_a_defence_that_comes_to_win_says_so(tmp_path, page):
    steps = ["after_bp IS NULL AND move_outcome = 'black_wins'", "after_bp < bp"]
    status = defence(tmp_path, page, "KvKP", "7k/8/8/8/8/p7/8/1K6 b", steps, "b1c2")
    assert "Black wins with best play" in status


def test_back_undoes_each_change_in_turn(studies, page):
    open_page(page, studies, "explorers/kpk-1.html", START)
    seen = [(page.evaluate(MEN_ON_BOARD), page.inner_text("#status"))]
    changes = [
        lambda: cell(page, "e2").drag_to(cell(page, "c4")),
        lambda: (cell(page, "e1").click(), cell(page, "b3").click()),
        lambda: page.get_by_label("Black", exact=True).check(),
    ]
    for change in changes:
        change()
        seen.append((page.evaluate(MEN_ON_BOARD), page.inner_text("#status")))
    assert seen.pop()[0] == {"b3": "K", "c4": "P", "e8": "k"}

    while seen:
        men, status = seen.pop()
        page.go_back()
        expect(page.locator("#status")).to_have_text(status, use_inner_text=True)
        assert page.evaluate(MEN_ON_BOARD) == men


def test_a_finger_drags_a_man_on_a_phone(studies, browser):
    context = browser.new_context(**PHONE)
    page = context.new_page()
    open_page(page, studies, "explorers/kpk-1.html", START)

    drag_with_a_finger(cell(page, "e2"), cell(page, "d5"))
    page.wait_for_url(re.compile("wp=d5"))
    cell(page, "e1").tap()
    cell(page, "c3").tap()
    page.wait_for_url(re.compile("wk=c3"))

    assert page.evaluate("scrollY") == 0
    board, status = (page.locator(part).bounding_box() for part in ["#board", "#status"])
    assert 0 <= status["y"] - (board["y"] + board["height"]) < 20
    context.close()


def test_the_men_keep_their_squares_on_another_board(studies, page):
    open_page(page, studies, "explorers/king-race-1.html", "#board=12x12&wk=b2&bk=i7&turn=w")
    page.select_option("[name=board]", "9x10")
    assert page.evaluate(MEN_ON_BOARD) == {"b2": "K", "i7": "k"}

    page.select_option("[name=board]", "8x8")
    assert page.evaluate(MEN_ON_BOARD) == {"b2": "K", "h7": "k"}
    assert "Black's king moved" in page.inner_text("#status")


def test_the_index_asks_a_question_and_sets_the_variants_apart(studies, page):
    open_page(page, studies, "index.html")
    assert page.inner_text(".lead").endswith("?")

    page.get_by_text("The answer").click()
    assert "White wins after" in page.inner_text("details")
    variants = page.locator("h2#variants ~ h3").all_inner_texts()
    assert sorted(variants) == ["King against king", "One king, several files"]
