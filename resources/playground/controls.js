// The tools above the picture and the settings beside it. All text goes in as text.
import { markerPath } from "./painter.js";
import { number } from "./phrases.js";
import { coef0Of, epsilonOf } from "./problem.js";
import { KERNEL_PARAMETERS, MOST_CLASSES, withClass, withSettings } from "./scene.js";
import { deviation } from "./statistics.js";

const TOOLS = { points: "Points", erase: "Erase", relabel: "Relabel" };
const TASKS = { classify: "Classify", regress: "Predict a number", outliers: "Find outliers" };
const KERNELS = { linear: "Linear", poly: "Poly", rbf: "RBF", sigmoid: "Sigmoid" };
const SCHEMES = { ovo: "One vs one", ovr: "One vs rest", joint: "Joint" };
const FORMULAS = { linear: "xᵀz", poly: "(γ xᵀz + c₀)ᵖ", rbf: "exp(−γ ‖x − z‖²)", sigmoid: "tanh(γ xᵀz + c₀)" };

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (text, title, onclick) => make("button", { type: "button", title, onclick }, text);

function pressed(element, isPressed) {
  element.setAttribute("aria-pressed", String(isPressed));
  return element;
}

function segments(name, titles, choose) {
  const buttons = Object.entries(titles).map(([key, title]) => Object.assign(button(title, "", () => choose(key)), { name: key }));
  const element = make("div", { className: `segments ${name.toLowerCase()}`, role: "group", ariaLabel: name }, ...buttons);
  return { element, show: chosen => buttons.map(own => pressed(own, own.name === chosen)) };
}

function choice(name, titles, choose) {
  const element = make("select", { ariaLabel: name, name: name.toLowerCase() }, ...Object.entries(titles).map(([value, title]) => make("option", { value }, title)));
  element.onchange = () => choose(element.value);
  return element;
}

export class Toolbar {
  constructor(store) {
    this.store = store;
    this.tools = segments("Tool", TOOLS, tool => store.show({ tool }));
    this.classes = make("div", { className: "segments classes", role: "group", ariaLabel: "Class of new points" });
    this.undo = button("Undo", "Ctrl+Z", () => store.undo());
    this.redo = button("Redo", "Ctrl+Shift+Z", () => store.redo());
    this.reset = button("Reset", "Go back to the first picture.", () => store.apply(store.first));
    this.element = make("fieldset", { className: "toolbar" }, this.tools.element, this.classes, make("div", { className: "segments history" }, this.undo, this.redo, this.reset));
    this.listed = [];
  }

  refresh(theme, only) {
    const { store } = this, { classes, settings } = store.scene, hasClasses = settings.task === "classify";
    if (!hasClasses && store.tool === "relabel") store.tool = "points";
    this.tools.show(store.tool).at(-1).hidden = !hasClasses;
    this.tools.element.hidden = Boolean(only && !only.includes("tools"));
    this.classes.hidden = !hasClasses || this.tools.element.hidden;
    this.undo.disabled = !store.past.length;
    this.redo.disabled = !store.future.length;
    this.reset.disabled = store.scene === store.first;
    if (this.listed[0] !== classes || this.listed[1] !== theme) {
      const more = Object.assign(button("+", "Add a class.", () => this.addClass()), { ariaLabel: "Add a class", hidden: classes.length >= MOST_CLASSES });
      this.classes.replaceChildren(...classes.map((name, slot) => this.chip(name, slot, theme)), more);
      this.listed = [classes, theme];
    }
    for (const slot of classes.keys()) pressed(this.classes.children[slot], slot === store.slot);
  }

  addClass() {
    const slot = this.store.scene.classes.length;
    this.store.edit(scene => withClass(scene, slot));
    this.store.show({ slot, tool: "points" });
  }

  chip(name, slot, theme) {
    const chip = button(make("span", {}, name), name, () => this.store.show({ slot, tool: this.store.tool === "erase" ? "points" : this.store.tool }));
    chip.insertAdjacentHTML("afterbegin", `<svg viewBox="-8 -8 16 16"><path d="${markerPath(slot, 5)}"/></svg>`);
    chip.firstChild.style.fill = theme.classes[slot];
    return chip;
  }
}

/** One setting, as a slider and a box. `shown` and `meant` convert it to the reader's notation and back. */
class Slider {
  constructor(store, name, title, about, extra = null) {
    this.range = make("input", { type: "range", min: 0, max: 120, ariaLabel: about });
    this.box = make("input", { type: "text", inputMode: "decimal", name, ariaLabel: `${about}, as a number` });
    this.title = make("span", {}, title);
    this.element = make("div", { className: `slider ${name}`, title: about }, this.title, this.range, this.box, ...(extra ? [extra] : []));
    this.shown = this.meant = value => value;
    this.ends = [0, 1];
    this.byFactors = name === "C" || name === "gamma";
    const set = (value, gesture) => store.edit(scene => withSettings(scene, { [name]: value }), gesture);
    this.range.oninput = () => {
      const [low, high] = this.ends, share = this.range.valueAsNumber / 120;
      const value = this.byFactors ? low * (high / low) ** share : low + share * (high - low);
      set(name === "degree" ? Math.round(value) : Number(value.toPrecision(2)), this);
    };
    this.range.onchange = () => store.endGesture();
    this.box.onchange = () => {
      const text = this.box.value.trim().replace("−", "-").replace(",", ".");
      this.value = undefined;
      set(/^(inf|∞)$/i.test(text) ? Infinity : this.meant(text ? Number(text) : Number.NaN), null);
    };
  }

