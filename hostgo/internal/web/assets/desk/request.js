// A request, whole, and the buttons that settle it.

/** @import { Decision, FileEdit, Session, WholeRequest } from "./link.js" */
import { button, fill, find, make, toast } from "../dom.js";
import { release } from "./detail.js";
import { dropDraft, keepDraft, textField } from "./drafts.js";
import { passesGuard, restartGuard } from "./guard.js";
import { lines, turnPage } from "./lines.js";
import { act, call } from "./link.js";
import { questionForm } from "./questions.js";
import { sessions } from "./sessions.js";
import { code, markdown, prose, showsAllOf } from "./text.js";

const content = find("#content");
const actions = find("#actions");

/** How often the hub is told that the person is still reading. */
const READING_MS = 3000;

const DONE = {
  allow: "Allowed",
  always: "Always allowed",
  deny: "Denied",
  terminal: "Sent to the terminal",
  pick: "Answered",
};

/** @typedef {{picks?: number[][], written?: string[], text?: string, stop?: boolean}} Extras */
/** @typedef {(event: Event, decision: Decision, extras?: Extras) => void} Decide */

/**
 * Fetches a request and shows it until the signal.
 * @param {Session} session
 * @param {string} requestId
 * @param {AbortSignal} signal
 */
export async function showRequest({ id, name, requests }, requestId, signal) {
  /** @type {WholeRequest & {refusal?: string}} */
  const whole = await call("desk.do", { act: "request", id, requestId });
  if (signal.aborted || whole.refusal) {
    return;
  }
  // The next hub gives the same request another id, so its draft goes by the asker's.
  const draft = JSON.stringify([
    id,
    whole.request.requestId,
    requests?.find((row) => row.requestId === requestId)?.line,
  ]);
  let read = false;
  let sent = false;
  signal.addEventListener("abort", () => {
    if (!sent && sessions.size > 0 && !sessions.get(id)?.requests?.some((open) => open.requestId === requestId)) {
      dropDraft(draft);
      toast(`${name}: settled elsewhere, or withdrawn`);
    }
  });

  /** @type {Decide} */
  const decide = async (event, decision, extras) => {
    if (!read && decision !== "deny" && decision !== "terminal") {
      toast("Read to the end first.", "bad");
    } else if (!sent && passesGuard(event)) {
      sent = true;
      // The focus leaves any text field first, or the pane would take its closing for an interruption.
      const focused = document.activeElement;
      content.focus({ preventScroll: true });
      const { refusal } = await act({ act: "decide", id, requestId, decision, ...extras });
      toast(refusal ?? `${DONE[decision]}: ${name}`, refusal ? "bad" : "good");
      sent = !refusal;
      if (!refusal) {
        dropDraft(draft);
        release();
      } else if (focused instanceof HTMLElement) {
        focused.focus();
      }
    }
  };

  const form = whole.takes.includes("pick") ? questionForm(whole.request.questions ?? [], decide, signal) : undefined;
  const end = make("div", "end");
  const more = button("Read on", () => turnPage(1), {
    key: "Space",
    look: "more",
  });
  content.ariaLabel = `${name}: ${whole.request.title ?? "request"}`;
  fill(find("#announcement"), content.ariaLabel);
  fill(content, ...body(whole), form?.element, end);
  fill(actions, more, ...controls(whole, decide, form?.send));
  keepDraft(draft, [...content.querySelectorAll("input"), ...actions.querySelectorAll("textarea")]);
  restartGuard();

  watchEnd(end, signal, () => {
    read = true;
    call("desk.do", { act: "read", id, requestId });
    more.remove();
    for (const held of actions.querySelectorAll("[aria-disabled]")) {
      held.removeAttribute("aria-disabled");
    }
    restartGuard();
  });

  let toldAt = Number.NEGATIVE_INFINITY;
  for (const type of ["pointerdown", "pointermove", "keydown", "wheel"]) {
    find("#detail").addEventListener(
      type,
      ({ timeStamp }) => {
        if (timeStamp - toldAt > READING_MS) {
          toldAt = timeStamp;
          call("desk.do", { act: "reading", id, requestId });
        }
      },
      { signal, passive: true },
    );
  }
}

/**
 * Calls back once the end is in view and has stayed there for a frame, in which the last lines may have been drawn.
 * @param {Element} end
 * @param {AbortSignal} signal
 * @param {() => void} reached
 */
