// Lays a grid of buttons over endlab's own picture of a map. Python decides what each gesture does.

const SVG = "http://www.w3.org/2000/svg";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const OUTCOMES = { white_wins: "White wins", draw: "a draw", black_wins: "Black wins" };

const fileOf = (square) => square.charCodeAt(0) - "a".charCodeAt(0);
const rankOf = (square) => Number(square.slice(1)) - 1;
const squareAt = (file, rank) => String.fromCharCode("a".charCodeAt(0) + file) + (rank + 1);
const manOn = (view, square) => Object.keys(view.men).find((man) => view.men[man] === square);

function addSquares(picture, view, focus) {
  const frame = picture.querySelector('rect[fill="none"]');
  const squares = Object.keys(view.squares);
  const corner = squares.at(-1);
  const side = frame.width.baseVal.value / (fileOf(corner) + 1);

  for (const square of squares) {
    const man = manOn(view, square);
    const button = document.createElementNS(SVG, "rect");
    const attributes = {
      x: frame.x.baseVal.value + side * fileOf(square),
      y: frame.y.baseVal.value + side * (rankOf(corner) - rankOf(square)),
      width: side,
      height: side,
      class: ["square", man ? "taken" : "", man === view.man ? "mapped" : ""].join(" "),
      role: "button",
      tabindex: square === focus ? 0 : -1,
      "data-square": square,
      "aria-label": [square, man, OUTCOMES[view.squares[square]] ?? "illegal"].filter(Boolean).join(", "),
    };
    Object.entries(attributes).forEach(([name, value]) => button.setAttribute(name, value));
    picture.append(button);
  }
}

function render({ model, el }) {
  el.innerHTML = `
    <div class="lab-board">
      <div class="picture"></div>
      <p><button type="button"></button> <span class="status" aria-live="polite"></span></p>
      <p><code></code></p>
      <p class="problem" role="alert"></p>
    </div>`;
  const holder = el.querySelector(".picture");
  const buttonOf = (square) => holder.querySelector(`[data-square="${square}"]`);
  let pressed = null;

  function draw() {
    const view = model.get("view");
    const square = view.men[view.man];
    const hadFocus = holder.matches(":focus-within");

    holder.innerHTML = view.svg;
    holder.firstChild.setAttribute("role", "group");
    addSquares(holder.firstChild, view, square);
    if (hadFocus) {
      buttonOf(square).focus();
    }

    el.querySelector("button").textContent = / w\b/.test(view.position) ? "White to move" : "Black to move";
    el.querySelector(".status").textContent = `With ${view.man} on ${square}: ${OUTCOMES[view.squares[square]]}`;
    el.querySelector("code").textContent = view.position;
    el.querySelector(".problem").textContent = view.problem;
  }

  function tell(gesture) {
    model.set("gestures", [...model.get("gestures"), gesture]);
    model.save_changes();
  }

  const go = (from, to) => tell({ action: "go", from, to });

  holder.addEventListener("pointerdown", (event) => {
    pressed = event.target.dataset.square;
    // A finger would keep sending its events to the square that it first touched.
    event.target.releasePointerCapture(event.pointerId);
  });
  holder.addEventListener("pointerup", (event) => {
    const released = event.target.dataset.square;
    if (pressed && released) {
      go(pressed, released);
    }
    pressed = null;
  });
  holder.addEventListener("keydown", (event) => {
    const square = event.target.dataset.square;
    if (event.key in ARROWS) {
      const [files, ranks] = ARROWS[event.key];
      buttonOf(squareAt(fileOf(square) + files, rankOf(square) + ranks))?.focus();
      event.preventDefault();
    } else if (event.key === "Enter" || event.key === " ") {
      go(square, square);
      event.preventDefault();
    }
  });
  el.querySelector("button").addEventListener("click", () => tell({ action: "pass" }));

  model.on("change:view", draw);
  draw();
}

export default { render };
