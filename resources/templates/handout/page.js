// Shows each step's moments as the reader answers and slides. Their words arrive escaped.

const STEPS = unpacked("steps"), MEMORY = document.getElementById("steps").dataset.key;
const PICTURES = unpack(document.getElementById("pictures").textContent);
const REACH = 28; // pixels from a point within which a tap picks it

async function unpack(base64) {
  const packed = new Blob([Uint8Array.from(atob(base64), each => each.charCodeAt(0))]);
  const pictures = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).json();
  return pictures.map(each => (each.startsWith("data:") ? each : `data:image/svg+xml,${encodeURIComponent(each)}`));
}

class Step {
  constructor(section, index) {
    Object.assign(this, STEPS[index], { section, faults: [] });
    this.isAsked = this.key !== null || this.answer !== null;
    this.isOpen = this.isAsked; // not yet answered
    this.isSkipped = this.isDone = false;
    this.stage = this.live && new LiveStage(this.part(".stage"), this.live, (facts, holds) => this.hear(facts, holds));
    this.moment = this.before;
    this.slider = this.part("input[type=range]");
    this.slider?.addEventListener("input", () => this.slide());
    this.part(".perform")?.addEventListener("click", () => this.perform());
    this.part(".skip")?.addEventListener("click", () => {
      this.isSkipped = true;
      showAll();
    });
    this.choices = [...section.querySelectorAll(".choices button")];
    for (const [at, button] of this.choices.entries()) button.addEventListener("click", () => this.choose(at));
    this.part("form")?.addEventListener("submit", event => this.check(event));
    this.picked = this.part("input[name=pick]");
    this.picked?.addEventListener("input", () => this.ring());
    if (this.picked) this.part(".figures").addEventListener("click", event => this.pick(event));
    if (this.slider) this.slider.value = this.start;
    this.part("form")?.addEventListener("input", showAll);
  }

  get isTask() {
    return this.isAsked || Boolean(this.live?.done.length);
  }

  get state() {
    return { texts: textsOf(this.part("form")), isSkipped: this.isSkipped, isDone: this.isDone };
  }

  restore({ texts, isSkipped, isDone } = {}) {
    fillIn(this.part("form"), texts);
    Object.assign(this, { isSkipped: Boolean(isSkipped), isDone: Boolean(isDone) });
    if (isDone && this.answer !== null) this.choose(this.answer);
    else if (isDone && this.key) this.give(right());
  }

  hear(facts, holds) {
    this.part(".text").innerHTML = this.stage.worded("text", facts);
    this.part(".conclusion span").innerHTML = holds ? this.stage.worded("then", facts) : "";
    this.part(".conclusion").hidden = !this.part(".conclusion span").innerHTML;
    this.isDone ||= holds && this.isTask;
    showAll();
  }

  part(selector) {
    return this.section.querySelector(selector);
  }

  get isVeiled() {
    return Boolean(this.veil) && steps[this.veil.until].isOpen && (this.isOpen || !this.isAsked);
  }

  slide() {
    const at = Number(this.slider.value), stop = this.stops[at];
    this.moment = this.isAsked && at === this.goal ? this.after : stop;
    this.show();
  }

  perform() {
    this.isOpen = false;
    this.isDone ||= this.isAsked;
    if (this.stage) this.stage.perform();
    else this.moment = this.after;
    if (this.slider) this.slider.value = this.goal;
    showAll();
  }

  choose(choice) {
    this.choices[choice].className = choice === this.answer ? "right" : "wrong";
    this.give(choice === this.answer ? right() : wrong(this.reasons[choice]));
  }

  check(event) {
    event.preventDefault();
    if (this.isOpen) this.give(mark(this.key, Object.fromEntries(new FormData(event.target))));
  }

  give({ isRight, hint, points }) {
    const verdict = this.part(".verdict");
    verdict.className = `verdict ${isRight ? "right" : "wrong"}`;
    verdict.textContent = isRight ? "✓ Right." : hint;
    this.faults = points;
    if (!isRight) return this.ring();
    for (const entry of this.section.querySelectorAll("form input")) entry.readOnly = true;
    for (const button of this.section.querySelectorAll("form button, .choices button")) button.disabled = true;
    this.perform();
  }

  get pickedNumbers() {
    return (this.picked?.value.match(/[0-9]+/g) || []).map(Number);
  }

