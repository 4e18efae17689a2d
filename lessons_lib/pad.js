// Draw a digit and watch a linear model read it. A notebook uses `render`; the book calls `mount`.

const SIDE = 28; // Every length here is in pixels of the 28 × 28 image.
const BOX = 20; // MNIST fitted each digit in a box of this side,
const MIDDLE = 14; // and moved its centre of mass to this row and column.
const PEN = 2.6; // This gives a digit about as much ink as MNIST's have.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BLANK = Array(SIDE * SIDE).fill(0);
const INK = "#222222";

const page = (words) => `
<style>
  .digit-pad { max-width: 54em; line-height: 1.35; text-align: left; }
  .digit-pad .panels { display: flex; flex-wrap: wrap; gap: 0.8em; align-items: flex-start; }
  .digit-pad .panels > div { flex: 1 1 8em; min-width: 0; }
  .digit-pad .panels > :first-child { flex: 1.5 1 12em; }
  .digit-pad canvas { display: block; box-sizing: border-box; width: 100%; margin-top: 0.2em;
    background: white; border: 1px solid #999; image-rendering: pixelated; }
  .digit-pad .paper { border-color: ${INK}; image-rendering: auto; cursor: crosshair;
    touch-action: none; user-select: none; -webkit-user-select: none; }
  .digit-pad .tools { display: flex; gap: 1em; align-items: center; margin: 0.6em 0; }
  .digit-pad button { font: inherit; padding: 0.3em 1.2em; }
  .digit-pad .answer { font-size: 1.4em; font-weight: bold; }
  .digit-pad .sum { white-space: pre-line; font-variant-numeric: tabular-nums; }
  .digit-pad .bar { display: grid; grid-template-columns: 1.5em 1fr 4em; align-items: center;
    line-height: 1.2; font-variant-numeric: tabular-nums; }
  .digit-pad .bar :nth-child(2) { height: 0.8em; }
  .digit-pad .bar :last-child { text-align: right; }
</style>
<div class="digit-pad" data-prevent-swipe>
  <div class="panels">
    <div>${words.paper}<canvas class="paper" width="560" height="560" tabindex="0"
      role="application" aria-label="${words.help}"></canvas></div>
    <div>${words.seen}<canvas class="seen" width="${SIDE}" height="${SIDE}"></canvas></div>
    <div><span class="voters"></span>
      <canvas class="votes" width="${SIDE}" height="${SIDE}"></canvas>
      <div class="sum"></div></div>
    <div><div class="answer" role="status"></div><div class="bars"></div></div>
  </div>
  <div class="tools">
    <button type="button">${words.clear}</button>
    <label><input type="checkbox" checked> ${words.centre}</label>
  </div>
</div>`;

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const place = (index) => [index % SIDE, Math.floor(index / SIDE)];
const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);
const fill = (words, values) => words.replace(/{(\w+)}/g, (_, name) => values[name]);

// From strokes, each a list of [x, y], to pixels.

function rasterised(strokes) {
  const pixels = [...BLANK];
  for (const stroke of strokes) {
    stroke.forEach(([x1, y1], k) => {
      const [x0, y0] = stroke[Math.max(k - 1, 0)];
      const [dx, dy] = [x1 - x0, y1 - y0];
      for (const row of within(y0, y1)) {
        for (const column of within(x0, x1)) {
          const [x, y] = [column + 0.5 - x0, row + 0.5 - y0];
          const along = clamp((x * dx + y * dy) / (dx * dx + dy * dy || 1), 0, 1);
          const cover = PEN / 2 + 0.5 - Math.hypot(x - along * dx, y - along * dy);
          pixels[row * SIDE + column] = clamp(cover, pixels[row * SIDE + column], 1);
        }
      }
    });
  }
  return pixels;
}

/** The rows, or columns, that the pen can reach on its way from a to b. */
function* within(a, b) {
  const last = Math.min(Math.max(a, b) + PEN, SIDE - 1);
  for (let k = Math.max(Math.floor(Math.min(a, b) - PEN), 0); k <= last; k++) yield k;
}

/** The strokes are scaled and the pen is not, so a small digit is no fatter than a large one. */
function boxed(strokes) {
  const [xs, ys] = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
  const [left, right, top, bottom] = [xs, ys].flatMap((v) => [Math.min(...v), Math.max(...v)]);
  const scale = (BOX - PEN) / Math.max(right - left, bottom - top, 1);
  const fit = (value, low, high) => SIDE / 2 + scale * (value - (low + high) / 2);
  return strokes.map((stroke) =>
    stroke.map(([x, y]) => [fit(x, left, right), fit(y, top, bottom)]),
  );
}

function moved(pixels, [dx, dy]) {
  return pixels.map((_, index) => {
    const [x, y] = place(index);
    return x - dx >= 0 && x - dx < SIDE ? (pixels[(y - dy) * SIDE + x - dx] ?? 0) : 0;
  });
}

function centred(pixels) {
  const mean = (axis) =>
    total(pixels.map((ink, index) => ink * place(index)[axis])) / total(pixels);
  return moved(
    pixels,
    [0, 1].map((axis) => Math.round(MIDDLE - mean(axis))),
  );
}

// From pixels to the page.