  show(value, isShown, ends) {
    this.element.hidden = !isShown;
    if (!isShown || (value === this.value && String(ends) === String(this.ends))) return;
    const [low, high] = ends, share = this.byFactors ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
    Object.assign(this, { value, ends });
    if (!this.range.matches(":focus")) this.range.value = String(120 * Math.min(share, 1));
    this.box.value = value === Infinity ? "∞" : String(Number(this.shown(value).toPrecision(3)));
    this.range.setAttribute("aria-valuetext", number(this.shown(value)));
  }
}

export class SettingsPanel {
  constructor(store) {
    const set = changes => store.edit(scene => withSettings(scene, changes));
    this.store = store;
    this.softC = 1;
    this.task = choice("Task", TASKS, task => set({ task }));
    this.kernels = segments("Kernel", KERNELS, kernel => set({ kernel }));
    this.formula = make("p", { className: "formula" });
    this.hard = button("Hard", "A hard margin: no point may be inside it.", () => set({ C: store.scene.settings.C === Infinity ? this.softC : Infinity }));
    this.sliders = {
      C: new Slider(store, "C", "C", "C, the price of a point on the wrong side of its margin", this.hard),
      nu: new Slider(store, "nu", "ν", "ν, the largest share of outliers"),
      epsilon: new Slider(store, "epsilon", "ε", "ε, the largest error that is free"),
      gamma: new Slider(store, "gamma", "γ", "γ, how fast the kernel changes", button("Auto", "Set γ from the spread of the points.", () => set({ gamma: "variance" }))),
      degree: new Slider(store, "degree", "p", "The degree"),
      coef0: new Slider(store, "coef0", "c₀", "c₀, the kernel's constant"),
    };
    this.scheme = choice("Multiclass", SCHEMES, multiclass => set({ multiclass }));
    this.schemeRow = make("label", { className: "multiclass" }, "Multiclass", this.scheme);
    const sliders = Object.values(this.sliders).map(own => own.element);
    this.element = make("fieldset", { className: "settings" }, make("label", { className: "task" }, "Task", this.task), this.kernels.element, this.formula, ...sliders, this.schemeRow);
  }

  /** `only` names the controls to keep, or is null for all. `ranges` overrule a slider's ends. */
  refresh({ only, ranges, withHalf, withSigma }) {
    const { scene, first } = this.store, { settings } = scene, { task, kernel } = settings, isKept = name => !only || only.includes(name);
    if (settings.C < Infinity) this.softC = settings.C;
    const tall = deviation(first.points.map(point => point.y)) || 1, usualC = task === "regress" ? tall : 1;
    const usualGamma = 10 ** Math.round(Math.log10(withSettings(first, { gamma: "variance" }).settings.gamma)), bySigma = withSigma && kernel === "rbf";
    const ends = { C: [usualC / 100, usualC * 1e4], nu: [0.01, 0.9], epsilon: [0, 2 * tall], gamma: [usualGamma / 100, usualGamma * 300], degree: [1, 7], coef0: [-3, 3], ...ranges };
    const values = { ...settings, coef0: coef0Of(settings), epsilon: epsilonOf(scene) };
    const used = [...KERNEL_PARAMETERS[kernel], ...{ classify: ["C"], regress: ["C", "epsilon"], outliers: ["nu"] }[task]];
    this.spell("C", "C", C => (withHalf ? C : 2 * C), C => (withHalf ? C : C / 2));
    this.spell("gamma", bySigma ? "σ" : "γ", own => (bySigma ? (2 * own) ** -0.5 : own), own => (bySigma ? 0.5 / own / Math.abs(own) : own));
    for (const [name, slider] of Object.entries(this.sliders)) slider.show(values[name], used.includes(name) && isKept(name), ends[name]);
    pressed(this.hard, settings.C === Infinity).hidden = task !== "classify";
    this.kernels.show(kernel);
    this.formula.textContent = `K(x, z) = ${bySigma ? "exp(−‖x − z‖² / 2σ²)" : FORMULAS[kernel]}`;
    [this.task.value, this.scheme.value] = [task, settings.multiclass];
    this.task.parentElement.hidden = !isKept("task");
    this.kernels.element.hidden = this.formula.hidden = !isKept("kernel");
    this.schemeRow.hidden = task !== "classify" || new Set(scene.points.map(point => point.slot)).size < 3 || !isKept("multiclass");
  }

  spell(name, title, shown, meant) {
    const slider = this.sliders[name];
    if (slider.title.textContent !== title || slider.shown(1) !== shown(1)) slider.value = undefined;
    slider.title.textContent = title;
    Object.assign(slider, { shown, meant });
  }
}
