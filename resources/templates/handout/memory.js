// Keeps a page's answers in the browser, over a reload. Where the browser refuses, the page works without.

function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`svmplayground:${key}`)) ?? {};
  } catch {
    return {};
  }
}

function keep(key, state) {
  try {
    localStorage.setItem(`svmplayground:${key}`, JSON.stringify(state));
  } catch {
    document.querySelector(".forgetful").hidden = false;
  }
}

const unpacked = id => JSON.parse(atob(document.getElementById(id).textContent));
const textsOf = form => (form ? Object.fromEntries(new FormData(form)) : {});

function fillIn(form, texts) {
  for (const entry of form?.querySelectorAll("input") ?? []) entry.value = String(texts?.[entry.name] ?? "");
}
