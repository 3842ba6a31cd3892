// Marks an answer as lessons/marking.py does, and a test holds the two together. A hint keeps the answer back.

const NEARLY = 0.11; // as a share of its size, so that 0.3 is nearly 1/3
const right = (hint = "") => ({ isRight: true, hint, points: [] });
const wrong = (hint, points = []) => ({ isRight: false, hint, points });
const agreementAt = (key, bias) => key.sums.map((own, at) => key.sign[at] * (own + bias));

// `texts` has what was typed for each unknown, or under `pick` the points' numbers.
function mark(key, texts) {
  try {
    return key.pick ? markPicked(key, pickedIn(texts.pick)) : markNumbers(key, texts);
  } catch (error) {
    if (error instanceof Unreadable) return wrong(error.message);
    throw error;
  }
}

function pickedIn(text) {
  if (/[^0-9\s,;{}()[\]]/.test(text)) throw new Unreadable("Write only the points' numbers, with commas between them.");
  return (text.match(/[0-9]+/g) || []).map(Number);
}

function markNumbers(key, texts) {
  const given = {};
  for (const [name, label] of Object.entries(key.labels)) {
    if (!texts[name]?.trim()) return wrong(Object.values(texts).some(Boolean) ? `Give ${label} too.` : `Type ${label} first.`);
    const labels = name === "w" ? key.w.map((_, at) => at + 1) : name === "alpha" ? key.numbers : [1];
    given[name] = readNumbers(texts[name], label, labels);
  }
  const marks = [markSolution(key, given), given.margin && markMargin(key, given.margin), given.f && markF(key, given.f)];
  return marks.find(each => each && !each.isRight) ?? marks[0];
}

function markSolution(key, given) {
  const { w, b, alpha } = given, ofLine = w && b && markLine(key, w, b);
  if (ofLine && !ofLine.isRight) return ofLine;
  const scales = w && !b && scalesOf(key, w);
  if (scales && !scales.includes(1)) {
    if (!scales.length) return wrong("This w is not at a right angle to the best boundary.");
    if (scales[0] < 0) return wrong("This w faces the wrong way: it must point to where y = +1.");
    return wrong(`The direction is right, but w is too ${scales[0] > 1 ? "long" : "short"} to put the margin at y·f = 1.`);
  }
  if (b && biasNear(key, b) === null) return atTheMargin(key, "With this b", agreementAt(key, b.values[0]));
  return alpha ? markAlpha(key, given) : right();
}

function atTheMargin(key, opening, agreement) {
  const gaps = agreementAt(key, key.b).map(yf => Math.round(1e6 * Math.abs(yf - 1))), at = gaps.indexOf(Math.min(...gaps));
  return wrong(`${opening}, point ${key.numbers[at]} has y·f = ${spelt(agreement[at])}. A point on the margin must have y·f = 1.`, [key.numbers[at]]);
}

function markLine(key, w, b) {
  const scales = scalesOf(key, w, b), scale = scales.find(own => biasNear(key, b, own) !== null);
  if (scale === 1) return right();
  if (scale < 0) return wrong("This line faces the wrong way: f must be positive where y = +1. Change every sign.");
  const bias = clip(b.values[0], ...key.biases), size = largest(key.w);
  const isNear = Math.abs(b.values[0] - bias) <= NEARLY * Math.max(Math.abs(bias), size);
  if (isNear && largest(w.values.map((own, at) => own - key.w[at])) <= NEARLY * size) {
    return wrong("This is close, but not exact. Give more digits, or use fractions.");
  }
  const agreement = agreementOf(key, { w: w.values, b: b.values[0], alpha: [] }), least = Math.min(...agreement);
  if (scale) return atTheMargin(key, "This is the right line, at the wrong scale. With your w and b", agreement);
  if (scales.includes(1)) return atTheMargin(key, "w is right, and b is not. With your b", agreement);
  if (key.bound || key.ridge[0]) {
    const prices = agreement.map(yf => Math.max(0, 1 - yf)).map((slack, at) => (key.bound ? key.bound[at] * slack : slack ** 2 / 2 / key.ridge[at]));
    const cost = (dot(w.values, w.values) / 2 + sum(prices)) * key.symbols.factor;
    return wrong(`With your w and b, the objective is ${spelt(cost)}. Another line makes it smaller.`);
  }
  const number = key.numbers[agreement.indexOf(least)];
  if (least < 1) return wrong(`With your w and b, point ${number} has y·f = ${spelt(least)}. Every point must have y·f ≥ 1.`, [number]);
  return wrong(`Every point has y·f ≥ 1, but your margin is only 2/‖w‖ = ${spelt(2 / Math.hypot(...w.values))}. Another line has a wider one.`);
}

