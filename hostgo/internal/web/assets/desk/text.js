// Agents' text. All of it passes through here, and comes out as text nodes with its hidden characters spelled out.

import { make } from "../dom.js";

/** Characters that draw nothing, draw as something else, or rearrange their neighbours. */
const HIDDEN = String.raw`(?![\n\t ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc]`;

/** In prose, emoji keep their joiners, and a letter may have a few marks. */
const IN_PROSE = new RegExp(
  String.raw`(?<!\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?(?=[\u200d\ufe0f]))(?!(?<=[\d#*])\ufe0f\u20e3|[\u00a0\u202f\u3000])((?:${HIDDEN}|(?<=\p{M}{3})\p{M}){1,2000})`,
  "gu",
);

/** In code, a letter that is not ASCII may only look like the one that the reader expects. */
const IN_CODE = new RegExp(String.raw`((?:${HIDDEN}|\p{M}){1,2000})|(?:(?!${HIDDEN}|\p{M})[^\0-\x7f])+`, "gu");

/**
 * @param {string} text
 * @param {RegExp} unusual Its group is characters to spell out. Any other match is to be marked.
 */
function spell(text, unusual) {
  const nodes = document.createDocumentFragment();
  let done = 0;
  for (const { 0: match, 1: hidden, index } of text.matchAll(unusual)) {
    nodes.append(
      text.slice(done, index),
      hidden ? make("mark", "hidden", codePoints(hidden)) : make("mark", "foreign", match),
    );
    done = index + match.length;
  }
  nodes.append(text.slice(done));
  return nodes;
}

/**
 * Spells characters out, and counts one that repeats.
 * @param {string} hidden
 */
function codePoints(hidden) {
  return hidden.replace(/(.)\1*/gsu, (run, /** @type {string} */ one) => {
    const hex = one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    return run === one ? `‹U+${hex}›` : `‹U+${hex} ×${run.length / one.length}›`;
  });
}

/** @param {string} text */
export function prose(text) {
  return spell(text, IN_PROSE);
}

/** @param {string} text */
export function code(text) {
  return spell(text, IN_CODE);
}

/** The elements that Markdown may make. Headings go under the page's own. */
const KEPT = new Set("p ul ol li blockquote pre code em strong del hr br table thead tbody tr th td".split(" "));
const HEADINGS = /** @type {Record<string, "h4" | "h5" | "h6">} */ ({ h1: "h4", h2: "h4", h3: "h5" });

/**
 * Builds new elements from the server's HTML, with none of its attributes. An image loads nothing, and a link shows
 * its whole address.
 * @param {Node} from
 * @param {Element} into
 */
function rebuild(from, into) {
  for (const node of from.childNodes) {
    if (!(node instanceof Element)) {
      into.append((into.localName === "code" ? code : prose)(node.textContent ?? ""));
    } else if (node.localName === "a" || node.localName === "img") {
      rebuildLink(node, into);
    } else {
      const name = node.localName;
      const copy = document.createElement(
        KEPT.has(name) ? name : /^h\d$/.test(name) ? (HEADINGS[name] ?? "h6") : "span",
      );
      if (node instanceof HTMLOListElement && copy instanceof HTMLOListElement) {
        copy.start = node.start;
      }
      if (node.className.startsWith("language-")) {
        into.append(make("span", "language", prose(node.className.slice("language-".length))));
      }
      into.append(copy);
      rebuild(node, copy);
    }
  }
}

/**
 * @param {Element} link
 * @param {Element} into
 */
function rebuildLink(link, into) {
  const address = link.getAttribute("href") ?? link.getAttribute("src") ?? "";
  const opens = link.localName === "a" && /^https?:\/\//.test(address);
  const shown = opens
    ? make("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, code(address))
    : code(address);
  if (link.textContent === address) {
    into.append(shown);
    return;
  }
  rebuild(link, into);
  into.append(prose(link.getAttribute("alt") ?? ""), address ? make("span", "muted", " (", shown, ")") : "");
}

/**
 * @param {string} html
 * @param {"plan" | "answer"} kind
 */
export function markdown(html, kind) {
  const formatted = make("div", `markdown ${kind}`);
  rebuild(new DOMParser().parseFromString(html, "text/html").body, formatted);
  return formatted;
}

/**
 * Reports whether formatting has kept every letter of a text. Markdown drops some, such as a table's spare cells.
 * @param {string} source
 * @param {Element} formatted
 */
export function showsAllOf(source, formatted) {
  const shown = formatted.textContent ?? "";
  let at = 0;
  for (const [letter] of source.matchAll(/\p{L}/gu)) {
    at = shown.indexOf(letter, at) + 1;
    if (at === 0) {
      return false;
    }
  }
  return true;
}
