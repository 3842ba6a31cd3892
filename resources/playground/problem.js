// From a scene to the duals of its machines, as svm/formulations poses them.
import { LAYOUT } from "./given.js";
import { deviation, highest, lowest, mean, range } from "./statistics.js";

const PLAIN_NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/;

/** @param {import("./given.js").Settings} settings */
export const coef0Of = settings => settings.coef0 ?? (settings.kernel === "poly" ? 1 : 0);

/** @param {import("./given.js").Scene} scene */
export const epsilonOf = scene => scene.settings.epsilon ?? (deviation(scene.points.map(point => point.y)) || 1) / 10;

/** The slots that have points, in the order of their names: by number if all are numbers. */
export function sortedSlots({ classes, points }) {
  const slots = [...new Set(points.map(point => point.slot))].sort((one, other) => (classes[one] < classes[other] ? -1 : 1));
  const areNumbers = slots.every(slot => PLAIN_NUMBER.test(classes[slot]));
  return areNumbers ? slots.sort((one, other) => classes[one] - classes[other]) : slots;
}

export class Problem {
  /** @param {import("./given.js").Scene} scene */
  constructor(scene) {
    const { settings, points } = scene, { task, kernel } = settings;
    this.scene = scene;
    this.features = task === "regress" ? 1 : 2;
    this.slots = task === "classify" ? sortedSlots(scene) : [];
    this.labels = points.map(point => this.slots.indexOf(point.slot));
    this.isSolvable = task === "classify" ? this.slots.length > 1 : points.length > 0;
    this.scheme = this.slots.length > 2 ? settings.multiclass : "single";
    this.kernel = { kind: LAYOUT.kinds[kernel], gamma: settings.gamma, coef0: coef0Of(settings), degree: settings.degree };
    this.isConvex = kernel !== "sigmoid" && (kernel !== "poly" || this.kernel.coef0 >= 0);
    this.origin = [0, 0];
    if (kernel === "linear" && task !== "outliers" && points.length) this.origin = this.centre();
    this.X = points.map(({ x, y }) => this.encoded(x, y));
  }

  /** A linear machine loses digits far from the origin. A round centre stays put through most edits. */
  centre() {
    const rows = this.scene.points.map(({ x, y }) => this.encoded(x, y));
    return range(this.features).map(at => {
      const column = rows.map(row => row[at]), unit = 2 ** Math.floor(Math.log2(highest(column) - lowest(column)) - 1);
      return unit && this.scheme !== "joint" ? Math.round(mean(column) / unit) * unit : mean(column);
    });
  }

  encoded(x, y) {
    const { shift, spread } = this.scene, across = (x - shift[0]) / spread[0] - this.origin[0];
    return this.features === 1 ? [across] : [across, (y - shift[1]) / spread[1] - this.origin[1]];
  }

  /** Each machine's positive and negative class, in the order of `decision_function`. */
  get pairs() {
    const classes = range(this.slots.length);
    if (this.scheme === "single") return [[1, 0]];
    if (this.scheme !== "ovo") return classes.map(own => [own, null]);
    return classes.flatMap(earlier => classes.slice(earlier + 1).map(later => [later, earlier]));
  }

  /** Its f is in a `unit`, from an `origin`. A row is there twice in regression. */
  dual(positive, negative) {
    const { settings, points } = this.scene, everyone = range(points.length), plain = { total: 0, unit: 1, origin: 0, tol: settings.tol };
    if (settings.task === "outliers") {
      return { ...plain, rows: everyone, sign: everyone.map(() => 1), linear: everyone.map(() => 0), bound: 1, total: settings.nu * points.length };
    }
    if (settings.task === "classify") {
      const rows = everyone.filter(row => negative === null || this.labels[row] === positive || this.labels[row] === negative);
      const sign = rows.map(row => (this.labels[row] === positive ? 1 : -1));
      return { ...plain, rows, sign, linear: sign, bound: settings.C };
    }
    const target = points.map(point => point.y), usual = deviation(target) || 1, unit = 2 ** (Math.floor(Math.log2(usual)) + 1);
    const origin = Math.round(mean(target) / unit / 4) * unit * 4, epsilon = epsilonOf(this.scene) / unit;
    const rows = everyone.flatMap(row => [row, row]), sign = rows.map((_, at) => (at % 2 ? -1 : 1));
    const linear = rows.map((row, at) => (target[row] - origin) / unit - sign[at] * epsilon);
    return { rows, sign, linear, bound: settings.C / unit, total: 0, unit, origin, tol: (settings.tol * usual) / unit };
  }
}
