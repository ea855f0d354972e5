// The sessions, their order, and the words for their states.

/** @import { Session, Update } from "./link.js" */

/** @type {Map<string, Session>} */
export const sessions = new Map();

/** How far the hub's clock is ahead of ours, in milliseconds. */
let skew = 0;

/** @param {Update} update */
export function apply({ now, sessions: changed = [], gone = [] }) {
  skew = Date.parse(now) - Date.now();
  for (const session of changed) {
    sessions.set(session.id, session);
  }
  for (const id of gone) {
    sessions.delete(id);
  }
}

export function forget() {
  sessions.clear();
}

/** The ranks of sessions, most urgent first. */
export const RANK = { decision: 0, terminal: 1, repair: 2, reply: 3, reading: 4, working: 5, idle: 6 };

/** @param {Session} session */
export function rankOf(session) {
  return RANK[session.need ?? (session.working ? "working" : "idle")];
}

/** @param {Session} session */
export function needsYou(session) {
  return rankOf(session) <= RANK.reply;
}

/**
 * Returns what blocks a session, if anything does.
 * @param {Session} session
 */
export function blocker(session) {
  return session.requests?.[0] ?? session.waits?.[0];
}

/**
 * Returns the sessions by rank. What blocks is oldest first, and the rest keep their places.
 * @param {(session: Session) => number} [rank]
 */
export function ordered(rank = rankOf) {
  return [...sessions.values()]
    .map((session) => ({ session, rank: rank(session), since: exactTime(blocker(session)?.opened) }))
    .sort((a, b) => a.rank - b.rank || a.since - b.since || a.session.order - b.session.order);
}

/**
 * Keeps the fraction of a millisecond that Date drops, since requests can come closer together than that.
 * @param {string} [time]
 */
function exactTime(time) {
  return time ? Date.parse(time) + Number(`0.${/\.\d{3}(\d+)/.exec(time)?.[1] ?? 0}`) : 0;
}

const ASKS = { command: "Run?", edit: "Edit?", plan: "Plan", question: "Question", tool: "Allow?" };
const OUTCOMES = { done: "Done", question: "Asked you", failed: "Failed", stopped: "Stopped" };

/**
 * Returns a session's state as a word, and as a class that colours it.
 * @param {Session} session
 */
export function stateOf({ requests, waits, working, outcome }) {
  if (requests?.[0]) {
    return { tone: "waiting", word: requests.length > 1 ? `${requests.length} requests` : ASKS[requests[0].kind] };
  }
  if (waits) {
    return { tone: "waiting", word: "At terminal" };
  }
  if (working) {
    return { tone: "working", word: "Working" };
  }
  return { tone: outcome ?? "idle", word: outcome ? OUTCOMES[outcome] : "Idle" };
}

/**
 * Returns how long a session has waited or worked, or else when its turn ended.
 * @param {Session} session
 */
export function timeOf(session) {
  const since = blocker(session)?.opened ?? (session.working ? session.since : undefined);
  if (!since) {
    return session.ended ? clock(session.ended) : "";
  }
  const minutes = Math.floor((Date.now() + skew - Date.parse(since)) / 60000);
  return minutes < 1 ? "" : minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

const today = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const anyDay = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** @param {string} time */
export function clock(time) {
  const date = new Date(time);
  return (date.toDateString() === new Date().toDateString() ? today : anyDay).format(date);
}
