// Turns mouse, touch, wheel and keys into what a hand does to the dial. The firmware decides what that means.

/** @import { Gesture, Part, Point } from "./socket.js" */
import { find } from "../dom.js";
import { glass, isForDial, moveFocus, panelPoint, screen, seenAt } from "./glass.js";
import { send } from "./socket.js";

/** How long the wheel must rest between two swipes. */
const WHEEL_REST_MS = 150;

/** On a card, how often a wheel that never rests turns the page. */
const WHEEL_PAGE_MS = 600;

/** @typedef {{pushers: Record<string, Part>, gestures(): Record<string, Gesture>}} Keymap */

/** @type {Record<string, Keymap>} */
const KEYMAPS = {
  stopwatch: {
    pushers: { ArrowLeft: "a", ArrowRight: "b" },
    gestures: () => ({
      Enter: "enter",
      Escape: "back",
      ArrowUp: hasEdges() ? "from-bottom" : "scroll-up",
      ArrowDown: hasEdges() ? "from-top" : "scroll-down",
    }),
  },
  sticks3: { pushers: { Enter: "a", ArrowRight: "b", ArrowDown: "b" }, gestures: () => ({ Escape: "hold-b" }) },
};

/** @type {Keymap} */
let keymap;

/**
 * Which pointer or key holds each part down.
 * @type {Map<Part, number | string>}
 */
const held = new Map();

/** When the wheel last moved and last swiped, and its largest step since it rested. */
const wheel = { movedAt: Number.NEGATIVE_INFINITY, swipedAt: Number.NEGATIVE_INFINITY, peak: 0 };

/**
 * Starts passing input to the dial. A board with a keyboard has no keymap, since its keys are its own.
 * @param {string} board
 */
export function listen(board) {
  followPointer(find("#left"), "a");
  followPointer(find("#right"), "b");
  if (board === "stopwatch") {
    followPointer(glass, "finger");
    glass.addEventListener("wheel", onWheel, { passive: false });
  } else {
    find("#left").ariaLabel = board === "cardputer" ? "G0: terminal or dial" : "A: press";
    find("#right").ariaLabel = "B: next";
  }
  if (KEYMAPS[board]) {
    keymap = KEYMAPS[board];
    addEventListener("keydown", onKeyDown, true);
    addEventListener("keyup", onKeyUp);
  }
  addEventListener("click", onClick);
  // After any of these, the end of a press may never be reported.
  for (const type of ["blur", "visibilitychange", "contextmenu"]) {
    addEventListener(type, release);
  }
}

/** Lets go of everything, with no tap or click. */
export function release() {
  held.clear();
  send({ act: "release" });
}

/**
 * @param {Event} event
 * @param {Part} part
 * @param {number | string} holder
 * @param {Point} [point]
 */
function press(event, part, holder, point) {
  const seen = seenAt(event);
  if (seen && !held.has(part)) {
    held.set(part, holder);
    send({ act: "press", part, ...point, ...seen });
  }
}

/**
 * @param {Part} part
 * @param {number | string} holder
 * @param {Point} [point]
 */
function lift(part, holder, point) {
  if (held.get(part) === holder) {
    held.delete(part);
    send({ act: "lift", part, ...point });
  }
}

/**
 * @param {Event} event
 * @param {Gesture} act
 * @param {Point} [point]
 */
function play(event, act, point) {
  const seen = seenAt(event);
  if (seen) {
    send({ act, ...point, ...seen });
  }
}

/**
 * @param {HTMLElement} element
 * @param {Part} part
 */
function followPointer(element, part) {
  // A mouse must not leave the focus on a button, where Enter would press it again.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    glass.focus({ preventScroll: true });
  });
  element.addEventListener("pointerdown", (event) => {
    if (event.button === 0 && !event.ctrlKey) {
      element.setPointerCapture(event.pointerId);
      press(event, part, event.pointerId, panelPoint(event));
    }
  });
  element.addEventListener("pointermove", (event) => {
    if (part === "finger" && held.get(part) === event.pointerId) {
      send({ act: "move", part, ...panelPoint(event) });
    }
  });
  element.addEventListener("pointerup", (event) => lift(part, event.pointerId, panelPoint(event)));
  // This also follows a cancelled pointer.
  element.addEventListener("lostpointercapture", (event) => {
    if (held.get(part) === event.pointerId) {
      release();
    }
  });
}

/** Reports whether the screen has edges to swipe from, and so nothing to scroll. */
function hasEdges() {
  return screen() === "overview" || screen() === "agent";
}

/** @param {WheelEvent} event */
function onWheel(event) {
  if (event.ctrlKey || hasEdges() || Math.abs(event.deltaY) <= Math.abs(event.deltaX)) {
    return;
  }
  event.preventDefault();
  const [now, step] = [event.timeStamp, Math.abs(event.deltaY)];
  const rested = now - wheel.movedAt >= WHEEL_REST_MS;
  Object.assign(wheel, { movedAt: now, peak: rested ? step : Math.max(wheel.peak, step) });
  // A trackpad's momentum must not turn a card's pages unread. It fades, and a turned wheel does not.
  const steady = step >= 0.9 * wheel.peak && now - wheel.swipedAt >= WHEEL_PAGE_MS;
  if (screen() === "question" ? rested || steady : now - wheel.swipedAt >= WHEEL_REST_MS) {
    wheel.swipedAt = now;
    play(event, event.deltaY > 0 ? "scroll-down" : "scroll-up");
  }
}

/**
 * Returns what a key does to the dial, if anything.
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionOf(event) {
  const { key, target } = event;
  if (!isForDial(event)) {
    return undefined;
  }
  if ((key === "Enter" || key === " ") && target instanceof HTMLButtonElement) {
    return target.closest(".dial") ? () => activate(event, target) : undefined;
  }
  const pusher = keymap.pushers[key];
  if (pusher) {
    return () => press(event, pusher, key);
  }
  const gesture = keymap.gestures()[key];
  const step = { "scroll-down": 1, "scroll-up": -1 }[String(gesture)];
  return gesture && (() => (step && moveFocus(step)) || play(event, gesture));
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) {
    // The browser's shortcuts are its own, and macOS reports no other key's release while Command is down.
    release();
    return;
  }
  const action = actionOf(event);
  if (action) {
    event.preventDefault();
    if (!event.repeat) {
      action();
    }
  }
}

/** @param {KeyboardEvent} event */
function onKeyUp(event) {
  const pusher = keymap.pushers[event.key];
  if (pusher) {
    lift(pusher, event.key);
  } else if (actionOf(event)) {
    // Otherwise the space bar would click the button a second time.
    event.preventDefault();
  }
}

/**
 * Takes the clicks of assistive tools. A pointer's own click has a count, and has been passed on as a touch.
 * @param {MouseEvent} event
 */
function onClick(event) {
  if (event.detail === 0 && event.target instanceof HTMLButtonElement && event.target.closest(".dial")) {
    activate(event, event.target);
  }
}

/**
 * Clicks a pusher, or taps the middle of a control.
 * @param {Event} event
 * @param {HTMLButtonElement} button
 */
function activate(event, button) {
  if (button.id === "left" || button.id === "right") {
    play(event, button.id);
    return;
  }
  const { x, y, width, height } = button.getBoundingClientRect();
  play(event, "tap", panelPoint({ clientX: x + width / 2, clientY: y + height / 2 }));
}
