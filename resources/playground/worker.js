// The solver's thread. It answers every message soon, finished or not, so that a newer scene never waits.
import { Engine } from "./engine.js";
import { fieldOf } from "./field.js";
import { ENGINE_BASE64 } from "./given.js";
import { fromBase64, through } from "./packing.js";
import { Trainer } from "./trainer.js";

const MILLISECONDS_AT_ONCE = 30;

const loading = through(fromBase64(ENGINE_BASE64), new DecompressionStream("gzip"))
  .then(bytes => WebAssembly.compile(bytes))
  .then(module => new Trainer(new Engine(module)));
let solve = null, fit = null, spent = 0;

function answer(trainer, { scene, view, rows }) {
  const start = performance.now();
  if (scene) [solve, fit, spent] = [trainer.train(scene), null, 0];
  while (!fit && performance.now() < start + MILLISECONDS_AT_ONCE) fit = solve.next().value;
  spent += performance.now() - start;
  if (!fit) return { fit: { stop: "unfinished", seconds: spent / 1000 } };
  fit.seconds ??= spent / 1000;
  const { model } = trainer;
  return {
    fit,
    field: model && view && fieldOf(model, fit, view.bounds, view.width, view.height, view.isFine),
    values: model && rows && model.values(rows.flatMap(([x, y]) => model.problem.encoded(x, y))),
  };
}

addEventListener("message", async ({ data }) => {
  try {
    postMessage(answer(await loading, data));
  } catch (error) {
    postMessage({ fit: { stop: "failed" }, error: String(error) });
  }
});
