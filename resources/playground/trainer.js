// Trains one scene after another, each from the last one's multipliers.
import { Model } from "./model.js";
import { Problem } from "./problem.js";
import { BOUNDED, FREE, WRONG } from "./roles.js";
import { solveJointly, solveTwoClasses, Workspace } from "./solvers.js";
import { highest, lowest, range, total } from "./statistics.js";

const CACHE_BYTES = 32 << 20;

export class Trainer {
  constructor(engine) {
    this.engine = engine;
    this.spaces = [];
    this.kind = "";
    this.known = []; // for each machine, its last α by the point's id and side
    this.model = null;
  }

  /** @returns {Generator<void, import("./given.js").Fit>} */
  *train(scene) {
    const problem = new Problem(scene);
    this.model = null;
    if (!problem.isSolvable) return { stop: "waiting" };
    const isJoint = problem.scheme === "joint", pairs = isJoint ? [[0, null]] : problem.pairs;
    const duals = pairs.map(([positive, negative]) => problem.dual(positive, negative)), solved = [];
    this.makeRoom(problem, duals);
    for (const [at, dual] of duals.entries()) {
      const solve = isWarm => (isJoint ? this.joint(problem, dual, isWarm) : this.single(problem, dual, at, isWarm));
      // Another problem's huge multipliers can swamp float64 where a cold start would not.
      const wasWarm = problem.isConvex && this.known[at].size > 0;
      let found = yield* solve(wasWarm);
      if (wasWarm && !(found.violation <= dual.tol)) found = yield* solve(false);
      if (found.stop) {
        this.known[at] = new Map();
        return { stop: found.stop };
      }
      solved.push(found);
    }
    const machines = solved.flatMap(own => own.machines).map((own, at) => ({ ...own, positive: problem.pairs[at][0], negative: problem.pairs[at][1] }));
    this.model = new Model(this.engine, problem, machines);
    return { ...this.summary(problem), violation: highest(solved.map((own, at) => (own.violation * scene.settings.tol) / duals[at].tol)) };
  }

  makeRoom(problem, duals) {
    const kind = [problem.scene.settings.task, problem.scheme, problem.slots].join();
    if (kind !== this.kind) this.known = duals.map(() => new Map());
    if (kind === this.kind && duals.every((dual, at) => dual.rows.length <= this.spaces[at].record.width)) return;
    const classes = problem.scheme === "joint" ? problem.slots.length : 0;
    this.kind = kind;
    this.engine.freeAll();
    this.spaces = duals.map(dual => new Workspace(this.engine, problem.features, dual.rows.length, CACHE_BYTES / duals.length, classes));
  }

  *single(problem, dual, index, isWarm) {
    const { rows, sign, linear, bound, unit } = dual, { points } = problem.scene, space = this.spaces[index];
    const keys = rows.map((row, at) => sign[at] * (points[row].id + 1));
    // In a tube that holds every point, what rounding leaves of the old multipliers would pass for support vectors.
    const needsNone = !dual.total && highest(linear.filter((_, at) => sign[at] > 0)) <= lowest(linear.filter((_, at) => sign[at] < 0));
    if (!space.pose(problem, dual, isWarm && !needsNone ? keys.map(key => this.known[index].get(key) ?? 0) : null)) return { stop: "overflow" };
    const found = yield* solveTwoClasses(space, dual);
    if (!found) return failure(problem);
    this.known[index] = new Map(keys.map((key, at) => [key, Math.abs(found.a[at])]));
    const beta = points.map(() => 0), sums = Array.from(space.row("KERNEL_SUM"));
    for (const [at, row] of rows.entries()) beta[row] += found.a[at];
    let { bias, norm_squared: norm } = found;
    if (dual.total) {
      // ρ is taken at its low end, so that no point on the boundary is called an outlier.
      const clearance = Math.min(1e-10 * highest(sums.map(Math.abs)), dual.tol / 100);
      bias = Math.max(bias, clearance - lowest(sums.filter((sum, at) => found.a[at] < 1 - 1e-12 || sum + bias > -clearance)));
    } else if (found.span <= Math.min(1000 * found.rounding, dual.tol / 10)) {
      norm = 0;
    }
    const machine = machineOf(beta, row => Math.abs(beta[row]) >= bound * (1 - 1e-12), unit);
    return { violation: Math.max(found.violation, found.rounding), machines: [{ ...machine, bias: bias * unit + dual.origin, norm: norm * unit * unit }] };
  }

  *joint(problem, dual, isWarm) {
    const { labels, scene: { points, settings } } = problem, classes = range(problem.slots.length);
    if (!this.spaces[0].pose(problem, dual, null)) return { stop: "overflow" };
    const start = classes.map(() => points.map(() => 0));
    for (const [row, { id }] of points.entries()) {
      const rivals = classes.map(own => (isWarm && own !== labels[row] ? Math.min(this.known[0].get(id)?.[own] ?? 0, 0) : 0));
      const alpha = -total(rivals), allowed = alpha > settings.C * (1 - 1e-12) ? settings.C : alpha;
      for (const own of classes) start[own][row] = own === labels[row] ? allowed : rivals[own] * (allowed / (alpha || 1));
    }
    const machinesOf = a => a.map(own => ({ ...machineOf(own, row => a[labels[row]][row] >= settings.C * (1 - 1e-12), 1), bias: total(own), norm: 1 }));
    const valuesOf = a => new Model(this.engine, problem, machinesOf(a)).values(problem.X.flat());
    const found = yield* solveJointly(this.spaces[0], problem, start, valuesOf);
    if (!found) return failure(problem);
    this.known[0] = new Map(points.map(({ id }, row) => [id, found.a.map(own => own[row])]));
    return { violation: Math.max(found.violation, found.rounding), machines: machinesOf(found.a) };
  }

  summary(problem) {
    const { model } = this, { task, kernel } = problem.scene.settings, f = model.values(problem.X.flat()), [first] = model.machines;
    const roles = new Uint8Array(problem.X.length), isSingle = problem.scheme === "single";
    for (const { rows, bounded } of model.machines) for (const [at, row] of rows.entries()) roles[row] = Math.max(roles[row], bounded[at] ? BOUNDED : FREE);
    for (const row of task === "regress" ? [] : roles.keys()) {
      if (model.winner(f, row) !== (task === "classify" ? problem.labels[row] : 1)) roles[row] |= WRONG;
    }
    const w = isSingle && kernel === "linear" ? model.vectors[0] : null;
    return {
      stop: "converged", slots: problem.slots, roles, w, f: Array.from(f[0]), machines: model.machines.length,
      b: isSingle ? first.bias - total((w ?? []).map((own, at) => own * problem.origin[at])) : null,
      margin: isSingle && task === "classify" && problem.isConvex && first.norm > 0 ? 2 / Math.sqrt(first.norm) : null,
    };
  }
}

function machineOf(coefOfRows, isBounded, unit) {
  const rows = range(coefOfRows.length).filter(row => coefOfRows[row]);
  return { rows, coef: rows.map(row => coefOfRows[row] * unit), bounded: rows.map(isBounded) };
}

/** Why multipliers grew past what float64 can resolve. */
function failure({ scene: { settings, points }, isConvex }) {
  if (settings.C < Infinity || settings.task !== "classify") return { stop: "precision" };
  const slotAt = new Map(points.map(({ x, y, slot }) => [`${x} ${y}`, slot]));
  if (points.some(({ x, y, slot }) => slotAt.get(`${x} ${y}`) !== slot)) return { stop: "contradiction" };
  return { stop: !isConvex ? "unbounded" : settings.kernel === "rbf" ? "too_thin" : "not_separable" };
}
