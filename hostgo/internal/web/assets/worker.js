// The service worker. It only shows pushed notices and opens the page; it serves no request and keeps nothing.

/** The page is checked against the types of a window, which lack a worker's. */
const worker = /** @type {any} */ (self);

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { session, title, body } = event.data.json();
  const options = { body, tag: `session:${session}`, renotify: true, data: session, icon: "icon.png" };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(showSession(event.notification.data));
});

/** @param {string} session */
async function showSession(session) {
  const [page] = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (!page) {
    return worker.clients.openWindow(`/#session=${encodeURIComponent(session)}`);
  }
  page.postMessage(session);
  return page.focus();
}
