// A session with no open request: what it is doing or how its turn ended, its whole answer, and a box for a reply.

/** @import { Session, Turn } from "./link.js" */
import { button, fill, find, make, redraw, toast } from "../dom.js";
import { release } from "./detail.js";
import { passesGuard, restartGuard } from "./guard.js";
import { lines, resetLines } from "./lines.js";
import { call, server } from "./link.js";
import { markdown, prose } from "./text.js";

const content = find("#content");
const actions = find("#actions");

/**
 * What the person has typed and not sent, by the id of its session or request. It outlasts a dropped connection.
 * @type {Map<string, string>}
 */
export const drafts = new Map();

/** @type {{signal: AbortSignal, news: HTMLElement, text: HTMLElement, reply: HTMLElement, turn: string} | undefined} */
let shown;

/**
 * Returns a field for a draft. Enter submits it, and Shift Enter breaks the line.
 * @param {string} id
 * @param {string} label
 * @param {(event: Event) => void} submit
 */
export function textField(id, label, submit) {
  const field = make("textarea", { rows: "1", placeholder: label, "aria-label": label, "aria-keyshortcuts": "r" });
  field.value = drafts.get(id) ?? "";
  field.addEventListener("input", () => drafts.set(id, field.value));
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      if (field.value.trim() && !event.repeat) {
        submit(event);
      }
    }
  });
  return field;
}

/**
 * Shows a session, or brings up to date what the same signal already shows.
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function showTurn(session, signal) {
  if (shown?.signal !== signal) {
    shown = { signal, news: make("div"), text: make("div"), reply: make("div", "reply"), turn: "" };
    content.ariaLabel = session.name;
    fill(content, shown.news, shown.text);
    fill(actions, shown.reply);
  }
  const { id, working, line, waits = [], outcome, since, ended, canPrompt } = session;
  redraw(shown.news, [working && line, waits, working, outcome], () => [
    ...waits.map((wait) => make("p", "callout waiting", make("b", {}, "Waits at its terminal: "), prose(wait.line))),
    working && waits.length === 0 && make("p", "callout working", prose(line || "Working")),
    !working && outcome === "stopped" && make("p", "callout", "The turn was stopped."),
  ]);
  redraw(shown.reply, canPrompt ?? false, () => (canPrompt ? replyBox(id) : []));
  shown.reply.classList.toggle("busy", Boolean(working));
  const turn = `${since} ${ended} ${working}`;
  if (shown.turn !== turn) {
    shown.turn = turn;
    fetchTurn(session, shown);
  }
}

/**
 * @param {Session} session
 * @param {NonNullable<typeof shown>} into
 */
async function fetchTurn({ id, working }, into) {
  const { turn } = into;
  /** @type {Turn} */
  const { prompt, answer, failure, html } = await call("desk.do", { act: "turn", id });
  if (into.signal.aborted || into.turn !== turn) {
    return;
  }
  resetLines();
  fill(
    into.text,
    failure && make("div", "callout failed", make("b", {}, "The turn failed"), lines(failure, "prose")),
    prompt && make("div", "reason prompt", make("span", "label", "You asked"), lines(prompt, "prose")),
    answer && working && make("p", "label", "Its earlier answer"),
    answer && (html ? markdown(html) : lines(answer, "prose")),
    !prompt && !answer && !failure && !working && make("p", "muted", "Nothing to read yet."),
  );
  restartGuard();
}

/** @param {string} id */
function replyBox(id) {
  /** @param {string} text */
  const send = async (text) => {
    const { refusal } = await call("desk.do", { act: "prompt", id, text });
    toast(refusal ?? "Sent", refusal ? "bad" : "good");
    if (!refusal) {
      release();
    }
    return !refusal;
  };
  const sendDraft = async () => {
    const text = field.value;
    if (text.trim()) {
      field.value = "";
      drafts.delete(id);
      content.focus({ preventScroll: true });
      if (!(await send(text.trim()))) {
        field.value = text;
        drafts.set(id, text);
      }
    }
  };
  const field = textField(id, "Reply", sendDraft);
  const quick = ["Yes", "Continue", ...(server.welcome?.replies ?? [])].map((text) =>
    button(
      text,
      (event) => {
        if (passesGuard(event)) {
          restartGuard();
          send(text);
        }
      },
      { look: "chip" },
    ),
  );
  return [make("div", "chips", ...quick), field, button("Send", sendDraft, { look: "primary" })];
}
