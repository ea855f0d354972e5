// The desk's keys. A key presses the button that names it, so the two can never differ.

import { find, isComposing, takesText, toast } from "../dom.js";
import { select, selected } from "./detail.js";
import { endInterruption, interrupted } from "./drafts.js";
import { noteStrayKey, passesGuard } from "./guard.js";
import { goToEnd, turnPage } from "./lines.js";
import { listedIds } from "./list.js";

const desk = find("#desk");
const content = find("#content");

/** The person pressed r, and there was no field to write in. */
let noField = false;

/** Returns why the keys are paused, if they are. Whoever thinks that they are writing must not press Allow. */
function pause() {
  if (interrupted()) {
    return "That closed while you were typing. Press Esc to use the keys again.";
  }
  return noField ? "This takes no text. Press Esc to use the keys again." : "";
}

function resume() {
  noField = false;
  endInterruption();
}

export function listenToKeys() {
  addEventListener("keydown", onKeyDown);
  addEventListener("pointerdown", resume);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const { key, target } = event;
  const paused = pause();
  const onDesk = target instanceof Node && desk.contains(target);
  const forCardputer = document.body.dataset.board === "cardputer" && !onDesk;
  if (key === "Escape") {
    resume(); // The dial may have taken this key too.
  }
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || isComposing(event)) {
    return;
  }
  if (forCardputer || document.querySelector("dialog[open]")) {
    return;
  }
  if (key === "Escape" && (onDesk || paused)) {
    content.focus({ preventScroll: true });
  } else if (takesText(target)) {
    return;
  } else if (paused && (key.length === 1 || key === "Enter")) {
    event.preventDefault();
    toast(paused, "bad");
  } else {
    // Any other letter may start a word, such as the m of "make", whose next letter must not be Allow.
    const answers = /^[1-9]$/.test(key) || Boolean(controlFor(key)?.closest(".buttons"));
    const ticks = key === " " && target instanceof HTMLInputElement;
    if (handle(event, onDesk)) {
      event.preventDefault();
    }
    if (key.length === 1 && !answers && !ticks) {
      noteStrayKey();
    }
  }
}

/**
 * Reports whether a key meant something.
 * @param {KeyboardEvent} event
 * @param {boolean} onDesk Otherwise the arrows and Enter are the dial's.
 */
function handle(event, onDesk) {
  const { key, target, repeat } = event;
  const inList = target instanceof Element && Boolean(target.closest("#sessions"));
  const onControl = target instanceof Element && target.matches("button, input, a");
  const step = { j: 1, k: -1, ...(inList && { ArrowDown: 1, ArrowUp: -1 }) }[key];
  if (step) {
    const ids = listedIds();
    select(ids[ids.indexOf(selected()) + step] ?? selected());
  } else if (key === "End" && !inList) {
    goToEnd();
  } else if (onControl && (key === " " || key === "Enter")) {
    return repeat;
  } else if (key === " ") {
    turnPage(event.shiftKey ? -1 : 1);
  } else if (key === "Enter") {
    return onDesk && press(event);
  } else if (key === "o") {
    (onDesk ? find("#glass") : content).focus({ preventScroll: true });
  } else if (key === "r") {
    write();
  } else if (/^[1-9]$/.test(key)) {
    if (content.querySelector(".questions")?.checkVisibility() && passesGuard(event)) {
      document.dispatchEvent(new CustomEvent("desk-digit", { detail: event }));
    }
  } else {
    return key.length === 1 && press(event);
  }
  return true;
}

/** Goes to the text field: that of the question with the focus, if it has one. */
function write() {
  const field = document.activeElement?.closest("fieldset")?.querySelector("[aria-keyshortcuts=r]") ?? controlFor("r");
  if (field instanceof HTMLElement) {
    field.focus();
  } else {
    noField = true;
    toast(pause(), "bad");
  }
}

/** @param {string} key */
function controlFor(key) {
  return [...desk.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.getAttribute("aria-keyshortcuts") === key && each.checkVisibility(),
  );
}

/** @param {KeyboardEvent} event */
function press(event) {
  const control = controlFor(event.key);
  if (control instanceof HTMLElement && !event.repeat) {
    // A click that the page makes has its own time, which a busy page could put after the guard.
    if (!control.closest("#actions") || control.ariaDisabled || passesGuard(event)) {
      control.click();
    }
  }
  return Boolean(control);
}
