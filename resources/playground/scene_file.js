// The window's .svmplay file, and the same packed into a link.
import { fromBase64, through, toBase64 } from "./packing.js";
import { checkCounts, checkedSettings, EMPTY, isPlace, Refusal } from "./scene.js";

const FORMAT = "svmplayground scene", VERSION = 3, LINK = "#scene=";
export const MOST_BYTES = 5_000_000;

const isText = value => typeof value === "string";

function need(holds, what) {
  if (!holds) throw new Refusal(`This scene is damaged: its ${what} cannot be read.`);
}

/** @returns {import("./given.js").Scene} Throws a Refusal that says why not. */
export function sceneFrom(text) {
  let saved;
  try {
    saved = JSON.parse(text);
  } catch {
    throw new Refusal("This is damaged, or is not an SVM Playground scene.");
  }
  if (saved?.format !== FORMAT) throw new Refusal("This is not an SVM Playground scene.");
  if (!(saved.version <= VERSION)) throw new Refusal("This scene is from a newer SVM Playground.");
  const { features, classes, points, point_classes: slots, view, scaling } = saved;
  need([features, classes, points, slots].every(Array.isArray) && [...features, ...classes].every(isText), "lists");
  need(saved.params && typeof saved.params === "object" && Array.isArray(view?.axes), "settings");
  checkCounts(points.length, classes.length);
  const settings = checkedSettings(EMPTY.settings, saved.params), isRegression = settings.task === "regress";
  const isPlain = features.length === 2 && !saved.levels && !saved.preparation && (!isRegression || saved.target === view.axes[1]);
  if (!isPlain || saved.readings?.some?.(own => own?.kind)) throw new Refusal("This page takes two columns of plain numbers. SVM Playground opens this scene.");
  if (saved.weights || saved.held_out?.length) throw new Refusal("This page has no weights or test points. SVM Playground opens this scene.");
  const pair = values => (view.axes[0] === 1 ? [values[1], values[0]] : values), isPair = own => Array.isArray(own) && own.length === 2 && own.every(isPlace);
  need(points.every(isPair), "points");
  need(classes.length && new Set(classes).size === classes.length && slots.length === points.length && slots.every(slot => Number.isInteger(slot) && slot in classes), "classes");
  need(!scaling || (isPair(scaling.shift) && isPair(scaling.spread) && scaling.spread.every(own => own > 0)), "scaling");
  const { left, right, bottom, top } = view.bounds ?? {};
  need(!view.bounds || ([left, right, bottom, top].every(isPlace) && left < right && bottom < top), "view");
  return {
    title: isText(saved.title) ? saved.title : EMPTY.title, label: isText(saved.label) ? saved.label : null,
    features: pair(features), classes, settings,
    points: points.map((own, id) => ({ id, x: pair(own)[0], y: pair(own)[1], slot: slots[id] })),
    shift: pair(scaling?.shift ?? [0, 0]), spread: pair(scaling?.spread ?? [1, 1]),
    bounds: view.bounds ? { left, right, bottom, top } : null, equalAspect: Boolean(view.equal_aspect),
  };
}

/** @param {import("./given.js").Scene} scene */
export function sceneText({ title, features, label, classes, points, settings, shift, spread, bounds, equalAspect }) {
  const hasClasses = settings.task === "classify" || points.some(point => point.slot);
  return JSON.stringify({
    format: FORMAT, version: VERSION, title, notes: [], recipe: null, features, named_features: true,
    label: hasClasses ? (label ?? "label") : null, index_base: null, classes, has_classes: hasClasses,
    params: { ...settings, C: settings.C === Infinity ? "inf" : settings.C, class_weight: "none" }, auto_gamma: false,
    scaling: settings.scale === "none" ? null : { shift, spread },
    view: { axes: [0, 1], train_on_all: true, slice_row: null, equal_aspect: equalAspect, bounds },
    points: points.map(({ x, y }) => [x, y]), point_classes: points.map(point => point.slot), held_out: [],
    target: settings.task === "regress" ? 1 : null,
  });
}

export async function fragmentOf(scene) {
  const packed = await through(sceneText(scene), new CompressionStream("deflate"));
  return LINK + toBase64(packed).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Returns null for a fragment that is about something else. */
export async function sceneInFragment(fragment) {
  if (!fragment.startsWith(LINK)) return null;
  let bytes;
  try {
    const packed = fromBase64(fragment.slice(LINK.length).replaceAll("-", "+").replaceAll("_", "/"));
    bytes = await through(packed, new DecompressionStream("deflate"), MOST_BYTES);
  } catch (error) {
    throw new Refusal(error instanceof RangeError ? "The scene in this link is too large." : "This link is damaged. Part of it may have been cut off.");
  }
  return sceneFrom(new TextDecoder().decode(bytes));
}
