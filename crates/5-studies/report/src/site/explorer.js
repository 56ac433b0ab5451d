// The explorer: a position, and the result for each square of one man. explorer/mod.rs describes its data.
/* global DATA, Board, byId, element, manDrawing, manWords, fileName, coordinatesOf */
"use strict";

/**
 * @typedef {object} Size One board of the explorer.
 * @property {string} name
 * @property {number} files
 * @property {number} ranks
 * @property {number[][]} squares
 * @property {number[]} start
 * @property {string | Uint32Array} cells
 */
/** @typedef {{ name: string, words: string, fill: string, sign: string }} Outcome */
/** @typedef {{ outcome: Outcome, mark: number, line: number }} Found The line of the rule that decides is from 1, or else 0. */

{
  const MARKS = ["", "right", "wrong", "missed", ""];
  const MARK_WORDS = ["", "the rule finds it", "the rule is wrong", "the rule misses it", "the rule is not meant for it"];
  // A kind has one number for a rule: the mark, plus this many times the line.
  const LINE_UNIT = 8;

  /** @type {{ men: string[][], mapped: number, rules: string[][], kinds: number[][], boards: Size[], is_chess: boolean }} */
  const explorer = DATA.explorer;
  /** @type {Outcome[]} */
  const outcomes = DATA.outcomes;
  const men = explorer.men.map(([name, letter]) => {
    return { name, letter, words: `${manWords(letter)} ${name.replace(/\D/g, "")}`.trim() };
  });

  const form = /** @type {HTMLFormElement} */ (byId("controls"));
  const board = new Board(byId("board"), { tap, drop });
  const statements = [.../** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll(".statement"))];

  // `squares`, `mapped` and `held` go by the men's order; `rule` is -1 for none.
  const state = {
    size: explorer.boards[0],
    /** @type {string[]} */
    squares: [],
    isWhitesTurn: true,
    mapped: explorer.mapped,
    held: explorer.mapped,
    rule: -1,
  };

  /** @param {string} name */
  function control(name) {
    return /** @type {HTMLSelectElement} */ (form.elements.namedItem(name));
  }

  /** @param {string} square */
  function numberOf(square) {
    const { file, rank } = coordinatesOf(square);
    return rank * state.size.files + file;
  }

  /** @param {number} number */
  function nameOf(number) {
    return fileName(number % state.size.files) + (Math.floor(number / state.size.files) + 1);
  }

  /** @param {Size} size */
  function cellsOf(size) {
    if (typeof size.cells !== "string") {
      return size.cells;
    }

    const bytes = atob(size.cells);
    let at = 0;
    /** @returns {number} */
    const next = () => {
      const byte = bytes.charCodeAt(at++);
      return byte < 128 ? byte : byte - 128 + 128 * next();
    };

    const cells = new Uint32Array(size.squares.reduce((count, squares) => count * squares.length, 2));
    for (let filled = 0; at < bytes.length; ) {
      const kind = next();
      const run = next();
      cells.fill(kind, filled, filled + run);
      filled += run;
    }
    size.cells = cells;
    return cells;
  }

  /**
   * The numbers of some squares, with those of like men in rising order, as a dataset has them.
   * @param {string[]} squares
   */
  function withTwinsInOrder(squares) {
    const numbers = squares.map(numberOf);
    return men.map(({ letter }, man) => {
      const twins = [...men.keys()].filter((other) => men[other].letter === letter);
      return twins.map((twin) => numbers[twin]).sort((a, b) => a - b)[twins.indexOf(man)];
    });
  }

  /**
   * The outcome and how the rule fares, or null if the dataset has no such position.
   * @param {string[]} squares
   * @returns {Found | null}
   */
  function lookUp(squares) {
    const choices = state.size.squares;
    const places = withTwinsInOrder(squares).map((number, man) => choices[man].indexOf(number));
    if (places.includes(-1)) {
      return null;
    }

    const index = places.reduceRight((sum, place, man) => sum * choices[man].length + place, +state.isWhitesTurn);
    const kind = explorer.kinds[cellsOf(state.size)[index] - 1];
    if (!kind) {
      return null;
    }
    const code = state.rule < 0 ? 0 : kind[1 + state.rule];
    return { outcome: outcomes[kind[0]], mark: code % LINE_UNIT, line: Math.floor(code / LINE_UNIT) };
  }

  /** @param {Size} size */
  function setSize(size) {
    state.size = size;
    board.resize(size.files, size.ranks);
  }

  function readAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    setSize(explorer.boards.find(({ name }) => name === address.get("board")) ?? explorer.boards[0]);

    state.squares = men.map(({ name }, man) => {
      const square = address.get(name)?.toLowerCase() ?? "";
      return board.cells.has(square) ? square : nameOf(state.size.start[man]);
    });
    state.isWhitesTurn = address.has("turn") ? address.get("turn") !== "b" : state.size.start[men.length] === 1;

    const mapped = men.findIndex(({ name }) => name === address.get("map"));
    state.mapped = mapped < 0 ? explorer.mapped : mapped;
    state.held = history.state?.held ?? state.mapped;

    const rule = address.get("rule") ?? explorer.rules[0]?.[0];
    state.rule = explorer.rules.findIndex(([name]) => name === rule);
    draw();
  }

  function addressOfState() {
    const address = new URLSearchParams(explorer.boards.length > 1 ? { board: state.size.name } : {});
    men.forEach(({ name }, man) => address.set(name, state.squares[man]));
    address.set("turn", state.isWhitesTurn ? "w" : "b");
    address.set("map", men[state.mapped].name);
    address.set("rule", explorer.rules[state.rule]?.[0] ?? "");
    return `#${address}`;
  }

  /**
   * Makes a change, which Back will undo. Picking a man up is none.
   * @param {() => string | void} change It may give a remark.
   */
  function record(change) {
    const before = addressOfState();
    const remark = change();

    const after = addressOfState();
    if (after === before) {
      history.replaceState({ held: state.held }, "");
    } else {
      history.pushState({ held: state.held }, "", after);
    }
    draw(remark ?? "");
  }

  /** @param {string} square */
  function tap(square) {
    record(() => {
      const standing = state.squares.indexOf(square);
      if (standing < 0) {
        return placeHeldMan(square);
      }
      state.held = standing;
    });
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  function drop(from, to) {
    tap(from);
    record(() => (state.squares.includes(to) ? `Another man is on ${to}.` : placeHeldMan(to)));
  }

  /** @param {string} square */
  function placeHeldMan(square) {
    const { letter, words } = men[state.held];
    const choices = state.size.squares.filter((_, man) => men[man].letter === letter).flat();
    if (!choices.includes(numberOf(square))) {
      return `${words} is never on ${square} here.`;
    }
    state.squares[state.held] = square;
  }

  /**
   * The men keep their squares, or take the nearest that the new board has.
   * @param {Size} size
   */
  function changeSize(size) {
    const before = state.squares.map(coordinatesOf);
    setSize(size);
    byId("board").scrollIntoView({ block: "nearest" });

    /** @type {(man: number, squares: string[]) => string | undefined} */
    const nearest = (man, squares) => {
      const distance = (/** @type {string} */ square) => {
        const { file, rank } = coordinatesOf(square);
        return Math.hypot(file - before[man].file, rank - before[man].rank);
      };
      return squares.sort((a, b) => distance(a) - distance(b))[0];
    };
    const squares = men.map((_, man) => nearest(man, size.squares[man].map(nameOf)) ?? "a1");

    const last = men.length - 1;
    const legal = [...board.cells.keys()].filter((square) => lookUp(squares.with(last, square)));
    const kept = squares.with(last, nearest(last, legal) ?? squares[last]);

    const moved = men.filter((_, man) => kept[man] !== state.squares[man]).map(({ words }) => words);
    state.squares = kept;
    return moved.length > 0 ? `${moved.join(" and ")} moved, to fit this board.` : "";
  }

  /** @param {Found | null} found */
  function inWords(found) {
    return found ? [found.outcome.words, MARK_WORDS[found.mark]].filter(Boolean).join("; ") : "no such position";
  }

  /** @param {[string, HTMLButtonElement]} entry */
  function drawSquare([square, cell]) {
    const found = lookUp(state.squares.with(state.mapped, square));
    const man = state.squares.indexOf(square);

    cell.dataset.outcome = found?.outcome.name ?? "";
    cell.dataset.mark = MARKS[found?.mark ?? 0];
    cell.style.backgroundColor = found?.outcome.fill ?? "";
    cell.classList.toggle("held", man === state.held);

    const result = found || man < 0 ? inWords(found) : "";
    const line = found?.line ? `line ${found.line} decides` : "";
    cell.title = [square, men[man]?.words, result, line].filter(Boolean).join(", ");
    cell.ariaLabel = cell.title;

    const sign = element("span", { className: "sign" }, found?.outcome.sign ?? "");
    cell.replaceChildren(sign, ...(man < 0 ? [] : [manDrawing(men[man].letter)]));
    return found ? [found] : [];
  }

  function fen() {
    const lines = [8, 7, 6, 5, 4, 3, 2, 1].map((rank) => {
      const letters = [..."abcdefgh"].map((file) => men[state.squares.indexOf(file + rank)]?.letter ?? "1");
      return letters.join("").replace(/1+/g, (empty) => String(empty.length));
    });
    return `${lines.join("/")}_${state.isWhitesTurn ? "w" : "b"}`;
  }

  /** @param {{ words: string, squares: number, fill?: string, sign?: string, mark?: string }} entry */
  function legendEntry({ words, squares, fill = "", sign = "", mark = "" }) {
    const swatch = element("span", { className: "swatch" }, sign);
    swatch.style.backgroundColor = fill;
    swatch.dataset.mark = mark;
    return element("li", {}, swatch, words, element("span", { className: "count" }, String(squares)));
  }

  /** @param {Found[]} shown */
  function drawLegend(shown) {
    const possible = outcomes.filter((_, code) => explorer.kinds.some((kind) => kind[0] === code));
    const results = possible.map((own) => {
      return legendEntry({ ...own, squares: shown.filter(({ outcome }) => outcome === own).length });
    });
    const marks = (state.rule < 0 ? [] : [1, 2, 3]).map((own) => {
      const squares = shown.filter(({ mark }) => mark === own).length;
      return legendEntry({ words: MARK_WORDS[own].replace("the", "The"), squares, mark: MARKS[own] });
    });
    byId("legend").replaceChildren(...results, ...marks);
  }

  /** @param {string} remark */
  function drawStatus(remark) {
    const found = lookUp(state.squares);
    const turn = element("strong", {}, `${state.isWhitesTurn ? "White" : "Black"} to move. `);
    const verdict = found ? `${inWords(found)}. ` : "This position is illegal, or not in the dataset. ";

    byId("status").replaceChildren(turn, verdict, element("em", {}, remark), " ");
    if (found && explorer.is_chess) {
      const href = `https://lichess.org/analysis/standard/${fen()}`;
      byId("status").append(element("a", { href }, "Analyse on Lichess"));
    }
  }

  /** Shows the chosen rule, and marks and quotes the line of it that decides. */
  function drawRule() {
    statements.forEach((statement, rule) => (statement.hidden = rule !== state.rule));

    const number = lookUp(state.squares)?.line ?? 0;
    const lines = [...(statements[state.rule]?.querySelectorAll("ol > li") ?? [])];
    lines.forEach((line, place) => (line.ariaCurrent = String(place + 1 === number)));

    const deciding = lines[number - 1];
    if (deciding) {
      const heading = element("strong", {}, `Line ${number} decides: `);
      byId("status").append(element("span", { className: "line" }, heading, deciding.textContent ?? ""));
    }
  }

  function draw(remark = "") {
    drawLegend([...board.cells].flatMap(drawSquare));
    drawStatus(remark);
    drawRule();

    const values = { held: state.held, turn: +state.isWhitesTurn, map: state.mapped, rule: state.rule };
    Object.entries(values).forEach(([name, value]) => (control(name).value = String(value)));
    control("board").value = state.size.name;
  }

  /**
   * @param {string} name
   * @param {(Node | string)[][]} labels Each stands for its place among them.
   */
  function addChoices(name, labels) {
    const choices = labels.map((label, place) => {
      const input = element("input", { type: "radio", name, value: String(place) });
      return element("label", {}, input, ...label);
    });
    form.querySelector(`[data-choice=${name}]`)?.append(...choices);
  }

  function readControls() {
    state.held = +control("held").value;
    state.isWhitesTurn = control("turn").value === "1";
    state.mapped = +control("map").value;
    state.rule = +control("rule").value;

    const size = explorer.boards[control("board").selectedIndex];
    return size === state.size ? "" : changeSize(size);
  }

  const labelsOfMen = () => men.map(({ letter, words }) => [manDrawing(letter), words]);
  addChoices("turn", [["Black"], ["White"]]);
  addChoices("map", labelsOfMen());
  addChoices("held", labelsOfMen());

  const rules = explorer.rules.map(([, title], rule) => new Option(title, String(rule)));
  control("rule").append(new Option("None", "-1"), ...rules);
  control("board").append(...explorer.boards.map(({ name }) => new Option(name.replace("x", "×"), name)));
  control("board").parentElement?.toggleAttribute("hidden", explorer.boards.length === 1);

  form.addEventListener("change", () => record(readControls));
  addEventListener("popstate", readAddress);
  readAddress();
}
