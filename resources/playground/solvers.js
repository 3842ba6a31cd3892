// Drives the loops to a certified answer. The solves are generators, which yield after each short stretch of work.
import { padded } from "./engine.js";
import { LAYOUT } from "./given.js";
import { highest, lowest, range, total } from "./statistics.js";

const WORK = 500_000, ROOM_TO_GROW = 32, STALLED_LOOKS = 50;

/** One state of the loops, in the engine's memory. */
export class Workspace {
  constructor(engine, features, count, cacheBytes, classes = 0) {
    const width = padded(count + ROOM_TO_GROW), slots = Math.max(3, Math.min(width, Math.floor(cacheBytes / 8 / width)));
    this.engine = engine;
    this.record = {
      features, width, slots, classes, count: 0,
      blockAt: engine.reserve((features + LAYOUT.TABLE_ROWS + slots) * width),
      indexAt: engine.reserve((LAYOUT.INDEX_ROWS + 1) * width),
      jointAt: engine.reserve(4 * classes * width),
      outAt: engine.reserve(LAYOUT.measures.length),
    };
    this.kernel = "";
  }

  row(name) {
    const { blockAt, features, width, count } = this.record;
    return this.engine.floats(blockAt + 8 * (features + LAYOUT[name]) * width, count);
  }

  /** Returns false where the kernel overflows. Without `alpha` it starts from nothing. */
  pose(problem, dual, alpha) {
    const { engine, record } = this, { rows } = dual, kernel = JSON.stringify(problem.kernel);
    const isWarm = Boolean(alpha) && kernel === this.kernel && rows.length >= record.count, zeros = rows.map(() => 0);
    Object.assign(record, problem.kernel, { count: rows.length, total: dual.total, goal: dual.tol });
    const steepest = engine.briefly(() => engine.call("pose", {
      ...record,
      isWarm: Number(isWarm),
      pointsAt: engine.put(rows.flatMap(row => problem.X[row])),
      dualAt: engine.put(dual.sign.concat(rows.map(() => dual.bound), dual.linear, zeros, alpha ?? zeros)),
    }));
    this.kernel = steepest < LAYOUT.LARGEST_KERNEL_VALUE ? kernel : "";
    return Boolean(this.kernel);
  }
}

/** As `verdict_on` in svm/base/precision.py. */
function verdictOn({ violation, rounding, norm_squared: norm, gain, penalty, worst_slack: slack, span }, tol, attempt) {
  const noise = rounding + LAYOUT.LEAST_ROUNDING, isLenient = attempt >= LAYOUT.ATTEMPTS / 2;
  if (!(rounding < LAYOUT.LARGEST_ROUNDING)) return "hopeless";
  if (!(violation <= tol)) return isLenient && violation <= Math.min(LAYOUT.LARGEST_ROUNDING, 16 * noise) ? "accept" : "continue";
  if (isLenient || violation <= 4 * noise) return "accept";
  const primal = Math.min(norm / 2 + penalty, slack <= tol + 16 * rounding ? norm / 2 / (1 - slack) ** 2 : Infinity);
  const isClosed = Number.isFinite(primal) && primal - (gain - norm / 2) <= tol * Math.abs(primal);
  return isClosed && violation <= 10 * tol * span ? "accept" : "tighten";
}

/** Returns the signed multipliers and their measures, or null where float64 cannot resolve them. */
export function* solveTwoClasses(space, dual) {
  const { engine, record } = space, hasMargin = dual.linear === dual.sign;
  const runaway = LAYOUT.LARGEST_ROUNDING * (dual.bound === Infinity ? 1 : 100);
  let goal = dual.tol, aim = goal, stalled = 0, last = 0;
  for (let attempt = 0; attempt < LAYOUT.ATTEMPTS; ) {
    const isSettled = engine.call("step", { ...record, goal: aim, work: WORK });
    const found = Object.fromEntries(Array.from(engine.floats(record.outAt, LAYOUT.measures.length), (value, at) => [LAYOUT.measures[at], value]));
    if (!(found.rounding < runaway && Math.abs(found.gain) < 1e100)) return null;
    stalled = found.gain === last ? stalled + 1 : 0;
    last = found.gain;
    if (isSettled || stalled > STALLED_LOOKS) {
      const unlike = { penalty: found.penalty + found.bias * dual.total, worst_slack: Infinity, span: dual.total ? Infinity : found.span };
      const verdict = verdictOn(hasMargin ? found : { ...found, ...unlike }, dual.tol, attempt++);
      if (verdict === "accept") return { ...found, a: Array.from(space.row("A")) };
      if (verdict === "hopeless") return null;
      if (verdict === "tighten") goal = Math.max(Math.min(goal, found.violation || goal) / 30, LAYOUT.LEAST_ROUNDING);
    }
    aim = Math.max(goal, found.rounding + LAYOUT.LEAST_ROUNDING);
    yield;
  }
  return null;
}

/** The joint machine, from `start`. Both it and the result are classes × points; `valuesOf` works out f from such. */
export function* solveJointly(space, problem, start, valuesOf) {
  const { engine, record } = space, { labels, scene } = problem, { C, tol } = scene.settings, classes = range(record.classes);
  const row = (part, own) => engine.floats(record.jointAt + 8 * (part * record.classes + own) * record.width, labels.length);
  const read = () => classes.map(own => Array.from(row(0, own)));
  engine.floats(record.jointAt, 4 * record.classes * record.width).fill(0);
  for (const own of classes) {
    row(0, own).set(start[own]);
    row(2, own).set(labels.map(label => (label === own ? C : 0)));
  }
  const steepest = highest(Array.from(space.row("DIAGONAL"), Math.abs)) + 1;
  const rounding = () => 4 * LAYOUT.EPSILON * steepest * Math.sqrt(total(read().flat().map(a => a * a)));
  let goal = tol;
  for (let attempt = 0; attempt < LAYOUT.ATTEMPTS; attempt++) {
    const a = read(), f = valuesOf(a);
    for (const own of classes) row(1, own).set(labels.map((label, at) => Number(label === own) - f[own][at]));
    const slacks = labels.map((label, at) => highest(classes.map(own => f[own][at] + Number(own !== label))) - f[label][at]);
    const measures = {
      violation: engine.call("step_jointly", record),
      rounding: rounding(),
      norm_squared: total(classes.map(own => total(a[own].map((value, at) => value * f[own][at])))),
      gain: total(labels.map((label, at) => a[label][at])),
      penalty: total(slacks.map(slack => (slack > 0 ? C * slack : 0))),
      worst_slack: highest(slacks),
      span: Math.max(highest(f.map(own => highest(own) - lowest(own))), Math.min(highest(a.flat()), 1)),
    };
    const verdict = verdictOn(measures, tol, attempt);
    if (verdict === "accept") return { ...measures, a };
    if (verdict === "hopeless") return null;
    if (verdict === "tighten") goal /= 30;
    for (let aim = goal; engine.call("step_jointly", { ...record, goal: aim, work: WORK }) > aim; ) {
      if (!(rounding() < LAYOUT.LARGEST_ROUNDING)) return null;
      aim = Math.max(goal, 2 * rounding());
      yield;
    }
  }
  return null;
}
