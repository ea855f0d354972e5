// The beep. A browser keeps a page silent until the person has touched it.

/** @import { Beep } from "./socket.js" */
import { find } from "./dom.js";

const VOLUME = 0.06;

const audio = new AudioContext();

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
  const volume = new GainNode(audio, { gain: VOLUME });
  volume.connect(audio.destination);
  for (let i = 0; i < tones; i++) {
    const start = audio.currentTime + i * (tone + rest);
    const oscillator = new OscillatorNode(audio, { type: "square", frequency: hz });
    oscillator.connect(volume);
    oscillator.start(start);
    oscillator.stop(start + tone);
  }
}
