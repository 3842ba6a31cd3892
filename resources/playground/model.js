// Solved machines: their f anywhere, and the answer that they give together.
import { padded } from "./engine.js";
import { range, total } from "./statistics.js";

export class Model {
  /** @param {import("./given.js").Machine[]} machines */
  constructor(engine, problem, machines) {
    this.engine = engine;
    this.problem = problem;
    this.machines = machines;
    if (problem.scene.settings.kernel === "linear") {
      // Each machine is the one term w.
      this.vectors = machines.map(({ rows, coef, norm }) =>
        range(problem.features).map(at => (norm ? total(rows.map((row, term) => coef[term] * problem.X[row][at])) : 0)));
      this.terms = machines.map((_, at) => ({ places: [at], coef: [1] }));
    } else {
      const place = new Map([...new Set(machines.flatMap(own => own.rows))].map((row, at) => [row, at]));
      this.vectors = [...place.keys()].map(row => problem.X[row]);
      this.terms = machines.map(({ rows, coef }) => ({ places: rows.map(row => place.get(row)), coef }));
    }
  }

  /** The kernel values, and their like in other work, that f takes at one place. */
  get cost() {
    return this.vectors.length + total(this.terms.map(own => own.coef.length)) / 8 + 4 * this.machines.length;
  }

  /** Machines × points. The points are encoded, and lie end to end. */
  values(points) {
    const { engine, terms, machines, problem: { features, kernel } } = this, count = points.length / features, width = padded(count);
    const starts = [0];
    for (const own of terms) starts.push(starts.at(-1) + own.coef.length);
    return engine.briefly(() => {
      const outAt = engine.reserve(machines.length * width);
      engine.call("values", {
        ...kernel, features, count, width, outAt, classes: machines.length, vectors: this.vectors.length, terms: starts.at(-1),
        pointsAt: engine.put(points),
        vectorsAt: engine.put(this.vectors.flat()),
        termsAt: engine.putWholes(starts.concat(...terms.map(own => own.places))),
        coefAt: engine.put(terms.flatMap(own => own.coef).concat(machines.map(own => own.bias))),
      });
      return machines.map((_, at) => engine.floats(outAt + 8 * at * width, count).slice());
    });
  }

  /** How far one class leads another at a place. Under one-vs-one that is their own machine's f. */
  lead(f, at, one, other) {
    if (this.problem.scheme === "single") return one > other ? f[0][at] : -f[0][at];
    if (this.problem.scheme !== "ovo") return f[one][at] - f[other][at];
    const earlier = Math.min(one, other), count = this.problem.slots.length;
    const duel = f[(earlier * (2 * count - earlier - 1)) / 2 + Math.abs(one - other) - 1][at];
    return one > other ? duel : -duel;
  }

  /** The winning class at a place. f = 0 counts for the later class, and a tie goes to the earliest. */
  winner(f, at) {
    const { scheme, slots } = this.problem;
    if (scheme === "single") return Number(f[0][at] >= 0);
    let best = 0, most = -Infinity;
    for (let own = 0; own < slots.length; own++) {
      let score = scheme === "ovo" ? 0 : f[own][at];
      for (let other = 0; scheme === "ovo" && other < slots.length; other++) {
        const lead = other === own ? -1 : this.lead(f, at, own, other);
        score += Number(lead > 0 || (lead === 0 && own > other));
      }
      if (score > most) {
        best = own;
        most = score;
      }
    }
    return best;
  }
}
