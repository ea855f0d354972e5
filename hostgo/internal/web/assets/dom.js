/**
 * Returns an element that index.html is known to hold.
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export function find(selector, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof HTMLElement)) {
    throw new Error(`the page has no ${selector}`);
  }
  return element;
}

/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element. A string among its children is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} [attributes] A string is the class.
 * @param {Child[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills an element only if what it is drawn from has changed, since a screen reader repeats what is redrawn.
 * @param {Element} element
 * @param {unknown} source
 * @param {() => Child[]} draw
 */
export function redraw(element, source, draw) {
  const key = JSON.stringify(source);
  if (drawnFrom.get(element) !== key) {
    drawnFrom.set(element, key);
    fill(element, ...draw());
  }
}

/**
 * Makes a button, with the key that presses it.
 * @param {string} label
 * @param {(event: Event) => void} press
 * @param {{key?: string, look?: string}} [options]
 */
export function button(label, press, { key, look = "" } = {}) {
  const element = make("button", { type: "button", class: look }, make("span", {}, label));
  if (key) {
    element.setAttribute("aria-keyshortcuts", key);
    element.append(make("kbd", { "aria-hidden": "true" }, key === "Enter" ? "↵" : key));
  }
  element.addEventListener("click", press);
  return element;
}

/**
 * Reports whether keys that go to a target make text.
 * @param {EventTarget | null} target
 */
export function takesText(target) {
  return target instanceof Element && target.matches("textarea, input:not([type=radio], [type=checkbox])");
}

/**
 * Reports whether a key belongs to an input method, as the Enter that confirms Japanese text does. Safari has ended the
 * composition by then, and only the key's code tells.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

let toastTimer = 0;

/**
 * Says something in the top bar, where it covers no request.
 * @param {string} text
 * @param {"good" | "bad"} [tone]
 */
export function toast(text, tone = "good") {
  const element = find("#toast");
  fill(element, make("span", tone, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), tone === "bad" ? 5000 : 2500);
}
