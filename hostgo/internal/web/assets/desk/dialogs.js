// The record of decisions, the settings and the list of keys.

/** @import { Decided } from "./link.js" */
import { button, fill, find, make } from "../dom.js";
import { call, server } from "./link.js";
import { pushObstacle, setPush } from "./push.js";
import { clock } from "./sessions.js";
import { prose } from "./text.js";

/** @type {Record<string, string>} */
const DELIVERIES = { late: "too late", dropped: "too late", unconfirmed: "unconfirmed" };

/** @param {string} selector */
const input = (selector) => /** @type {HTMLInputElement} */ (find(selector));

export function listenToDialogs() {
  for (const name of ["record", "settings", "keys"]) {
    const dialog = /** @type {HTMLDialogElement} */ (find(`#${name}`));
    find(`#show-${name}`).addEventListener("click", () => dialog.showModal());
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  }
  find("#show-record").addEventListener("click", showRecord);
  input("#desktop").addEventListener("change", () => change({ desktop: input("#desktop").checked }));
  input("#push").addEventListener("change", async () => report(await setPush(input("#push").checked)));
  for (const selector of ["#quiet", "#quiet-from", "#quiet-until"]) {
    input(selector).addEventListener("change", () => {
      const on = selector !== "#quiet" || input("#quiet").checked;
      change({ quiet: on ? [input("#quiet-from").value, input("#quiet-until").value] : ["", ""] });
    });
  }
}

/** Takes away what a device that is no longer paired should not go on showing. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.close();
  }
  fill(find("#record > div"));
  fill(find("#toast"));
}

async function showRecord() {
  const box = find("#record > div");
  fill(box);
  /** @type {{decisions?: Decided[], total: number, refusal?: string}} */
  const { decisions = [], total, refusal } = await call("record", {});
  const rows = decisions.map(({ at, session, request, answer, dial, delivery }) =>
    make(
      "li",
      {},
      make("b", answer === "Deny" ? "minus" : answer === "Allow" || answer === "Always" ? "plus" : "", prose(answer)),
      make("span", {}, prose(request)),
      make("small", "muted", prose([clock(at), session, dial, DELIVERIES[delivery]].filter(Boolean).join(" · "))),
    ),
  );
  const note =
    refusal ?? (total === 0 ? "Nothing has been decided yet." : total > rows.length && "agent-dial log has the rest.");
  fill(box, make("ol", {}, ...rows), note && make("p", "muted", note));
}

/** @param {object} fields */
async function change(fields) {
  report((await call("settings", fields)).refusal);
}

/** @param {string} [fault] */
function report(fault) {
  fill(find("#settings-fault"), fault);
  if (fault) {
    showSettings();
  }
}

export function showSettings() {
  if (!server.settings) {
    return;
  }
  const { desktopOff, quietFrom, quietUntil, devices } = server.settings;
  const you = devices.find((device) => device.you);
  find("#show-settings").hidden = false;
  input("#desktop").checked = !desktopOff;
  find("#push-row").hidden = !you?.phone;
  Object.assign(input("#push"), { checked: Boolean(you?.subscribed), disabled: Boolean(pushObstacle()) });
  fill(find("#push-note"), you?.phone ? pushObstacle() : "To be notified on a phone, run agent-dial phone.");
  input("#quiet").checked = Boolean(quietFrom);
  for (const [field, time] of /** @type {const} */ ([
    [input("#quiet-from"), quietFrom],
    [input("#quiet-until"), quietUntil],
  ])) {
    if (time && field !== document.activeElement) {
      field.value = time;
    }
  }
  const rows = devices.map(({ name, phone, paired, you }) => {
    const unpair = button("Unpair", () => change({ revoke: name }), { look: "quiet" });
    const about = `${phone ? "phone" : "browser"}, paired ${clock(paired)}${you ? " (this one)" : ""}`;
    unpair.ariaLabel = `Unpair ${name}`;
    return make("li", {}, make("span", {}, name, make("small", "muted", about)), unpair);
  });
  fill(find("#devices"), ...rows);
}
