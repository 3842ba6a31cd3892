// Holds each constraint and KKT condition against an answer, as svm/insight/conditions.py does.

const builtW = (key, alpha) => key.w.map((_, axis) => sum(key.points.map((x, at) => key.sign[at] * alpha[at] * x[axis])));

// Each point's y·f under the answer.
function agreementOf(key, { w, b, alpha }) {
  w ??= key.points && builtW(key, alpha);
  const signed = alpha.map((each, at) => each * key.sign[at]);
  const sums = w ? key.points.map(x => dot(x, w)) : key.gram?.map(row => dot(row, signed)) ?? key.sums;
  b ??= middleBias(key, alpha, sums);
  return sums
    .map((own, at) => key.sign[at] * (own + b))
    .map(yf => (Math.abs(yf - Math.round(yf)) <= CLOSE ? Math.round(yf) : yf));
}

function middleBias(key, alpha, sums) {
  let low = -Infinity, high = Infinity;
  key.sign.forEach((y, at) => {
    const onMargin = y * (1 - key.ridge[at] * alpha[at]) - sums[at];
    const canRise = alpha[at] < boundOf(key, at) * (1 - CLOSE), canFall = alpha[at] > 0;
    if (y > 0 ? canRise : canFall) low = Math.max(low, onMargin);
    if (y > 0 ? canFall : canRise) high = Math.min(high, onMargin);
  });
  const ends = [low, high].filter(Number.isFinite);
  return sum(ends) / Math.max(ends.length, 1);
}

// Those that break. Multipliers that are not allowed come first, since they are the cause of the rest.
function* brokenConditions(key, meant) {
  const { factor, alpha: a } = key.symbols, alpha = meant.alpha;
  const agreement = agreementOf(key, meant), slack = agreement.map(yf => Math.max(0, 1 - yf));
  if (!agreement.every(Number.isFinite)) throw new Unreadable("These numbers are so large that f overflows.");
  const yf = at => `y·f = ${spelt(agreement[at], Math.abs(agreement[at] - 1) < 1e-3 ? 7 : 4)}`;
  const own = at => `${a} = ${spelt(alpha[at] * factor)}`;
  const capped = at => own(at) + (key.bound ? `, where C = ${spelt(key.bound[at] * factor)}` : "");

  function* atPoints(statement, breaks, has) {
    const places = where(key.sign, (_, at) => breaks(at)), points = places.map(at => key.numbers[at]);
    const others = points.slice(1), more = others.length > 5 ? ` and ${others.length - 5} more` : "";
    const also = ` The same is true of point${others.length > 1 ? "s" : ""} ${others.slice(0, 5).join(", ")}${more}.`;
    if (places.length) yield { statement, fault: `Point ${points[0]} has ${has(places[0])}.${others.length ? also : ""}`, points };
  }

  const box = key.bound ? `0 ≤ ${a} ≤ C` : `${a} ≥ 0`;
  yield* atPoints(box, at => alpha[at] < 0 || alpha[at] > boundOf(key, at) * (1 + CLOSE), capped);
  if (Math.abs(dot(key.sign, alpha)) > 1e-9 * sum(alpha.map(Math.abs))) {
    const [plus, minus] = [1, -1].map(y => spelt(factor * sum(alpha.filter((_, at) => key.sign[at] === y)), 7));
    yield { statement: `Σ ${a}y = 0`, fault: `The ${a} of y = +1 add up to ${plus}, and those of y = −1 to ${minus}.` };
  }
  if (!(key.points || key.gram || meant.right.has("alpha"))) {
    yield { statement: "A KKT condition", fault: `These ${a} are allowed, but others give a larger dual.` };
  }
  yield* atPoints("y·f ≥ 1", at => slack[at] > 0 && !key.bound && !key.ridge[0], yf);
  yield* atPoints(`${a} = 0 where y·f > 1`, at => alpha[at] > 0 && agreement[at] > 1, at => `${yf(at)} but ${own(at)}`);
  if (key.ridge[0]) {
    const due = at => key.ridge[at] * alpha[at];
    yield* atPoints(
      `ξ = ${key.slackRule}`,
      at => Math.abs(slack[at] - due(at)) > 2 * CLOSE * Math.max(1, slack[at]),
      at => `ξ = ${spelt(slack[at])} but ${key.slackRule} = ${spelt(due(at))}`,
    );
  } else if (key.bound) {
    const isWeak = at => slack[at] > 0 && alpha[at] < key.bound[at] * (1 - CLOSE);
    yield* atPoints(`${a} = C where y·f < 1`, isWeak, at => `${yf(at)} but ${capped(at)}`);
  }
  if (meant.w) {
    const built = builtW(key, alpha);
    const noise = axis => CLOSE * largest(meant.w) + 1e-9 * sum(key.points.map((x, at) => Math.abs(alpha[at] * x[axis])));
    if (built.some((each, axis) => Math.abs(each - meant.w[axis]) > noise(axis))) {
      yield { statement: `w = ${factor > 1 ? "½ " : ""}Σ ${a}yx`, fault: `Your ${a} give w = ${speltVector(built)}.` };
    }
  }
}
