// A socket to the page's server, which proves who we are and comes back when it drops.

import { identity } from "./identity.js";

/** `agent-dial sim` serves the page under a secret path, which is all the proof that it needs. */
export const isSim = location.pathname !== "/";

const UNPAIRED = 4401;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;

/** The secret of a pairing link, until the server has seen it. */
let ticket = "";

/** @param {string} secret */
export function offerTicket(secret) {
  ticket = secret;
}

/** @typedef {"lost" | "unpaired" | "refused"} Loss `refused` is `unpaired` after a link that did not work. */

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #admitted = false;
  #wanted = false;
  #wait = FIRST_RETRY_MS;
  #timer = 0;
  #attempt = 0;
  #name;
  #on;

  /**
   * @param {string} name
   * @param {{message(message: any): void, closed(why: Loss): void}} on
   */
  constructor(name, on) {
    this.#name = name;
    this.#on = on;
    const hurry = () => this.#wanted && !this.#socket && !document.hidden && this.open();
    document.addEventListener("visibilitychange", hurry);
    addEventListener("online", hurry);
  }

  /** Connects now, in place of any connection that there is. */
  async open() {
    this.close();
    this.#wanted = true;
    const attempt = this.#attempt;
    const proof = isSim ? undefined : await identity().catch(() => undefined);
    if (attempt !== this.#attempt) {
      return;
    }
    const address = new URL(this.#name, location.href.replace(/^http/, "ws"));
    if (proof) {
      address.searchParams.set("key", proof.publicKey);
    } else if (!isSim) {
      this.#dropped("unpaired");
      return;
    }
    const socket = new WebSocket(address);
    let offered = "";
    this.#socket = socket;
    socket.onmessage = async ({ data }) => {
      const message = JSON.parse(data);
      if (message.t === "challenge" && proof) {
        offered = ticket;
        const signature = await proof.sign(`${location.origin}\n${message.nonce}`);
        socket.send(JSON.stringify({ publicKey: proof.publicKey, signature, ticket: offered }));
        return;
      }
      ticket = ticket === offered ? "" : ticket;
      this.#admitted = true;
      this.#wait = FIRST_RETRY_MS;
      this.#on.message(message);
    };
    socket.onclose = ({ code }) => this.#dropped(code !== UNPAIRED ? "lost" : offered ? "refused" : "unpaired");
  }

  /** Hangs up for good. */
  close() {
    this.#wanted = false;
    this.#attempt++;
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = undefined;
    }
    if (this.#admitted) {
      this.#admitted = false;
      this.#on.closed("lost");
    }
  }

  /** @param {Loss} why */
  #dropped(why) {
    this.#socket = undefined;
    this.#admitted = false;
    // The address of `sim` dies with it, and its secret must not go on being sent to whatever takes the port.
    this.#wanted = why === "lost" && !(isSim && this.#wait > 4 * FIRST_RETRY_MS);
    if (this.#wanted) {
      this.#timer = setTimeout(() => this.open(), this.#wait);
      this.#wait = Math.min(2 * this.#wait, LAST_RETRY_MS);
    }
    this.#on.closed(why);
  }

  /**
   * Sends now or never, and reports which.
   * @param {string | ArrayBuffer} data
   */
  send(data) {
    if (this.#admitted) {
      this.#socket?.send(data);
    }
    return this.#admitted;
  }
}
