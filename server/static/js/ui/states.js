// What a page looks like above its content, without any, and when it could not be loaded.

import { h, icon } from "../core/dom.js";
import { button, iconLink } from "./controls.js";

export function heading(title, { detail, back, badge, actions } = {}) {
  return h(
    "header.heading",
    back && iconLink("back", "Back", back),
    badge,
    h("div.titles", h("h1", title), detail && h("p", detail)),
    actions && h("div.actions", actions),
  );
}

export function empty(symbol, title, text, ...actions) {
  return h("div.empty", h("span.emblem", icon(symbol)), h("h2", title), h("p", text), h("div.actions", actions));
}

export function failure(error, retry) {
  if (!("status" in error)) console.error(error);
  const node = empty("alert", "That didn’t load", error.message, button("Try again", retry, { look: ".primary" }));
  node.role = "alert";
  return node;
}

/** The page for an address that names nothing. `href` leads to the list that it would be in. */
export function gone(noun, href) {
  const back = h("a.button.primary", { href }, "Go back");
  return h(
    "div.page",
    h("h1.spoken", "Not found"),
    empty("search", `There’s no such ${noun}`, "It may have been renamed or removed.", back),
  );
}
