// Web Push, for a phone behind a tunnel.

import { call, server } from "./link.js";
import { needsYou, sessions } from "./sessions.js";

/** Returns why this browser cannot be woken, if it cannot. */
export function pushObstacle() {
  if (!server.settings?.pushKey) {
    return "Waking a phone needs a certificate that it trusts: run agent-dial phone --url with your own tunnel.";
  }
  return "PushManager" in window ? undefined : "On an iPhone, add this page to the Home Screen, and pair it there.";
}

/**
 * Subscribes or unsubscribes, and returns what went wrong, if anything.
 * @param {boolean} on
 */
export async function setPush(on) {
  try {
    if (on && (await Notification.requestPermission()) !== "granted") {
      return "This browser does not allow notifications from this page.";
    }
    await navigator.serviceWorker.register("worker.js");
    const { pushManager } = await navigator.serviceWorker.ready;
    await (await pushManager.getSubscription())?.unsubscribe();
    const push = on
      ? await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: server.settings?.pushKey })
      : {};
    return (await call("settings", { push })).refusal;
  } catch (error) {
    return `This browser could not subscribe: ${error}`;
  }
}

/** Takes away the notifications of sessions that no longer need the person. */
export async function clearSettled() {
  if (server.settings?.pushKey && !document.hidden) {
    const registration = await navigator.serviceWorker?.getRegistration();
    for (const notification of (await registration?.getNotifications()) ?? []) {
      const session = sessions.get(notification.data);
      if (!session || !needsYou(session)) {
        notification.close();
      }
    }
  }
}

/** @param {(id: string) => void} open Shows the session of a notification that was tapped. */
export function listenToWorker(open) {
  navigator.serviceWorker?.addEventListener("message", ({ data }) => data && open(data));
  navigator.serviceWorker?.startMessages();
}
