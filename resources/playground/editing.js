// The mouse, touch and the keyboard on the canvas.
import { number } from "./phrases.js";
import { MOST_CLASSES, withChanged, withClass, without, withPoint } from "./scene.js";

export const KEYS =
  "Arrow keys move the cross, and Enter adds a point there. N and P choose the next or the previous point. " +
  "Then the arrow keys move it, Delete removes it, and a digit gives it that class. Escape lets it go.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Editing {
  /** `host` has the store, the viewport, `isLocked`, and `say` for a screen reader. */
  constructor(canvas, host) {
    this.canvas = canvas;
    this.host = host;
    this.store = host.store;
    this.drag = null;
    const unlessLocked = act => event => host.isLocked || act.call(this, event);
    canvas.addEventListener("pointerdown", unlessLocked(this.press));
    canvas.addEventListener("pointermove", unlessLocked(this.move));
    canvas.addEventListener("pointerup", event => this.release(event));
    canvas.addEventListener("pointercancel", () => this.release(null));
    canvas.addEventListener("keydown", unlessLocked(this.key));
    canvas.addEventListener("keyup", () => this.drag || this.store.endGesture());
    canvas.addEventListener("blur", () => this.store.show({ cursor: null, selected: null }));
    canvas.addEventListener("contextmenu", event => event.preventDefault());
    // A finger on a point drags it, and anywhere else it scrolls the page.
    canvas.addEventListener("touchstart", event => this.drag?.id === undefined || event.preventDefault(), { passive: false });
  }

  pixel({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect(), zoom = this.canvas.clientWidth / box.width; // a slide may be scaled
    return [(clientX - box.left) * zoom, (clientY - box.top) * zoom];
  }

  pointAt(event) {
    const { viewport } = this.host, [across, down] = this.pixel(event);
    let nearest = null, gap = (event.pointerType === "touch" ? 1.7 : 0.9) * viewport.em;
    for (const point of this.store.scene.points) {
      const own = Math.hypot(viewport.across(point.x) - across, viewport.down(point.y) - down);
      if (own <= gap) [nearest, gap] = [point, own];
    }
    return nearest;
  }

  add(place, gesture = null) {
    const point = { id: ++this.store.lastId, ...place, slot: this.store.slot };
    this.store.edit(scene => withPoint(scene, point), gesture);
    return point;
  }

  press(event) {
    const { store, host: { viewport } } = this, pixel = this.pixel(event), point = this.pointAt(event);
    if (this.drag || event.button === 1 || !viewport.holds(...pixel)) return;
    const tool = event.button === 2 ? "erase" : store.tool;
    this.drag = { tool, pointer: event.pointerId, id: point?.id, grip: [0, 0] };
    store.show({ cursor: null, selected: null });
    if (tool !== "points") this.brush(point);
    else if (point) this.drag.grip = [viewport.across(point.x) - pixel[0], viewport.down(point.y) - pixel[1]];
    else if (event.pointerType !== "touch") this.drag.id = this.add(viewport.place(...pixel), this.drag).id;
    this.canvas.setPointerCapture(event.pointerId);
  }

  brush(point) {
    const { store, drag } = this;
    if (point && drag.tool === "erase") store.edit(scene => without(scene, point.id), drag);
    else if (point && point.slot !== store.slot) store.edit(scene => withChanged(scene, point.id, { slot: store.slot }), drag);
  }

  move(event) {
    const { drag } = this, [across, down] = this.pixel(event);
    if (!drag) this.canvas.style.cursor = !this.pointAt(event) ? "" : this.store.tool === "points" ? "grab" : "pointer";
    else if (drag.pointer !== event.pointerId) return;
    else if (drag.tool !== "points") this.brush(this.pointAt(event));
    else if (drag.id !== undefined) {
      this.store.edit(scene => withChanged(scene, drag.id, this.host.viewport.place(across + drag.grip[0], down + drag.grip[1])), drag);
    }
  }

  release(event) {
    const { drag } = this;
    if (!drag || (event && event.pointerId !== drag.pointer)) return;
    this.drag = null;
    if (event && drag.tool === "points" && drag.id === undefined) this.add(this.host.viewport.place(...this.pixel(event)));
    this.store.endGesture();
  }

  key(event) {
    const { store, host: { viewport } } = this, { point, scene } = store, key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const middle = viewport.place(viewport.left + viewport.width / 2, viewport.top + viewport.height / 2), here = point ?? store.cursor ?? middle;
    if (event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      store[key === "y" || event.shiftKey ? "redo" : "undo"]();
    } else if (key in ARROWS) {
      const [right, down] = ARROWS[key].map(own => own * (event.shiftKey ? 2 : 12));
      const moved = viewport.place(viewport.across(here.x) + right, viewport.down(here.y) + down), place = { x: right ? moved.x : here.x, y: down ? moved.y : here.y };
      if (point) store.edit(now => withChanged(now, point.id, place), ARROWS);
      else store.show({ cursor: place });
    } else if (key === "Enter" || key === " ") {
      store.show({ cursor: { x: here.x, y: here.y }, selected: null });
      if (!point) this.add(store.cursor);
    } else if ((key === "n" || key === "p") && scene.points.length) {
      const at = point ? scene.points.indexOf(point) + (key === "n" ? 1 : -1) : key === "n" ? 0 : -1;
      store.show({ selected: scene.points.at(at % scene.points.length).id, cursor: null });
    } else if ((key === "Delete" || key === "Backspace") && point) {
      store.edit(now => without(now, point.id));
    } else if (/^\d$/.test(key) && scene.settings.task === "classify") {
      const slot = Math.min((Number(key) + MOST_CLASSES - 1) % MOST_CLASSES, scene.classes.length);
      if (point || slot === scene.classes.length) store.edit(now => withChanged(withClass(now, slot), point?.id, { slot }));
      store.show({ slot });
    } else if (key === "Escape" && point) {
      store.show({ selected: null, cursor: { x: here.x, y: here.y } });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation(); // a slide show has these keys too
    this.describe();
  }

  describe() {
    const { point, cursor, scene } = this.store, here = point ?? cursor;
    const name = point && scene.settings.task === "classify" ? `, class ${scene.classes[point.slot]},` : "";
    const what = point ? `Point ${scene.points.indexOf(point) + 1} of ${scene.points.length}${name}` : "Cross";
    if (here) this.host.say(`${what} at ${number(here.x)}, ${number(here.y)}`, point?.id);
  }
}