  pick({ clientX, clientY }) {
    const box = this.part(".figures img").getBoundingClientRect();
    const gaps = this.shown.figures[0].places.map(([x, y]) =>
      Math.hypot(box.left + x * box.width - clientX, box.top + y * box.height - clientY));
    const gap = Math.min(...gaps), numbers = new Set(this.pickedNumbers), number = gaps.indexOf(gap) + 1;
    if (!this.isOpen || gap > REACH) return;
    if (!numbers.delete(number)) numbers.add(number);
    this.picked.value = [...numbers].sort((one, other) => one - other).join(", ");
    this.faults = [];
    this.ring();
    showAll();
  }

  // Around the points that are picked, and those that a hint names.
  ring() {
    for (const ring of this.section.querySelectorAll(".ring")) ring.remove();
    for (const number of this.isOpen ? new Set([...this.pickedNumbers, ...this.faults]) : []) {
      const place = this.shown.figures[0]?.places[number - 1];
      if (!place || place.some(share => share < 0 || share > 1)) continue;
      const ring = this.part(".figures .frame").appendChild(document.createElement("i"));
      ring.className = this.faults.includes(number) ? "ring wrong" : "ring";
      Object.assign(ring.style, { left: `${100 * place[0]}%`, top: `${100 * place[1]}%` });
    }
  }

  show() {
    const moment = this.isVeiled ? this.veil.moment : this.moment;
    this.section.classList.toggle("open", this.isOpen);
    this.section.classList.toggle("veiled", this.isVeiled);
    this.section.classList.toggle("done", this.isDone);
    if (moment === this.shown) return;
    this.shown = moment;
    // An answer's conclusion stays while the slider moves on, and then says what it speaks of.
    const isLeft = this.isAsked && !this.isOpen && moment !== this.after;
    this.part(".text").innerHTML = moment.text;
    this.part(".ask span").innerHTML = moment.ask;
    for (const [at, button] of this.choices.entries()) button.innerHTML = moment.choices[at];
    this.part(".conclusion span").innerHTML = isLeft ? this.after.conclusion : moment.conclusion;
    this.part(".conclusion b").textContent = isLeft ? this.after.label : "";
    this.part(".conclusion").hidden = !this.part(".conclusion span").innerHTML;
    this.part(".caption").textContent = moment.caption;
    if (this.slider) {
      this.part("output").textContent = moment.label;
      this.slider.setAttribute("aria-valuetext", moment.label);
    }
    this.showFigures(moment.figures);
    this.ring();
  }

  showFigures(figures) {
    const row = this.part(".figures");
    while (row.children.length > figures.length) row.lastElementChild.remove();
    while (row.children.length < figures.length) row.append(document.getElementById("figure").content.cloneNode(true));
    figures.forEach(({ picture, size: [width, height], title }, at) => {
      row.children[at].style.setProperty("--width", width);
      const image = Object.assign(row.children[at].querySelector("img"), { width, height, alt: title });
      PICTURES.then(addresses => Object.assign(image, { src: addresses[picture] }));
    });
  }
}

// A step often gives the answer to the one before, so it waits until that is answered or skipped.
function showAll() {
  let isHeldBack = false;
  for (const step of steps) {
    step.show();
    const holdsBack = step.isOpen && !step.isSkipped && Boolean(step.part(".skip"));
    step.section.classList.toggle("later", isHeldBack);
    step.section.classList.toggle("holding", holdsBack);
    isHeldBack ||= holdsBack;
  }
  const tasks = steps.filter(step => step.isTask), done = tasks.filter(step => step.isDone).length;
  Object.assign(document.querySelector("progress"), { max: tasks.length || 1, value: done });
  document.querySelector(".progress").hidden = !tasks.length;
  document.querySelector(".progress span").textContent = done < tasks.length ? `${done} of ${tasks.length} done` : "Finished";
  document.querySelector(".finished").hidden = !done || done < tasks.length;
  keep(MEMORY, steps.map(step => step.state));
}

function startAgain() {
  if (!confirm("Remove all your answers?")) return;
  steps.length = 0;
  keep(MEMORY, []);
  location.reload();
}

const steps = [...document.querySelectorAll("section.step")].map((section, index) => new Step(section, index));
const kept = recall(MEMORY);
document.body.classList.add("live");
document.querySelector(".again").addEventListener("click", startAgain);
for (const [index, step] of steps.entries()) step.restore(kept[index]);
showAll();
