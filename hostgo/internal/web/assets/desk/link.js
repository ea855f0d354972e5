// The connection to the hub, through the page's server. protocol/desk.go and desk.go hold the other end.

import { Connection } from "../connection.js";

/**
 * @typedef {"command" | "edit" | "plan" | "question" | "tool"} Kind
 * @typedef {"allow" | "always" | "deny" | "terminal" | "pick"} Decision
 * @typedef {{requestId: string, kind: Kind, line: string, opened: string}} Row
 * @typedef {{name: string, percent: number, resetsAt?: string}} Quota
 *
 * @typedef {object} Session
 * @property {string} id
 * @property {string} name
 * @property {string} harness
 * @property {number} order
 * @property {string} [host]
 * @property {string} [folder]
 * @property {string} [branch]
 * @property {string} [title]
 * @property {number} [progress]
 * @property {{model?: string, mode?: string, contextPercent?: number, subagents?: number, quotas?: Quota[]}} [usage]
 * @property {boolean} [working]
 * @property {"done" | "question" | "failed" | "stopped"} [outcome]
 * @property {"decision" | "terminal" | "repair" | "reply" | "reading"} [need]
 * @property {string} [line]
 * @property {string} [since]
 * @property {string} [ended]
 * @property {Row[]} [requests]
 * @property {Row[]} [waits]
 * @property {boolean} [canStop]
 * @property {boolean} [canPrompt]
 *
 * @typedef {{now: string, sessions?: Session[], gone?: string[]}} Update
 * @typedef {{q: string, options: string[] | null, hints?: string[], multi?: boolean, freeText?: boolean}} Question
 * @typedef {{path: string, action?: string, to?: string, diff?: string}} FileEdit
 *
 * @typedef {object} Request
 * @property {string} requestId The asker's own, which outlasts a hub.
 * @property {Kind} kind
 * @property {string} [title]
 * @property {string} [detail]
 * @property {FileEdit[]} [files]
 * @property {Question[]} [questions]
 * @property {string} [reason]
 * @property {string[]} [notes]
 * @property {string} [folder]
 * @property {string} [always]
 * @property {string} [preview]
 * @property {boolean} [takesText]
 * @property {boolean} [takesStop]
 * @property {boolean} [tooLarge]
 *
 * @typedef {{request: Request, takes: Decision[], html?: string}} WholeRequest
 * @typedef {{prompt?: string, answer?: string, failure?: string, html?: string}} Turn
 * @typedef {{at: string, session: string, request: string, answer: string, dial: string, delivery: string}} Decided
 * @typedef {{command: string, demo: boolean, dial: boolean, phone: boolean, guardMs: number, mostBytes: number, replies?: string[]}} Welcome
 * @typedef {{name: string, phone: boolean, paired: string, subscribed: boolean, you: boolean}} Device
 * @typedef {{desktopOff?: boolean, quietFrom?: string, quietUntil?: string, muted?: string[], devices: Device[], pushKey?: string}} Settings
 */

/** How long the server has to answer a page that has woken up. */
const WAKE_MS = 3000;

/** How long it has to confirm an answer, a reply or a stop. */
const CONFIRM_MS = 10_000;

export const server = {
  /** @type {"starting" | "no hub" | "ready" | "lost" | "unpaired"} */
  state: "starting",
  /** Whether a pairing link was turned down. */
  refused: false,
  /** @type {Welcome | undefined} */
  welcome: undefined,
  /** @type {Settings | undefined} */
  settings: undefined,
};

/** @type {Connection} */
let connection;

/** @type {Map<number, (reply: any) => void>} */
const awaited = new Map();
let calls = 0;

/**
 * Connects, and returns a way to do so afresh.
 * @param {{welcome(): void, update(update: Update): void, settings(): void, lost(): void}} on
 */
export function connect(on) {
  /** @param {typeof server.state} state */
  const lose = (state) => {
    server.state = state;
    for (const settle of awaited.values()) {
      settle({ refusal: "The connection dropped before this was confirmed." });
    }
    awaited.clear();
    on.lost();
  };
  connection = new Connection("desk", {
    message(message) {
      if (message.t === "welcome") {
        server.welcome = message;
        on.welcome();
        lose("no hub");
      } else if (message.t === "desk.update") {
        server.state = "ready";
        on.update(message);
      } else if (message.t === "settings") {
        server.settings = message;
        on.settings();
      } else if (message.t === "hub.gone") {
        lose("no hub");
      } else {
        awaited.get(message.n)?.(message);
        awaited.delete(message.n);
      }
    },
    closed(why) {
      server.refused = why === "refused";
      lose(why === "lost" ? "lost" : "unpaired");
    },
  });
  // After a sleep or a change of network, the socket may be dead and not know it.
  const check = () => !document.hidden && server.state === "ready" && call("ping", {}, WAKE_MS);
  document.addEventListener("visibilitychange", check);
  addEventListener("online", check);
  connection.open();
  return () => connection.open();
}

/**
 * Sends a message once, and never again after a drop. A failure is a reply with a refusal.
 * @template [Reply={text?: string}]
 * @param {"desk.do" | "record" | "settings" | "ping"} t
 * @param {object} fields
 * @param {number} [timeoutMs] With no reply by then, the socket is taken for dead.
 * @returns {Promise<Reply & {refusal?: string}>}
 */
export function call(t, fields, timeoutMs) {
  const n = ++calls;
  const text = JSON.stringify({ t, n, ...fields });
  const most = server.welcome?.mostBytes ?? 0;
  return new Promise((/** @type {(reply: any) => void} */ settle) => {
    if (new Blob([text]).size > most) {
      settle({ refusal: `That is too long: ${most / 1024} KB is the most.` });
    } else if (connection.send(text)) {
      const timer = timeoutMs && setTimeout(() => connection.open(), timeoutMs);
      awaited.set(n, (reply) => {
        clearTimeout(timer);
        settle(reply);
      });
    } else {
      settle({ refusal: "Not connected." });
    }
  });
}

/**
 * Sends an answer, a reply or a stop, which must not seem to have gone when it has not.
 * @param {object} fields
 */
export function act(fields) {
  return call("desk.do", fields, CONFIRM_MS);
}
