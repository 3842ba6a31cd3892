// Whether given numbers are among the right answers that the key describes, as in svm/insight/exercise.py.

const CLOSE = 1e-6; // as a share of their size, numbers this near are equal
const PROJECTIONS = 2000;

const boundOf = (key, at) => (key.bound ? key.bound[at] : Infinity);

// An optimal b that, times `scale`, rounds to this.
function biasNear(key, b, scale = 1) {
  const nearest = clip(b.values[0] / scale, ...key.biases);
  const allowed = b.leeway[0] + CLOSE * Math.abs(scale) * Math.max(1, Math.abs(nearest));
  return Math.abs(nearest * scale - b.values[0]) <= allowed ? nearest : null;
}

// Factors by which the optimal w rounds to this one: 1 first, and then those that may suit b too.
function scalesOf(key, w, b) {
  const best = key.w, within = (room, at) => Math.abs(w.values[at]) <= room;
  if (key.flat || !largest(best)) return w.leeway.every(within) ? [1] : [];
  let low = -Infinity, high = Infinity;
  for (const [at, own] of best.entries()) {
    const room = w.leeway[at] + CLOSE * largest(w.values);
    if (Math.abs(own) > CLOSE * largest(best)) {
      const ends = [(w.values[at] - room) / own, (w.values[at] + room) / own];
      [low, high] = [Math.max(low, Math.min(...ends)), Math.min(high, Math.max(...ends))];
    } else if (!within(room, at)) return [];
  }
  if (low > high || (low <= 0 && 0 <= high)) return [];
  const wanted = [dot(w.values, best) / dot(best, best), ...key.biases.filter(end => b && end).map(end => b.values[0] / end)];
  return [...(low <= 1 && 1 <= high ? [1] : []), ...wanted.map(scale => clip(scale, low, high))];
}

// An optimal α that rounds to this one. Only points on the margin can trade multipliers, along `key.trades`.
function alphaNear(key, { values, leeway }) {
  const best = key.alpha, size = largest(best), free = new Set(key.free);
  const low = values.map((value, at) => Math.max(0, value - leeway[at] - CLOSE * size));
  const high = values.map((value, at) => Math.min(value + leeway[at] + CLOSE * size, boundOf(key, at)));
  const misfits = where(best, (own, at) => own < low[at] || own > high[at]);
  if (!misfits.length) return best;
  if (key.ridge[0] || low.some((end, at) => end > high[at]) || misfits.some(at => !free.has(at))) return null;
  const found = [...best];
  let target = values;
  for (let round = 0; round < PROJECTIONS; round++) {
    const wanted = key.free.map(at => target[at] - found[at]);
    for (const trade of key.trades) {
      const along = dot(trade, wanted);
      for (const [place, at] of key.free.entries()) found[at] += along * trade[place];
    }
    target = found.map((value, at) => clip(value, low[at], high[at]));
    if (largest(target.map((value, at) => value - found[at])) <= 1e-10 * size) {
      return target.map(value => (value <= 1e-9 * size ? 0 : value));
    }
  }
  return null;
}

// The answer in the ½ form, with each part that rounds to a right one replaced by that. Any w and b are right.
function asMeant(key, given) {
  const meant = { w: given.w && key.w, b: given.b && biasNear(key, given.b), right: new Set(), hints: [] };
  meant.alpha = multipliers(key, scaled(given.alpha, 1 / key.symbols.factor), meant);
  const parts = [[given.w, meant.w, 1], [given.b, [meant.b], 1], [given.alpha, meant.alpha, key.symbols.factor]];
  if (parts.some(part => part[0] && wasRounded(...part))) {
    meant.hints.push("Rounded numbers are checked as the exact ones that they stand for.");
  }
  return meant;
}

function wasRounded({ values, leeway }, used, scale) {
  return leeway.some(Boolean) && largest(values.map((value, at) => value - used[at] * scale)) > 3 * CLOSE * largest(values);
}

const scaled = ({ values, leeway }, factor) => ({
  values: values.map(each => each * factor),
  leeway: leeway.map(each => each * factor),
});

function multipliers(key, given, meant) {
  const nearest = alphaNear(key, given), withHalf = key.symbols.factor === 1;
  if (nearest) {
    meant.right.add("alpha");
    return nearest;
  }
  if (alphaNear(key, scaled(given, withHalf ? 0.5 : 2))) {
    meant.hints.push(`These would be right ${withHalf ? "without" : "with"} the ½ in the objective. Without it, every multiplier doubles.`);
  }
  // An imbalance that is only rounding must not hide the real fault.
  const excess = dot(key.sign, given.values), room = sum(given.leeway);
  const share = room && Math.abs(excess) <= room ? excess / room : 0;
  return given.values.map((value, at) => value - key.sign[at] * given.leeway[at] * share);
}
