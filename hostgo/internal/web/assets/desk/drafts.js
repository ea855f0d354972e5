// What the person has typed or picked, and not sent. The tab keeps it through a change of session, a dropped connection
// and a reload.

import { isComposing, make, takesText } from "../dom.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */
/** @typedef {{field: Field, key: string, index: number}} Place */

/** @type {WeakMap<EventTarget, Place>} */
const places = new WeakMap();

/**
 * The text field that has the focus, or that was taken away while it had.
 * @type {Place | undefined}
 */
let writing;

/** Reports whether a field went away under the person, who may not have noticed and may still be typing. */
export function interrupted() {
  return Boolean(writing && !writing.field.isConnected);
}

/** Notes that the person has noticed. */
export function endInterruption() {
  writing = interrupted() ? undefined : writing;
}

addEventListener(
  "focusin",
  ({ target }) => {
    writing = (target && places.get(target)) ?? (interrupted() ? writing : undefined);
  },
  true,
);

/** @param {Field} field */
const propertyOf = (field) => (takesText(field) ? "value" : "checked");

/**
 * Fills fields from a draft, and saves it as they change. Typing that was interrupted in this draft goes on.
 * @param {string} key
 * @param {Field[]} fields They must be on the page.
 */
export function keepDraft(key, fields) {
  const saved = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  const save = () => {
    const values = fields.map((field) => Reflect.get(field, propertyOf(field)));
    return values.some(Boolean) ? sessionStorage.setItem(key, JSON.stringify(values)) : dropDraft(key);
  };
  for (const [index, field] of fields.entries()) {
    Reflect.set(field, propertyOf(field), saved[index] ?? "");
    field.addEventListener("input", save);
    if (takesText(field)) {
      places.set(field, { field, key, index });
    }
  }
  if (interrupted() && writing?.key === key) {
    fields[writing.index]?.focus();
  }
}

/** @param {string} key */
export function hasDraft(key) {
  return sessionStorage.getItem(key) !== null;
}

/** @param {string} key */
export function dropDraft(key) {
  sessionStorage.removeItem(key);
}

export function dropAllDrafts() {
  sessionStorage.clear();
}

/**
 * Returns a field in which Enter submits, and Shift Enter breaks the line.
 * @param {string} label
 * @param {(event: Event) => void} submit
 */
export function textField(label, submit) {
  const field = make("textarea", { rows: "1", placeholder: label, "aria-label": label, "aria-keyshortcuts": "r" });
  field.enterKeyHint = "send";
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !isComposing(event)) {
      event.preventDefault();
      if (field.value.trim() && !event.repeat) {
        submit(event);
      }
    }
  });
  return field;
}
