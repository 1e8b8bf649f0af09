// Tells a resting hand from a finger that draws.

const PALM_PIXELS = 100; // a thumb may be 80 wide
const PEN_NEARBY_MS = 3000; // a touch this soon after the pen is the hand that holds it

export class Palms {
  #penSeenAt = -Infinity;

  /** Whether this event comes from a palm. @param {PointerEvent} event */
  made({ pointerType, width, height, timeStamp }) {
    const nearPen = timeStamp - this.#penSeenAt < PEN_NEARBY_MS;
    return pointerType === "touch" && (nearPen || Math.max(width, height) > PALM_PIXELS);
  }

  /**
   * Call this with every event. It says whether the stroke in progress has turned out to be a palm's: it has
   * spread, as a palm does after landing, or a pen has come near.
   * @param {PointerEvent} event @param {PointerEvent | undefined} down What began that stroke.
   */
  exposes(event, down) {
    if (event.pointerType === "pen") this.#penSeenAt = event.timeStamp;
    if (down?.pointerType !== "touch") return false;
    return event.pointerType === "pen" || (event.pointerId === down.pointerId && this.made(event));
  }
}
