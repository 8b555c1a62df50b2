import { h } from "../core/dom.js";
import { button } from "./controls.js";

let opened = 0;

/** Shows a modal dialog, which leaves the page when it closes. */
export function openDialog(title, ...content) {
  const id = `dialog-${++opened}`;
  const dialog = h("dialog.sheet", { "aria-labelledby": id, closedby: "any" }, h("h2", { id }, title), content);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A labelled input. `options` are offered as the owner types. */
export function field(text, name, { options, ...attributes } = {}) {
  const list =
    options &&
    h(
      "datalist",
      { id: `${name}-options` },
      options.map((value) => h("option", { value })),
    );
  const input = h("input", { name, list: list?.id, required: true, autocomplete: "off", ...attributes });
  return h("label.field", text, input, list);
}

/**
 * Asks, then calls `submit` with the fields' values, and stays open with the reason if that fails. A button among the
 * `content` submits too, and adds its own name and value. Resolves to whether anything was submitted.
 */
export function formDialog({ title, text, content, action = "Save", danger, submit }) {
  const problem = h("p.problem", { role: "alert" });
  const confirm = h(`button.button.${danger ? "danger" : "primary"}`, action);
  const footer = h(
    "footer",
    button("Cancel", () => dialog.close(), { look: ".plain" }),
    confirm,
  );
  const form = h("form", text && h("p", text), content, problem, footer);
  const dialog = openDialog(title, form);
  form.querySelector("input[type=text], input:not([type])")?.select();
  // Left alone, Enter would press the first choice.
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || !event.target.matches("input") || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit(confirm);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = true;
    try {
      await submit(Object.fromEntries(new FormData(form, event.submitter)));
      dialog.close("submitted");
    } catch (error) {
      problem.textContent = error.message;
    }
    form.ariaBusy = null;
  };
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "submitted")));
}

/** A button of a form dialog that needs none of its fields. */
export function choice(name, value, ...content) {
  return h("button.choice", { name, value, formnovalidate: true }, content);
}
