// The large picture, or the clip playing from the moment that matched.

/** @import { Picture } from "../schema.js" */
import { check, originalUrl, pictureUrl } from "../api.js";
import { byId, say } from "../dom.js";
import { may } from "../status.js";
import { clockTime, nameOf, sentence } from "../wording.js";

const SWIPE_PIXELS = 50;

export class Stage {
  #image = byId("large", HTMLImageElement);
  #clip = byId("clip", HTMLVideoElement);
  #large = new Image();
  /** @type {Picture | null} */
  #picture = null;

  /** @param {(step: number) => void} swiped */
  constructor(swiped) {
    this.#large.addEventListener("load", () => {
      this.#image.src = this.#large.src;
    });
    this.#large.addEventListener("error", () => this.#explainFailure(this.#large.src, ""));
    this.#clip.addEventListener("error", () => this.#giveUpClip());
    this.#clip.addEventListener("loadeddata", () => {
      // With only its sound understood, a clip loads without an error.
      if (this.#clip.videoWidth) this.#clip.hidden = false;
      else this.#giveUpClip();
    });
    let startX = 0;
    byId("stage").addEventListener("pointerdown", ({ clientX }) => {
      startX = clientX;
    });
    byId("stage").addEventListener("pointerup", ({ clientX, pointerType, target }) => {
      const isSwipe =
        pointerType !== "mouse" && target !== this.#clip && Math.abs(clientX - startX) > SWIPE_PIXELS;
      if (isSwipe) swiped(Math.sign(startX - clientX));
    });
  }

  /** @param {Picture} picture @param {boolean} still Whether a clip is to show as its frame. */
  show(picture, still) {
    this.#picture = picture;
    this.stopClip();
    byId("frame").style.setProperty("--aspect", String(picture.width / picture.height));
    this.#image.src = pictureUrl({ id: picture.id }, "thumbnail"); // mostly in the cache, so it shows at once
    this.#image.alt = nameOf(picture);
    this.#large.src = pictureUrl({ id: picture.id }, "large");
    say("viewer-note", picture.offline ? "The original is offline, so this is its stored preview." : "");
    if (picture.time === null || picture.offline || still) return;
    if (!may("originals")) return say("viewer-note", `A still from a clip, at ${clockTime(picture.time)}.`);
    this.#clip.src = `${originalUrl(picture)}#t=${picture.time}`;
    this.#clip.play().catch(() => {}); // refused or interrupted, and the controls remain
  }

  stopClip() {
    this.#clip.hidden = true;
    this.#clip.removeAttribute("src");
    this.#clip.load();
  }

  #giveUpClip() {
    const { src } = this.#clip;
    this.stopClip();
    const time = clockTime(this.#picture?.time ?? 0);
    this.#explainFailure(src, `This browser cannot play the clip. This is its frame at ${time}.`);
  }

  /** Pictures and clips do not tell why they failed to load. @param {string} url @param {string} otherwise */
  async #explainFailure(url, otherwise) {
    const picture = this.#picture;
    const note = await check(url).then(
      () => otherwise,
      ({ body, message }) =>
        body.kind === "not_found" ? "This picture is no longer in the library." : sentence(message),
    );
    if (picture === this.#picture) say("viewer-note", note);
  }
}
