// How a question was understood. Changing or removing a chip asks again.

import { h, icon } from "../core/dom.js";
import { removableChip } from "../ui/controls.js";
import { field, formDialog } from "../ui/dialog.js";

const SYMBOLS = {
  operation: "ask",
  content: "tag",
  time: "calendar",
  place: "pin",
  person: "person",
  album: "album",
  kind: "photo",
  event: "trip",
};

/** `askAgain(label, plan)` is given the edited plan, and words for it. */
export function chipList(chips, askAgain) {
  const ask = (edited) =>
    askAgain(
      edited.map((chip) => chip.label).join(" · "),
      edited.map((chip) => chip.part),
    );
  const edit = (title, value, change) =>
    formDialog({
      title,
      text: "Write a thing, a person, a place or a time, as you would in a search.",
      content: field("Look for", "text", { value }),
      action: "Ask again",
      submit: ({ text }) => void ask(change({ label: text, part: { text } })),
    });
  const entries = chips.map((chip, index) => {
    const content = [icon(SYMBOLS[chip.kind]), chip.label];
    if (chip.kind === "operation") return h("span.chip", content);
    const onclick = () => edit("Change this part", chip.label, (changed) => chips.with(index, changed));
    const change = h("button", { type: "button", "aria-label": `Change ${chip.label}`, onclick }, content);
    return removableChip(change, `Remove ${chip.label}`, () => ask(chips.toSpliced(index, 1)));
  });
  const onclick = () => edit("Narrow it down", "", (added) => [...chips, added]);
  const add = h(
    "button.chip",
    { type: "button", "aria-label": "Add a condition", title: "Add a condition", onclick },
    icon("plus"),
  );
  return h("div.chips", { role: "group", "aria-label": "How the question was understood" }, entries, add);
}
