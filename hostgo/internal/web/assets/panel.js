// What surrounds the dial: the tab's title and icon, the status line and the advice.

/** @import { Picture, Setup } from "./socket.js" */
import { find } from "./dom.js";

/** @typedef {{mood: "idle" | "calm" | "waiting" | "stopped", status: string, title?: string, card?: string}} Summary */

/**
 * Writes out the commands that the advice gives.
 * @param {Setup} setup
 */
export function fillCommands({ command }) {
  const template = /** @type {HTMLTemplateElement} */ (find("#command"));
  for (const box of document.querySelectorAll(".command")) {
    const line = `${command} ${box.getAttribute("data-arguments")}`;
    box.replaceChildren(template.content.cloneNode(true));
    find("code", box).textContent = line;
    const copy = find("button", box);
    copy.addEventListener("click", async () => {
      await navigator.clipboard.writeText(line);
      copy.textContent = "Copied";
      setTimeout(() => copy.replaceChildren("Copy"), 1500);
    });
  }
}

/**
 * @param {Picture} picture
 * @param {Setup} setup
 */
export function describe({ connected, sessions, asking, done }, { demo }) {
  const card = demo ? "demo" : undefined;
  if (!connected) {
    apply({ mood: "idle", status: "Looking for the hub…" });
  } else if (asking > 0) {
    const status = `${count(asking)} waiting for you`;
    apply({ mood: "waiting", status, title: `(${asking}) Waiting for you`, card });
  } else if (sessions > 0) {
    apply({ mood: "calm", status: count(sessions), title: done > 0 ? `(${done}) Done` : undefined, card });
  } else {
    apply({ mood: "calm", status: "Ready. No sessions yet.", card: card ?? "connect" });
  }
}

export function describeStopped() {
  apply({ mood: "stopped", status: "Stopped", title: "Stopped", card: "stopped" });
}

/** @param {number} sessions */
function count(sessions) {
  return sessions === 1 ? "1 session" : `${sessions} sessions`;
}

let applied = "";

/**
 * Changes nothing unless it must, since a screen reader repeats the status and a browser fetches the icon again.
 * @param {Summary} summary
 */
function apply(summary) {
  if (JSON.stringify(summary) === applied) {
    return;
  }
  applied = JSON.stringify(summary);
  const { mood, status, title, card } = summary;
  document.body.dataset.mood = mood;
  document.title = title ? `${title} · Agent Dial` : "Agent Dial";
  find("#status").textContent = status;
  find("#icon").setAttribute("href", mood === "waiting" ? "icon-waiting.svg" : "icon.svg");
  for (const section of document.querySelectorAll(".card")) {
    section.toggleAttribute("hidden", section.id !== card);
  }
}
