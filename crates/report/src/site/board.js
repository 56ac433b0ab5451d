// A board of buttons that takes taps, drags and keys. What they mean is up to its owner.
/* global byId, element, fileName, coordinatesOf */
/* exported Board */
"use strict";

class Board {
  /** @type {Map<string, HTMLButtonElement>} */
  cells = new Map();
  #grid = byId("board");
  #files = 0;
  #ranks = 0;
  /** @type {{ from: string, x: number, y: number, man: HTMLElement } | null} */
  #drag = null;

  /** @param {{ tap(square: string): void, drop(from: string, to: string): void }} owner */
  constructor(owner) {
    this.#grid.addEventListener("click", ({ target }) => {
      const square = /** @type {HTMLElement} */ (target).dataset.square;
      if (square) {
        this.#makeTabStop(square);
        owner.tap(square);
      }
    });
    this.#grid.addEventListener("keydown", (event) => this.#walk(event));
    this.#grid.addEventListener("pointerdown", (event) => this.#lift(event));
    addEventListener("pointermove", (event) => this.#carry(event));
    addEventListener("pointercancel", () => this.#putDown());
    addEventListener("pointerup", ({ clientX, clientY }) => {
      const from = this.#putDown();
      const under = /** @type {HTMLElement | null} */ (document.elementFromPoint(clientX, clientY));
      const to = under?.dataset.square;
      if (from && to && from !== to) {
        owner.drop(from, to);
      }
    });
  }

  /**
   * @param {number} files
   * @param {number} ranks
   */
  resize(files, ranks) {
    this.#files = files;
    this.#ranks = ranks;
    this.cells.clear();

    /** @param {string} text */
    const label = (text) => element("span", { className: "coordinate", ariaHidden: "true" }, text);
    const allFiles = [...Array(files).keys()];
    const rows = [...Array(ranks).keys()].reverse().map((rank) => {
      const cells = allFiles.map((file) => this.#addCell(file, rank));
      return element("div", { role: "row" }, label(String(rank + 1)), ...cells);
    });
    const letters = element("div", { ariaHidden: "true" }, label(""), ...allFiles.map(fileName).map(label));

    this.#grid.style.setProperty("--files", String(files));
    this.#grid.replaceChildren(...rows, letters);
    this.#makeTabStop("a1");
  }

  /**
   * @param {number} file
   * @param {number} rank
   */
  #addCell(file, rank) {
    const className = (file + rank) % 2 === 0 ? "dark" : "";
    const cell = element("button", { type: "button", role: "gridcell", className });
    cell.dataset.square = fileName(file) + (rank + 1);
    this.cells.set(cell.dataset.square, cell);
    return cell;
  }

  /** @param {string} square */
  #makeTabStop(square) {
    this.cells.forEach((cell, own) => (cell.tabIndex = own === square ? 0 : -1));
  }

  /** @param {KeyboardEvent} event */
  #walk(event) {
    /** @type {Record<string, number[] | undefined>} */
    const steps = {
      ArrowLeft: [-1, 0],
      ArrowRight: [1, 0],
      ArrowUp: [0, 1],
      ArrowDown: [0, -1],
      Home: [-this.#files, 0],
      End: [this.#files, 0],
    };
    const step = steps[event.key];
    if (!step || event.altKey || event.metaKey) {
      return;
    }
    event.preventDefault();

    const from = coordinatesOf(/** @type {HTMLElement} */ (event.target).dataset.square ?? "a1");
    const file = Math.max(0, Math.min(this.#files - 1, from.file + step[0]));
    const rank = Math.max(0, Math.min(this.#ranks - 1, from.rank + step[1]));
    const square = fileName(file) + (rank + 1);
    this.#makeTabStop(square);
    this.cells.get(square)?.focus();
  }

  /** @param {PointerEvent} event */
  #lift({ target, clientX: x, clientY: y }) {
    const cell = /** @type {HTMLElement} */ (target);
    const man = /** @type {HTMLElement | null} */ (cell.querySelector(":scope > .man"));
    if (man && cell.dataset.square) {
      this.#drag = { from: cell.dataset.square, x, y, man };
    }
  }

  /** @param {PointerEvent} event */
  #carry({ clientX, clientY }) {
    if (this.#drag) {
      this.#drag.man.classList.add("carried");
      this.#drag.man.style.translate = `${clientX - this.#drag.x}px ${clientY - this.#drag.y}px`;
    }
  }

  /** Ends a drag, and gives the square that it began on. */
  #putDown() {
    const drag = this.#drag;
    this.#drag = null;
    drag?.man.classList.remove("carried");
    drag?.man.style.removeProperty("translate");
    return drag?.from;
  }
}
