// A game against a strategy. The page lists every position that can arise, so no rule of the game is known here.
/* global DATA, Board, byId, element, manDrawing, manWords, afterMove */
"use strict";

/** @typedef {[move: Move, next: number | null]} Choice With no next turn, the move leaves the table. */
/** @typedef {[step: number | null, choices: Choice[]]} Turn It has a step if the strategy is to move. */

{
  /**
   * @type {{ files: number, ranks: number, men: Men, whiteStarts: boolean, strategyIsWhite: boolean,
   *   strategyWins: boolean, steps: string[][], turns: Turn[] }}
   */
  const game = DATA.sparring;
  const board = new Board({ tap, drop: tryMove });
  const strategySide = game.strategyIsWhite ? "White" : "Black";

  /** @type {{ choice: Choice, step: number | null }[]} */
  let played = [];
  let held = "";

  /** @returns {Turn | null} */
  function currentTurn() {
    const next = played.length > 0 ? played[played.length - 1].choice[1] : 0;
    return next === null ? null : game.turns[next];
  }

  function choices() {
    return currentTurn()?.[1] ?? [];
  }

  function letStrategyMove() {
    const step = currentTurn()?.[0] ?? null;
    if (step !== null) {
      played.push({ choice: choices()[0], step });
    }

    // With only one man that can move, the reader need not pick it up.
    const movable = new Set(choices().map(([[, from]]) => from));
    held = movable.size === 1 ? [...movable][0] : "";
    draw();
  }

  /** @param {string} square */
  function tap(square) {
    if (choices().some(([[, from]]) => from === square)) {
      held = square;
      draw();
    } else {
      tryMove(held, square);
    }
  }

  /**
   * A pawn that promotes becomes the first piece on offer, which is a queen if that is legal.
   * @param {string} from
   * @param {string} to
   */
  function tryMove(from, to) {
    const fitting = choices().filter(([move]) => move[1] === from && move[2] === to);
    const choice = fitting.find(([move]) => move[3].toLowerCase() === "q") ?? fitting[0];
    if (!choice) {
      draw("That is no legal move.");
      return;
    }
    played.push({ choice, step: null });
    letStrategyMove();
  }

  function takeBack() {
    const last = played.findLastIndex(({ step }) => step === null);
    played = played.slice(0, Math.max(last, 0));
    letStrategyMove();
  }

  function restart() {
    played = [];
    letStrategyMove();
  }

  function ending() {
    const result = game.strategyWins ? `${strategySide} wins` : `${strategySide} has held`;
    return currentTurn() ? `The game is over: ${result}.` : `The material has changed, and ${result} with best play.`;
  }

  function numberedMoves() {
    const written = played.map(({ choice: [[name]] }, place) => {
      const ply = place + (game.whiteStarts ? 0 : 1);
      const number = Math.floor(ply / 2) + 1;
      if (ply % 2 === 0) {
        return `${number}. ${name}`;
      }
      return place === 0 ? `${number}... ${name}` : name;
    });
    return written.join(" ");
  }

  function drawBoard() {
    const moves = played.map(({ choice: [move] }) => move);
    const men = moves.reduce(afterMove, game.men);
    const targets = choices().flatMap(([[, from, to]]) => (from === held ? [to] : []));

    for (const [square, cell] of board.cells) {
      const letter = men[square];
      const isTarget = targets.includes(square);

      cell.dataset.mark = isTarget ? "target" : "";
      cell.classList.toggle("held", square === held);
      cell.classList.toggle("last", moves.at(-1)?.slice(1, 3).includes(square) ?? false);
      cell.ariaLabel = [square, letter && manWords(letter), isTarget && "a legal move"].filter(Boolean).join(", ");
      cell.replaceChildren(...(letter ? [manDrawing(letter)] : []));
    }
  }

  function draw(remark = "") {
    drawBoard();

    const last = played.at(-1);
    const step = last?.step ?? null;
    const answer = step === null ? "" : `${strategySide} played ${last?.choice[0][0]}, by step ${step + 1}. `;
    const next = element("strong", {}, choices().length > 0 ? "Your move. " : `${ending()} `);
    byId("status").replaceChildren(answer, next, element("em", {}, remark));

    byId("moves").textContent = numberedMoves();
    [...byId("steps").children].forEach((item, place) => (item.ariaCurrent = String(place === step)));
  }

  const steps = game.steps.map(([name, words]) => element("li", {}, element("strong", {}, `${name}. `), words));
  byId("steps").append(...steps);
  byId("undo").addEventListener("click", takeBack);
  byId("restart").addEventListener("click", restart);

  board.resize(game.files, game.ranks);
  restart();
}
