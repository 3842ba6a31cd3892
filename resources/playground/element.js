// <svm-playground>. docs/web.md describes what a page can do with it.
import { button, make, SettingsPanel, Toolbar } from "./controls.js";
import { Editing, KEYS } from "./editing.js";
import { STYLE } from "./given.js";
import { Painter, themeOf } from "./painter.js";
import { counted, spelt } from "./phrases.js";
import { BOUNDED, FREE, WRONG } from "./roles.js";
import { EMPTY, isPlace, Refusal, settingsInUse, withRows, withSettings } from "./scene.js";
import { sceneFrom, sceneText } from "./scene_file.js";
import { Sharing } from "./sharing.js";
import { isSameProblem, Solving } from "./solving.js";
import { highest } from "./statistics.js";
import { factsOf, remarkOn, statusParts, wantsSoftMargin } from "./status.js";
import { Store } from "./store.js";
import { Viewport } from "./viewport.js";

const PATIENCE_SECONDS = 0.15; // for so long the last picture may stand in for one that is being solved
const LEGENDS = {
  classify: { line: "boundary", dashes: "margin", free: "support vector", bounded: "with α = C", wrong: "wrong" },
  regress: { line: "f", dashes: "f ± ε", free: "support vector", bounded: "with α = C" },
  outliers: { line: "boundary", free: "support vector", wrong: "outlier" },
};

export class Playground extends HTMLElement {
  static observedAttributes = ["theme", "locked", "hide-model"];
  static spelt = spelt;

