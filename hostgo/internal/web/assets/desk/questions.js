// A request's questions, as ordinary radio buttons and checkboxes.

/** @import { Question } from "./link.js" */
/** @import { Decide } from "./request.js" */
import { isComposing, make, toast } from "../dom.js";
import { prose } from "./text.js";

/**
 * @param {Question} question
 * @param {number} index
 */
function field({ q, options, hints = [], multi, freeText }, index) {
  const inputs = (options ?? []).map(() => make("input", { type: multi ? "checkbox" : "radio", name: `q${index}` }));
  const own = freeText
    ? make("input", {
        type: "text",
        placeholder: "Your own answer",
        "aria-label": "Your own answer",
        "aria-keyshortcuts": "r",
      })
    : undefined;
  const element = make("fieldset", {}, make("legend", {}, prose(q), multi && make("span", "muted", " Pick any.")));
  for (const [i, input] of inputs.entries()) {
    const words = make("span", {}, prose(options?.[i] ?? ""), hints[i] && make("small", {}, prose(hints[i])));
    element.append(
      make("label", "option", input, words, i < 9 && make("kbd", { "aria-hidden": "true" }, String(i + 1))),
    );
  }
  element.append(own ?? "");
  // One answer is either an option or the person's own words.
  if (own && !multi) {
    own.addEventListener("input", () => {
      for (const input of inputs) {
        input.checked = false;
      }
    });
  }
  const picks = () => inputs.flatMap((input, i) => (input.checked ? [i] : []));
  const written = () => (multi || picks().length === 0 ? (own?.value.trim() ?? "") : "");
  return { element, inputs, multi, picks, written, answered: () => picks().length > 0 || written() !== "" };
}

/**
 * @param {Question[]} questions
 * @param {Decide} decide
 * @param {AbortSignal} signal
 */
export function questionForm(questions, decide, signal) {
  const fields = questions.map(field);
  const element = make("div", "questions", ...fields.map((each) => each.element));
  const focused = () => fields.find((each) => each.element.contains(document.activeElement));

  /** @param {Event} event */
  const send = (event) => {
    const open = fields.find((each) => !each.answered());
    if (open) {
      if (!focused()?.answered()) {
        toast("That question needs an answer.", "bad");
      }
      open.element.querySelector("input")?.focus();
    } else {
      decide(event, "pick", {
        picks: fields.map((each) => each.picks()),
        written: fields.map((each) => each.written()),
      });
    }
  };

  // Enter goes on, and never picks: the focus may be on an option only because it is the first.
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !isComposing(event)) {
      event.preventDefault();
      send(event);
    }
  });

  // A digit picks from the question that has the focus, or else from the first open one. With only one, it answers.
  document.addEventListener(
    "desk-digit",
    (raw) => {
      const event = /** @type {CustomEvent<KeyboardEvent>} */ (raw).detail;
      const current = focused() ?? fields.find((each) => !each.answered()) ?? fields[0];
      const input = current?.inputs[Number(event.key) - 1];
      if (!current || !input) {
        return;
      }
      input.click();
      if (fields.length === 1 && !current.multi) {
        send(event);
      } else {
        (current.multi
          ? input
          : (fields[fields.indexOf(current) + 1]?.element.querySelector("input") ?? input)
        ).focus();
      }
    },
    { signal },
  );
  return { element, send };
}
