// Numbers as the window writes them.

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** So many significant digits, with a true minus sign. Whole digits are never rounded away. */
export function number(value, digits = 3) {
  if (value === null || Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const rounded = Number(value.toPrecision(digits)), size = Math.abs(rounded);
  let text = size >= 10 ** digits ? value.toFixed(0) : String(rounded);
  if (size && !(size >= 1e-4 && size < 10 ** Math.max(6, digits))) {
    const [mantissa, power] = value.toExponential(digits - 1).split("e");
    text = `${Number(mantissa)}×10${[...String(Number(power))].map(each => RAISED[each] ?? "⁻").join("")}`;
  }
  return text.replace("-", "−");
}

export function vector(values) {
  const noise = 1e-12 * Math.max(...values.map(Math.abs));
  return `(${values.map(value => number(Math.abs(value) <= noise ? 0 : value)).join(", ")})`;
}

export const whole = count => count.toLocaleString("en");
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (right, all) => (right >= all ? "100%" : `${Math.min((100 * right) / all, 99.9).toFixed(1)}%`);
export const duration = seconds => (seconds < 1e-3 ? "under 1 ms" : seconds < 1 ? `${number(1000 * seconds, 2)} ms` : `${number(seconds, 2)} s`);

/** A lesson's fact. */
export const spelt = value => (Array.isArray(value) ? vector(value) : typeof value === "number" ? number(value) : String(value));
