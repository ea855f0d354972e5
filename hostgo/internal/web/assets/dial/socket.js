// The connection to the dial. dial.go holds the other end of these shapes.

import { Connection } from "../connection.js";

/**
 * @typedef {{hz: number, tones: number, tone: number, rest: number}} Beep
 * @typedef {{board: string, beep: Beep}} Setup
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {w: number, h: number, tap: string, highlighted?: boolean}} Control
 * @typedef {"finger" | "a" | "b"} Part
 *
 * @typedef {object} Picture
 * @property {number} look Changes whenever the same input would come to mean something else.
 * @property {number} guard Changes whenever a card's guard starts anew.
 * @property {string} screen
 * @property {string} face An SVG document.
 * @property {Control[]} controls
 * @property {number} light Brightness in percent; 0 while asleep.
 * @property {number} beeps
 * @property {number} tone
 * @property {boolean} left Whether that pusher is down.
 * @property {boolean} right
 * @property {boolean} typing Whether keys make text.
 * @property {boolean} record Whether a recording wants this page's microphone.
 *
 * @typedef {"tap" | "left" | "right" | "enter" | "back" | "hold-b" | "scroll-up" | "scroll-down" | "from-top" | "from-bottom"} Gesture
 * @typedef {{look: number, seenMs: number}} Seen
 * @typedef {{act: "press" | "move" | "lift" | "release" | "deaf" | "key" | Gesture, part?: Part, key?: number} & Partial<Point & Seen>} Input
 */

/** @type {Connection} */
let connection;

/**
 * Returns a connection that is yet to be opened.
 * @param {{setup(setup: Setup): void, picture(picture: Picture): void, closed(): void}} on
 */
export function connect(on) {
  connection = new Connection("socket", {
    message: (message) => ("board" in message ? on.setup(message) : on.picture(message)),
    closed: on.closed,
  });
  return connection;
}

/**
 * Sends input, or a block of PCM, now or never.
 * @param {Input | ArrayBuffer} input
 */
export function send(input) {
  connection.send(input instanceof ArrayBuffer ? input : JSON.stringify(input));
}
