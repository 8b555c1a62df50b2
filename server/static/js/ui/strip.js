import { clamp, h } from "../core/dom.js";
import { day, label } from "../core/format.js";
import { videoBadge } from "../grid/tile.js";
import { thumbnail } from "./controls.js";

/** Opens the viewer on one of a list of items. */
export async function view(item, items, context) {
  const { openViewer } = await import("../viewer/viewer.js");
  openViewer(item, { ...context, neighbour: (from, step) => items[items.indexOf(from) + step] });
}

/** A few pictures that open in the viewer. It steps through all the `items`, however few are `shown`. */
export function strip(name, items, { shown = items.length, captions = false, context } = {}) {
  const entry = (item) =>
    h(
      "li",
      { style: { "--aspect": clamp(item.width / item.height || 1, captions ? 1.05 : 0.7, 2) } },
      h(
        "button.open",
        { "aria-label": label(item), onclick: () => view(item, items, context) },
        thumbnail(item.id),
        videoBadge(item),
        captions &&
          h("span.caption", { "aria-hidden": true }, h("span", day(item.taken_at)), h("span", item.place?.city)),
      ),
    );
  return h("ul.strip", { "aria-label": name }, items.slice(0, shown).map(entry));
}
