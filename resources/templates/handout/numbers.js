// Reads and spells numbers as svm/insight/answers.py and conditions.py do. Typed text is parsed, never run.

class Unreadable extends Error {}

const HOW = "Write numbers such as -2, 0.25, 1/3 or sqrt(2)/2.";
const ROUNDING = 0.7; // of the last digit: over a half, so that 0.66 may stand for 2/3
const SPELLINGS = {
  "½": "(1/2)", "⅓": "(1/3)", "⅔": "(2/3)", "¼": "(1/4)", "¾": "(3/4)", "⅛": "(1/8)",
  "×": "*", "·": "*", "⋅": "*", "π": "pi", "²": "^2", "³": "^3",
};
const FUNCTIONS = new Map([["sqrt", Math.sqrt], ["exp", Math.exp], ["log", Math.log]]);
const NAMED = /^\s*([0-9]{1,9})\s*[:=]/;

const sum = values => values.reduce((total, value) => total + value, 0);
const dot = (one, other) => sum(one.map((value, at) => value * other[at]));
const largest = values => Math.max(...values.map(Math.abs));
const clip = (value, low, high) => Math.min(Math.max(value, low), high);
const where = (values, test) => values.flatMap((value, at) => (test(value, at) ? [at] : []));

function spelt(value, digits = 4) {
  const rounded = Number(value.toPrecision(digits)), size = Math.abs(rounded);
  let text = size && (size < 1e-4 || size >= 10 ** digits) ? rounded.toExponential() : String(rounded);
  if (size > 1e-3 && size < 1e3 && Math.abs(rounded - value) > 1e-7 * size) {
    for (let below = 36; below > 0; below--) {
      const above = Math.round(value * below);
      if (Math.abs(above / below - value) <= 1e-8 * size) text = `${above}/${below}`;
    }
  }
  return text.replaceAll("-", "−");
}

function speltVector(values) {
  const noise = 1e-9 * largest(values);
  const shown = values.slice(0, 8).map(value => spelt(Math.abs(value) > noise ? value : 0));
  return `(${shown.join(", ")}${values.length > 8 ? ", …" : ""})`;
}

// One number for each label: all in order, or some as “3: 1/2” and the others 0.
function readNumbers(text, name, labels) {
  const entries = entriesOf(text, labels.length), byName = NAMED.test(entries[0]) && labels.length > 1;
  if (!byName && entries.length !== labels.length) {
    const wanted = labels.length === 1 ? "one number" : `${labels.length} numbers with commas between`;
    const mark = entries.length > labels.length ? " The decimal mark is a point." : "";
    throw new Unreadable(`${name} needs ${wanted}, and has ${entries.length}.${mark}`);
  }
  const given = { values: labels.map(() => 0), leeway: labels.map(() => 0) }, seen = new Set();
  entries.forEach((entry, place) => {
    if (byName) {
      const named = NAMED.exec(entry);
      if (!named) throw new Unreadable(`In ${name}, number every entry, as in 3: 1/2, or none.`);
      place = labels.indexOf(Number(named[1]));
      if (place < 0 || seen.has(place)) {
        throw new Unreadable(`In ${name}, number ${named[1]} ${place < 0 ? "is not in this problem" : "comes twice"}.`);
      }
      seen.add(place);
      entry = entry.slice(named[0].length);
    }
    const within = labels.length === 1 ? name : `${name}, entry ${labels[place]}`;
    [given.values[place], given.leeway[place]] = readNumber(entry, reason => {
      throw new Unreadable(`In ${within}: ${reason}`);
    });
  });
  return given;
}

// Between commas or semicolons, or else between spaces; perhaps all in brackets.
function entriesOf(text, wanted) {
  let depth = 0;
  text = text.trim().replace(/[\s,;ᵀ]+$/, "");
  const depths = text.split("").map(each => {
    depth += Number("([{".includes(each)) - Number(")]}".includes(each));
    return depth;
  });
  if (depths.length > 1 && !depths.pop() && depths.every(each => each > 0)) text = text.slice(1, -1);
  const entries = text.split(/[,;]/), words = text.match(/\S+/g) || [];
  return entries.length === 1 && words.length === wanted && !NAMED.test(text) ? words : entries;
}

// Its value, and how far from that the number that was meant may lie.
function readNumber(typed, refuse) {
  const text = [...typed].map(each => SPELLINGS[each] ?? each).join("").trim().toLowerCase()
    .replace(/[−–—‐‑﹣－]/g, "-").replace(/[÷⁄∕]/g, "/").replaceAll("**", "^")
    .replace(/^([-+]?)([0-9]+)[ (]+([0-9]+\/[0-9]+)\)?$/, "$1($2+$3)")
    .replace(/(?:√|sqrt)\s*([0-9.]+)/g, "sqrt($1)").replaceAll("√", "sqrt").replace(/([0-9)])\s*sqrt/g, "$1*sqrt");
  const value = evaluate(text, refuse);
  if (!(Math.abs(value) <= 1e100)) refuse(`${text.slice(0, 30)} ${Number.isFinite(value) ? "is too large" : "has no value"}.`);
  // 0.33 and 7.3 may be rounded. 0.5, 2.0 and fractions are meant as they stand.
  const [, whole, decimals, power] = /^[-+]?([0-9]*)\.([0-9]+)(?:[eE]([-+]?[0-9]{1,3}))?$/.exec(text) || [];
  const isExact = !decimals || !value || (decimals.length === 1 && !(Number(whole) && decimals !== "0"));
  return [value, isExact ? 0 : ROUNDING * 10 ** (Number(power || 0) - decimals.length)];
}

function evaluate(text, refuse) {
  const tokens = text.match(/(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[A-Za-z_]\w*|\S/g) || [];
  const giveUp = () => refuse(`${text ? `“${text.slice(0, 30)}” is no number` : "a number is missing"}. ${HOW}`);
  const take = (...wanted) => wanted.includes(tokens[0]) && tokens.shift();
  function terms() {
    let value = factors();
    for (let sign = take("+", "-"); sign; sign = take("+", "-")) value += sign === "+" ? factors() : -factors();
    return value;
  }
  function factors() {
    let value = signed();
    for (let sign = take("*", "/"); sign; sign = take("*", "/")) value = sign === "*" ? value * signed() : value / signed();
    return value;
  }
  function signed() {
    const sign = take("+", "-");
    if (sign) return sign === "+" ? signed() : -signed();
    const base = atom();
    return take("^") ? base ** signed() : base;
  }
  function atom() {
    if (take("pi")) return Math.PI;
    if (/^\.?[0-9]/.test(tokens[0] ?? "")) return Number(tokens.shift());
    const apply = FUNCTIONS.get(take(...FUNCTIONS.keys())) ?? (value => value);
    const inner = take("(") ? terms() : giveUp();
    return take(")") ? apply(inner) : giveUp();
  }
  const value = text.length > 500 ? giveUp() : terms();
  return tokens.length ? giveUp() : value;
}
