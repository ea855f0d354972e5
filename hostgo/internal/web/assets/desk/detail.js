// The pane with one session: which one that is, its heading, and whether a request or its last turn is under that.

/** @import { Session } from "./link.js" */
import { isSim } from "../connection.js";
import { button, fill, find, make, redraw, takesText, toast } from "../dom.js";
import { hasDraft, interrupted } from "./drafts.js";
import { passesGuard, restartGuard } from "./guard.js";
import { resetLines } from "./lines.js";
import { act, call, server } from "./link.js";
import { revealRow, showList } from "./list.js";
import { allMeters } from "./meters.js";
import { showRequest } from "./request.js";
import { needsYou, ordered, RANK, rankOf, sessions, stateOf } from "./sessions.js";
import { code, prose } from "./text.js";
import { showTurn } from "./turn.js";

const detail = find("#detail");
const content = find("#content");
const actions = find("#actions");

let selectedId = "";

/** The person chose this session, or is busy with it. Otherwise the pane moves to whatever is more urgent. */
let pinned = false;

/** The session that a notification has opened before the page knew of it. */
let awaitedId = "";

/** The session that went away while the person was writing to it. A new hub may have it again. */
let lostId = "";

/** On a narrow screen, the person has gone back to the list. */
let choseList = false;

/** The most urgent rank that the session has had while selected. Being read does not move its row away. */
let heldRank = RANK.idle;

/** What is under the heading, and a way to end its listeners. */
let showing = { key: "", end: new AbortController() };

export function selected() {
  return selectedId;
}

/** @param {Session} session */
export function shownRank(session) {
  const rank = rankOf(session);
  return session.id === selectedId && rank === RANK.idle && heldRank >= RANK.repair && heldRank <= RANK.reading
    ? heldRank
    : rank;
}

/** @param {"list" | "detail"} view Which of the two a narrow screen shows. */
function setView(view) {
  if (document.body.dataset.view !== view) {
    document.body.dataset.view = view;
  }
}

/**
 * Opens a session at the person's wish.
 * @param {string} id
 * @param {{read?: boolean}} [options] `read` takes the focus to the pane.
 */
export function select(id, { read = false } = {}) {
  awaitedId = sessions.has(id) ? "" : id;
  heldRank = id === selectedId ? heldRank : RANK.idle;
  selectedId = id;
  choseList = false;
  setView("detail");
  pin();
  showList();
  showDetail();
  revealRow(id);
  if (read) {
    content.focus({ preventScroll: true });
  }
}

/** Keeps the pane on its session, which the person has now looked at. An unattended screen marks nothing as seen. */
function pin() {
  const session = sessions.get(selectedId);
  pinned = true;
  if (session) {
    heldRank = rankOf(session) === RANK.idle ? heldRank : rankOf(session);
    if (session.need && rankOf(session) >= RANK.repair) {
      call("desk.do", { act: "seen", id: session.id });
    }
  }
}

/** Lets the pane move on, once the person has dealt with its session. */
export function release() {
  pinned = false;
  heldRank = RANK.idle;
  reconsider();
  showList();
  showDetail();
}

/** Returns the most urgent of the other sessions that need the person. */
function othersInNeed() {
  return ordered().filter(({ session }) => session.id !== selectedId && needsYou(session));
}

/** Opens the next session that needs the person, going round them. */
export function selectNext() {
  const needy = ordered(shownRank).filter(({ rank }) => rank <= RANK.reply);
  const next = needy[(needy.findIndex(({ session }) => session.id === selectedId) + 1) % needy.length];
  if (next) {
    select(next.session.id, { read: true });
  }
}

/** Moves to the most urgent session, unless that would take away what the person is reading or writing. */
export function reconsider() {
  if (sessions.has(awaitedId) && awaitedId === selectedId) {
    awaitedId = "";
    pin();
  }
  lostId = interrupted() ? lostId || (sessions.has(selectedId) ? "" : selectedId) : "";
  if (sessions.has(lostId)) {
    [selectedId, lostId, pinned] = [lostId, "", true];
    setView("detail");
    return;
  }
  const [current, first] = [sessions.get(selectedId), ordered()[0]?.session];
  const reading = current?.requests?.some(({ requestId }) => requestId === showing.key);
  // A request that has closed under the person leaves nothing to hold the pane for.
  pinned &&= Boolean(reading) || !current || !showing.key || showing.key.startsWith("turn ");
  if (first && (!current || (!pinned && !reading && needsYou(first)))) {
    if (!current || rankOf(first) < rankOf(current) || rankOf(first) === RANK.decision) {
      selectedId = first.id;
      pinned = false;
      heldRank = RANK.idle;
      if (!current) {
        setView("list");
      }
    }
  }
  const chosen = sessions.get(selectedId);
  if (chosen && needsYou(chosen) && !choseList) {
    setView("detail");
  }
}

