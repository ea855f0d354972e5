// Commands, diffs and other long text, line by line. Past a budget, lines are drawn only as they come near the view.

import { find, make } from "../dom.js";
import { code, prose } from "./text.js";

const ROW_CHARS = 2000;
const BLOCK_ROWS = 100;
const BLOCK_CHARS = 8000;

/** So much of one request is drawn at once, for a search of the page and for screen readers. */
const EAGER_BLOCKS = 20;

/** Browsers cannot scroll much further than this. */
const MOST_PX = 8_000_000;
const ROW_PX = 20;

/** @typedef {"command" | "diff" | "prose"} Style */
/** @typedef {{text: string, number: string, look: string}} Line */

/** @type {Map<Element, () => void>} */
const undrawn = new Map();
let eagerBlocks = 0;

const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) {
        undrawn.get(target)?.();
      }
    }
  },
  { root: find("#content"), rootMargin: "100% 0px" },
);

/**
 * Scrolls by a page, less the strip that "Read on" covers.
 * @param {number} pages
 */
export function turnPage(pages) {
  const content = find("#content");
  content.scrollBy({ top: pages * Math.max(content.clientHeight - 80, ROW_PX) });
}

/** Scrolls to the end, whose lines are drawn first so that it stays where it is. */
export function goToEnd() {
  for (const drawRows of [...undrawn.values()].slice(-2)) {
    drawRows();
  }
  find("#content").scrollTop = find("#content").scrollHeight;
}

/** Forgets the text that was on show. */
export function resetLines() {
  nearing.disconnect();
  undrawn.clear();
  eagerBlocks = EAGER_BLOCKS;
}

/**
 * Splits a text into rows, and a very long line into several.
 * @param {string} text
 * @param {Style} style
 * @returns {Generator<Line>}
 */
function* rowsOf(text, style) {
  let number = style === "command" ? 1 : Number.NaN;
  let unnumbered = "removed";
  for (const line of text.replace(/\n$/, "").split("\n")) {
    const look =
      style !== "diff" ? "" : ({ "+": "added", "-": "removed", "@": "hunk", "\\": "note" }[line.charAt(0)] ?? "");
    if (look === "hunk") {
      // Lines go by their numbers in the new file, or else in the old, if the hunk gives either.
      const [, before, after] = /^(?:@@ -|@ line )(\d+)\S*(?: \+(\d+))?/.exec(line) ?? [];
      number = Number(after ?? before) || Number.NaN;
      unnumbered = after ? "removed" : "added";
    }
    const label = ["hunk", "note", unnumbered].includes(look) || Number.isNaN(number) ? "" : String(number++);
    let start = 0;
    do {
      const splitsPair = (line.codePointAt(start + ROW_CHARS - 1) ?? 0) > 0xffff;
      const end = start + ROW_CHARS + Number(splitsPair);
      yield { text: line.slice(start, end), number: start ? "" : label, look };
      start = end;
    } while (start < line.length);
  }
}

/**
 * @param {Line} line
 * @param {Style} style
 */
function draw({ text, number, look }, style) {
  return make("div", { class: look, "data-n": number }, style === "prose" ? prose(text) : code(text));
}

/**
 * @param {string} text
 * @param {Style} style
 */
export function lines(text, style) {
  /** @type {Line[][]} */
  const blocks = [];
  let chars = BLOCK_CHARS;
  let numbered = false;
  for (const row of rowsOf(text, style)) {
    if (chars >= BLOCK_CHARS || blocks.at(-1)?.length === BLOCK_ROWS) {
      blocks.push([]);
      chars = 0;
    }
    blocks.at(-1)?.push(row);
    chars += row.text.length;
    numbered ||= row.number !== "" && (style === "diff" || row.number !== "1");
  }
  const whole = make("div", `lines ${style}-lines${numbered ? " numbered" : ""}`);
  for (const rows of blocks) {
    const block = whole.appendChild(make("div"));
    const drawRows = () => {
      undrawn.delete(block);
      nearing.unobserve(block);
      block.style.height = "";
      block.append(...rows.map((row) => draw(row, style)));
    };
    if (eagerBlocks-- > 0) {
      drawRows();
      eagerBlocks -= block.querySelectorAll("mark").length / BLOCK_ROWS; // Each costs about as much as a row.
    } else {
      const rowCount = rows.reduce((sum, row) => sum + 1 + Math.floor(row.text.length / 100), 0);
      block.style.height = `${Math.min(rowCount * ROW_PX, MOST_PX / blocks.length)}px`;
      undrawn.set(block, drawRows);
      nearing.observe(block);
    }
  }
  return whole;
}
