// Draws the dial, and keeps track of what the person has really been able to see.

/** @import { Control, Picture, Point, Seen } from "./socket.js" */
import { isSim } from "../connection.js";
import { find } from "../dom.js";

const WIDTH = 468;
const HEIGHT = 466;

export const glass = find("#glass");
const face = find("#face");
const controls = find("#controls");
const notice = find("#notice");

/** @type {Picture | undefined} */
let newest;

/**
 * What is on the screen, with when its look and its guard got there. There is none while the tab is hidden.
 * @type {{picture: Picture, lookSince: number, guardSince: number} | undefined}
 */
let drawn;

let frame = 0;

/** An arrow has just gone past the last control, so the focus starts again at the top of the next page. */
let pagedByKey = false;

/**
 * Draws a picture at the browser's next frame, which does not come while the tab is hidden.
 * @param {Picture} picture
 */
export function show(picture) {
  newest = picture;
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => draw(picture));
}

/** Takes the last picture away, so that nobody mistakes it for the current one. */
export function blank() {
  cancelAnimationFrame(frame);
  newest = drawn = undefined;
  face.replaceChildren();
  controls.replaceChildren();
  notice.textContent = "Stopped";
}

document.addEventListener("visibilitychange", () => {
  drawn = undefined;
  if (newest) {
    show(newest);
  }
});

/**
 * Returns what was on the screen when an event happened. There is nothing to return if the screen has changed since,
 * as when the event had to wait for a busy page.
 * @param {Event} event
 * @returns {Seen | undefined}
 */
export function seenAt({ timeStamp }) {
  if (!drawn || timeStamp < drawn.lookSince) {
    return undefined;
  }
  return { look: drawn.picture.look, seenMs: Math.min(Math.floor(timeStamp - drawn.guardSince), 2 ** 31) };
}

/**
 * Reports whether a key is the dial's and not the desk's. In `sim` it is so until the focus goes elsewhere.
 * @param {KeyboardEvent} event
 */
export function isForDial({ target }) {
  return target === document.body ? isSim : target instanceof Element && Boolean(target.closest("#stage"));
}

/**
 * Moves the focus from one control to the next, and reports whether there was one. Past the last, the caller scrolls.
 * @param {number} step
 */
export function moveFocus(step) {
  const focused = controls.querySelector(":focus");
  const next = step > 0 ? focused?.nextElementSibling : focused?.previousElementSibling;
  pagedByKey = Boolean(focused) && !next;
  if (next instanceof HTMLElement) {
    next.focus({ preventScroll: true });
  }
  return Boolean(next);
}

/** Reports whether keys make text on the screen on show. */
export function typing() {
  return drawn?.picture.typing ?? false;
}

/** Returns the name of the screen on show. */
export function screen() {
  return drawn?.picture.screen;
}

/**
 * Converts a place in the window to panel pixels.
 * @param {{clientX: number, clientY: number}} place
 * @returns {Point}
 */
export function panelPoint({ clientX, clientY }) {
  const box = glass.getBoundingClientRect();
  /** @type {(share: number, size: number) => number} */
  const pixel = (share, size) => Math.min(Math.max(Math.round(share * size), 0), size - 1);
  return { x: pixel((clientX - box.x) / box.width, WIDTH), y: pixel((clientY - box.y) / box.height, HEIGHT) };
}

/** @param {Picture} picture */
function draw(picture) {
  face.replaceChildren(new DOMParser().parseFromString(picture.face, "image/svg+xml").documentElement);
  // A monitor is dimmer than the panel, so the lowest brightness is raised to stay legible.
  face.style.opacity = String(picture.light && 0.5 + picture.light / 200);
  const touch = document.body.dataset.board === "stopwatch";
  notice.textContent = picture.light ? "" : `Asleep. ${touch ? "Touch" : "Press anything"} to wake.`;
  find("#left").classList.toggle("down", picture.left);
  find("#right").classList.toggle("down", picture.right);

  const now = performance.now();
  const sameLook = drawn?.picture.look === picture.look ? drawn : undefined;
  const sameGuard =
    drawn?.picture.guard === picture.guard && drawn.picture.screen === picture.screen ? drawn : undefined;
  if (!touch) {
    find("#highlight").textContent = picture.controls.find((control) => control.highlighted)?.tap ?? "";
  } else if (!sameLook) {
    placeControls(picture.controls, sameGuard !== undefined);
  }
  drawn = { picture, lookSince: sameLook?.lookSince ?? now, guardSince: sameGuard?.guardSince ?? now };
}

/**
 * Lays an unseen button over each control, for the keyboard and for screen readers.
 * @param {Control[]} list
 * @param {boolean} keepFocus False for a new card, so that a key meant for one Allow cannot press the next.
 */
function placeControls(list, keepFocus) {
  const focused = controls.querySelector(":focus");
  // The cross at the top comes last, so that Tab reaches the first option first.
  const closes = (/** @type {Control} */ control) => Number(control.tap === "Close");
  const buttons = [...list].sort((a, b) => closes(a) - closes(b)).map(buttonFor);
  controls.replaceChildren(...buttons);
  if (focused) {
    const heir = keepFocus ? buttons.find((button) => button.ariaLabel === focused.ariaLabel) : undefined;
    const top = keepFocus && pagedByKey && !/^Al(low|ways)$/.test(buttons[0]?.ariaLabel ?? "") ? buttons[0] : undefined;
    (top ?? heir ?? glass).focus({ preventScroll: true });
  }
  pagedByKey = false;
}

/** @param {Control} control */
function buttonFor({ x, y, w, h, tap }) {
  const button = document.createElement("button");
  button.ariaLabel = tap;
  button.style.left = `${(100 * x) / WIDTH}%`;
  button.style.top = `${(100 * y) / HEIGHT}%`;
  button.style.width = `${(100 * w) / WIDTH}%`;
  button.style.height = `${(100 * h) / HEIGHT}%`;
  return button;
}
