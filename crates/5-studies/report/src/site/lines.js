// Plays a diagram's line through on the diagram itself.
/* global DATA, element, coordinatesOf, fileName, afterMove */
"use strict";

{
  // The side of a square in a diagram, and that in which a man is drawn.
  const SQUARE = 30;
  const DESIGN_SIZE = 100;

  /** The men of a diagram, which can be drawn anew. */
  class Diagram {
    /** @param {SVGSVGElement} picture */
    constructor(picture) {
      const frame = /** @type {SVGRectElement} */ (picture.querySelector('rect[fill="none"]'));
      this.left = frame.x.baseVal.value;
      this.bottom = frame.y.baseVal.value + frame.height.baseVal.value - SQUARE;
      this.turn = picture.querySelector("circle");

      const drawn = [.../** @type {NodeListOf<SVGGElement>} */ (picture.querySelectorAll("g[data-man]"))];
      /** @type {Men} */
      this.start = Object.fromEntries(drawn.map((man) => [this.squareOf(man), man.dataset.man ?? ""]));
      drawn.forEach((man) => man.remove());

      this.layer = document.createElementNS(picture.namespaceURI, "g");
      picture.append(this.layer);
    }

    /** @param {SVGGElement} man */
    squareOf(man) {
      const { e: x, f: y } = man.transform.baseVal[0].matrix;
      return fileName((x - this.left) / SQUARE) + ((this.bottom - y) / SQUARE + 1);
    }

    /** @param {string} square */
    placeOf(square) {
      const { file, rank } = coordinatesOf(square);
      return `data-square="${square}" transform="translate(${this.left + SQUARE * file} ${this.bottom - SQUARE * rank})"`;
    }

    /** @param {Move[]} moves */
    draw(moves) {
      const lastSquares = moves.at(-1)?.slice(1, 3) ?? [];
      const marks = lastSquares.map((square) => {
        return `<rect class="last" ${this.placeOf(square)} width="${SQUARE}" height="${SQUARE}"/>`;
      });
      const men = Object.entries(moves.reduce(afterMove, this.start)).map(([square, letter]) => {
        const scaled = `<g transform="scale(${SQUARE / DESIGN_SIZE})">${DATA.drawings[letter]}</g>`;
        return `<g ${this.placeOf(square)}>${scaled}</g>`;
      });

      this.layer.innerHTML = [...marks, ...men].join("");
      // The disc tells whose move it is at the start.
      this.turn?.setAttribute("visibility", moves.length > 0 ? "hidden" : "visible");
    }
  }

  /** @param {HTMLElement} figure */
  function makePlayable(figure) {
    /** @type {Move[]} */
    const line = JSON.parse(figure.dataset.line ?? "");
    const picture = /** @type {SVGSVGElement} */ (figure.querySelector("svg"));
    const diagram = new Diagram(picture);
    const progress = element("span", { ariaLive: "polite" });
    let played = 0;

    /** @param {number} count */
    const show = (count) => {
      played = Math.max(0, Math.min(line.length, count));
      diagram.draw(line.slice(0, played));
      progress.textContent = played === 0 ? "Play it through" : `${line[played - 1][0]}, ${played} of ${line.length}`;
    };

    const actions = [
      { key: "Home", sign: "«", title: "To the start", onclick: () => show(0) },
      { key: "ArrowLeft", sign: "‹", title: "Back one move", onclick: () => show(played - 1) },
      { key: "ArrowRight", sign: "›", title: "On one move", onclick: () => show(played + 1) },
      { key: "End", sign: "»", title: "To the end", onclick: () => show(line.length) },
    ];
    const buttons = actions.map(({ sign, title, onclick }) => {
      return element("button", { type: "button", title, ariaLabel: title, onclick }, sign);
    });
    picture.after(element("p", { className: "buttons" }, ...buttons, progress));

    figure.addEventListener("keydown", (event) => {
      const action = actions.find(({ key }) => key === event.key);
      if (action && !event.altKey && !event.metaKey) {
        event.preventDefault();
        action.onclick();
      }
    });
    show(0);
  }

  /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("figure[data-line]")).forEach(makePlayable);
}