  /** What a lesson's step keeps of the controls, and its notation. */
  offered = { only: null, ranges: {}, withHalf: true, withSigma: false, alpha: "α" };
  store = new Store(isFinal => this.#changed(isFinal));
  viewport = new Viewport(600, 400, { left: 0, right: 1, bottom: 0, top: 1 }, true, 12);
  #solving = new Solving((scene, fit, field) => this.#receive(scene, fit, field));
  #canvas = make("canvas", { tabIndex: 0, role: "application" });
  #painter = new Painter(this.#canvas);
  #toolbar = new Toolbar(this.store);
  #panel = new SettingsPanel(this.store);
  #sharing = new Sharing(this.store);
  #status = make("p", { className: "status" });
  #legend = make("p", { className: "legend", ariaHidden: "true" });
  #remark = make("span");
  #cure = button("Use a soft margin", "Set C to 1.", () => this.store.edit(scene => withSettings(scene, { C: 1 })));
  #banner = make("p", { className: "banner", role: "alert", hidden: true }, this.#remark, this.#cure);
  #spoken = make("p", { className: "spoken", role: "status" });
  #watcher = new ResizeObserver(() => this.#measure());
  #darkness = matchMedia("(prefers-color-scheme: dark)");
  #given = new Map(); // a class as the page gave it, by its name
  #theme; #shown; #wanted; #start; #beginning; #frame; #isReady;
  #remeasure = () => this.#measure();

  /** Kept once the first picture is drawn. */
  ready = new Promise(resolve => {
    this.#isReady = resolve;
  });

  constructor() {
    super();
    const stage = make("div", { className: "stage" }, this.#canvas, this.#banner);
    const side = make("div", { className: "side" }, this.#panel.element, this.#sharing.element);
    const whole = make("div", { className: "whole" }, this.#toolbar.element, this.#legend, stage, side, this.#status, this.#spoken);
    this.attachShadow({ mode: "open" }).append(make("style", {}, STYLE), whole);
    new Editing(this.#canvas, this);
  }

  connectedCallback() {
    this.dataset.lmSuppressShortcuts = "true"; // JupyterLab leaves its keys alone
    this.#watcher.observe(this.#canvas);
    this.#darkness.addEventListener("change", this.#remeasure);
    this.#wanted = null;
    // Its children may not have been parsed yet.
    const parsed = document.readyState === "loading" ? new Promise(resolve => addEventListener("DOMContentLoaded", resolve)) : Promise.resolve();
    this.#beginning ??= parsed.then(() => this.#begin());
    this.#beginning.then(this.#remeasure);
  }

  disconnectedCallback() {
    this.#watcher.disconnect();
    this.#darkness.removeEventListener("change", this.#remeasure);
    this.#solving.stop();
  }

  attributeChangedCallback() {
    if (this.#theme) this.#measure();
  }

  get isLocked() {
    return this.hasAttribute("locked");
  }

  get points() {
    const { points, classes } = this.store.scene;
    return points.map(({ x, y, slot }) => [x, y, this.#given.get(classes[slot]) ?? classes[slot]]);
  }

  set points(rows) {
    const scene = withRows(this.store.scene, rows), { left, right, bottom, top } = scene.bounds ?? this.viewport.bounds;
    const areInSight = scene.points.every(({ x, y }) => x >= left && x <= right && y >= bottom && y <= top);
    this.#given = new Map(rows.map(row => [String(row[2]), row[2]]));
    this.store.apply(areInSight ? scene : { ...scene, bounds: null });
  }

  get settings() {
    return settingsInUse(this.store.scene);
  }

  set settings(changes) {
    this.store.apply(withSettings(this.store.scene, changes));
  }

  /** The text of a .svmplay file. Assigning it is an edit. */
  get scene() {
    return sceneText(this.store.scene);
  }

  set scene(text) {
    this.store.apply(sceneFrom(text));
  }

  /** Starts afresh from the text of a .svmplay file. */
  begin(text) {
    this.#start = null;
    this.store.begin(sceneFrom(text));
  }

  /** Goes to this scene as one edit. `ids` are the places that its points had in the first scene. */
  perform(text, ids) {
    const scene = sceneFrom(text);
    this.store.apply({ ...scene, bounds: this.store.first.bounds, points: scene.points.map((point, at) => ({ ...point, id: ids[at] })) });
  }

  async decision(rows) {
    const needed = this.store.scene.settings.task === "regress" ? 1 : 2;
    if (!rows.every(row => isPlace(row?.[0]) && isPlace(row[needed - 1]))) throw new Refusal("Each row must be [x, y], with finite numbers.");
    await this.#beginning;
    const { fit, values } = await this.#solving.valuesAt(rows);
    if (!values) throw new Refusal(`There is no model. ${remarkOn(this.store.scene, fit)}`);
    return rows.map((_, at) => (values.length === 1 ? values[0][at] : values.map(own => own[at])));
  }

  /** A lesson's facts about the present scene, once it is solved. */
  async facts() {
    await this.#beginning;
    const { first } = this.store, rows = first.points.map(({ x, y }) => [x, y]), { fit, values } = await this.#solving.valuesAt(rows);
    const { scene } = this.store;
    if (isSameProblem(scene, first)) this.#start ??= { scene: first, fit, values };
    const start = this.#start ?? { scene: first, fit: {} }, isAlike = values && start.values?.length === values.length && String(start.fit.slots) === String(fit.slots);
    const change = isAlike ? Number(highest(values.flatMap((own, at) => Array.from(own, (f, row) => Math.abs(f - start.values[at][row])))).toFixed(12)) : null;
    return factsOf(scene, fit, start, change, this.offered.withHalf);
  }

  say(text, id) {
    const role = this.hasAttribute("hide-model") ? 0 : (this.#shown?.roles?.get(id) ?? 0);
    this.#spoken.textContent = text + (role & (FREE | BOUNDED) ? ", support vector" : "") + (role & WRONG ? `, ${LEGENDS[this.store.scene.settings.task].wrong}` : "");
  }

  async #begin() {
    const text = this.querySelector("script[type='application/json']")?.textContent;
    if (this.store.scene === EMPTY) this.store.begin(EMPTY);
    if (text) await this.#sharing.open(() => void this.begin(text));
    if (this.hasAttribute("in-address")) await this.#sharing.useAddress();
    this.#theme = themeOf(this);
  }

  #measure() {
    if (!this.#theme || !this.isConnected) return;
    this.#theme = themeOf(this.#canvas);
    this.#changed(false);
  }

  #changed(isFinal) {
    const { scene } = this.store, { clientWidth, clientHeight } = this.#canvas;
    if (this.#theme && this.isConnected) {
      this.viewport = new Viewport(clientWidth || 600, clientHeight || 400, scene.bounds, scene.equalAspect, this.#theme.em);
      const { bounds, width, height } = this.viewport, view = { bounds, width, height }, key = JSON.stringify(view);
      if (key !== this.#wanted?.key || !isSameProblem(scene, this.#wanted.scene)) this.#solving.want(scene, view);
      this.#wanted = { scene, key };
      this.#drawSoon();
    }
    if (!isFinal) return;
    this.#sharing.remember();
    this.dispatchEvent(new Event("change", { bubbles: true }));
  }

  #receive(scene, fit, field) {
    if (fit.stop === "unfinished" && fit.seconds < PATIENCE_SECONDS && this.#shown) return;
    const roles = fit.roles && new Map(scene.points.map((point, at) => [point.id, fit.roles[at]]));
    this.#shown = { scene, fit, field, roles, isNew: true };
    this.#drawSoon();
  }

  #drawSoon() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      this.#draw();
    });
  }

  #draw() {
    const { scene, selected, cursor, notice, gesture } = this.store, canvas = this.#canvas, shown = this.#shown, isHidden = this.hasAttribute("hide-model");
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(side => Math.round(side * Math.min(devicePixelRatio, 2)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const { field, roles } = isHidden || shown?.scene.settings.task !== scene.settings.task ? { field: null, roles: null } : shown;
    if (width) this.#painter.paint({ scene, viewport: this.viewport, theme: this.#theme, field, roles, selected, cursor });
    this.#toolbar.refresh(this.#theme, this.offered.only);
    this.#panel.refresh(this.offered);
    this.#toolbar.element.disabled = this.#panel.element.disabled = this.isLocked;
    this.#sharing.element.hidden = Boolean(this.offered.only);
    const isIdle = { dashes: shown?.fit.machines > 1, bounded: scene.settings.C === Infinity, wrong: scene.settings.C === Infinity };
    const entries = isHidden ? [] : Object.entries(LEGENDS[scene.settings.task]).filter(([kind]) => !isIdle[kind]);
    if (this.#legend.dataset.of !== String(entries)) this.#legend.replaceChildren(...entries.map(([className, text]) => make("span", { className }, text.replace("α", this.offered.alpha))));
    this.#legend.dataset.of = String(entries);
    const remark = notice || (shown && !isHidden ? remarkOn(shown.scene, shown.fit) : "");
    if (this.#remark.textContent !== remark) this.#remark.textContent = remark;
    this.#banner.hidden = !remark;
    this.#cure.hidden = Boolean(notice) || this.isLocked || !(shown && wantsSoftMargin(shown.fit));
    if (!shown) return;
    const parts = statusParts(shown.scene, shown.fit, isHidden);
    this.#status.replaceChildren(...parts.map(part => make("span", {}, part)));
    if (!gesture) canvas.ariaLabel = `${counted(scene.points.length, "point")}. ${parts.join(", ")}. ${this.isLocked ? "" : KEYS}`;
    if (shown.isNew) this.dispatchEvent(new Event("picture"));
    shown.isNew = false;
    this.#isReady();
  }
}

if (!customElements.get("svm-playground")) customElements.define("svm-playground", Playground);
