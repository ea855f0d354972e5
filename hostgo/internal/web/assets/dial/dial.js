// The virtual dial. It draws what the firmware presents and reports what the person does; it decides nothing.

/** @import { Beep } from "./socket.js" */
import { blank, show } from "./glass.js";
import { listen, release } from "./input.js";
import { listenToKeyboard } from "./keyboard.js";
import { record } from "./microphone.js";
import { connect } from "./socket.js";
import { enableSound, holdTone, playBeep } from "./sound.js";

/** @type {Beep} */
let beep;

/** Beeps from before this page connected are not played. */
let beeps = Number.POSITIVE_INFINITY;
let running = false;

enableSound();
const connection = connect({
  setup(setup) {
    if (!document.body.dataset.board) {
      document.body.dataset.board = setup.board || "stopwatch";
      listen(document.body.dataset.board);
      if (setup.board === "cardputer") {
        listenToKeyboard();
      }
    }
    beep = setup.beep;
  },
  picture(picture) {
    // A hidden tab draws nothing, but it still beeps.
    show(picture);
    record(picture.record);
    if (picture.beeps > beeps) {
      playBeep(beep);
    }
    beeps = picture.beeps;
    holdTone(picture.tone);
  },
  closed() {
    beeps = Number.POSITIVE_INFINITY;
    holdTone(0);
    release();
    record(false);
    blank();
  },
});

/** @param {boolean} wanted */
export function run(wanted) {
  if (wanted !== running) {
    running = wanted;
    connection[wanted ? "open" : "close"]();
  }
}
