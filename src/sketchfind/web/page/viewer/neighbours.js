// The strip under the open picture: the shots taken just before and after it.

/** @import { Picture } from "../schema.js" */
import { call, pictureUrl } from "../api.js";
import { byId, make } from "../dom.js";
import { dateInWords, nameOf } from "../wording.js";

const EACH_SIDE = 8;

export class Neighbours {
  /** In the order of time, with the open picture among them. @type {Picture[]} */
  #pictures = [];
  #strip = byId("neighbours");
  #id = "";

  /** @param {(picture: Picture) => void} choose */
  constructor(choose) {
    this.choose = choose;
  }

  /** @param {Picture} picture */
  async show(picture) {
    const { id } = picture;
    this.#id = id;
    const parameters = { id, count: EACH_SIDE };
    const found = await call("GET /api/pictures/{id}/neighbours", { parameters }).catch(() => null);
    if (id !== this.#id) return;
    const { before = [], after = [] } = found ?? {};
    this.#pictures = [...before, picture, ...after];
    const hadFocus = this.#strip.contains(document.activeElement);
    const buttons = this.#pictures.map((each) => this.#button(each));
    this.#strip.replaceChildren(...buttons);
    this.#strip.hidden = buttons.length < 2;
    const own = buttons[before.length];
    Object.assign(own, { ariaCurrent: "true", tabIndex: 0 });
    this.#strip.scrollLeft = own.offsetLeft - (this.#strip.clientWidth - own.offsetWidth) / 2;
    if (hadFocus) own.focus({ preventScroll: true });
  }

  /** The one taken next (1) or last before (-1). @param {number} step */
  beside(step) {
    const at = this.#pictures.findIndex(({ id }) => id === this.#id);
    return at < 0 ? undefined : this.#pictures[at + step];
  }

  /** The strip is one stop for the Tab key, and the arrows go on from there. @param {Picture} picture */
  #button(picture) {
    const title = [nameOf(picture), picture.date && dateInWords(picture.date)].filter(Boolean).join(", ");
    const image = make("img", {
      src: pictureUrl({ id: picture.id }, "thumbnail"),
      alt: "",
      draggable: false,
    });
    return make(
      "button",
      { title, ariaLabel: title, tabIndex: -1, onclick: () => this.choose(picture) },
      image,
    );
  }
}
