// Saving and opening a scene, and keeping it in the page's address.
import { button, make } from "./controls.js";
import { Refusal } from "./scene.js";
import { fragmentOf, MOST_BYTES, sceneFrom, sceneInFragment, sceneText } from "./scene_file.js";

export class Sharing {
  constructor(store) {
    this.store = store;
    this.usesAddress = false;
    const file = make("input", { type: "file", accept: ".svmplay", hidden: true });
    file.onchange = () => this.open(async () => {
      const [chosen] = file.files, text = chosen?.size > MOST_BYTES ? null : await chosen.text();
      file.value = "";
      if (text === null) throw new Refusal("This file is too large for the page. SVM Playground may open it.");
      return sceneFrom(text);
    });
    this.link = Object.assign(button("Copy link", "The link holds the points and the settings.", () => this.copyLink()), { hidden: true });
    const save = button("Save", "Save a scene that SVM Playground opens.", () => this.save());
    this.element = make("div", { className: "segments sharing" }, save, button("Open", "Open a scene.", () => file.click()), this.link, file);
  }

  /** For the one playground of a page. Resolves once a scene in the address has been read. */
  useAddress() {
    const read = () => this.open(() => sceneInFragment(location.hash));
    this.usesAddress = true;
    this.link.hidden = false;
    addEventListener("hashchange", read);
    return read();
  }

  async open(read) {
    try {
      const scene = await read();
      if (scene) this.store.apply(scene);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.store.show({ notice: error.message });
    }
  }

  async remember() {
    const { scene, first } = this.store;
    if (!this.usesAddress) return;
    const fragment = scene === first ? "" : await fragmentOf(scene);
    try {
      if (scene === this.store.scene) history.replaceState(null, "", location.href.split("#")[0] + fragment);
    } catch {
      // A sandboxed frame has no address to change.
    }
  }

  async copyLink() {
    const link = location.href.split("#")[0] + (await fragmentOf(this.store.scene));
    try {
      await navigator.clipboard.writeText(link);
      this.store.show({ notice: "Copied the link." });
    } catch {
      prompt("Copy this link:", link);
    }
  }

  save() {
    const { scene } = this.store, href = URL.createObjectURL(new Blob([sceneText(scene)], { type: "application/octet-stream" }));
    make("a", { href, download: `${scene.title}.svmplay` }).click();
  }
}
