// A model over the view: its shading and its lines.
import { epsilonOf } from "./problem.js";
import { highest, range } from "./statistics.js";

const MOVING = { terms: 8e5, pixels: 7 }, RESTING = { terms: 1.5e7, pixels: 3 }, FULL_CONFIDENCE = 2.5;

/** @returns {import("./given.js").Field} Lines are x, y, x, y, … in the data's units. */
export function fieldOf(model, fit, bounds, width, height, isFine) {
  const { problem } = model, { task, tol } = problem.scene.settings, budget = isFine ? RESTING : MOVING;
  const cell = Math.max(budget.pixels, Math.sqrt((width * height * model.cost) / budget.terms));
  const columns = Math.max(3, Math.round(task === "regress" ? width / 2 : width / cell)), rows = Math.max(3, Math.round(height / cell));
  const xOf = column => bounds.left + ((bounds.right - bounds.left) * column) / (columns - 1);
  const yOf = row => bounds.top - ((bounds.top - bounds.bottom) * row) / (rows - 1);
  if (task === "regress") {
    const xs = range(columns).map(xOf), [f] = model.values(xs.flatMap(x => problem.encoded(x, 0))), epsilon = epsilonOf(problem.scene);
    const curve = lift => xs.flatMap((x, at) => [x, f[at] + lift]);
    return { bounds, columns, rows, isFine, boundary: [curve(0)], margins: [curve(-epsilon), curve(epsilon)] };
  }
  const places = new Float64Array(2 * columns * rows), count = columns * rows;
  for (let at = 0; at < count; at++) places.set(problem.encoded(xOf(at % columns), yOf(Math.floor(at / columns))), 2 * at);
  const f = model.values(places), winners = Int8Array.from({ length: count }, (_, at) => model.winner(f, at));
  const sure = task === "outliers" ? (Math.max(highest(fit.f), tol) * FULL_CONFIDENCE) / 2 : FULL_CONFIDENCE;
  const levels = Float32Array.from(winners, (own, at) => {
    let lead = Infinity;
    for (let other = 0; other < Math.max(problem.slots.length, 2); other++) if (other !== own) lead = Math.min(lead, model.lead(f, at, own, other));
    return Math.min(Math.max(lead / sure, 0), 1);
  });
  const lines = (sides, lead) => borders(sides, lead, columns, rows).map(line => line.flatMap(([column, row]) => [xOf(column), yOf(row)]));
  const level = value => lines(Int8Array.from(f[0], own => Number(own >= value)), (at, one) => (one ? 1 : -1) * (f[0][at] - value));
  return {
    bounds, columns, rows, isFine, levels,
    slots: winners.map(own => (task === "outliers" ? own - 1 : problem.slots[own])),
    boundary: lines(winners, (at, one, other) => model.lead(f, at, one, other)),
    margins: task === "classify" && problem.scheme === "single" ? [...level(-1), ...level(1)] : [],
  };
}

/** The lines between regions, by marching squares. `lead(at, one, other)` is 0 on the line between two sides. */
function borders(sides, lead, columns, rows) {
  const places = new Map(), links = new Map();
  const crossing = (from, to) => {
    const key = 2 * from + Number(to - from > 1), here = lead(from, sides[from], sides[to]);
    const share = here / (here - lead(to, sides[from], sides[to])), along = share >= 0 && share <= 1 ? share : 0.5;
    places.set(key, [(from % columns) + (key % 2 ? 0 : along), Math.floor(from / columns) + (key % 2 ? along : 0)]);
    return key;
  };
  const link = (one, other) => {
    links.set(one, [...(links.get(one) ?? []), other]).set(other, [...(links.get(other) ?? []), one]);
  };
  for (let at = 0; at < columns * (rows - 1) - 1; at++) {
    const below = at + columns, own = sides[at];
    if (at % columns === columns - 1 || (own === sides[at + 1] && own === sides[below] && own === sides[below + 1])) continue;
    const edges = [[at, at + 1], [at + 1, below + 1], [below, below + 1], [at, below]];
    const keys = edges.filter(([from, to]) => sides[from] !== sides[to]).map(([from, to]) => crossing(from, to));
    if (keys.length === 3) {
      places.set(-1 - at, [0, 1].map(axis => keys.reduce((sum, key) => sum + places.get(key)[axis] / 3, 0)));
      for (const key of keys) link(key, -1 - at);
    } else {
      for (let first = 0; first < keys.length; first += 2) link(keys[first], keys[first + 1]);
    }
  }
  return chains(links).map(keys => keys.map(key => places.get(key)));
}

/** Joins links into long lines, so that dashes run evenly along them. Open lines start from an end. */
function chains(links) {
  const lines = [], keys = [...links.keys()];
  for (const first of [...keys.filter(key => links.get(key).length % 2), ...keys]) {
    const line = [first];
    for (let next = links.get(first).pop(); next !== undefined; next = links.get(next).pop()) {
      links.get(next).splice(links.get(next).indexOf(line.at(-1)), 1);
      line.push(next);
    }
    if (line.length > 1) lines.push(line);
  }
  return lines;
}
