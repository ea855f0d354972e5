// What surrounds the sessions: the tab's title and icon, the status line and the advice.

import { isSim } from "../connection.js";
import { button, fill, find, make } from "../dom.js";
import { server } from "./link.js";
import { ordered, RANK } from "./sessions.js";

/** @typedef {{mood: "idle" | "calm" | "waiting" | "failed" | "stopped", status: string, title?: string, card?: string}} Summary */

/** Writes out the commands that the advice gives. */
export function fillCommands() {
  find("#pair .command").dataset.arguments = location.protocol === "https:" ? "phone" : "open";
  find("#demo").hidden = !server.welcome?.demo;
  for (const box of document.querySelectorAll(".command")) {
    const line = `${server.welcome?.command ?? "agent-dial"} ${box.getAttribute("data-arguments")}`;
    const copy = button("Copy", async () => {
      await navigator.clipboard.writeText(line);
      copy.textContent = "Copied";
      setTimeout(() => copy.replaceChildren("Copy"), 1500);
    });
    fill(box, make("code", {}, line), copy);
  }
}

/** @returns {Summary} */
function summarize() {
  switch (server.state) {
    case "unpaired":
      return { mood: "stopped", status: "Not paired", card: "pair" };
    case "lost":
      return isSim
        ? { mood: "stopped", status: "Stopped", title: "Stopped", card: "stopped" }
        : { mood: "stopped", status: "Not connected", title: "Not connected", card: "away" };
    case "ready":
      return summarizeSessions();
    default:
      return { mood: "idle", status: "Looking for the hub…" };
  }
}

/** @returns {Summary} */
function summarizeSessions() {
  const all = ordered();
  if (all.length === 0) {
    return { mood: "calm", status: "Ready. No sessions yet.", card: "connect" };
  }
  /** @type {(...ranks: number[]) => import("./link.js").Session[]} */
  const ranked = (...ranks) => all.filter(({ rank }) => ranks.includes(rank)).map(({ session }) => session);
  const waiting = ranked(RANK.decision, RANK.terminal);
  const groups = /** @type {const} */ ([
    [waiting.flatMap((s) => [...(s.requests ?? []), ...(s.waits ?? [])]).length, "Waiting for you", waiting],
    [ranked(RANK.repair).length, "Failed", ranked(RANK.repair)],
    [ranked(RANK.reply).length, "Asked you", ranked(RANK.reply)],
    [ranked(RANK.reading).length, "Done", ranked(RANK.reading)],
    [ranked(RANK.working).length, "Working", []],
  ]).filter(([count]) => count > 0);
  const counts = groups.map(([count, word]) => `${count} ${word.toLowerCase()}`);
  const [count, word, who = []] = groups[0] ?? [];
  const names = who.slice(0, 3).map((session) => session.name);
  const lead = names.length > 0 ? `(${count}) ${word}: ${names.join(", ")}${who.length > 3 ? "…" : ""}` : counts[0];
  return {
    mood: word === "Waiting for you" || word === "Asked you" ? "waiting" : word === "Failed" ? "failed" : "calm",
    status: counts.map((words) => words.replaceAll(" ", "\u00a0")).join(" · ") || "All idle",
    title: lead && [lead, ...counts.slice(1)].join(" · "),
  };
}

let applied = "";

/** Changes nothing unless it must, since a screen reader repeats the status and a browser fetches the icon again. */
export function describe() {
  const summary = summarize();
  const key = JSON.stringify([summary, server.refused]);
  if (key === applied) {
    return;
  }
  applied = key;
  const { mood, status, title, card } = summary;
  const icon = mood === "waiting" || mood === "failed" ? `icon-${mood}.svg` : "icon.svg";
  document.body.dataset.mood = mood;
  document.title = title ? `${title} · Agent Dial` : "Agent Dial";
  find("#status").textContent = status;
  // With eight agents at work, only what needs the person is worth reading out.
  find("#status").ariaLive = mood === "calm" ? "off" : "polite";
  if (find("#icon").getAttribute("href") !== icon) {
    find("#icon").setAttribute("href", icon);
  }
  find("#pair-refused").hidden = !server.refused;
  for (const section of document.querySelectorAll(".card")) {
    section.toggleAttribute("hidden", section.id !== card);
  }
}