function read(pixels, { weights, biases }) {
  const votes = weights.map((w) => w.map((weight, index) => weight * pixels[index]));
  const scores = votes.map((row, k) => total(row) + biases[k]);
  const best = scores.indexOf(Math.max(...scores));
  const binary = weights.length === 1;
  const rivals = binary ? [0, scores[0]] : scores; // the sigmoid is the softmax of 0 and z
  const powers = rivals.map((score) => Math.exp(score - Math.max(...rivals)));
  return {
    binary,
    votes: votes[best],
    bias: biases[best],
    score: scores[best],
    label: binary ? Number(scores[0] >= 0) : best,
    probabilities: powers.map((power) => power / total(powers)),
  };
}

/** Paint 784 numbers in the first colour below zero and the second above, in full at ±limit. */
function paint(canvas, values, colours, limit = 1) {
  const context = canvas.getContext("2d");
  const size = canvas.width / SIDE;
  context.setTransform(size, 0, 0, size, 0, 0);
  context.clearRect(0, 0, SIDE, SIDE);
  values.forEach((value, index) => {
    context.fillStyle = colours[Number(value > 0)];
    context.globalAlpha = Math.min(Math.abs(value) / limit, 1);
    context.fillRect(...place(index), 1, 1);
  });
  return context;
}

function trace(context, strokes) {
  Object.assign(context, { globalAlpha: 1, lineWidth: PEN, lineCap: "round", lineJoin: "round" });
  context.strokeStyle = INK;
  for (const stroke of strokes) {
    context.beginPath();
    context.moveTo(stroke[0][0] + 0.01, stroke[0][1]); // a line of no length would leave no dot
    for (const point of stroke) context.lineTo(...point);
    context.stroke();
  }
}

function bar(name, probability, colour) {
  const row = Object.assign(document.createElement("div"), { className: "bar" });
  const [label, length, figure] = [0, 1, 2].map(() =>
    row.appendChild(document.createElement("span")),
  );
  label.textContent = name;
  Object.assign(length.style, { width: `${100 * probability}%`, background: colour });
  figure.textContent = `${(100 * probability).toFixed(1)}%`;
  return row;
}

function report(find, pixels, settings) {
  const { binary, votes, bias, score, label, probabilities } = read(pixels, settings);
  const { names, colours, words } = settings;
  const name = names[label];
  const inked = total(pixels) > 0;
  paint(find(".seen"), pixels, [INK, INK]);
  paint(find(".votes"), votes, colours, Math.max(...votes.map(Math.abs)) || 1);
  find(".voters").textContent = binary ? words.votes : fill(words.votesFor, { name });
  const sums = { votes: signed(total(votes)), bias: signed(bias), score: signed(score) };
  find(".sum").textContent = fill(words.sum, sums);
  find(".answer").textContent = inked ? fill(words.answer, { name }) : words.blank;
  find(".answer").style.color = inked && binary ? colours[label] : "";
  if (settings.probability) {
    const colour = (k) => (binary ? colours[k] : k === label ? colours[1] : "#999");
    find(".bars").replaceChildren(...probabilities.map((p, k) => bar(names[k], p, colour(k))));
  }
}

/** Put a pad in `element`. `settings` come from pad.py; `save` is given each finished drawing. */
export function mount(element, settings, save = () => {}) {
  element.innerHTML = page(settings.words);
  const find = (selector) => element.querySelector(selector);
  const [paper, centre] = [find(".paper"), find("input")];
  let example = settings.example; // it stays until the reader draws or clears
  let shift = [0, 0]; // of the example
  let strokes = [];
  let pointer = null; // the one that is drawing, so that a second finger adds no line

  function pixels() {
    if (!strokes.length) return centre.checked ? example : moved(example, shift);
    return centre.checked ? centred(rasterised(boxed(strokes))) : rasterised(strokes);
  }

  function refresh() {
    trace(paint(paper, moved(example, shift), [INK, INK]), strokes);
    report(find, pixels(), settings);
  }

  function finish() {
    refresh();
    save(pixels());
  }

  function extend(event) {
    const { left, top, width, height } = paper.getBoundingClientRect();
    const point = [(event.clientX - left) / width, (event.clientY - top) / height];
    strokes.at(-1).push(point.map((share) => SIDE * clamp(share, 0, 1)));
    refresh();
  }

  paper.onpointerdown = (event) => {
    if (event.button !== 0 || pointer !== null) return;
    pointer = event.pointerId;
    paper.setPointerCapture(pointer);
    example = BLANK;
    strokes.push([]);
    extend(event);
  };
  paper.onpointermove = (event) => event.pointerId === pointer && extend(event);
  paper.onpointerup = paper.onpointercancel = (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    finish();
  };
  paper.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const step = ([x, y]) => [x + ARROWS[event.key][0], y + ARROWS[event.key][1]];
    shift = step(shift);
    strokes = strokes.map((stroke) => stroke.map(step));
    finish();
  };
  find("button").onclick = () => {
    [example, strokes, pointer] = [BLANK, [], null];
    finish();
  };
  centre.onchange = finish;
  // A notebook or a deck would take these keys and taps as its own.
  paper.dataset.lmSuppressShortcuts = "true";
  for (const kind of ["keydown", "click"]) {
    find(".digit-pad").addEventListener(kind, (event) => event.stopPropagation());
  }
  refresh();
}

export default {
  render({ model, el }) {
    // After a reload the strokes are gone, so start from the pixels that Python holds.
    mount(el, { ...model.get("settings"), example: model.get("ink") }, (pixels) => {
      model.set("ink", pixels);
      model.save_changes();
    });
  },
};
