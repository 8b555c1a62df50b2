import { h } from "../core/dom.js";
import { edited } from "../core/progress.js";
import { formDialog } from "../ui/dialog.js";

export function panel(title, text, control, ...content) {
  return h("section.panel", h("header", h("div", h("h2", title), text && h("p", text)), control), content);
}

export const rows = (entries) => entries.length && h("ul.rows", entries);

/** A handler that asks before it does what cannot be undone. */
export function confirmed(title, text, action, request) {
  return () => formDialog({ title, text, action, danger: true, submit: () => request().then(edited) });
}
