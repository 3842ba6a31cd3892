// A step that is done on a live <svm-playground>. It checks the step's conditions as lessons/progress.py does.

const COMPARISONS = {
  "<=": (one, other) => one <= other, ">=": (one, other) => one >= other, "<": (one, other) => one < other,
  ">": (one, other) => one > other, "==": (one, other) => one === other, "!=": (one, other) => one !== other,
};

class LiveStage {
  // `hear(facts, holds)` is told of each solved change. `holds` is whether the step's conclusion is true of it.
  constructor(holder, live, hear) {
    Object.assign(this, { holder, live, hear, wasPerformed: false, playground: null });
    // Each playground has a thread, so one is made only when the reader comes near it.
    new IntersectionObserver(([entry]) => entry.isIntersecting && this.start(), { rootMargin: "600px" }).observe(holder);
  }

  start() {
    if (this.playground) return;
    const playground = document.createElement("svm-playground");
    this.playground = playground;
    playground.setAttribute("theme", "light");
    playground.toggleAttribute("hide-model", this.live.hidesModel);
    playground.toggleAttribute("locked", this.live.isAsked);
    playground.offered = this.live.offered;
    playground.begin(this.live.scene);
    playground.addEventListener("change", () => this.watch());
    this.holder.append(playground);
    // The first facts are those that later ones are compared with.
    this.begun = playground.facts();
    this.begun.then(() => (this.wasPerformed ? this.perform() : this.watch()));
  }

  async perform() {
    this.wasPerformed = true;
    if (!this.playground) return;
    await this.begun;
    this.playground.removeAttribute("hide-model");
    this.playground.removeAttribute("locked");
    this.playground.perform(this.live.performed, this.live.ids);
  }

  async watch() {
    const facts = await this.playground.facts(), { done, settings } = this.live;
    const meets = ([name, comparison, value, isWord]) =>
      facts[name] != null && (isWord ? COMPARISONS[comparison](facts[name], value) : COMPARISONS[comparison](Number(facts[name]), Number(value)));
    const isAnswered = this.wasPerformed || (done.length > 0 && !this.live.isAsked);
    this.hear(facts, isAnswered && (done.length ? done : settings).every(meets));
  }

  // A sentence with a value that is missing is left out.
  worded(key, facts) {
    const { spelt: spell } = customElements.get("svm-playground");
    const shown = part => (part.fact ? new Option(spell(facts[part.fact])).innerHTML : part.html);
    return this.live[key].filter(parts => parts.every(part => !part.fact || facts[part.fact] != null)).flat().map(shown).join("");
  }
}
