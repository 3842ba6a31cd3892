// The playground in a notebook. It solves in the browser, and tells Python when an edit ends.

export function render({ model, el }) {
  const playground = /** @type {import("./element.js").Playground} */ (document.createElement("svm-playground"));
  const isDark = /dark/i.test(`${document.body.dataset.jpThemeName} ${document.body.className}`);
  playground.setAttribute("theme", isDark ? "dark" : "light");
  playground.begin(model.get("_scene"));
  playground.addEventListener("change", () => {
    model.set("_scene", playground.scene);
    model.save_changes();
  });
  const follow = () => {
    if (model.get("_scene") !== playground.scene) playground.scene = model.get("_scene"); // another view of it was edited
  };
  model.on("change:_scene", follow);
  el.append(playground);
  return () => model.off("change:_scene", follow);
}
