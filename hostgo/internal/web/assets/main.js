// The virtual dial's page. It draws what the firmware presents and reports what the person does; it decides nothing.

/** @import { Setup } from "./socket.js" */
import { blank, show } from "./glass.js";
import { listen, release } from "./input.js";
import { listenToKeyboard } from "./keyboard.js";
import { record } from "./microphone.js";
import { describe, describeStopped, fillCommands } from "./panel.js";
import { connect } from "./socket.js";
import { enableSound, holdTone, playBeep } from "./sound.js";

/** @type {Setup} */
let setup;

/** Beeps from before this page connected are not played. */
let beeps = Number.POSITIVE_INFINITY;

enableSound();
connect({
  setup(message) {
    if (!document.body.dataset.board) {
      document.body.dataset.board = message.board || "stopwatch";
      listen(document.body.dataset.board);
      if (message.board === "cardputer") {
        listenToKeyboard();
      }
    }
    setup = message;
    fillCommands(setup);
  },
  picture(picture) {
    // A hidden tab draws nothing, but it still beeps and changes its title.
    show(picture);
    describe(picture, setup);
    record(picture.record);
    if (picture.beeps > beeps) {
      playBeep(setup.beep);
    }
    beeps = picture.beeps;
    holdTone(picture.tone);
  },
  closed() {
    holdTone(0);
    release();
    record(false);
    blank();
    describeStopped();
  },
});
