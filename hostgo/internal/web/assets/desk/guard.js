// The guard: input counts only if it began well after what it acts on was drawn, and has not moved since.

import { find, takesText, toast } from "../dom.js";
import { server } from "./link.js";

const detail = find("#detail");

/** When the pane was last drawn anew. It is infinite until the browser has drawn it, which a hidden tab never does. */
let drawnAt = Number.POSITIVE_INFINITY;

/** When keys last may have been meant for something else: another window, or a text field that went away. */
let strayAt = 0;

/**
 * When the pointer went down, until its click. An assistive tool may click with no press.
 * @type {number | undefined}
 */
let pressedAt;

let frame = 0;
let timer = 0;

function guardMs() {
  return server.welcome?.guardMs ?? Number.POSITIVE_INFINITY;
}

/** Starts the guard again, from the browser's next frame. */
export function restartGuard() {
  drawnAt = Number.POSITIVE_INFINITY;
  detail.classList.add("guarded");
  cancelAnimationFrame(frame);
  clearTimeout(timer);
  frame = requestAnimationFrame(() => {
    drawnAt = performance.now();
    timer = setTimeout(() => detail.classList.remove("guarded"), guardMs() + 1);
  });
}

/** Holds back the keys that decide, since the person seems to be typing. */
export function noteStrayKey() {
  strayAt = performance.now();
}

/**
 * Reports whether an event may decide something, and says so if not.
 * @param {Event} event
 */
export function passesGuard(event) {
  const pointed = event instanceof MouseEvent && event.detail > 0;
  const since = pointed ? drawnAt : Math.max(drawnAt, strayAt);
  if (event instanceof KeyboardEvent && event.repeat) {
    return false;
  }
  // A text field belongs to one request and goes with it. That it has just grown by a line must not lose its Enter.
  if (takesText(event.target)) {
    return true;
  }
  const passes = !document.hidden && ((pointed ? pressedAt : undefined) ?? event.timeStamp) - since >= guardMs();
  if (!passes) {
    toast("Too soon after a change, so that did nothing.", "bad");
  }
  return passes;
}

addEventListener(
  "pointerdown",
  (event) => {
    pressedAt = event.timeStamp;
  },
  true,
);
for (const type of ["click", "pointercancel"]) {
  addEventListener(type, () => {
    pressedAt = undefined;
  });
}
addEventListener("focus", noteStrayKey);
document.addEventListener("visibilitychange", restartGuard);
document.addEventListener("resume", restartGuard);
addEventListener("close", restartGuard, true);

// A change in any of these sizes moves the buttons.
const sizes = new ResizeObserver(restartGuard);
for (const selector of ["#about", "#content", "#actions"]) {
  sizes.observe(find(selector));
}
