// The scene, its history, and what the reader has in hand.
import { EMPTY, fittedBounds, Refusal } from "./scene.js";

const MOST_UNDONE = 200;

export class Store {
  /** `changed(isFinal)` hears of every change; `isFinal` is true once an edit has ended. */
  constructor(changed) {
    this.changed = changed;
    this.tool = "points";
    this.slot = 0;
    this.notice = "";
    this.selected = this.cursor = this.gesture = null;
    this.scene = this.first = EMPTY;
    this.past = [];
    this.future = [];
    this.lastId = 1e6; // above those of any scene that is opened
  }

  /** Reset comes back to this scene. Its view is fixed, so that no edit moves it. */
  begin(scene) {
    this.first = framed(scene);
    this.past = [];
    this.future = [];
    this.take(this.first, false);
  }

  /** The changes of one `gesture`, such as a drag, are undone together. A Refusal becomes a notice. */
  edit(change, gesture = null) {
    try {
      this.apply(change(this.scene), gesture);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.show({ notice: error.message });
    }
  }

  apply(scene, gesture = null) {
    if (!gesture || gesture !== this.gesture) this.past = [...this.past.slice(-MOST_UNDONE), this.scene];
    this.future = [];
    this.gesture = gesture;
    this.take(framed(scene), !gesture);
  }

  endGesture() {
    if (!this.gesture) return;
    this.gesture = null;
    this.changed(true);
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.scene);
    this.gesture = null;
    this.take(from.pop(), true);
  }

  show(changes) {
    Object.assign(this, changes);
    this.changed(false);
  }

  take(scene, isFinal) {
    Object.assign(this, { scene, notice: "", slot: Math.min(this.slot, scene.classes.length - 1) });
    this.changed(isFinal);
  }

  get point() {
    return this.scene.points.find(own => own.id === this.selected);
  }
}

const framed = scene => (scene.bounds ? scene : { ...scene, bounds: fittedBounds(scene) });