export function showDetail() {
  const session = sessions.get(selectedId);
  for (const part of [find("#about"), content, actions]) {
    part.toggleAttribute("hidden", !session);
  }
  document.body.classList.toggle("empty", !session);
  const others = othersInNeed().length;
  find("#next").toggleAttribute("hidden", others === 0);
  redraw(find("#next span"), others, () => [`Next (${others})`]);
  // Even the session's own request waits until the person leaves their reply.
  const replying =
    showing.key === `turn ${selectedId}` && session?.canPrompt && actions.contains(document.activeElement);
  const requests = replying && hasDraft(selectedId) ? [] : session?.requests;
  const request = requests?.find(({ requestId }) => requestId === showing.key) ?? requests?.[0];
  const key = request?.requestId ?? (session ? `turn ${session.id}` : "");
  if (key !== showing.key) {
    replaceContent(key);
    if (session && request) {
      showRequest(session, request.requestId, showing.end.signal);
    }
  }
  if (session) {
    showHeading(session);
    if (!request) {
      showTurn(session, showing.end.signal);
    }
  } else {
    for (const part of ["#identity", "#meters", "#tools"]) {
      redraw(find(part), null, () => []);
    }
  }
}

/** @param {string} key */
function replaceContent(key) {
  const focused = document.activeElement;
  const hadFocus = detail.contains(focused) || (!isSim && focused === document.body);
  showing.end.abort();
  showing = { key, end: new AbortController() };
  resetLines();
  fill(content);
  content.ariaLabel = "Session";
  fill(actions);
  fill(find("#announcement"));
  content.scrollTop = detail.scrollTop = 0;
  restartGuard();
  if (hadFocus) {
    (key ? content : detail).focus({ preventScroll: true });
  }
}

/** @param {Session} session */
function showHeading(session) {
  const { id, name, harness, host, branch, folder, title, usage, progress, working, canStop, since } = session;
  const state = stateOf(session);
  redraw(find("#identity"), [name, state, harness, host, branch, folder, title], () => [
    make("h2", {}, prose(name), make("span", `state ${state.tone}`, state.word)),
    make(
      "p",
      "muted",
      prose([title, harness, host, branch].filter(Boolean).join(" · ")),
      folder && " · ",
      folder && code(folder),
    ),
  ]);
  redraw(find("#meters"), [usage, progress, working], () => allMeters(session));
  const muted = server.settings && Boolean(server.settings.muted?.includes(id));
  const tools = find("#tools");
  const hadFocus = tools.contains(document.activeElement);
  redraw(tools, [id, muted, canStop && since], () => [
    canStop && stopButton(session),
    muted !== undefined &&
      button(
        muted ? "Unmute" : "Mute",
        () => report(call("settings", { [muted ? "unmute" : "mute"]: id }), `${muted ? "Unmuted" : "Muted"}: ${name}`),
        {
          key: "m",
          look: "quiet",
        },
      ),
    !server.welcome?.phone &&
      button("Go to terminal", () => report(call("desk.do", { act: "terminal", id })), { key: "g", look: "quiet" }),
  ]);
  if (hadFocus && !tools.contains(document.activeElement)) {
    content.focus({ preventScroll: true });
  }
}

/**
 * Returns a button that asks again before it stops this very turn.
 * @param {Session} session
 */
function stopButton({ id, name, since }) {
  let asked = false;
  /** @param {boolean} now */
  const ask = (now) => {
    asked = now;
    fill(find("span", stop), now ? "Really stop?" : "Stop");
    stop.className = now ? "danger" : "quiet";
  };
  const stop = button(
    "Stop",
    (event) => {
      if (!asked) {
        ask(true);
        restartGuard();
        setTimeout(ask, 5000, false);
      } else if (passesGuard(event)) {
        report(act({ act: "stop", id, since }), `Stopping: ${name}`);
      }
    },
    { key: "s", look: "quiet" },
  );
  return stop;
}

/**
 * Says how something ended.
 * @param {Promise<{text?: string, refusal?: string}>} reply
 * @param {string} [done]
 */
async function report(reply, done = "") {
  const { text = done, refusal } = await reply;
  toast(refusal ?? text, refusal ? "bad" : "good");
}

for (const type of ["pointerdown", "wheel", "input"]) {
  detail.addEventListener(type, pin, { passive: true });
}
detail.addEventListener("focusin", ({ target }) => takesText(target) && pin());
// Leaving a reply shows any request that waited behind it.
content.addEventListener(
  "focusin",
  ({ relatedTarget }) => relatedTarget instanceof Node && actions.contains(relatedTarget) && showDetail(),
);
content.addEventListener("keydown", ({ key }) => /^( |Arrow|Page|End|Home)/.test(key) && pin());
find("#next").addEventListener("click", selectNext);
find("#back").addEventListener("click", () => {
  choseList = true;
  setView("list");
});
// Coming back to the tab is arriving again.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) {
    pinned = hasDraft(selectedId);
    choseList = false;
  } else {
    reconsider();
    showList();
    showDetail();
  }
});
