// A scene's edits, and the checks on whatever comes from outside.
import { coef0Of, epsilonOf } from "./problem.js";
import { deviation, highest, lowest, mean, total } from "./statistics.js";

export const MOST_POINTS = 2000, MOST_CLASSES = 10;
export const KERNEL_PARAMETERS = { linear: [], poly: ["gamma", "degree", "coef0"], rbf: ["gamma"], sigmoid: ["gamma", "coef0"] };

/** Its message is for the reader. */
export class Refusal extends Error {}

export const isPlace = value => typeof value === "number" && Math.abs(value) <= 1e100;
const isPositive = value => isPlace(value) && value > 0;
const among = (...names) => [value => names.includes(value), `one of ${names.join(", ")}`];
const RULES = {
  task: among("classify", "regress", "outliers"),
  kernel: among(...Object.keys(KERNEL_PARAMETERS)),
  C: [value => value === Infinity || isPositive(value), 'a positive number, or "inf"'],
  gamma: [isPositive, 'a positive number, or "variance"'],
  degree: [value => Number.isInteger(value) && value >= 1 && value <= 20, "a whole number from 1 to 20"],
  coef0: [value => value === null || isPlace(value), "a number"],
  multiclass: among("ovo", "ovr", "joint"),
  nu: [value => value === null || (isPositive(value) && value <= 1), "over 0 and at most 1"],
  epsilon: [value => value === null || (isPlace(value) && value >= 0), "0 or more"],
  scale: among("none", "standard", "minmax"),
  tol: [isPositive, "a positive number"],
};
// The page has only these values of the other settings. `undefined` takes any.
const FIXED = { class_weight: "none", loss: "hinge", threshold: 0, probability: undefined, text: undefined, missing: undefined };

/** @type {import("./given.js").Scene} */
export const EMPTY = {
  title: "Untitled", features: ["x1", "x2"], label: "label", classes: ["A", "B"], points: [], shift: [0, 0], spread: [1, 1],
  bounds: null, equalAspect: true,
  settings: { task: "classify", kernel: "rbf", C: 10, gamma: 0.1, degree: 3, coef0: null, multiclass: "ovo", nu: null, epsilon: null, scale: "none", tol: 1e-3 },
};

/** @returns {import("./given.js").Settings} */
export function checkedSettings(before, changes) {
  const settings = { ...before };
  for (const [name, given] of Object.entries(changes)) {
    const value = name === "C" && given === "inf" ? Infinity : given;
    if (Object.hasOwn(RULES, name)) {
      if (!RULES[name][0](value)) throw new Refusal(`${name} must be ${RULES[name][1]}.`);
      settings[name] = value;
    } else if (!Object.hasOwn(FIXED, name) || (FIXED[name] !== undefined && value !== FIXED[name])) {
      throw new Refusal(`This page does not have the setting “${name.slice(0, 30)}”. SVM Playground does.`);
    }
  }
  if (settings.task !== "outliers" && settings.nu !== null) throw new Refusal("This page has ν only for outliers. SVM Playground has it for classes too.");
  if (settings.task === "regress" && settings.C === Infinity) throw new Refusal("C must be finite in regression.");
  return { ...settings, nu: settings.task === "outliers" ? (settings.nu ?? 0.1) : null };
}

/** Naming `scale` fits the scaling again, and `gamma: "variance"` works γ out. A new task starts from its own defaults. */
export function withSettings(scene, changes) {
  const { settings: before, points } = scene, isByVariance = changes.gamma === "variance";
  const columns = [points.map(point => point.x), points.map(point => point.y)], usual = deviation(columns[1]) || 1;
  const ofTask = changes.task === "regress" ? { C: usual, epsilon: usual / 10 } : before.task === "regress" ? { C: 1 } : {};
  const fresh = changes.task && changes.task !== before.task ? { nu: null, ...ofTask } : {};
  const settings = checkedSettings(before, { ...fresh, ...changes, ...(isByVariance && { gamma: 1 }) });
  let { shift, spread } = scene;
  if (changes.scale) {
    const middle = own => (settings.scale === "standard" ? mean(own) : lowest(own) / 2 + highest(own) / 2);
    const width = own => (settings.scale === "standard" ? deviation(own) : highest(own) / 2 - lowest(own) / 2) || 1;
    [shift, spread] = settings.scale === "none" || !points.length ? [[0, 0], [1, 1]] : [columns.map(middle), columns.map(width)];
  }
  const inputs = columns.slice(0, settings.task === "regress" ? 1 : 2);
  if (isByVariance) settings.gamma = 1 / (total(inputs.map((own, at) => (deviation(own) / spread[at]) ** 2)) || 1);
  return { ...scene, settings, shift, spread };
}