function watchEnd(end, signal, reached) {
  let inView = false;
  const observer = new IntersectionObserver((entries) => {
    inView = entries.at(-1)?.isIntersecting ?? false;
    requestAnimationFrame(() => {
      const bottom = Math.min(content.getBoundingClientRect().bottom, innerHeight);
      if (inView && !signal.aborted && end.getBoundingClientRect().top <= bottom) {
        inView = false;
        observer.disconnect();
        reached();
      }
    });
  });
  observer.observe(end);
  signal.addEventListener("abort", () => observer.disconnect());
}

/** @param {WholeRequest} whole */
function body({ request, takes, html }) {
  const { kind, title, detail, files = [], reason, notes = [], folder, always, tooLarge, preview } = request;
  const answerable = takes.some((decision) => decision === "allow" || decision === "pick");
  const why = tooLarge ? "This request is too large to show" : "This request cannot be answered here";
  return [
    (kind !== "question" || !answerable) && make("h3", {}, prose(title ?? "")),
    folder && make("p", "folder muted", "in ", make("code", {}, code(folder))),
    !answerable && make("p", "callout waiting", `${why}. Read it at the terminal.`),
    ...notes.map((note) => make("div", "callout waiting", lines(note, "prose"))),
    reason && make("div", "reason", make("span", "label", "The agent says"), lines(reason, "prose")),
    tooLarge && preview && lines(preview, "command"),
    detail && (kind === "plan" ? plan(detail, html) : lines(detail, kind === "question" ? "prose" : "command")),
    files.reduce((all, file) => all.appendChild(fileEdit(file)) && all, document.createDocumentFragment()),
    always &&
      takes.includes("always") &&
      make("div", "reason", make("span", "label", "Always would allow"), lines(always, "command")),
  ];
}

/**
 * Formats a plan, unless that would leave some of it out.
 * @param {string} source
 * @param {string} [html]
 */
function plan(source, html = "") {
  const formatted = markdown(html, "plan");
  const tooWide = formatted.querySelector("tr > :nth-child(9)");
  return html && !tooWide && showsAllOf(source, formatted) ? formatted : lines(source, "prose");
}

/** @param {FileEdit} file */
function fileEdit({ path, action, to, diff = "" }) {
  const [added, removed] = [/(^|\n)\+/g, /(^|\n)-/g].map((start) => diff.match(start)?.length ?? 0);
  const heading = make(
    "h4",
    {},
    action && make("span", "label", prose(action)),
    make("code", {}, code(path), to && " → ", to && code(to)),
    Boolean(added) && make("span", "plus", `+${added}`),
    Boolean(removed) && make("span", "minus", `−${removed}`),
  );
  return make("section", "file", heading, diff && lines(diff, "diff"));
}

/**
 * @param {WholeRequest} whole
 * @param {Decide} decide
 * @param {(event: Event) => void} [send] Sends the answers to questions.
 */
function controls({ request, takes }, decide, send) {
  /** @type {(event: Event, stop?: boolean) => void} */
  const deny = (event, stop) => decide(event, "deny", { text: reason ? reason.value.trim() : undefined, stop });
  const prompt = request.kind === "plan" ? "What should change? Enter sends it back" : "Deny with a reason";
  const reason = takes.includes("deny") && request.takesText && textField(prompt, (event) => deny(event));

  let asked = false;
  const always = button(
    "Always",
    (event) => {
      if (asked || always.ariaDisabled) {
        decide(event, "always");
      } else if (passesGuard(event)) {
        asked = true;
        fill(find("span", always), "Always, for that rule?");
        content.scrollTop = content.scrollHeight;
        restartGuard();
      }
    },
    { key: "w" },
  );
  const agreeing = [
    takes.includes("always") && always,
    takes.includes("allow") && button("Allow", (event) => decide(event, "allow"), { key: "a", look: "primary" }),
    send && button("Send", send, { key: "Enter", look: "primary" }),
  ];
  for (const control of agreeing) {
    if (control) {
      control.ariaDisabled = "true";
    }
  }
  return [
    reason,
    make(
      "div",
      "buttons",
      button("At terminal", (event) => decide(event, "terminal"), { key: "t", look: "quiet aside" }),
      takes.includes("deny") &&
        request.takesStop &&
        button("Deny and stop", (event) => deny(event, true), { key: "x", look: "quiet" }),
      takes.includes("deny") && button("Deny", (event) => deny(event), { key: "d", look: "deny" }),
      ...agreeing,
    ),
  ];
}
