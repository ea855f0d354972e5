// The list of sessions. A row is redrawn only when its session has changed.

/** @import { Session } from "./link.js" */
import { find, make, redraw } from "../dom.js";
import { select, selected, shownRank } from "./detail.js";
import { server } from "./link.js";
import { contextMeter } from "./meters.js";
import { blocker, ordered, RANK, stateOf, timeOf } from "./sessions.js";
import { prose } from "./text.js";

const list = find("#sessions ul");

const HEADINGS = [
  { upTo: RANK.reply, element: make("li", "heading", "Needs you") },
  { upTo: RANK.reading, element: make("li", "heading", "Finished") },
  { upTo: RANK.working, element: make("li", "heading", "Working") },
  { upTo: RANK.idle, element: make("li", "heading", "Idle") },
];

/** @type {Map<string, {item: HTMLElement, button: HTMLElement, session?: Session, look?: string}>} */
const rows = new Map();

let minuteTimer = 0;

/** Returns the ids as they are listed. */
export function listedIds() {
  return ordered(shownRank).map(({ session }) => session.id);
}

export function showList() {
  const focused = list.contains(document.activeElement);
  /** @type {Set<Element>} */
  const wanted = new Set();
  let aging = false;
  for (const { session, rank } of ordered(shownRank)) {
    wanted.add(HEADINGS.find(({ upTo }) => rank <= upTo)?.element ?? list).add(rowOf(session));
    aging ||= Boolean(session.working || blocker(session));
  }
  for (const [id, { item }] of rows) {
    if (!wanted.has(item)) {
      rows.delete(id);
    }
  }
  arrange(wanted);
  if (focused && !list.contains(document.activeElement)) {
    (rows.get(selected())?.button ?? find("#detail")).focus({ preventScroll: true });
  }
  // The only timer: once a minute, and only while something in view has an age.
  if (aging && !document.hidden && !minuteTimer) {
    minuteTimer = setTimeout(() => {
      minuteTimer = 0;
      showList();
    }, 60000);
  }
}

document.addEventListener("visibilitychange", showList);

/**
 * Puts the list's children in order. A row that has gone further down is taken out, so the others need not move.
 * @param {Set<Element>} wanted
 */
function arrange(wanted) {
  let next = list.firstElementChild;
  for (const item of wanted) {
    while (next && next !== item && (!wanted.has(next) || next.nextElementSibling === item)) {
      const leaving = next;
      next = next.nextElementSibling;
      leaving.remove();
    }
    if (next === item) {
      next = next.nextElementSibling;
    } else {
      list.insertBefore(item, next);
    }
  }
  while (next) {
    const leaving = next;
    next = next.nextElementSibling;
    leaving.remove();
  }
}

/** @param {Session} session */
function rowOf(session) {
  let row = rows.get(session.id);
  if (!row) {
    const button = make("button", { type: "button" });
    button.addEventListener("click", () => select(session.id, { read: true }));
    row = { item: make("li", {}, button), button };
    rows.set(session.id, row);
  }
  const [current, muted] = [session.id === selected(), Boolean(server.settings?.muted?.includes(session.id))];
  const look = `${current} ${muted} ${Math.floor(Date.now() / 60000)}`;
  if (row.session !== session || row.look !== look) {
    Object.assign(row, { session, look });
    const className = `row ${stateOf(session).tone}${session.need ? " unread" : ""}`;
    if (row.button.className !== className || row.button.ariaCurrent !== String(current)) {
      Object.assign(row.button, { className, ariaCurrent: String(current), tabIndex: current ? 0 : -1 });
    }
    redraw(row.button, [session, muted, timeOf(session)], () => draw(session, muted));
  }
  return row.item;
}

/**
 * @param {Session} session
 * @param {boolean} muted
 */
function draw(session, muted) {
  const line = blocker(session)?.line ?? session.line ?? session.title;
  const place = [session.harness, session.host, session.branch, muted && "muted", timeOf(session)].filter(Boolean);
  return [
    make("span", "name", prose(session.name)),
    make("span", "state", stateOf(session).word),
    line && make("span", "line", prose(line)),
    make("span", "place", prose(place.join(" · "))),
    contextMeter(session),
  ];
}

/**
 * Scrolls a session's row into view, and takes the focus along if that is in the list.
 * @param {string} id
 */
export function revealRow(id) {
  const button = rows.get(id)?.button;
  button?.scrollIntoView({ block: "nearest" });
  if (list.contains(document.activeElement)) {
    button?.focus();
  }
}
