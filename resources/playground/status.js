// What is said of a fit: the status line, why there is no solution, and a lesson's facts.
import { counted, duration, number, percent, whole } from "./phrases.js";
import { coef0Of, epsilonOf, sortedSlots } from "./problem.js";
import { BOUNDED, FREE, WRONG } from "./roles.js";
import { deviation, mean } from "./statistics.js";

// For each ending: the status line, a sentence, and a lesson's `ending`.
const ENDINGS = {
  contradiction: ["Not separable", "No hard margin exists: the same point is in two classes.", "not_separable"],
  not_separable: ["Not separable", "No hard margin was found: with this kernel the classes overlap, or all but touch.", "not_separable"],
  too_thin: ["Not converged", "No hard margin was found: any gap between the classes is too thin to resolve.", "precision"],
  unbounded: ["Not converged", "This kernel is indefinite here, so a hard margin has no solution.", "unbounded"],
  precision: ["Not converged", "C times the kernel's values is too large to resolve. Lower C or γ.", "precision"],
  overflow: ["Not converged", "The kernel's values are too large. Lower γ or the degree.", "overflow"],
  failed: ["No solver", "This browser cannot run the solver. It needs WebAssembly with SIMD, as browsers since 2023 have.", "unfinished"],
};

const having = (fit, role) => fit.roles.filter(own => own & role).length;

function estimates(scene, fit) {
  const errors = scene.points.map((point, at) => point.y - fit.f[at]), usual = deviation(scene.points.map(point => point.y));
  const square = mean(errors.map(error => error * error));
  return { r2: usual ? 1 - square / usual ** 2 : null, rmse: Math.sqrt(square), mae: mean(errors.map(Math.abs)) };
}

export function statusParts(scene, fit, hidesModel) {
  const { task } = scene.settings, count = scene.points.length;
  if (fit.stop === "waiting") return [task === "classify" ? "Waiting for two classes" : "Waiting for points"];
  if (fit.stop === "unfinished") return ["Solving…", `${fit.seconds.toFixed(1)} s`];
  if (hidesModel) return ["The answer is hidden"];
  if (fit.stop !== "converged") return [ENDINGS[fit.stop][0]];
  const wrong = having(fit, WRONG), support = counted(having(fit, FREE | BOUNDED), "support vector");
  const parts = [`Converged in ${duration(fit.seconds)}`, fit.machines > 1 ? `${support} in ${fit.machines} machines` : support];
  if (fit.margin) parts.push(`margin width ${number(fit.margin)}`);
  if (task === "classify") return [...parts, `training accuracy ${percent(count - wrong, count)} (${whole(count - wrong)} of ${whole(count)})`];
  if (task === "outliers") return [...parts, `${counted(wrong, "outlier")} among ${counted(count, "point")}`];
  const { r2, rmse, mae } = estimates(scene, fit);
  return [...parts, `training R² ${r2 === null ? "–" : r2.toFixed(3).replace("-", "−")}, RMSE ${number(rmse)}, MAE ${number(mae)}`];
}

/** The sentence over the picture, if one is due. */
export function remarkOn(scene, fit) {
  if (fit.stop === "waiting") return scene.points.length ? "Now choose another class, and add a point of it." : "Click or tap to add a point.";
  if (fit.violation > scene.settings.tol) return `The numbers are so large that this is right only to about ${number(fit.violation, 1)}.`;
  return ENDINGS[fit.stop]?.[1] ?? "";
}

export const wantsSoftMargin = fit => ["contradiction", "not_separable", "too_thin", "unbounded"].includes(fit.stop);

/** As in lessons/facts.py, whose PAGE_FACTS names them. `start` has the first scene and its fit. */
export function factsOf(scene, fit, start, boundaryChange, withHalf) {
  const { settings, points } = scene, now = new Map(points.map(point => [point.id, point]));
  const fates = start.scene.points.map(({ id, x, y, slot }) => {
    const own = now.get(id);
    return !own ? "deleted" : own.x !== x || own.y !== y || own.slot !== slot ? "moved" : "";
  });
  const deleted = fates.filter(fate => fate === "deleted").length, ending = ENDINGS[fit.stop]?.[2] ?? (fit.stop === "converged" ? fit.stop : null);
  const facts = {
    ...settings, C: settings.C * (withHalf ? 1 : 2), coef0: coef0Of(settings), sigma: (2 * settings.gamma) ** -0.5, with_half: withHalf,
    epsilon: settings.task === "regress" ? epsilonOf(scene) : null,
    points: points.length, classes: settings.task === "classify" ? sortedSlots(scene).length : 0,
    points_added: points.length - fates.length + deleted, points_deleted: deleted, points_moved: fates.filter(fate => fate === "moved").length,
    support_changed: start.fit.roles ? fates.filter((fate, at) => fate && start.fit.roles[at] & (FREE | BOUNDED)).length : null,
    ending, status: ending && (["converged", "not_separable"].includes(ending) ? ending : "not_converged"),
  };
  if (fit.stop !== "converged") return facts;
  const ofTask = {
    classify: () => ({ errors: having(fit, WRONG) }),
    outliers: () => ({ outliers: having(fit, WRONG), nu_n: settings.nu * points.length }),
    regress: () => estimates(scene, fit),
  };
  return {
    ...facts, outliers: 0, ...ofTask[settings.task](), boundary_change: boundaryChange, machines: fit.machines,
    support_vectors: having(fit, FREE | BOUNDED), free_vectors: having(fit, FREE), bounded_vectors: having(fit, FREE | BOUNDED) - having(fit, FREE),
    margin: fit.margin, norm_w: fit.margin && 2 / fit.margin, w: fit.w, b: fit.b === null ? null : Number(fit.b.toFixed(10)),
  };
}