/** Those that bear on the model, as the JSON report has them. */
export function settingsInUse(scene) {
  const { task, kernel, C, nu, multiclass, scale, tol } = scene.settings, all = { ...scene.settings, coef0: coef0Of(scene.settings) };
  const price = { C: C === Infinity ? "inf" : C };
  const own = { classify: { ...price, multiclass, class_weight: "none" }, regress: { task, ...price, epsilon: epsilonOf(scene) }, outliers: { task, nu } };
  return { kernel, ...own[task], ...Object.fromEntries(KERNEL_PARAMETERS[kernel].map(name => [name, all[name]])), scale, tol };
}

export function checkCounts(points, classes) {
  if (points > MOST_POINTS) throw new Refusal(`This page takes up to ${MOST_POINTS.toLocaleString("en")} points. SVM Playground takes more.`);
  if (classes > MOST_CLASSES) throw new Refusal(`This page takes up to ${MOST_CLASSES} classes. SVM Playground takes more.`);
}

/** From rows of [x, y, class]. Classes that stay keep their colours. */
export function withRows(scene, rows) {
  if (!Array.isArray(rows) || !rows.every(row => isPlace(row?.[0]) && isPlace(row[1]))) throw new Refusal("Each point must be [x, y, class], with two finite numbers.");
  const names = rows.map(row => String(row[2] ?? scene.classes[0])), used = new Set(names);
  const classes = [...new Set([...scene.classes.filter(name => used.has(name) || !used.size), ...used])];
  checkCounts(rows.length, classes.length);
  const points = rows.map(([x, y], id) => ({ id, x, y, slot: classes.indexOf(names[id]) }));
  return withClass({ ...scene, classes, points }, 1);
}

/** Makes classes until this one exists. */
export function withClass(scene, slot) {
  checkCounts(0, slot + 1);
  if (slot < scene.classes.length) return scene;
  const areWhole = scene.classes.every(name => /^[+-]?\d{1,9}$/.test(name));
  const name = areWhole ? String(highest(scene.classes.map(Number)) + 1) : [..."ABCDEFGHIJK"].find(letter => !scene.classes.includes(letter));
  return withClass({ ...scene, classes: [...scene.classes, name] }, slot);
}

export function withPoint(scene, point) {
  checkCounts(scene.points.length + 1, 0);
  return { ...scene, points: [...scene.points, point] };
}

export const withChanged = (scene, id, changes) => ({ ...scene, points: scene.points.map(own => (own.id === id ? { ...own, ...changes } : own)) });
export const without = (scene, id) => ({ ...scene, points: scene.points.filter(own => own.id !== id) });

/** A view of all the points, with more room on top, where sentences go. */
export function fittedBounds({ points, equalAspect }) {
  if (!points.length) return { left: -5, right: 5, bottom: -5, top: 5 };
  const ends = [points.map(own => own.x), points.map(own => own.y)].map(own => [lowest(own), highest(own)]);
  const extents = ends.map(([low, high]) => high / 2 - low / 2);
  const [across, up] = extents.map((own, at) =>
    own * (points.length > 20 ? 0.24 : 0.7) || (equalAspect && highest(extents)) || Math.max(1, Math.abs(ends[at][0]) * 1e-6));
  return { left: ends[0][0] - across, right: ends[0][1] + across, bottom: ends[1][0] - up, top: ends[1][1] + 1.7 * up };
}
