// Greets a user who has no library yet, and asks where their pictures are.

/** @import { Location } from "../schema.js" */
/** @import { Chooser } from "./chooser.js" */
import { call } from "../api.js";
import { make } from "../dom.js";
import { button, buttonRow, Card, hint } from "./dialog.js";

export class Welcome {
  #card = new Card("welcome", "Welcome to sketchfind");

  /** @param {Chooser} chooser */
  constructor(chooser) {
    this.chooser = chooser;
  }

  async open() {
    const usual = (await this.#card.attempt(call("GET /api/library")))?.pictures_folder;
    const choose = button("Choose a folder…", () => this.#choose(usual?.key), usual ? "" : "primary");
    const choices = usual ? [button(`Use my ${usual.name} folder`, () => this.#add(usual), "primary")] : [];
    choices.push(choose);
    if (usual) choices[0].title = usual.path;
    this.#card.body.replaceChildren(
      make("img", { src: "favicon.svg", alt: "", width: 64, height: 64 }),
      make("p", {}, "Draw what you remember of a picture, and find it among yours. Where do you keep them?"),
      buttonRow(...choices),
      hint(
        "Your pictures stay on this computer, and are never changed. sketchfind downloads its model once, " +
          "and you can search while it works.",
      ),
    );
    this.#card.open();
    choices[0].focus();
  }

  close() {
    this.#card.dialog.close();
  }

  /** @param {string} [start] */
  async #choose(start) {
    const chosen = await this.chooser.ask({
      title: "Where are your pictures?",
      confirm: "Add this folder",
      start,
    });
    if (chosen) await this.#add(chosen);
  }

  /** @param {Location} folder */
  async #add({ key }) {
    if (await this.#card.attempt(call("POST /api/library/folders", { body: { paths: [key] } }))) this.close();
  }
}
