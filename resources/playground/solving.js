// Keeps the solver's thread at work on the newest scene, and hands on only what belongs to it.
import { WORKER_SOURCE } from "./given.js";

const REST_MILLISECONDS = 120;

export class Solving {
  /** `deliver` gets a scene with its fit and field. In a drag that scene can be one edit behind. */
  constructor(deliver) {
    this.deliver = deliver;
    this.worker = null;
    this.scene = this.sent = this.view = this.asked = null;
    this.isDue = this.isFine = false;
    this.questions = [];
    this.rest = undefined;
  }

  /** `view` has the bounds and the size of the picture. */
  want(scene, view) {
    Object.assign(this, { scene, view, isDue: true, isFine: false });
    clearTimeout(this.rest);
    this.rest = setTimeout(() => {
      this.isDue = this.isFine = true;
      this.next();
    }, REST_MILLISECONDS);
    this.next();
  }

  /** Resolves to the newest scene's fit, and to each machine's f at these rows if it has a model. */
  valuesAt(rows) {
    return new Promise(resolve => {
      this.questions.push({ rows, resolve });
      this.next();
    });
  }

  stop() {
    this.worker?.terminate();
    clearTimeout(this.rest);
    this.worker = this.sent = this.asked = null;
  }

  next() {
    if (this.asked || !this.scene || !(this.isDue || this.questions.length)) return;
    if (!this.worker) {
      this.worker = new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })));
      this.worker.onmessage = ({ data }) => this.receive(data);
      this.worker.onerror = () => this.receive({ fit: { stop: "failed" }, field: null, values: null });
    }
    const { scene, isDue } = this, [question] = this.questions;
    this.asked = { scene, question, isDue };
    this.worker.postMessage({
      scene: isSameProblem(scene, this.sent) ? null : scene,
      view: isDue && { ...this.view, isFine: this.isFine },
      rows: question?.rows,
    });
    this.sent = scene;
    this.isDue = false;
  }

  receive({ fit, field, values }) {
    const { scene, question, isDue } = this.asked, isFinished = fit.stop !== "unfinished";
    this.asked = null;
    this.isDue ||= isDue && !isFinished;
    if (question && isFinished && isSameProblem(scene, this.scene)) this.questions.shift().resolve({ fit, values });
    this.next();
    if (isDue) this.deliver(scene, fit, field);
  }
}

export const isSameProblem = (one, other) => ["points", "settings", "classes", "shift", "spread"].every(part => one[part] === other?.[part]);
