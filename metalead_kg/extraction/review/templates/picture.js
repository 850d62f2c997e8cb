// The table's picture, and the numbers that are chosen on it.

const $ = (selector) => document.querySelector(selector);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const middle = ({ area: [left, top, width, height] }) => [left + width / 2, top + height / 2];
const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);

/** How far a point is from a number's area, across (0) or down (1), in percent of the picture. */
function gap({ area }, point, axis) {
  return Math.max(area[axis] - point[axis], point[axis] - area[axis] - area[axis + 2], 0);
}

class Picture {
  #node = $("#picture");
  #dragged = null;
  numbers = [];
  chosen = [];

  constructor(onChoice) {
    this.onChoice = onChoice;
    this.#node.addEventListener("pointerdown", (event) => event.button || this.#press(event));
    this.#node.addEventListener("pointermove", (event) => this.#move(event));
    this.#node.addEventListener("pointerleave", () => this.hover([]));
  }

  show({ picture, caption, numbers }) {
    Object.assign($("#picture img"), { src: `data:image/png;base64,${picture.png}`, alt: caption });
    this.#node.style = `--width: ${picture.width}px; aspect-ratio: ${picture.width} / ${picture.height}`;
    this.numbers = numbers;
    this.marks = numbers.map(({ area: [left, top, width, height] }) =>
      element("span", { style: `left:${left}%;top:${top}%;width:${width}%;height:${height}%` }),
    );
    $("#marks").replaceChildren(...this.marks);
    this.cursor = this.anchor = numbers[0];
    this.chosen = numbers;
  }

  paint() {
    const isWhole = this.scope === "table";
    const chosen = new Set(isWhole ? [] : this.chosen);
    $("#sheet").classList.toggle("chosen", isWhole);
    this.numbers.forEach((number, at) => {
      const { verdict, meaning } = number;
      const states = {
        doubtful: verdict.doubtful,
        checked: verdict.isResult && meaning.checked,
        chosen: chosen.has(number),
        cursor: chosen.has(number) && number === this.cursor,
      };
      this.marks[at].className = ["mark", verdict.kind, ...Object.keys(states).filter((s) => states[s])].join(" ");
      this.marks[at].title = [meaning.system, boardOf(meaning), verdict.reason].filter(Boolean).join("\n");
    });
  }

  focus() {
    this.#node.focus({ preventScroll: true });
  }

  hover(numbers) {
    const hovered = new Set(numbers);
    this.numbers.forEach((number, at) => this.marks[at].classList.toggle("hovered", hovered.has(number)));
  }

  around(scope, number = this.cursor) {
    if (scope === "cell") return [number];
    return scope === "table" ? this.numbers : this.numbers.filter((other) => other[scope] === number[scope]);
  }

  /** The word for the chosen numbers, if they are just a cell, a row, a column or the table. */
  get scope() {
    const isChosen = (numbers) => numbers.length === this.chosen.length && numbers.every((n) => this.chosen.includes(n));
    return ["cell", "table", "row", "column"].find((scope) => isChosen(this.around(scope)));
  }

  choose(numbers, cursor = numbers.includes(this.cursor) ? this.cursor : numbers[0], anchor = cursor) {
    Object.assign(this, { chosen: numbers, cursor, anchor });
    this.onChoice();
  }

  goTo(number, isExtending) {
    if (isExtending) this.#chooseBlock(number);
    else this.choose([number]);
    this.marks[this.numbers.indexOf(number)].scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** To the next number across (0) or down (1), or to the one before if `sign` is -1. */
  step(axis, sign, isExtending) {
    const from = middle(this.cursor);
    const ahead = (number) => sign * (middle(number)[axis] - from[axis]);
    const further = this.numbers.filter((number) => ahead(number) > this.cursor.area[axis + 2] / 2);
    const line = axis ? "column" : "row";
    const inLine = further.filter((number) => number[line] === this.cursor[line] || !gap(number, from, 1 - axis));
    const next = least(inLine.length || !axis ? inLine : further, (n) => ahead(n) + gap(n, from, 1 - axis));
    this.goTo((this.scope !== "table" || isExtending ? next : null) ?? this.cursor, isExtending);
  }

  #chooseBlock(corner) {
    const { anchor } = this;
    const spans = (number, axis) => {
      const edges = [anchor, corner].flatMap(({ area }) => [area[axis], area[axis] + area[axis + 2]]);
      return Math.min(...edges) <= middle(number)[axis] && middle(number)[axis] <= Math.max(...edges);
    };
    this.choose(this.numbers.filter((number) => spans(number, 0) && spans(number, 1)), corner, anchor);
  }

  /** What a click here chooses: a number; a row from beside it; a column from above it; or else the table. */
  #target({ clientX, clientY }) {
    const { left, top, width, height } = this.#node.getBoundingClientRect();
    const point = [(100 * (clientX - left)) / width, (100 * (clientY - top)) / height];
    const across = (number) => (gap(number, point, 0) * width) / 100;
    const down = (number) => (gap(number, point, 1) * height) / 100;
    const nearest = least(this.numbers, (number) => across(number) + down(number));
    const line = (nearest.area[3] * height) / 100;
    if (across(nearest) < line / 2 && down(nearest) < line / 3) return ["cell", nearest];
    const level = this.numbers.filter((number) => down(number) < line / 3);
    const right = level.filter((number) => middle(number)[0] > point[0]);
    if (level.length) return ["row", least(right.length ? right : level, across)];
    const below = this.numbers.filter((n) => middle(n)[1] > point[1] && across(n) < line && down(n) < 4.5 * line);
    return below.length ? ["column", least(below, (number) => 9 * across(number) + down(number))] : ["table", this.cursor];
  }

  #press(event) {
    // A field that is being edited keeps its change for the numbers that were chosen until now.
    document.activeElement.blur();
    const [scope, number] = this.#target(event);
    const numbers = this.around(scope, number);
    this.#dragged = scope === "cell" ? number : null;
    if (event.shiftKey && scope === "cell") return this.#chooseBlock(number);
    if (!(event.ctrlKey || event.metaKey) || this.scope === "table") return this.choose(numbers, number);
    const rest = this.chosen.filter((other) => !numbers.includes(other));
    const isTakenAway = rest.length && rest.length + numbers.length === this.chosen.length;
    this.choose(isTakenAway ? rest : [...rest, ...numbers]);
  }

  #move(event) {
    const [scope, number] = this.#target(event);
    this.hover(event.buttons ? [] : this.around(scope, number));
    if (!event.buttons) this.#dragged = null;
    if (this.#dragged && scope === "cell" && number !== this.#dragged) this.#chooseBlock((this.#dragged = number));
  }
}
