// The explorer: a position, and the result for each square of one king. The data's format is described in explorer.rs.
"use strict";

const { explorer, drawings, outcomes } = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("controls");
const grid = document.getElementById("board");

const MEN = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
const MARKS = ["", "right", "wrong", "missed"];
const MARK_WORDS = ["", "the rule finds it", "the rule is wrong", "the rule misses it"];

const men = explorer.men.map(([name, letter]) => {
  const side = letter === letter.toUpperCase() ? "White" : "Black";
  return { name, letter, words: `${side}'s ${MEN[letter.toLowerCase()]} ${name.replace(/\D/g, "")}`.trim() };
});
const kings = [...men.keys()].filter((man) => men[man].letter.toLowerCase() === "k");

// `squares` and `held` go by the men's order; `rule` is -1 for none.
const state = { board: null, squares: [], white: true, mapped: explorer.mapped, rule: -1, held: explorer.mapped, focus: 0 };

function cellsOf(board) {
  if (typeof board.cells === "string") {
    const bytes = atob(board.cells);
    let at = 0;
    const next = () => {
      const byte = bytes.charCodeAt(at++);
      return byte < 128 ? byte : byte - 128 + 128 * next();
    };
    const cells = new Uint32Array(board.squares.reduce((count, squares) => count * squares.length, 2));
    for (let filled = 0; at < bytes.length; ) cells.fill(next(), filled, (filled += next()));
    board.cells = cells;
  }
  return board.cells;
}

// The outcome and the rule's mark, or null if the dataset has no such position.
function lookUp(squares) {
  const places = squares.map((square, man) => state.board.squares[man].indexOf(square));
  if (places.includes(-1)) return null;
  const index = places.reduceRight((index, place, man) => index * state.board.squares[man].length + place, +state.white);
  const kind = explorer.kinds[cellsOf(state.board)[index] - 1];
  return kind ? { outcome: outcomes[kind[0]], mark: state.rule < 0 ? 0 : kind[1 + state.rule] } : null;
}

function fileName(file) {
  return (file < 26 ? "" : fileName(Math.floor(file / 26) - 1)) + String.fromCharCode(97 + (file % 26));
}

function squareName(square) {
  return fileName(square % state.board.files) + (Math.floor(square / state.board.files) + 1);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const board = explorer.boards.find(({ name }) => name === address.get("board")) ?? explorer.boards[0];
  if (board !== state.board) setBoard(board);
  state.squares = men.map(({ name }, man) => {
    const named = [...Array(board.files * board.ranks).keys()].find((square) => squareName(square) === address.get(name)?.toLowerCase());
    return named ?? board.start[man];
  });
  state.white = address.has("turn") ? address.get("turn") !== "b" : board.start[men.length] === 1;
  state.mapped = kings.find((man) => men[man].name === address.get("map")) ?? explorer.mapped;
  const rule = address.get("rule") ?? explorer.rules[0]?.[0];
  state.rule = explorer.rules.findIndex(([name]) => name === rule);
  draw();
}

