// What MemexQA keeps beyond the photos, and how to be rid of it.

import { get, patch, put, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, instant, joined } from "../core/format.js";
import { toSearch } from "../core/links.js";
import { edited } from "../core/progress.js";
import { session } from "../core/session.js";
import { button, iconButton, row, toggle } from "../ui/controls.js";
import { confirmed, panel, rows } from "./panel.js";

function searchLogPanel({ state, searches }) {
  const entry = ({ query, searched_at: at, total, clicks }) =>
    row(
      "search",
      h("a", { href: toSearch(query) }, query),
      joined(instant(at), total !== null && count(total, "result"), clicks.length && `${clicks.length} opened`),
    );
  const clear = confirmed("Clear the search log?", "What MemexQA learned from it is forgotten too.", "Clear", () =>
    remove("/searches"),
  );
  return panel(
    "Search log",
    "Your searches, and the results that you open, teach MemexQA what you mean. They stay on your computer.",
    toggle("Search log", state.enabled, (enabled) => patch("/searches", { enabled })),
    rows(searches.map(entry)),
    state.searches && button(`Clear ${count(state.searches, "search", "searches")}`, clear),
  );
}

function facesPanel({ enabled }) {
  const erase = confirmed(
    "Erase all faces?",
    "Every face found, and the names that you gave them, are deleted. Face grouping is turned off.",
    "Erase",
    () => remove("/recognition"),
  );
  return panel(
    "Face grouping",
    "Finds the same person across photos, so that you can name them once.",
    toggle("Face grouping", enabled, (on) => put("/recognition", { enabled: on })),
    button("Erase all faces", erase),
  );
}

function factsPanel({ facts }) {
  const entry = ({ id, text }) =>
    row(
      "person",
      text,
      null,
      iconButton("trash", `Forget: ${text}`, () => remove(`/facts/${id}`).then(edited)),
    );
  return panel(
    "What you told MemexQA",
    "Say “Tom is my brother” in the chat, and then ask about your brother.",
    null,
    rows(facts.map(entry)),
  );
}

export function privacyPanels() {
  return Promise.all([
    get("/searches", { limit: 20 }).then(searchLogPanel),
    session.owner && get("/recognition").then(facesPanel),
    get("/facts").then(factsPanel),
  ]);
}
