import { fill, h } from "../core/dom.js";
import { button } from "./controls.js";

const SHOWN_MS = 7000;

const holder = h("div.toasts", { role: "status" });
let timer;

/** A modal dialog makes all else inert, so the message goes wherever the viewer is or is not. */
export function placeToasts() {
  const parent = document.querySelector("dialog.viewer[open]") ?? document.body;
  if (holder.parentNode !== parent) parent.append(holder);
}

/** A passing message, with at most one `[text, action]` to go with it. */
export function toast(message, [text, action] = []) {
  const act = () => {
    fill(holder);
    return action();
  };
  placeToasts();
  fill(holder, h("div.toast", h("span", message), text && button(text, act, { look: ".plain" })));
  clearTimeout(timer);
  timer = setTimeout(() => fill(holder), SHOWN_MS);
}
