// The microphone. It is asked for when a recording starts and given back when that ends.

import { find } from "../dom.js";
import { send } from "./socket.js";

/** @type {Record<string, string>} */
const PROBLEMS = {
  NotAllowedError: "The microphone is blocked. Allow it for this page, beside the address bar, and speak again.",
  NotFoundError: "This computer has no microphone. Plug one in, or start the dial with --mic FILE.wav.",
  NotReadableError: "The microphone could not be opened. Close the program that holds it, and speak again.",
};

/** @type {AbortController | undefined} */
let recording;

/** @param {boolean} wanted */
export function record(wanted) {
  if (wanted && !recording) {
    recording = new AbortController();
    const { signal } = recording;
    open(signal).catch((error) => giveUp(signal, PROBLEMS[error.name] ?? `The microphone failed: ${error.message}`));
  } else if (!wanted) {
    recording?.abort();
    recording = undefined;
  }
}

/** @param {AbortSignal} ended */
async function open(ended) {
  tell("Waiting for the microphone. Allow it if your browser asks.");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
  const audio = new AudioContext();
  const close = () => {
    for (const track of stream.getTracks()) {
      track.stop();
    }
    audio.close();
  };
  tell("");
  // The person may have allowed it only after the recording was over.
  if (ended.aborted) {
    return close();
  }
  ended.addEventListener("abort", close);
  stream
    .getTracks()[0]
    ?.addEventListener("ended", () => giveUp(ended, "The microphone went away during the recording."));

  await audio.audioWorklet.addModule("dial/resampler.js");
  const resampler = new AudioWorkletNode(audio, "resampler", { numberOfOutputs: 0 });
  resampler.port.onmessage = ({ data }) => ended.aborted || send(data);
  audio.createMediaStreamSource(stream).connect(resampler);
}

/**
 * Has the dial discard a recording that cannot be heard.
 * @param {AbortSignal} ended
 * @param {string} why
 */
function giveUp(ended, why) {
  if (!ended.aborted) {
    tell(why);
    send({ act: "deaf" });
  }
}

/** @param {string} text */
function tell(text) {
  const note = find("#microphone");
  note.textContent = text;
  note.hidden = text === "";
}
