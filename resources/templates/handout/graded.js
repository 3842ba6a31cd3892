// The graded page: it shows a student's variant, keeps the answers, and saves them as a file. It marks nothing.

const { head, questions } = unpacked("given");
const sections = [...document.querySelectorAll("section.step")], idEntry = document.querySelector("[name=student]");
const memory = { student: "", answers: {}, ...recall(head.lesson) }; // the answers of each id that was typed
const exact = value => String(Number(value.toPrecision(12))).replace("-", "−");

function answerIn(section) {
  const question = questions[section.dataset.number], form = section.querySelector("form");
  return question ? { texts: textsOf(form), with_half: question.withHalf } : { choice: Number(textsOf(form).choice) || null };
}

const answers = () => Object.fromEntries(sections.map(section => [section.dataset.number, answerIn(section)]));

// Whether a typed answer can be read, not whether it is right.
function faultIn(question, texts) {
  if ("pick" in texts) return /[^0-9\s,;{}()[\]]/.test(texts.pick) ? "Write only the points' numbers, with commas between them." : "";
  try {
    for (const [name, label] of Object.entries(question.labels)) {
      const entries = { w: question.columns, alpha: question.points }[name] ?? [1];
      if (texts[name].trim()) readNumbers(texts[name], label, entries.map((_, at) => at + 1));
    }
  } catch (error) {
    if (error instanceof Unreadable) return error.message;
    throw error;
  }
  return "";
}

// Returns the numbers of the steps whose answer is missing or cannot be read.
function showProgress() {
  const open = sections.filter(section => {
    const { choice, texts } = answerIn(section), fault = texts ? faultIn(questions[section.dataset.number], texts) : "";
    section.querySelector(".verdict").textContent = section.contains(document.activeElement) ? "" : fault;
    return texts ? fault || !Object.values(texts).every(text => text.trim()) : !choice;
  });
  const done = sections.length - open.length;
  document.querySelector("progress").value = done;
  document.querySelector(".progress span").textContent = done < sections.length ? `${done} of ${sections.length} answered` : "All answered. Now save your file.";
  return open.map(section => section.dataset.number);
}

function showVariant(section, question) {
  const variant = variantOf(memory.student, question), table = section.querySelector("table");
  const titles = ["Point", ...question.columns, "y", ...(variant.weights ? ["weight"] : [])];
  const rows = variant.points.map((place, at) => [at + 1, ...place.map(exact), variant.sign[at] > 0 ? "+1 ■" : "−1 ●", ...(variant.weights ? [variant.weights[at]] : [])]);
  table.replaceChildren();
  for (const cells of [titles, ...rows]) {
    table.insertRow().append(...cells.map(textContent => Object.assign(document.createElement(cells === titles ? "th" : "td"), { textContent })));
  }
  section.querySelector(".paper").innerHTML = question.columns.length === 2 ? graphPaper(variant) : "";
  section.querySelector("[name=f]")?.previousElementSibling.replaceChildren(`f(${variant.at.map(exact).join(", ")}) =`);
}

function begin() {
  const kept = Object.hasOwn(memory.answers, plainId(memory.student)) ? memory.answers[plainId(memory.student)] : {};
  document.body.classList.toggle("begun", Boolean(plainId(memory.student)));
  for (const section of sections) {
    const { number } = section.dataset, form = section.querySelector("form");
    if (questions[number]) {
      showVariant(section, questions[number]);
      fillIn(form, kept[number]?.texts);
    } else {
      for (const choice of form.querySelectorAll("input")) choice.checked = Number(choice.value) === kept[number]?.choice;
    }
  }
  showProgress();
}

function save() {
  const text = JSON.stringify({ ...head, student: memory.student.trim(), saved: new Date().toISOString(), answers: answers() }, null, 1);
  const download = `${`${head.title} ${memory.student}`.match(/[\p{L}\p{N}]+/gu)?.join("_").slice(-100) ?? "answers"}.json`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([text], { type: "application/json" })), download }).click();
  const open = showProgress(), advice = `These answers are missing or cannot be read: ${open.join(", ")}. Correct them, and save again.`;
  document.querySelector(".saved").className = `saved ${open.length ? "wrong" : "right"}`;
  document.querySelector(".saved").textContent = `Saved as ${download}. ${open.length ? advice : "Give this file to your teacher."}`;
}

idEntry.value = memory.student;
idEntry.addEventListener("input", () => {
  memory.student = idEntry.value;
  keep(head.lesson, memory);
  begin();
});
document.querySelector("main").addEventListener("input", () => {
  memory.answers = { ...memory.answers, [plainId(memory.student)]: answers() };
  document.querySelector(".saved").textContent = "";
  keep(head.lesson, memory);
  showProgress();
});
document.querySelector("main").addEventListener("focusout", showProgress);
document.querySelector(".save").addEventListener("click", save);
addEventListener("submit", event => event.preventDefault());
begin();
