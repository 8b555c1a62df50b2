import { itemAddress } from "../core/api.js";
import { h, icon } from "../core/dom.js";
import { day, duration, label, weekday } from "../core/format.js";
import { picture } from "../ui/controls.js";

/** A video's length, or the moment that was found in it. */
export function videoBadge(tile) {
  if (tile.kind !== "video") return null;
  const text = tile.moment ? `at ${duration(tile.moment)}` : duration(tile.duration_seconds ?? 0);
  return h("span.badge", { "aria-hidden": true }, text, icon("play"));
}

const tick = (name, onclick) =>
  h("button.tick", { role: "checkbox", "aria-label": name, "aria-checked": false, tabindex: -1, onclick });

export function tileNode(tile, { open, pick }) {
  const image = picture(itemAddress(tile.id, "thumbnail"), { onerror: () => image.before(icon("photo")) });
  const node = h(
    "div.tile",
    { "data-id": tile.id },
    h("button.open", { "aria-label": label(tile), tabindex: -1, onclick: open }, image, videoBadge(tile)),
    tick("Select", pick),
  );
  // A long press selects, as in a phone's own gallery.
  let timer;
  const cancel = () => clearTimeout(timer);
  node.addEventListener(
    "touchstart",
    () => {
      timer = setTimeout(() => {
        node.addEventListener("touchend", (event) => event.cancelable && event.preventDefault(), { once: true });
        pick({});
      }, 450);
    },
    { passive: true },
  );
  for (const type of ["touchmove", "touchend", "touchcancel"]) node.addEventListener(type, cancel, { passive: true });
  node.oncontextmenu = (event) => event.pointerType !== "touch";
  return node;
}

export function headingNode({ day: iso, alone }, pick) {
  return h("div.day", h("h2", (alone ? weekday : day)(iso)), tick(`Select ${day(iso)}`, pick));
}