function writeAddress() {
  const address = new URLSearchParams(explorer.boards.length > 1 ? { board: state.board.name } : {});
  men.forEach(({ name }, man) => address.set(name, squareName(state.squares[man])));
  address.set("turn", state.white ? "w" : "b");
  address.set("map", men[state.mapped].name);
  address.set("rule", explorer.rules[state.rule]?.[0] ?? "");
  history.replaceState(null, "", `#${address}`);
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function drawingOf(man) {
  const innerHTML = `<svg viewBox="0 0 100 100" aria-hidden="true">${drawings[men[man].letter]}</svg>`;
  return element("span", { className: "man", innerHTML });
}

function setBoard(board) {
  Object.assign(state, { board, squares: board.start.slice(0, men.length), focus: board.start[state.held] });
  const label = (text) => element("span", { className: "coordinate", ariaHidden: "true" }, text);
  const files = [...Array(board.files).keys()];
  const rows = [...Array(board.ranks).keys()].reverse().map((rank) => {
    const cells = files.map((file) => {
      const className = (file + rank) % 2 === 0 ? "dark" : "";
      return element("button", { type: "button", role: "gridcell", className, value: rank * board.files + file });
    });
    return element("div", { role: "row" }, label(rank + 1), ...cells);
  });
  grid.style.setProperty("--files", board.files);
  grid.replaceChildren(...rows, element("div", { ariaHidden: "true" }, label(""), ...files.map(fileName).map(label)));
}

function inWords(found) {
  return found ? [found.outcome.words, MARK_WORDS[found.mark]].filter(Boolean).join("; ") : "no such position";
}

function drawSquare(cell) {
  const square = Number(cell.value);
  const found = lookUp(state.squares.with(state.mapped, square));
  const man = state.squares.indexOf(square);
  Object.assign(cell.dataset, { square: squareName(square), outcome: found?.outcome.name ?? "", mark: MARKS[found?.mark ?? 0] });
  cell.style.backgroundColor = found?.outcome.fill ?? "";
  cell.classList.toggle("held", man === state.held);
  cell.tabIndex = square === state.focus ? 0 : -1;
  cell.ariaLabel = [squareName(square), men[man]?.words, (found || man < 0) && inWords(found)].filter(Boolean).join(", ");
  cell.title = cell.ariaLabel;
  cell.replaceChildren(element("span", { className: "sign" }, found?.outcome.sign ?? ""), ...(man < 0 ? [] : [drawingOf(man)]));
  return found;
}

function fen() {
  const letterOn = (square) => men[state.squares.indexOf(square)]?.letter ?? "1";
  const ranks = [7, 6, 5, 4, 3, 2, 1, 0].map((rank) => [0, 1, 2, 3, 4, 5, 6, 7].map((file) => letterOn(8 * rank + file)).join(""));
  return `${ranks.join("/").replace(/1+/g, (empty) => empty.length)}_${state.white ? "w" : "b"}`;
}

function drawLegend(shown) {
  const entry = (words, count, fill, sign, mark) => {
    const swatch = element("span", { className: "swatch" }, sign);
    swatch.style.backgroundColor = fill;
    swatch.dataset.mark = mark;
    return element("li", {}, swatch, words, element("span", { className: "count" }, count));
  };
  const count = (test) => shown.filter(test).length;
  const possible = outcomes.filter((_, code) => explorer.kinds.some((kind) => kind[0] === code));
  const results = possible.map((own) => entry(own.words, count(({ outcome }) => outcome === own), own.fill, own.sign, ""));
  const marks = (state.rule < 0 ? [] : [1, 2, 3]).map((own) => {
    return entry(MARK_WORDS[own].replace("the", "The"), count(({ mark }) => mark === own), "#fff", "", MARKS[own]);
  });
  document.getElementById("legend").replaceChildren(...results, ...marks);
}

function draw(remark = "") {
  drawLegend([...grid.querySelectorAll("button")].map(drawSquare).filter(Boolean));
  const found = lookUp(state.squares);
  const verdict = found ? `${inWords(found)}. ` : "This position is illegal, or not in the dataset. ";
  const status = [remark, element("strong", {}, `${state.white ? "White" : "Black"} to move. `), verdict];
  if (found && explorer.is_chess) {
    status.push(element("a", { href: `https://lichess.org/analysis/standard/${fen()}` }, "Analyse on Lichess"));
  }
  document.getElementById("status").replaceChildren(...status);
  const values = { held: state.held, turn: +state.white, map: state.mapped, rule: state.rule, board: state.board.name };
  Object.entries(values).forEach(([name, value]) => (form.elements.namedItem(name).value = value));
}

function tap(square) {
  const standing = state.squares.indexOf(square);
  state.focus = square;
  if (standing >= 0) {
    state.held = standing;
  } else if (state.board.squares[state.held].includes(square)) {
    state.squares[state.held] = square;
  } else {
    return draw(`${men[state.held].words} is never on ${squareName(square)} here. `);
  }
  draw();
  writeAddress();
}

function walk(event) {
  const { files, ranks } = state.board;
  const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1], Home: [-files, 0], End: [files, 0] };
  const step = steps[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [from, within] = [Number(event.target.value), (value, count) => Math.max(0, Math.min(count - 1, value))];
  state.focus = within((from % files) + step[0], files) + files * within(Math.floor(from / files) + step[1], ranks);
  draw();
  grid.querySelector('[tabindex="0"]').focus();
}

function addChoices(name, choices) {
  const choice = ([value, ...words]) => element("label", {}, element("input", { type: "radio", name, value }), ...words);
  const group = document.getElementById(name);
  // Else the form would take the group for one of its own buttons.
  group.removeAttribute("id");
  group.append(...choices.map(choice));
}

addChoices("held", men.map(({ words }, man) => [man, drawingOf(man), words]));
addChoices("turn", [[1, "White"], [0, "Black"]]);
addChoices("map", kings.map((man) => [man, men[man].words]));
form.elements.rule.append(new Option("None", -1), ...explorer.rules.map(([, title], rule) => new Option(title, rule)));
form.elements.board.append(...explorer.boards.map(({ name }) => new Option(name.replace("x", "×"), name)));
form.elements.board.parentElement.hidden = explorer.boards.length === 1;

form.addEventListener("change", () => {
  const value = (name) => form.elements.namedItem(name).value;
  Object.assign(state, { held: +value("held"), white: value("turn") === "1", mapped: +value("map"), rule: +value("rule") });
  if (value("board") !== state.board.name) setBoard(explorer.boards.find(({ name }) => name === value("board")));
  draw();
  writeAddress();
});
grid.addEventListener("click", ({ target }) => target.matches("button") && tap(Number(target.value)));
grid.addEventListener("keydown", walk);
addEventListener("hashchange", readAddress);
readAddress();
