// A session's figures. What is unknown is left out.

/** @import { Session } from "./link.js" */
import { make } from "../dom.js";
import { clock } from "./sessions.js";
import { prose } from "./text.js";

/**
 * @param {string} label
 * @param {number} percent
 * @param {{warns?: boolean, after?: string}} [options]
 */
function meter(label, percent, { warns = true, after } = {}) {
  const bar = make("i", { "aria-hidden": "true" });
  bar.style.setProperty("--share", `${Math.min(Math.max(percent, 0), 100)}%`);
  const level = !warns || percent < 80 ? "" : percent < 95 ? "high" : "full";
  return make(
    "span",
    `meter ${level}`,
    make("span", "label", prose(`${label} `)),
    bar,
    `${Math.round(percent)}%`,
    after,
  );
}

/**
 * Returns the one meter that a row has room for.
 * @param {Session} session
 */
export function contextMeter({ usage, progress, working }) {
  if (working && progress !== undefined) {
    return meter("Progress", progress, { warns: false });
  }
  return usage?.contextPercent === undefined ? undefined : meter("Context", usage.contextPercent);
}

/** @param {Session} session */
export function allMeters({ usage = {}, progress, working }) {
  const { model, mode, subagents, contextPercent, quotas = [] } = usage;
  const words = [model, mode, subagents && `${subagents} subagent${subagents > 1 ? "s" : ""}`].filter(Boolean);
  return [
    words.length > 0 && make("span", {}, prose(words.join(" · "))),
    working && progress !== undefined && meter("Progress", progress, { warns: false }),
    contextPercent !== undefined && meter("Context", contextPercent),
    ...quotas.map(({ name, percent, resetsAt }) =>
      meter(name, percent, { after: resetsAt && `, resets ${clock(resetsAt)}` }),
    ),
  ];
}
