// The beep and the tones of scripts. A browser keeps a page silent until the person has touched it.

/** @import { Beep } from "./socket.js" */
import { find } from "../dom.js";

const VOLUME = 0.06;

const audio = new AudioContext();
const volume = new GainNode(audio, { gain: VOLUME });
volume.connect(audio.destination);

/** @type {OscillatorNode | undefined} */
let held;

/** @param {number} frequency */
function squareWave(frequency) {
  const oscillator = new OscillatorNode(audio, { type: "square", frequency });
  oscillator.connect(volume);
  return oscillator;
}

/** Turns sound on at the first touch or key, and offers a button until then. */
export function enableSound() {
  const offer = () => {
    find("#sound").hidden = audio.state === "running";
  };
  audio.addEventListener("statechange", offer);
  offer();
  for (const type of ["pointerup", "keydown"]) {
    addEventListener(type, () => audio.resume());
  }
}

/**
 * Beeps now or never: a suspended context would save the tones for later.
 * @param {Beep} beep
 */
export function playBeep({ hz, tones, tone, rest }) {
  if (audio.state !== "running") {
    return;
  }
  for (let i = 0; i < tones; i++) {
    const start = audio.currentTime + i * (tone + rest);
    const oscillator = squareWave(hz);
    oscillator.start(start);
    oscillator.stop(start + tone);
  }
}

/**
 * Sounds a pitch until the next call.
 * @param {number} hz 0 for silence
 */
export function holdTone(hz) {
  if (held?.frequency.value !== hz) {
    held?.stop();
    held = hz > 0 ? squareWave(hz) : undefined;
    held?.start();
  }
}
