// A session with no open request: what it is doing or how its turn ended, its whole answer, and a box for a reply.

/** @import { Session, Turn } from "./link.js" */
import { button, fill, find, make, redraw, toast } from "../dom.js";
import { release } from "./detail.js";
import { dropDraft, keepDraft, textField } from "./drafts.js";
import { passesGuard, restartGuard } from "./guard.js";
import { lines, resetLines } from "./lines.js";
import { act, call, server } from "./link.js";
import { markdown, prose } from "./text.js";

const content = find("#content");
const actions = find("#actions");

/** @type {{signal: AbortSignal, news: HTMLElement, text: HTMLElement, reply: HTMLElement, turn: string} | undefined} */
let shown;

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
  const { id, working, line, requests, waits = [], outcome, since, ended, canPrompt } = session;
  redraw(shown.news, [working && line, Boolean(requests), waits, working, outcome], () => [
    requests && make("p", "callout waiting", "A request waits behind your draft. Press Esc or tap here to see it."),
    ...waits.map((wait) => make("p", "callout waiting", make("b", {}, "Waits at its terminal: "), prose(wait.line))),
    working && !requests && waits.length === 0 && make("p", "callout working", prose(line || "Working")),
    !working && outcome === "stopped" && make("p", "callout", "The turn was stopped."),
  ]);
  if (!canPrompt) {
    fill(shown.reply);
  } else if (!shown.reply.firstChild) {
    showReplyBox(id, shown.reply);
  }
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
    answer && (html ? markdown(html, "answer") : lines(answer, "prose")),
    !prompt && !answer && !failure && !working && make("p", "muted", "Nothing to read yet."),
  );
  restartGuard();
}

/**
 * @param {string} id
 * @param {Element} into
 */
function showReplyBox(id, into) {
  /** @param {string} text */
  const send = async (text) => {
    const { refusal } = await act({ act: "prompt", id, text });
    toast(refusal ?? "Sent", refusal ? "bad" : "good");
    if (!refusal) {
      release();
    }
    return !refusal;
  };
  // The draft stays until the hub has confirmed it.
  const sendDraft = async () => {
    if (field.value.trim() && !field.readOnly) {
      field.readOnly = true;
      content.focus({ preventScroll: true });
      if (await send(field.value.trim())) {
        field.value = "";
        dropDraft(id);
      } else {
        field.focus();
      }
      field.readOnly = false;
    }
  };
  const field = textField("Reply", sendDraft);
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
  fill(into, make("div", "chips", ...quick), field, button("Send", sendDraft, { look: "primary" }));
  keepDraft(id, [field]);
}
