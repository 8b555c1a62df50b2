import { itemAddress } from "../core/api.js";
import { h, icon } from "../core/dom.js";

/** `look` is a run of classes, such as ".primary". */
export function button(text, onclick, { look = "", symbol, ...attributes } = {}) {
  return h(`button.button${look}`, { type: "button", onclick, ...attributes }, symbol && icon(symbol), text);
}

export function iconButton(symbol, name, onclick, attributes) {
  return h(
    "button.icon-button",
    { type: "button", "aria-label": name, title: name, onclick, ...attributes },
    icon(symbol),
  );
}

export function iconLink(symbol, name, href, attributes) {
  return h("a.icon-button", { href, "aria-label": name, title: name, ...attributes }, icon(symbol));
}

/** A switch that goes back if `change(on)` fails. */
export function toggle(name, checked, change) {
  const input = h("input.switch", { type: "checkbox", role: "switch", "aria-label": name, checked });
  input.onchange = async () => {
    try {
      await change(input.checked);
    } catch (error) {
      input.checked = !input.checked;
      throw error;
    }
  };
  return input;
}

/** Links of which one is current, from `[text, href, current]`. */
export function tabs(name, choices) {
  const links = choices.map(([text, href, current]) => h("a", { href, "aria-current": current }, text));
  return h("nav.tabs", { "aria-label": name }, links);
}

/** A picture that fades in over its placeholder, and leaves that in view if it cannot be had. */
export function picture(src, attributes) {
  const onload = (event) => event.target.classList.add("loaded");
  return h("img.picture", { alt: "", decoding: "async", draggable: "false", onload, ...attributes, src });
}

export const thumbnail = (id) => picture(itemAddress(id, "thumbnail"), { loading: "lazy" });

export const spinner = (name) => h("span.spinner", { role: "progressbar", "aria-label": name });

/** A line of a `ul.rows`: an icon, text with a detail under it, and controls. */
export function row(symbol, text, detail, ...controls) {
  return h("li", icon(symbol), h("div", h("span", text), detail && h("small", detail)), controls);
}

export const notice = (...text) => h("p.notice", icon("info"), h("span", text));

/** A chip with a cross, which is called `name`. */
export function removableChip(content, name, onclick) {
  return h(
    "span.chip.split",
    content,
    h("button", { type: "button", "aria-label": name, title: name, onclick }, icon("close")),
  );
}
