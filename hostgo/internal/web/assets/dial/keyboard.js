// The Cardputer's keyboard: the computer's own keys, and drawn ones for a pointer.

import { find } from "../dom.js";
import { isForDial, seenAt, typing } from "./glass.js";
import { send } from "./socket.js";

// These numbers are those of gesture.Key.
const CTRL = 2 << 8;
const FN = 16 << 8;

/** @type {Record<string, number>} */
const NAMED = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  Delete: 0x7f,
  ArrowUp: 0x80,
  ArrowDown: 0x81,
  ArrowLeft: 0x82,
  ArrowRight: 0x83,
  F2: FN | 9,
};

const CAPS = [
  ..."`1234567890-=",
  "Backspace",
  "Tab",
  ..."qwertyuiop[]\\",
  "Fn",
  "Shift",
  ..."asdfghjkl;'",
  "Enter",
  "Ctrl",
  "Opt",
  "Alt",
  ..."zxcvbnm,./ ",
];
const UNSHIFTED = "`1234567890-=[]\\;',./";
const SHIFTED = '~!@#$%^&*()_+{}|:"<>?';

/** @type {Record<string, string>} */
const WITH_FN = {
  ";": "ArrowUp",
  ".": "ArrowDown",
  ",": "ArrowLeft",
  "/": "ArrowRight",
  "`": "Escape",
  Backspace: "Delete",
  Tab: "F2",
};

/** @type {Record<string, string>} */
const LEGENDS = {
  Backspace: "del",
  " ": "space",
  Escape: "esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

/** Draws the keys, and starts passing them to the dial. */
export function listenToKeyboard() {
  find("#keyboard").replaceChildren(...CAPS.map(keycap));
  addEventListener("keydown", onKeyDown);
}

/**
 * Returns the number of a key's name, if the Cardputer has that key.
 * @param {string} name
 */
function keyOf(name) {
  return NAMED[name] ?? (/^[ -~]$/.test(name) ? name.charCodeAt(0) : undefined);
}

/**
 * A key is sent even if the page has not seen the newest picture. The dial knows whether that matters.
 * @param {Event} event
 * @param {number} key
 */
function press(event, key) {
  send({ act: "key", key, ...seenAt(event) });
}

/**
 * Reports whether a key is the browser's: its shortcuts, and the way to the page's own buttons.
 * @param {KeyboardEvent} event
 */
function isForBrowser({ key, metaKey, altKey, ctrlKey, shiftKey, target }) {
  const shortcut =
    metaKey || (altKey && /^(\w|Arrow.*)$/.test(key)) || (ctrlKey && !altKey && !(typing() && /^[a-z]$/.test(key)));
  const onButton = target instanceof HTMLButtonElement && (key === "Enter" || key === " ");
  return shortcut || onButton || (key === "Tab" && (shiftKey || !typing()));
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const key = keyOf(event.key);
  if (key === undefined || !isForDial(event) || isForBrowser(event)) {
    return;
  }
  event.preventDefault();
  // As on the board, only typing repeats.
  if (!event.repeat || (typing() && !["Enter", "Escape", "Tab", "F2"].includes(event.key))) {
    press(event, event.ctrlKey && !event.altKey ? key | CTRL : key);
  }
}

/**
 * Returns the key that a cap makes with the modifiers that are latched, which then spring back.
 * @param {string} cap
 */
function takeModified(cap) {
  const latched = [...document.querySelectorAll("#keyboard .latched")];
  /** @type {(modifier: string) => boolean} */
  const has = (modifier) => latched.some((element) => element.getAttribute("data-cap") === modifier);
  for (const element of latched) {
    element.classList.remove("latched");
  }
  const shifted = has("Shift") && cap.length === 1 ? (SHIFTED[UNSHIFTED.indexOf(cap)] ?? cap.toUpperCase()) : cap;
  return (keyOf((has("Fn") && WITH_FN[cap]) || shifted) ?? 0) | (has("Ctrl") ? CTRL : 0);
}

/** @param {string} cap */
function keycap(cap) {
  const element = document.createElement("span");
  element.dataset.cap = cap;
  element.textContent = LEGENDS[cap] ?? cap.toLowerCase();
  const withFn = LEGENDS[WITH_FN[cap] ?? ""];
  const shifted = cap.length === 1 ? SHIFTED[UNSHIFTED.indexOf(cap)] : undefined;
  Object.assign(element.dataset, withFn && { fn: withFn }, shifted && { shifted });
  element.addEventListener("pointerdown", (event) => {
    if (keyOf(cap) === undefined) {
      element.classList.toggle("latched");
    } else if (event.button === 0) {
      press(event, takeModified(cap));
    }
  });
  return element;
}