function markAlpha(key, given) {
  const meant = asMeant(key, given), [broken] = brokenConditions(key, meant);
  if (!broken) return right();
  const built = key.points && !given.w ? [`Your ${key.symbols.alpha} give w = ${speltVector(builtW(key, meant.alpha))}.`] : [];
  return wrong([...built, ...meant.hints.slice(0, 1), `This rule is not met: ${broken.statement}. ${broken.fault}`].join(" "), broken.points);
}

function roundsTo({ values: [value], leeway: [leeway] }, low, high = low) {
  const room = leeway + CLOSE * largest([1, low, high]);
  return low - room <= value && value <= high + room;
}

function markMargin(key, given) {
  const [value] = given.values;
  if (roundsTo(given, key.margin)) return right();
  if (roundsTo(given, key.margin / 2)) return wrong("That is 1/‖w‖, from the boundary to one side. The margin is the whole width.");
  if (value <= 0) return wrong("The margin is a width, so it is positive.");
  return wrong(`The margin is 2/‖w‖. Yours needs ‖w‖ = ${spelt(2 / value)}, which is too ${value > key.margin ? "short" : "long"}.`);
}

function markF(key, given) {
  const [value] = given.values, withoutB = key.f - key.b;
  if (roundsTo(given, ...key.biases.map(bias => withoutB + bias))) return right();
  if (roundsTo(given, withoutB)) return wrong("That is f without its b.");
  if (key.margin && roundsTo(given, (key.f * key.margin) / 2)) return wrong("That is the distance from the boundary, f/‖w‖, and not f.");
  if (value * key.f < 0) return wrong("That sign puts the place on the other side of the boundary.");
  const side = Math.abs(value) > Math.abs(key.f) ? "far from" : "near";
  return wrong(`That puts the place too ${side} the boundary. f is 0 there, and ±1 on the margin.`);
}

function markPicked(key, numbers) {
  const limit = { support: 1 + CLOSE, slack: 1 - CLOSE, errors: -CLOSE }[key.pick];
  const [low, high] = key.biases.map(bias => agreementAt(key, bias).map(yf => yf < limit));
  const picked = key.numbers.map(number => numbers.includes(number)), may = at => low[at] || high[at];
  const stranger = Math.min(...numbers.filter(number => !key.numbers.includes(number)));
  if (Number.isFinite(stranger)) return wrong(`Point ${stranger} is not trained on.`, [stranger]);
  const [extra] = where(picked, (is, at) => is && !may(at));
  if (extra !== undefined) {
    const so = { support: "is outside the margin", slack: "needs no slack", errors: "is on its own side" }[key.pick];
    return wrong(`Point ${key.numbers[extra]} has y·f = ${spelt(agreementAt(key, key.b)[extra])}, so it ${so}.`, [key.numbers[extra]]);
  }
  if (key.pick !== "support") {
    const lacking = where(picked, (is, at) => !is && low[at] && high[at]).length;
    const count = lacking === 1 ? "One more point has" : `${lacking} more points have`;
    return lacking ? wrong(`${count} y·f < ${key.pick === "slack" ? 1 : 0}.`) : right();
  }
  // Where α is not unique, any points that can hold the optimum up are right.
  const theirs = { values: key.alpha.map((own, at) => own * picked[at]), leeway: picked.map(is => is * (sum(key.alpha) + 1)) };
  if (picked.every((is, at) => is === may(at)) || alphaNear(key, theirs)) return right();
  if (new Set(key.sign.filter((_, at) => picked[at])).size < 2) {
    return wrong("Each of the two classes has at least one support vector.");
  }
  return wrong("These points alone give another boundary, so at least one is missing.");
}
