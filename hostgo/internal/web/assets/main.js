// The desk page. It shows what the hub says and reports what the person does; the hub decides.

import { isSim, offerTicket } from "./connection.js";
import { reconsider, select, showDetail } from "./desk/detail.js";
import { closeDialogs, listenToDialogs, showSettings } from "./desk/dialogs.js";
import { dropAllDrafts } from "./desk/drafts.js";
import { listenToKeys } from "./desk/keys.js";
import { connect, server } from "./desk/link.js";
import { showList } from "./desk/list.js";
import { describe, fillCommands } from "./desk/panel.js";
import { clearSettled, listenToWorker } from "./desk/push.js";
import { apply, forget } from "./desk/sessions.js";
import { find } from "./dom.js";

const dialToggle = find("#toggle-dial");
const wide = matchMedia("(min-width: 900px)");

/** @type {typeof import("./dial/dial.js") | undefined} */
let dial;

/** Has the script in index.html load the page again, as it does for any other file. */
function reportLostScript() {
  find("script").dispatchEvent(new Event("error"));
  return undefined;
}

/** The round dial runs only while it is in view. `sim` is for the dial, so there it shows at any size. */
async function placeDial() {
  const possible = Boolean(server.welcome?.dial);
  const shown = possible && (isSim || (wide.matches && localStorage.getItem("dial") !== "off"));
  dialToggle.hidden = !possible || isSim || !wide.matches;
  dialToggle.ariaPressed = String(shown);
  document.body.classList.toggle("with-dial", shown);
  dial ??= shown ? await import("./dial/dial.js").catch(reportLostScript) : undefined;
  dial?.run(document.body.classList.contains("with-dial") && server.state !== "unpaired");
}

function show() {
  describe();
  reconsider();
  showList();
  showDetail();
}

/**
 * Acts on a pairing link or a notification's link, and takes either out of the address bar.
 * @param {string} address
 */
function follow(address) {
  const fragment = new URLSearchParams(address.slice(address.indexOf("#") + 1));
  const [ticket, session] = [fragment.get("pair"), fragment.get("session")];
  history.replaceState(null, "", location.pathname);
  if (session) {
    select(session);
  }
  offerTicket(ticket?.trim() ?? "");
  return Boolean(ticket);
}

follow(location.hash);
const reconnect = connect({
  welcome() {
    fillCommands();
    placeDial();
  },
  update(update) {
    apply(update);
    show();
    clearSettled();
  },
  settings() {
    showSettings();
    show();
  },
  lost() {
    forget();
    show();
    if (server.state === "unpaired") {
      closeDialogs();
      dropAllDrafts();
    }
    placeDial();
  },
});

addEventListener("hashchange", () => follow(location.hash) && reconnect());
find("#pair form").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (find("#pair input"));
  follow(field.value.includes("#") ? field.value : `#pair=${field.value}`);
  field.value = "";
  reconnect();
});
wide.addEventListener("change", placeDial);
dialToggle.addEventListener("click", () => {
  localStorage.setItem("dial", dialToggle.ariaPressed === "true" ? "off" : "on");
  placeDial();
});
document.body.classList.toggle("sim", isSim);
fillCommands();
listenToKeys();
listenToDialogs();
listenToWorker(select);
// In `sim` the keys start on the dial, and otherwise on the desk.
if (!isSim) {
  find("#detail").focus();
}
